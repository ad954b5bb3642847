// Package datatype is MPI's datatypes, as the runs of bytes that they pick out of memory.
package datatype

import (
	"cmp"
	"errors"
	"slices"

	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// Run is a stretch of bytes, at an offset or at an address.
type Run struct{ At, Size int }

// End returns the position just past the run.
func (r Run) End() int { return r.At + r.Size }

// Type is a datatype. Making another from it copies what is needed, so it never changes.
type Type struct {
	// Runs are in the order in which their bytes are sent.
	Runs []Run
	// Size is the bytes of data, in so many Elements.
	Size, Elements int
	Lower, Extent  int
	// Element is the type of all the elements, or else fabric.Byte.
	Element   fabric.Type
	Signature mpi.Signature

	alignment int
	resized   bool // its bounds were set, and stay as they are inside other types
}

// MaxRuns bounds the separate pieces of a type or a message.
const MaxRuns = 1 << 24

// maxExtent keeps all arithmetic on offsets far from overflow.
const maxExtent = 1 << 56

// ErrTooLarge completes "rank 0's Type_vector ...".
var ErrTooLarge = errors.New("describes more than 16777216 separate pieces, or more bytes than memory can hold")

// Basic returns the type of one element.
func Basic(element fabric.Type, size int) *Type {
	return &Type{Runs: []Run{{0, size}}, Size: size, Elements: 1, Extent: size, Element: element,
		Signature: mpi.Signature{{Type: element, Size: size}}, alignment: size}
}

// Block is Count items of a type, side by side from a byte offset.
type Block struct {
	At, Count int
	Type      *Type
}

// Compose makes the type of n blocks. With padded, its extent is rounded up as a C struct's size is.
func Compose(n int, block func(int) Block, padded bool) (*Type, error) {
	if n > MaxRuns {
		return nil, ErrTooLarge
	}
	t, upper, empty := &Type{alignment: 1}, 0, true
	for i := range n {
		b := block(i)
		if b.Count == 0 || b.Type.Size == 0 && !b.Type.resized {
			continue
		}
		var err error
		if t.Runs, err = b.AppendRuns(t.Runs); err != nil || t.Size > maxExtent {
			return nil, ErrTooLarge
		}
		if t.Size == 0 {
			t.Element = b.Type.Element
		} else if t.Element != b.Type.Element {
			t.Element = fabric.Byte
		}
		t.Size, t.Elements, t.alignment = t.Size+b.Count*b.Type.Size, t.Elements+b.Count*b.Type.Elements, max(t.alignment, b.Type.alignment)
		last := (b.Count - 1) * b.Type.Extent
		from, to := b.At+b.Type.Lower+min(last, 0), b.At+b.Type.Lower+b.Type.Extent+max(last, 0)
		if empty || b.Type.resized && !t.resized {
			t.Lower, upper, t.resized, empty = from, to, b.Type.resized, false
		} else if b.Type.resized == t.resized {
			t.Lower, upper = min(t.Lower, from), max(upper, to)
		}
	}
	t.Signature = signatureOf(n, block)
	if t.Extent = upper - t.Lower; padded && !t.resized {
		t.Extent = (t.Extent + t.alignment - 1) / t.alignment * t.alignment
	}
	return t, nil
}

// AppendRuns appends the block's runs, joining those that touch.
func (b Block) AppendRuns(runs []Run) ([]Run, error) {
	t := b.Type
	if b.Count == 0 || t.Size == 0 {
		return runs, nil
	}
	if max(t.Size, t.Extent, -t.Extent) > maxExtent/b.Count {
		return nil, ErrTooLarge
	}
	if len(t.Runs) == 1 && t.Size == t.Extent {
		return join(runs, Run{b.At + t.Runs[0].At, b.Count * t.Size}), nil
	}
	if len(runs)+b.Count*len(t.Runs) > MaxRuns {
		return nil, ErrTooLarge
	}
	for i := range b.Count {
		for _, run := range t.Runs {
			runs = join(runs, Run{b.At + i*t.Extent + run.At, run.Size})
		}
	}
	return runs, nil
}

func join(runs []Run, next Run) []Run {
	if last := len(runs) - 1; last >= 0 && runs[last].End() == next.At {
		runs[last].Size += next.Size
		return runs
	}
	return append(runs, next)
}

// Resized returns the type with other bounds.
func (t *Type) Resized(lower, extent int) *Type {
	resized := *t
	resized.Lower, resized.Extent, resized.resized = lower, extent, true
	return &resized
}

// Subarray returns a box inside an array, whose dimensions are given fastest first.
func (t *Type) Subarray(sizes, lengths, starts []int) (*Type, error) {
	for i, size := range sizes {
		row, err := Compose(1, func(int) Block { return Block{starts[i] * t.Extent, lengths[i], t} }, false)
		if err != nil {
			return nil, err
		}
		t = row.Resized(0, size*t.Extent)
	}
	return t, nil
}

// Span returns the least run that holds all the runs.
func Span(runs []Run) Run {
	if len(runs) == 0 {
		return Run{}
	}
	from, to := runs[0].At, runs[0].End()
	for _, run := range runs[1:] {
		from, to = min(from, run.At), max(to, run.End())
	}
	return Run{from, to - from}
}

// Prefix returns the runs of the first size bytes.
func Prefix(runs []Run, size int) []Run {
	for i, run := range runs {
		if size == 0 {
			return runs[:i]
		}
		if size < run.Size {
			return append(runs[:i:i], Run{run.At, size})
		}
		size -= run.Size
	}
	return runs
}

// After returns the runs without their first size bytes, and may change them.
func After(runs []Run, size int) []Run {
	for len(runs) > 0 && size >= runs[0].Size {
		size, runs = size-runs[0].Size, runs[1:]
	}
	if len(runs) > 0 {
		runs[0] = Run{runs[0].At + size, runs[0].Size - size}
	}
	return runs
}

// Sorted returns the runs by position, sharing them if they already are.
func Sorted(runs []Run) []Run {
	byPosition := func(a, b Run) int { return cmp.Compare(a.At, b.At) }
	if slices.IsSortedFunc(runs, byPosition) {
		return runs
	}
	return slices.SortedFunc(slices.Values(runs), byPosition)
}

// Overlap reports whether two sorted lists share a byte.
func Overlap(a, b []Run) bool {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].End() <= b[0].At:
			a = a[1:]
		case b[0].End() <= a[0].At:
			b = b[1:]
		default:
			return true
		}
	}
	return false
}

// Repeats reports whether a sorted list holds a byte twice.
func Repeats(runs []Run) bool {
	for i := 1; i < len(runs); i++ {
		if runs[i].At < runs[i-1].End() {
			return true
		}
	}
	return false
}

// Scatter lays packed bytes out in an image of the memory that starts at a position.
func Scatter(image []byte, start int, runs []Run, packed []byte) {
	for _, run := range runs {
		packed = packed[copy(image[run.At-start:run.End()-start], packed):]
	}
}

// Gather is the inverse of Scatter.
func Gather(packed, image []byte, start int, runs []Run) {
	for _, run := range runs {
		packed = packed[copy(packed, image[run.At-start:run.End()-start]):]
	}
}
