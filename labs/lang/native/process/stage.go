package process

import (
	"unsafe"

	"fabriclab/fabric/mpi/datatype"
	"fabriclab/labs/lang/native/process/wire"
)

// stage is memory that lab shares with all ranks, for large buffers that are used again and again. A rank fills
// or reads one with a plain copy, which takes a third of the time that the system needs to move it between processes.
type stage struct {
	memory []byte
	used   int
	spares map[int][][]byte // by size
}

// leastStaged is the size from which a copy by the rank gains more than its turn costs.
const leastStaged = 128 << 10

// stageShare is the part of the memory limit that the stage may take. What a rank touches of it counts as the rank's.
const stageShare = 64

// offsetOf reports whether some bytes are on the stage, and where.
func (s *stage) offsetOf(bytes []byte) (offset int, found bool) {
	distance := uintptr(unsafe.Pointer(unsafe.SliceData(bytes))) - uintptr(unsafe.Pointer(unsafe.SliceData(s.memory)))
	return int(distance), distance < uintptr(len(s.memory))
}

// take returns a buffer of a size that has been put back, or nil.
func (s *stage) take(size int) []byte {
	spares := s.spares[size]
	if len(spares) == 0 {
		return nil
	}
	s.spares[size] = spares[:len(spares)-1]
	return spares[len(spares)-1]
}

// put keeps a buffer of the stage's, or makes one in the place of another, and reports whether it did either.
func (s *stage) put(bytes []byte) bool {
	const alignment = 64
	size := len(bytes)
	if _, staged := s.offsetOf(bytes); !staged {
		if size < leastStaged || size > len(s.memory)-s.used {
			return false
		}
		bytes = s.memory[s.used:][:size:size]
		s.used += (size + alignment - 1) &^ (alignment - 1)
	}
	s.spares[size] = append(s.spares[size], bytes)
	return true
}

// moveByStage has the process copy between its runs and data, if that is on the stage. It reports whether it did.
func (s *Session) moveByStage(kind wire.Kind, runs []datatype.Run, data []byte) bool {
	offset, staged := s.stage.offsetOf(data)
	if !staged || s.ending != nil {
		return false
	}
	words, size := runWords(runs)
	if size < leastStaged {
		return false
	}
	s.ask(kind, 0, nil, append([]int64{int64(offset)}, words...)...)
	return true
}
