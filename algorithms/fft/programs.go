// Package fft holds the distributed fast Fourier transforms.
package fft

import (
	"fmt"
	"io"
	"math/bits"
	"math/cmplx"
	"math/rand/v2"
	"strconv"

	"fabriclab/algorithms/channel"
	"fabriclab/algorithms/program"
	"fabriclab/algorithms/samples"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

const (
	defaultLength = 1024
	// tolerance is the largest error allowed, as a share of the largest output.
	tolerance = 1e-9
)

// Programs lists the transforms.
func Programs() []*program.Program {
	return []*program.Program{{
		Name: "fft/binary-exchange", Summary: "an FFT whose first stages swap blocks between ranks one bit apart",
		Ranks: 8, Input: true, Output: true, Prepare: prepare,
		Params: append([]program.Param{
			{Name: "length", Kind: program.Count, Least: 1, Help: "samples, a power of two; without it, those of --input or 1024"},
			{Name: "pad", Kind: program.Flag, Default: "false", Help: "append zeros up to a length that fits"},
		}, channel.Params...),
	}}
}

func prepare(s *program.Setup) (*program.Instance, error) {
	signal, length, err := loadSignal(s)
	if err != nil {
		return nil, err
	}
	data, count := s.Alloc(fabric.Complex128, length), length/s.Size()
	values := fabric.Elements[complex128](data)
	copy(values, signal)
	w := newTwiddles(len(values))
	return &program.Instance{
		Main: func(r *fabric.Rank) {
			binaryExchange(r, channel.Open(r), data.Range(r.ID*count, (r.ID+1)*count), w)
		},
		Verify: func() *trace.Finding { return verify(values, signal, count, w) },
		Output: func(out io.Writer) error { return writeSpectrum(out, values) },
	}, nil
}

// loadSignal returns the padded samples, none in a timing-only run, and their number.
func loadSignal(s *program.Setup) (signal []complex128, length int, err error) {
	length = s.Params.Int("length")
	if s.Input != "" {
		if signal, err = samples.ReadComplex(s.Input); err != nil {
			return nil, 0, err
		}
		if length != 0 && length != len(signal) && (length < len(signal) || !s.Params.Flag("pad")) {
			return nil, 0, fmt.Errorf("-p length is %d, but %s has %d samples", length, s.Input, len(signal))
		}
		length = max(length, len(signal))
	} else if length == 0 {
		length = max(defaultLength, s.Size())
	}
	fitted, err := fit(length, s.Size(), s.Params.Flag("pad"))
	if err == nil {
		err = s.Reserve(5, fitted/s.Size()*fabric.Complex128.Size())
	}
	if err != nil || s.TimingOnly {
		return nil, fitted, err
	}
	padded := make([]complex128, fitted)
	copy(padded, signal)
	if random := rand.New(rand.NewPCG(s.Seed, 1)); s.Input == "" {
		for i := range length {
			padded[i] = complex(random.Float64()-0.5, random.Float64()-0.5)
		}
	}
	return padded, fitted, nil
}

func powerAtLeast(n int) int { return 1 << bits.Len(uint(n-1)) }

// fit returns the length to transform, or refuses with the nearest that would do.
func fit(length, ranks int, pad bool) (int, error) {
	if above := powerAtLeast(ranks); above != ranks {
		return 0, fmt.Errorf("the FFT needs a power of two of ranks, not %d; the nearest are %d and %d", ranks, above/2, above)
	}
	above := max(powerAtLeast(length), ranks)
	switch {
	case above == length || pad:
		return above, nil
	case above == ranks:
		return 0, fmt.Errorf("%d samples are too few for %d ranks; use %d samples (-p pad=true appends zeros), or at most %d ranks",
			length, ranks, ranks, powerAtLeast(length+1)/2)
	}
	return 0, fmt.Errorf("the FFT needs a power of two of samples, not %d; the nearest are %d and %d (-p pad=true appends zeros)", length, above/2, above)
}

func verify(values, signal []complex128, count int, w twiddles) *trace.Finding {
	want := make([]complex128, len(signal))
	reference(want, signal, 1, w)
	largest := 0.0
	for _, value := range want {
		largest = max(largest, cmplx.Abs(value))
	}
	for i, got := range values {
		if expected := want[reversed(i, len(want))]; !(cmplx.Abs(got-expected) <= tolerance*largest) {
			return program.WrongResult(i/count, i%count, got, expected)
		}
	}
	return nil
}

func writeSpectrum(out io.Writer, values []complex128) error {
	row := []byte("real,imag\n")
	for k := range values {
		value := values[reversed(k, len(values))]
		row = append(strconv.AppendFloat(row, real(value), 'g', -1, 64), ',')
		row = append(strconv.AppendFloat(row, imag(value), 'g', -1, 64), '\n')
		if _, err := out.Write(row); err != nil {
			return err
		}
		row = row[:0]
	}
	return nil
}
