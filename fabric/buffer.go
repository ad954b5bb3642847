package fabric

import (
	"iter"
	"slices"
	"sort"
	"unsafe"

	"fabriclab/engine/trace"
)

// Memory is one allocation on one rank, or several pieces of others joined.
type Memory struct {
	bytes []byte
	// Watchers see each Touch of the allocation.
	Watchers []Watcher
	// Signature is what a layer with datatypes knows of bytes that mix element types.
	Signature any
	// Tradable lets a payload swap bytes with the whole allocation, to save a copy. A send then leaves rubbish in it.
	Tradable bool
	segments []Segment
	starts   []int             // of each segment, then the total size
	walk     iter.Seq[Segment] // in place of segments that are too many to list
	lineage  *Lineage          // of a joined buffer, that of its first piece
}

// Watcher is a check that observes a program's own reads and writes.
type Watcher interface {
	Touched(offset, size int, write bool)
}

// WatcherOf returns an allocation's watcher of one type, or else the zero value.
func WatcherOf[T Watcher](m *Memory) (found T) {
	for _, watcher := range m.Watchers {
		if found, ok := watcher.(T); ok {
			return found
		}
	}
	return found
}

// Buffer is a typed view of memory. It is a small value, and slices of it share its bytes.
// Without memory it has only a size, as in a timing-only run. The zero value is empty.
type Buffer struct {
	memory       *Memory
	offset, size int
	Type         Type
}

// Segment is a piece of a joined buffer, and where its first element stands in a distributed array.
type Segment struct {
	Buffer
	Origin int // trace.None if it is no part of one
}

// NewBuffer allocates count zeroed elements.
func NewBuffer(t Type, count int) Buffer { return Wrap(t, NewBytes(count*t.Size())) }

// NewBytes allocates zeros that are aligned for every element type.
func NewBytes(size int) []byte { return reinterpret[byte](make([]uint64, (size+7)/8))[:size:size] }

// Phantom returns a buffer with a size and no bytes.
func Phantom(t Type, count int) Buffer { return Buffer{size: count * t.Size(), Type: t} }

// Alloc returns a new buffer, without bytes in a timing-only run.
func (f *Fabric) Alloc(t Type, count int) Buffer {
	if f.TimingOnly {
		return Phantom(t, count)
	}
	f.grown += count * t.Size()
	return NewBuffer(t, count)
}

// Scratch returns a new buffer of b's type, with bytes only if b has them.
func (b Buffer) Scratch(size int) Buffer {
	scratch := Phantom(Byte, size)
	if b.memory != nil {
		scratch = NewBuffer(Byte, size)
	}
	if b.Traced() {
		b.traceScratch(scratch)
	}
	scratch.Type = b.Type
	return scratch
}

// Wrap makes a buffer of a slice's own memory. T must hold no pointers.
func Wrap[T any](t Type, values []T) Buffer { return new(Memory).Wrap(t, reinterpret[byte](values)) }

// Wrap starts the memory afresh with some bytes, once no buffer of it is in use.
func (m *Memory) Wrap(t Type, bytes []byte) Buffer {
	*m = Memory{bytes: bytes}
	return Buffer{m, 0, len(bytes), t}
}

// Elements returns a contiguous buffer's memory as a slice; nil if it has no bytes.
func Elements[T any](b Buffer) []T { return reinterpret[T](b.Bytes()) }

func reinterpret[To, From any](values []From) []To {
	if len(values) == 0 {
		return nil
	}
	var to To
	count := uintptr(len(values)) * unsafe.Sizeof(values[0]) / unsafe.Sizeof(to)
	return unsafe.Slice((*To)(unsafe.Pointer(&values[0])), count)
}

// Join makes one buffer of contiguous pieces, without copying them.
func Join(t Type, segments []Segment) Buffer {
	starts := make([]int, len(segments)+1)
	for i, segment := range segments {
		starts[i+1] = starts[i] + segment.size
	}
	memory := &Memory{segments: segments, starts: starts}
	if len(segments) > 0 && segments[0].Traced() {
		memory.lineage = segments[0].memory.lineage
	}
	return Buffer{memory, 0, starts[len(segments)], t}
}

// Walk is Join for pieces that are worked out each time they are needed. They add up to size bytes.
func Walk(t Type, size int, segments iter.Seq[Segment]) Buffer {
	return Buffer{&Memory{walk: segments}, 0, size, t}
}

// Size returns the number of bytes.
func (b Buffer) Size() int { return b.size }

// Len returns the number of elements.
func (b Buffer) Len() int { return b.size / b.Type.Size() }

// Slice returns the view of bytes from..to.
func (b Buffer) Slice(from, to int) Buffer {
	if from < 0 || to < from || to > b.size {
		panic("fabric: slice out of a buffer's range")
	}
	return Buffer{b.memory, b.offset + from, to - from, b.Type}
}

// Range returns the view of elements from..to.
func (b Buffer) Range(from, to int) Buffer { return b.Slice(from*b.Type.Size(), to*b.Type.Size()) }

// Memory returns the allocation behind the buffer, which may be nil, and the buffer's offset in it.
func (b Buffer) Memory() (*Memory, int) { return b.memory, b.offset }

