package process

import (
	"encoding/binary"

	"fabriclab/fabric/mpi/datatype"
	"fabriclab/labs/lang/native/process/wire"
)

// wordSize is the bytes of an address.
const wordSize = 8

func runWords(runs []datatype.Run) (words []int64, size int) {
	words = make([]int64, 0, 2*len(runs))
	for _, run := range runs {
		words, size = append(words, int64(run.At), int64(run.Size)), size+run.Size
	}
	return words, size
}

// Read asks the process for its memory.
func (s *Session) Read(runs []datatype.Run) []byte {
	words, size := runWords(runs)
	if size == 0 {
		return nil
	}
	s.Reserve(size)
	return s.ask(wire.Read, size, nil, words...)
}

// ReadInto is Read into a buffer that holds the runs.
func (s *Session) ReadInto(data []byte, runs []datatype.Run) {
	if !s.moveByStage(wire.Stage, runs, data) && !s.moveDirectly(runs, data, false) {
		copy(data, s.Read(runs))
	}
}

// moveDirectly moves bytes round the pipe, if they are in large pieces and the system allows it.
// It reports whether it did.
func (s *Session) moveDirectly(runs []datatype.Run, data []byte, write bool) bool {
	// A transfer of worthATurn gains more than it costs to send what is queued first, which it must not overtake.
	const leastPiece, worthATurn = 16 << 10, 128 << 10
	size := 0
	for _, run := range runs {
		size += run.Size
	}
	if size == 0 || size < leastPiece*len(runs) || s.ending != nil || !s.process.running() {
		return false
	}
	if !s.batch.Empty() && size >= worthATurn {
		s.ask(wire.Read, 0, nil)
	}
	if !s.batch.Empty() || s.ending != nil {
		return false
	}
	for _, run := range runs {
		if run.Size > 0 && !copyDirectly(s.process.pid, run, data[:run.Size], write) {
			return false
		}
		data = data[run.Size:]
	}
	return true
}

// Write takes effect before the process does anything else.
func (s *Session) Write(runs []datatype.Run, data []byte) {
	if s.moveByStage(wire.Unstage, runs, data) || s.moveDirectly(runs, data, true) {
		return
	}
	if words, size := runWords(runs); size > 0 {
		s.batch.Add(wire.Write, data[:size], words...)
	}
}

// Watch starts or stops the reports of the program's own accesses to some memory, in a run that checks them.
func (s *Session) Watch(run datatype.Run, on bool) {
	change := int64(-1)
	if on {
		change = 1
	}
	if s.CheckAccesses {
		s.batch.Add(wire.Watch, nil, int64(run.At), int64(run.Size), change)
	}
}

// Remember sends a wire.Remember.
func (s *Session) Remember(entry [5]int64) { s.batch.Add(wire.Remember, nil, entry[:]...) }

// Forget sends a wire.Forget.
func (s *Session) Forget() { s.batch.Add(wire.Forget, nil) }

// Locking sends a wire.Locking.
func (s *Session) Locking(ranks int64) { s.batch.Add(wire.Locking, nil, ranks) }

// Allocate returns the address of zeros in the process.
func (s *Session) Allocate(size int) int {
	s.Reserve(size)
	return int(binary.LittleEndian.Uint64(s.ask(wire.Allocate, wordSize, nil, int64(size))))
}

// Release frees what Allocate returned.
func (s *Session) Release(address int) { s.batch.Add(wire.Release, nil, int64(address)) }

// Compare returns the answer to a wire.Compare of some triples.
func (s *Session) Compare(triples []int64) []byte {
	s.batch.Add(wire.Compare, nil, triples...)
	return s.serve(true)
}

// Directory returns the process's working directory.
func (s *Session) Directory() string {
	s.batch.Add(wire.Directory, nil)
	return string(s.serve(true))
}

// Apply runs a reduction's function in the process, as wire.Apply describes, and returns the second operand.
func (s *Session) Apply(operands []byte, function int64, count int, handle int64, origin int) []byte {
	return s.reenter(wire.Apply, len(operands)/2, operands, function, int64(count), handle, int64(origin))
}

// Invoke runs a callback in the process, and returns its int.
func (s *Session) Invoke(function int64, arguments ...int64) int {
	words := [1 + wire.MaxInvoked]int64{function}
	copy(words[1:], arguments)
	return int(binary.LittleEndian.Uint64(s.reenter(wire.Invoke, wordSize, nil, words[:]...)))
}

// reenter is ask for a question that runs the program's code.
// That may make calls of its own, after which the rank is back in the call that it was in.
func (s *Session) reenter(kind wire.Kind, answerSize int, data []byte, words ...int64) []byte {
	name, place := s.rank.Call(), s.place
	result := s.ask(kind, answerSize, data, words...)
	s.place = place
	s.rank.SetCall(name, place)
	return result
}
