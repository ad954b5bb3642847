package fft

import (
	"math"
	"math/bits"
)

// flopsPerElement is half a butterfly, which makes the usual 5 N log2 N in all.
const flopsPerElement = 5

// Flops returns the operations of a transform of a length.
func Flops(length int) int { return flopsPerElement * length * log2(length) }

func log2(power int) int { return bits.Len(uint(max(power, 1))) - 1 }

// twiddles holds exp(-2πi k / span) at index span/2 + k, for every span and each k below span/2.
// Each stage's factors lie together, so that a large transform reads them in order.
type twiddles []complex128

func newTwiddles(length int) twiddles {
	w := make(twiddles, length)
	widest, quarter := w[length/2:], length/4
	for k := range widest {
		if k < quarter || quarter == 0 {
			sin, cos := math.Sincos(-2 * math.Pi * float64(k) / float64(length))
			widest[k] = complex(cos, sin)
		} else {
			widest[k] = complex(imag(widest[k-quarter]), -real(widest[k-quarter]))
		}
	}
	for i := length/2 - 1; i > 0; i-- {
		w[i] = w[2*i]
	}
	return w
}

// from returns a span's factors from the kth on. A timing-only run has none.
func (w twiddles) from(span, k int) []complex128 {
	if len(w) == 0 {
		return nil
	}
	return w[span/2+k : span]
}

// butterflies does one decimation-in-frequency stage on each span of x, with every stride-th factor.
func butterflies(x []complex128, span int, factors []complex128, stride int) {
	half := span / 2
	for ; len(x) > 0; x = x[span:] {
		tops, bottoms := x[:half], x[half:span]
		for k, top := range tops {
			bottom := bottoms[k]
			tops[k], bottoms[k] = top+bottom, (top-bottom)*factors[k*stride]
		}
	}
}

// upperHalves and lowerHalves are a butterfly's two outputs, where its inputs are on two ranks.
func upperHalves(tops, bottoms []complex128) {
	for k := range tops {
		tops[k] += bottoms[k]
	}
}

func lowerHalves(bottoms, tops, factors []complex128) {
	for k := range bottoms {
		bottoms[k] = (tops[k] - bottoms[k]) * factors[k]
	}
}

// reversed returns an index with its bits in the opposite order.
func reversed(index, length int) int {
	return int(bits.Reverse64(uint64(index)) >> (64 - log2(length)))
}

// Transform replaces x with its forward, unscaled transform in natural order. Its length is a power of two.
func Transform(x []complex128) { transform(x, newTwiddles(len(x))) }

// transform decimates in time, so that it shares no butterfly with the programs that it checks.
func transform(x []complex128, w twiddles) {
	for i := range x {
		if j := reversed(i, len(x)); i < j {
			x[i], x[j] = x[j], x[i]
		}
	}
	merge(x, w)
}

// merge works depth first, which keeps all but the widest stages in the cache.
func merge(x []complex128, w twiddles) {
	half := len(x) / 2
	evens, odds := x[:half], x[half:]
	if half > 1 {
		merge(evens, w)
		merge(odds, w)
	}
	for k, factor := range w[half : 2*half] {
		even, odd := evens[k], odds[k]*factor
		evens[k], odds[k] = even+odd, even-odd
	}
}
