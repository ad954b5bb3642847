// Package datatype is MPI's datatypes, as the runs of bytes that they pick out of memory
// and the signatures by which the two sides of a message are compared.
package datatype

import (
	"errors"

	"fabriclab/fabric"
)

// Type is a datatype. Making another from it copies what is needed, so it never changes.
type Type struct {
	// Runs are in the order in which their bytes are sent.
	Runs []Run
	// Size is the bytes of data.
	Size          int
	Lower, Extent int
	// Element is the type of all the elements, or else fabric.Byte.
	Element   fabric.Type
	Signature *Signature
	// Derived is set in a type that a program has made.
	Derived bool
	// Disputed says that Open MPI gives it another extent than the standard's, which Extent is.
	Disputed bool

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
	t := &Type{Runs: []Run{{0, size}}, Size: size, Extent: size, Element: element, Signature: single(element, size)}
	t.alignment = size
	// C lays a complex number out as an array of its two parts.
	if element == fabric.Complex64 || element == fabric.Complex128 {
		t.alignment = size / 2
	}
	return t
}

// Pair returns a predefined type for MAXLOC, which is a C struct of a value and an index.
func Pair(value, index *Type) *Type {
	blocks := [...]Block{{Count: 1, Type: value}, {At: max(value.Size, index.Size), Count: 1, Type: index}}
	pair, _ := Compose(len(blocks), func(i int) Block { return blocks[i] }) // Two elements are never too many.
	pair.Derived = false
	return pair
}

// Block is Count items of a type, side by side from a byte offset.
type Block struct {
	At, Count int
	Type      *Type
}

// Compose makes the type of n blocks. Its extent is rounded up as a C struct's size is.
func Compose(n int, block func(int) Block) (*Type, error) {
	if n > MaxRuns {
		return nil, ErrTooLarge
	}
	t := &Type{alignment: 1, Derived: true}
	// Open MPI pads after each block, and counts the place of one that holds nothing.
	var standard, openMPI bounds
	for i := range n {
		b := block(i)
		if b.Count == 0 {
			continue
		}
		var err error
		t.Runs, err = b.AppendRuns(t.Runs)
		if err != nil || t.Size > maxExtent {
			return nil, ErrTooLarge
		}
		t.Size += b.Count * b.Type.Size
		t.Disputed = t.Disputed || b.Type.Disputed
		if b.Type.Size > 0 || b.Type.resized {
			t.alignment = max(t.alignment, b.Type.alignment)
			standard.add(b)
		}
		openMPI.add(b)
		openMPI.pad(t.alignment)
	}
	standard.pad(t.alignment)
	t.Lower, t.Extent, t.resized = standard.lower, standard.upper-standard.lower, standard.resized
	t.Disputed = !t.resized && (t.Disputed || standard != openMPI)
	t.Signature = signatureOf(n, block)
	t.Element = t.Signature.element
	return t, nil
}

// bounds holds some blocks. Once one of them has been resized, only such blocks count.
type bounds struct {
	lower, upper int
	set, resized bool
}

func (s *bounds) add(b Block) {
	last := (b.Count - 1) * b.Type.Extent
	from, to := b.At+b.Type.Lower+min(last, 0), b.At+b.Type.Lower+b.Type.Extent+max(last, 0)
	if !s.set || b.Type.resized && !s.resized {
		*s = bounds{from, to, true, b.Type.resized}
	} else if b.Type.resized == s.resized {
		s.lower, s.upper = min(s.lower, from), max(s.upper, to)
	}
}

func (s *bounds) pad(alignment int) {
	if !s.resized {
		s.upper = s.lower + (s.upper-s.lower+alignment-1)/alignment*alignment
	}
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

// Dup returns a derived type that is otherwise the same.
func (t *Type) Dup() *Type {
	dup := *t
	dup.Derived = true
	return &dup
}

// Resized returns the type with other bounds.
func (t *Type) Resized(lower, extent int) *Type {
	resized := t.Dup()
	resized.Lower, resized.Extent, resized.resized = lower, extent, true
	resized.Disputed = false
	return resized
}

// Count returns the items in a message of size bytes, and whether there is a whole number of them.
func (t *Type) Count(size int) (count int, whole bool) {
	if t.Size == 0 {
		return 0, true
	}
	return size / t.Size, size%t.Size == 0
}

// Elements is Count for the elements, which may end inside an item.
func (t *Type) Elements(size int) (count int, whole bool) {
	if t.Size == 0 {
		return 0, true
	}
	return t.Signature.elementsIn(size)
}

// SizeOfElements is the inverse of Elements.
func (t *Type) SizeOfElements(count int) int { return t.Signature.sizeOf(count) }

// Subarray returns a box inside an array, whose dimensions are given fastest first.
func (t *Type) Subarray(sizes, lengths, starts []int) (*Type, error) {
	for i, size := range sizes {
		if !t.fitsTimes(size) {
			return nil, ErrTooLarge
		}
		row, err := Compose(1, func(int) Block { return Block{starts[i] * t.Extent, lengths[i], t} })
		if err != nil {
			return nil, err
		}
		t = row.Resized(0, size*t.Extent)
	}
	return t, nil
}

// fitsTimes reports whether so many items, which are at least one, span no more than maxExtent.
func (t *Type) fitsTimes(count int) bool { return max(t.Extent, -t.Extent) <= maxExtent/count }
