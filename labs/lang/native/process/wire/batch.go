package wire

import (
	"encoding/binary"
	"io"
	"slices"
)

const lengthSize, headerSize, wordSize = 8, 16, 8

var order = binary.LittleEndian

// keptSize bounds a buffer that is used again. Every rank has its own, so one large message must not make them all large.
const keptSize = 256 << 10

// Inbox reads batches. The zero value is ready.
type Inbox struct {
	length [lengthSize]byte
	bytes  []byte
	words  []int64
	frames []Frame
}

// Read reads one batch of at most limit bytes, whose frames hold until the next. It returns io.EOF if there are no more.
func (in *Inbox) Read(r io.Reader, limit int) ([]Frame, error) {
	if cap(in.bytes) > keptSize {
		*in = Inbox{}
	}
	if _, err := io.ReadFull(r, in.length[:]); err != nil {
		return nil, err
	}
	size := order.Uint64(in.length[:])
	if size == 0 || size > uint64(limit) {
		return nil, ErrMalformed
	}
	in.bytes = slices.Grow(in.bytes[:0], int(size))[:size]
	if _, err := io.ReadFull(r, in.bytes); err != nil {
		return nil, err
	}
	in.frames, in.words = in.frames[:0], in.words[:0]
	for batch := in.bytes; len(batch) > 0; {
		if len(batch) < headerSize {
			return nil, ErrMalformed
		}
		kind, wordBytes := order.Uint32(batch), wordSize*uint64(order.Uint32(batch[4:]))
		size, rest := order.Uint64(batch[8:]), batch[headerSize:]
		if wordBytes > uint64(len(rest)) || size > uint64(len(rest))-wordBytes {
			return nil, ErrMalformed
		}
		words := in.words
		for word := rest[:wordBytes]; len(word) >= wordSize; word = word[wordSize:] {
			words = append(words, int64(order.Uint64(word)))
		}
		frame := Frame{Kind(kind), slices.Clip(words[len(in.words):]), slices.Clip(rest[wordBytes:][:size])}
		in.frames, in.words, batch = append(in.frames, frame), words, rest[wordBytes+size:]
	}
	return in.frames, nil
}

// Batch gathers frames. The zero value is empty.
type Batch struct{ bytes []byte }

// Add appends a frame.
func (b *Batch) Add(kind Kind, data []byte, words ...int64) {
	if len(b.bytes) == 0 {
		b.bytes = order.AppendUint64(b.bytes, 0)
	}
	b.bytes = order.AppendUint32(b.bytes, uint32(kind))
	b.bytes = order.AppendUint32(b.bytes, uint32(len(words)))
	b.bytes = order.AppendUint64(b.bytes, uint64(len(data)))
	for _, word := range words {
		b.bytes = order.AppendUint64(b.bytes, uint64(word))
	}
	b.bytes = append(b.bytes, data...)
}

// Empty reports whether nothing is waiting to be sent.
func (b *Batch) Empty() bool { return len(b.bytes) == 0 }

// Flush writes the batch, which must not be empty, and empties it.
func (b *Batch) Flush(w io.Writer) error {
	order.PutUint64(b.bytes, uint64(len(b.bytes)-lengthSize))
	_, err := w.Write(b.bytes)
	b.bytes = b.bytes[:0]
	if cap(b.bytes) > keptSize {
		b.bytes = nil
	}
	return err
}
