package binding

import (
	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/lang/native/process"
	"fabriclab/labs/lang/native/process/wire"
)

// session is the state of one rank's MPI library.
type session struct {
	process *process.Session
	rank    *fabric.Rank
	world   *mpi.Comm

	initialized, finalized *trace.Place
	stage                  stage
	mpich                  bool // the program was built with MPICH's mpi.h
	threadLevel            int
	applying               bool // the process is inside a user-defined operator
	objects                map[int64]any
	made                   int
	attributes             mpi.Attributes
	annotations            map[int64]*annotation
	addedErrors            []addedError
	attached               [2]int // the address and size of the buffer for Bsend
	allocated              map[int]bool
	guards                 mpi.Guards[*use]
	watched                *call // the present call of a watched run
	deliveries             []trace.Variable
	freedReceives          []*use
	spareCall              *call
	spareUses              engine.Pool[use]
	windowMemory
	receiveHistory
}

type stage uint8

const (
	beforeInit stage = iota
	running
	afterFinalize
)

// New returns the binding of a rank.
func New(p *process.Session) process.Binding {
	world := mpi.World(p.Rank())
	return &session{
		process:     p,
		rank:        p.Rank(),
		world:       world,
		objects:     map[int64]any{commWorld: world},
		annotations: map[int64]*annotation{},
		allocated:   map[int]bool{},
	}
}

// Call implements process.Binding.
func (s *session) Call(site wire.Site, arguments []int64, attachments []wire.Frame) int64 {
	f := functions()[string(site.Name)]
	if f == nil || len(arguments) != len(f.names) {
		s.process.FailProtocol()
	}
	s.process.Enter(f.name, site)
	s.mpich = site.MPICH
	c := s.newCall(f, arguments)
	c.declared, c.attachments = site.Buffers, attachments
	if s.process.Watched && !s.applying {
		s.watched, c.arrays = c, map[int][]int{}
	}
	switch {
	case s.applying && f.traits&local == 0:
		c.refuse("an operator's function only combines its operands", "is called inside a user-defined operator")
	case f.traits&anytime != 0:
	case s.stage == beforeInit:
		c.refuse("call MPI_Init first", "comes before MPI_Init")
	case s.stage == afterFinalize:
		c.refuse("call MPI_Finalize last", "comes after MPI_Finalize%s", process.AtText(s.finalized))
	}
	if f.traits&(local|remote) == 0 {
		s.pull()
	}
	f.run(c)
	if s.process.CheckAccesses {
		c.noteEpoch()
	}
	// A collective's own messages are not the program's last call.
	s.rank.SetCall(s.process.Called(), s.process.Place())
	c.attachments = nil
	if c.recycled {
		s.spareCall = c
	}
	return c.result
}

func (s *session) newCall(f *function, arguments []int64) *call {
	c := s.spareCall
	if c == nil {
		c = &call{arguments: make([]int64, 0, len(arguments))}
	}
	s.spareCall = nil
	*c = call{session: s, function: f, arguments: c.arguments[:0], uses: c.uses[:0], loaded: c.loaded[:0]}
	for i, value := range arguments {
		c.arguments = append(c.arguments, int64(s.inward(f.meanings[i], int(value))))
	}
	return c
}

// Exited implements process.Binding.
func (s *session) Exited() {
	if s.stage == running {
		s.process.Crash(nil, "every rank must call MPI_Finalize, on every path out of the program",
			"leaves without MPI_Finalize")
	}
}
