package binding

import (
	"bytes"
	"iter"
	"slices"

	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/labs/lang/native/process/wire"
)

// mirror is memory of a window, which is both in the process and in lab. Each side's
// changes since they last agreed are copied to the other when the rank makes a call.
type mirror struct {
	datatype.Run // in the process
	memory       fabric.Buffer
	agreed       []byte
	active       bool // the program's own accesses to it are checked
	index        int  // in the session's mirrors
	guard        *mpi.Guard[*mirror]
	shadow       int // the address of the process's own copy of agreed, which lets it send only what it has changed
}

// windowMemory is the mirrors of one rank.
type windowMemory struct {
	mirrors  []*mirror
	mirrored mpi.Guards[*mirror] // the same, by address
	// fresh was made by the present call, so no access to it can be ordered before the program goes on.
	fresh  *mirror
	pulled bool // they have been read since the process last ran
	// pullCost is about the bytes that reading them compares, and pullCredit what remote calls have saved up for that.
	pullCost, pullCredit int
	locking              []*windowObject // on which the rank holds a lock
}

func (s *session) newMirror(at datatype.Run) *mirror {
	m := s.mirrorOfZeros(at)
	s.pullWindows(m)
	return m
}

// mirrorOfZeros touches no page of the memory, which may be large.
func (s *session) mirrorOfZeros(at datatype.Run) *mirror {
	m := &mirror{
		Run:    at,
		index:  len(s.mirrors),
		shadow: s.process.Allocate(at.Size),
		agreed: make([]byte, at.Size),
		memory: fabric.NewBuffer(fabric.Byte, at.Size),
	}
	s.mirrors, s.fresh = append(s.mirrors, m), m
	m.guard = s.mirrored.Add(m, m.At, m.End(), true)
	s.pullCost += m.cost()
	return m
}

// dropMirror hands over the last changes.
func (s *session) dropMirror(m *mirror) {
	s.pushWindow(m)
	s.forgetMirror(m)
}

func (s *session) forgetMirror(m *mirror) {
	s.activate(m, false)
	s.process.Release(m.shadow)
	m.guard.Lift()
	last := len(s.mirrors) - 1
	s.mirrors[last].index = m.index
	s.mirrors[m.index] = s.mirrors[last]
	s.mirrors = slices.Delete(s.mirrors, last, last+1)
	s.pullCost -= m.cost()
}

// mirrorsAt yields the mirrors that share a byte with some memory.
func (s *session) mirrorsAt(run datatype.Run) iter.Seq[*mirror] {
	return func(yield func(*mirror) bool) { s.mirrored.Conflicts(run.At, run.End(), true, yield) }
}

func (s *session) inWindow(run datatype.Run) bool {
	for range s.mirrorsAt(run) {
		return true
	}
	return false
}

func (m *mirror) cost() int { return max(m.Size, wire.ComparedBlock) }

// creditPerCall is how many bytes of windows a remote call may compare, on average.
const creditPerCall = 64 << 10

// pullFor readies a remote call for its target, which may be the rank's own window. Even if it is not, stores must
// show in the end, as in MPI's unified model: at once in small windows, and every so many calls in large ones.
// A call without an answer is left out, since the program has run on and its later stores would show too early.
func (c *call) pullFor(w *windowObject, rank int) {
	answered := c.function.traits&noAnswer == 0
	if answered {
		c.pullCredit += creditPerCall
	}
	if rank == w.Comm.Rank() || answered && c.pullCredit >= c.pullCost {
		c.pull()
	}
}

// pull takes in what the program has stored in its windows. After calls that did not wait for an answer,
// that includes later stores, but only those that nothing orders after another rank's access.
func (s *session) pull() {
	if s.pulled || s.process.Ending() {
		return
	}
	s.pulled, s.pullCredit = true, 0
	if len(s.mirrors) > 0 {
		s.pullWindows(s.mirrors...)
	}
}

func (s *session) pullWindows(mirrors ...*mirror) {
	words := make([]int64, 0, 3*len(mirrors))
	for _, m := range mirrors {
		words = append(words, int64(m.At), int64(m.Size), int64(m.shadow))
	}
	for blocks := s.process.Compare(words); len(blocks) > 0; {
		if len(blocks) < 2*wordSize || byteOrder.Uint64(blocks) >= uint64(len(mirrors)) {
			s.process.FailProtocol()
		}
		m := mirrors[byteOrder.Uint64(blocks)]
		blocks = blocks[wordSize:]
		if byteOrder.Uint64(blocks) >= uint64(m.Size) {
			s.process.FailProtocol()
		}
		at := int(byteOrder.Uint64(blocks))
		now := blocks[wordSize:min(wordSize+min(wire.ComparedBlock, m.Size-at), len(blocks))]
		for changed := range changes(m.agreed[at:at+len(now)], now) {
			copy(m.memory.Bytes()[at+changed.At:], now[changed.At:changed.End()])
		}
		blocks = blocks[wordSize+len(now):]
	}
}

// BeforeResume implements process.Binding. It hands over what has come for the program outside any call.
func (s *session) BeforeResume() {
	if s.pulled {
		for _, m := range s.mirrors {
			if m != s.fresh {
				s.pushWindow(m)
			}
		}
	}
	s.pulled, s.fresh = false, nil
	s.freedReceives = slices.DeleteFunc(s.freedReceives, s.deliverFreed)
}

func (s *session) pushWindow(m *mirror) {
	var runs []datatype.Run
	var data []byte
	for changed := range changes(m.agreed, m.memory.Bytes()) {
		runs = append(runs, datatype.Run{At: m.At + changed.At, Size: changed.Size})
		data = append(data, m.memory.Bytes()[changed.At:changed.End()]...)
	}
	s.process.Write(runs, data)
	for i := range runs {
		runs[i].At += m.shadow - m.At
	}
	s.process.Write(runs, data)
}

// changes yields the runs in which now differs from known, and brings known up to date.
func changes(known, now []byte) iter.Seq[datatype.Run] {
	return func(yield func(datatype.Run) bool) {
		for start := 0; start < len(known); start += wire.ComparedBlock {
			end := min(start+wire.ComparedBlock, len(known))
			if bytes.Equal(known[start:end], now[start:end]) {
				continue
			}
			for at := start; at < end; at++ {
				from := at
				for at < end && known[at] != now[at] {
					known[at] = now[at]
					at++
				}
				if at > from && !yield(datatype.Run{At: from, Size: at - from}) {
					return
				}
			}
		}
	}
}

// touch shows the race check the part of an access that lies in the window.
func (m *mirror) touch(runs []datatype.Run, write bool) {
	for _, run := range runs {
		if overlaps(run, m.Run) {
			m.memory.Slice(max(run.At, m.At)-m.At, min(run.End(), m.End())-m.At).Touch(write)
		}
	}
}
