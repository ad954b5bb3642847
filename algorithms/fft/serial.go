package fft

import (
	"math"
	"math/bits"
)

// flopsPerElement is half a butterfly, which makes the usual 5 N log2 N in all.
const flopsPerElement = 5

// twiddles holds the first half of the N-th roots of unity, clockwise.
type twiddles []complex128

func newTwiddles(length int) twiddles {
	w := make(twiddles, length/2)
	for k := range w {
		sin, cos := math.Sincos(-2 * math.Pi * float64(k) / float64(length))
		w[k] = complex(cos, sin)
	}
	return w
}

// of returns exp(-2πi k / span), for k below span/2.
func (w twiddles) of(k, span int) complex128 { return w[k*(2*len(w)/span)] }

// butterflies does one decimation-in-frequency stage on each span of x.
func butterflies(x []complex128, span int, w twiddles) {
	half, stride := span/2, 2*len(w)/span
	for ; len(x) > 0; x = x[span:] {
		for k, top := range x[:half] {
			bottom := x[half+k]
			x[k], x[half+k] = top+bottom, (top-bottom)*w[k*stride]
		}
	}
}

// reversed returns an index with its bits in the opposite order.
func reversed(index, length int) int {
	return int(bits.Reverse64(uint64(index)) >> (64 - bits.TrailingZeros(uint(length))))
}

// reference transforms by recursion in time, so that it shares no butterfly with what it checks.
func reference(spectrum, signal []complex128, stride int, w twiddles) {
	half := len(spectrum) / 2
	if half == 0 {
		spectrum[0] = signal[0]
		return
	}
	reference(spectrum[:half], signal, 2*stride, w)
	reference(spectrum[half:], signal[stride:], 2*stride, w)
	for k, even := range spectrum[:half] {
		odd := spectrum[half+k] * w[k*stride]
		spectrum[k], spectrum[half+k] = even+odd, even-odd
	}
}
