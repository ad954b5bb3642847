package process

import (
	"sync"

	"fabriclab/fabric"
)

// spares keeps the buffers that calls have finished with, by size. Getting fresh memory takes longer than filling it.
type spares map[int]*sync.Pool

const (
	leastSpare = 256
	// spareSizes bounds the table for a program whose sizes keep changing.
	spareSizes = 256
)

// Borrow returns so many bytes, aligned for any type. They are zeros if that is asked for.
func (j *job) Borrow(size int, zeros bool) []byte {
	bytes := j.spare(size)
	if bytes == nil {
		return fabric.NewBytes(size)
	}
	if zeros {
		clear(bytes)
	}
	return bytes
}

func (j *job) spare(size int) []byte {
	if size < leastSpare {
		return nil
	}
	bytes := j.stage.take(size)
	if pool := j.spares[size]; bytes == nil && pool != nil {
		bytes, _ = pool.Get().([]byte)
	}
	return bytes
}

// Return takes back what Borrow gave, once nothing refers to it.
func (j *job) Return(bytes []byte) {
	if len(bytes) < leastSpare || j.stage.put(bytes) {
		return
	}
	if j.spares[len(bytes)] == nil {
		if j.spares == nil || len(j.spares) == spareSizes {
			j.spares = spares{}
		}
		j.spares[len(bytes)] = &sync.Pool{}
	}
	j.spares[len(bytes)].Put(bytes) //nolint:staticcheck // A slice's header is small beside its bytes.
}