// Joined reports whether the buffer is made of pieces.
func (b Buffer) Joined() bool {
	return b.memory != nil && (b.memory.starts != nil || b.memory.walk != nil)
}

// Bytes returns a contiguous buffer's memory, unobserved; nil if it has none or is joined.
func (b Buffer) Bytes() []byte {
	if b.memory == nil || b.memory.bytes == nil {
		return nil
	}
	return b.memory.bytes[b.offset : b.offset+b.size]
}

// Pieces yields the contiguous parts of the buffer.
func (b Buffer) Pieces(yield func(Segment) bool) {
	if !b.Joined() {
		yield(Segment{b, trace.None})
		return
	}
	b.joinedPieces(yield)
}

func (b Buffer) joinedPieces(yield func(Segment) bool) {
	if b.memory.walk == nil {
		starts := b.memory.starts
		for i := sort.SearchInts(starts, b.offset+1) - 1; starts[i] < b.offset+b.size; i++ {
			if !yield(b.clip(b.memory.segments[i], starts[i])) {
				return
			}
		}
		return
	}
	start := 0
	for piece := range b.memory.walk {
		if start >= b.offset+b.size || start+piece.size > b.offset && !yield(b.clip(piece, start)) {
			return
		}
		start += piece.size
	}
}

// clip cuts a piece that begins at start down to what the view covers.
func (b Buffer) clip(piece Segment, start int) Segment {
	skipped := max(b.offset-start, 0)
	piece.offset, piece.size = piece.offset+skipped, min(b.offset+b.size-start, piece.size)-skipped
	if skipped > 0 && piece.Origin != trace.None {
		piece.Origin += skipped / b.Type.Size()
	}
	return piece
}

// Touch tells the checks that the program itself reads or writes the buffer.
func (b Buffer) Touch(write bool) {
	if b.Joined() {
		b.joinedPieces(func(piece Segment) bool {
			piece.Touch(write)
			return true
		})
	} else if b.memory != nil && b.size > 0 {
		for _, watcher := range b.memory.Watchers {
			watcher.Touched(b.offset, b.size, write)
		}
	}
}

// AppendTo appends the buffer's bytes, if it has any.
func (b Buffer) AppendTo(bytes []byte) []byte {
	if !b.Joined() {
		return append(bytes, b.Bytes()...)
	}
	return b.gather(slices.Grow(bytes, b.size))
}

func (b Buffer) gather(bytes []byte) []byte {
	for piece := range b.Pieces {
		bytes = append(bytes, piece.Bytes()...)
	}
	return bytes
}

// Fill overwrites the start of the buffer, as far as both it and bytes reach.
func (b Buffer) Fill(bytes []byte) {
	if b.Joined() {
		b.scatter(bytes)
	} else {
		copy(b.Bytes(), bytes)
	}
}

func (b Buffer) scatter(bytes []byte) {
	for piece := range b.Pieces {
		bytes = bytes[copy(piece.Bytes(), bytes):]
	}
}

// CopyFrom is Fill from another buffer. It takes no simulated time.
func (b Buffer) CopyFrom(from Buffer) {
	if from.Joined() {
		b.Fill(from.AppendTo(nil))
	} else {
		b.Fill(from.Bytes())
	}
	if from.Traced() {
		b.Slice(0, min(b.size, from.size)).inherit(from.stretches(), Copied)
	}
}

// Payload is a buffer's contents on their way: optional bytes, and the segments that they came from.
type Payload struct {
	Bytes   []byte
	joined  *Buffer
	lineage *Lineage
}

// Load takes a snapshot of a buffer, reusing the payload's space.
func (p *Payload) Load(b Buffer) {
	p.Bytes, p.joined, p.lineage = p.Bytes[:0], nil, nil
	if b.memory != nil {
		p.load(b)
	}
}

func (p *Payload) load(b Buffer) {
	if !p.trade(b) {
		p.Bytes = b.AppendTo(p.Bytes)
	}
	if b.Joined() {
		joined := b
		p.joined = &joined
	}
	if b.Traced() {
		p.lineage = &Lineage{Stretches: b.stretches()}
	}
}

// trade swaps the payload's space with a buffer's bytes, if they are about as large, and reports whether it did.
func (p *Payload) trade(b Buffer) bool {
	m := b.memory
	if m == nil || !m.Tradable || b.size != len(m.bytes) || cap(p.Bytes) < b.size || cap(p.Bytes) > 2*b.size {
		return false
	}
	p.Bytes, m.bytes = m.bytes, p.Bytes[:b.size]
	return true
}

// Store fills a buffer with the payload.
func (p *Payload) Store(b Buffer) {
	if len(p.Bytes) != b.size || !p.trade(b) {
		b.Fill(p.Bytes)
	}
	if p.lineage != nil {
		b.Slice(0, min(b.size, len(p.Bytes))).inherit(p.lineage.Stretches, Received)
	}
}

// origins lists the array elements in the payload, with runs at a regular stride as one entry.
func (p *Payload) origins() []trace.Origin {
	if p.joined == nil {
		return nil
	}
	var origins []trace.Origin
	for piece := range p.joined.Pieces {
		if piece.Origin != trace.None {
			origins = trace.AppendOrigin(origins, piece.Origin, piece.size/p.joined.Type.Size())
		}
	}
	return origins
}
