package mpi

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/check/poll"
)

// library is the state that only users' programs need. It is apart from the
// layer, so that a built-in algorithm's messages pay nothing for it.
type library struct {
	fabric *fabric.Fabric
	users  []user
	// ledgers hold the unfinished collectives of each communicator, in the order of their making.
	ledgers  []*ledger
	ledgerOf map[int32]*ledger
	polls    *poll.Monitor
	wasIdle  bool // the run has had nothing left to do
}

// user is one rank's share of the library.
type user struct {
	self   *Comm
	inside *round // its latest blocking collective
	// open holds the active handles; each knows its index.
	open []*Handle
	// attached is the room for buffered sends, of which the ones in buffered have taken some.
	attached, taken int
	buffered        []*Request
	// matched holds the messages that probes have set aside, and prober is the communicator of the latest such probe.
	matched []*Message
	prober  *Comm
}

func newLibrary(f *fabric.Fabric) *library {
	// The monitor is opened first, so that it is asked first when the run is idle.
	return &library{fabric: f, polls: poll.For(f), users: make([]user, f.Size()), ledgerOf: map[int32]*ledger{}}
}

func (c *Comm) library() *library {
	l := c.endpoint.layer
	if l.library == nil {
		l.library = fabric.Layer(l.fabric, newLibrary)
	}
	return l.library
}

func (c *Comm) user() *user { return &c.library().users[c.ID] }

// Idle implements fabric.Idler. Every rank has by now made all the collective calls that it can.
func (l *library) Idle() bool {
	l.wasIdle = true
	l.reportMismatch()
	return false
}

// stalled reports whether the run has come to a stop, when waits are worth telling in full.
func (l *library) stalled() bool { return l.wasIdle || l.polls.PassedLimit() }

// Audit implements fabric.Auditor.
func (l *library) Audit() {
	for id := range l.users {
		for _, m := range l.users[id].matched {
			l.fabric.Report(m.unreceived())
		}
		for _, h := range l.users[id].open {
			l.fabric.Report(trace.Finding{
				Kind:    trace.RequestLeak,
				Message: fmt.Sprintf("rank %d never completes the request of its %s%s", id, h.call, check.At(h.place)),
				Hint:    "keep each request, and give it to a Wait, or to a Test until that succeeds",
			}.At(id, h.place))
		}
	}
}

// Refuse fails the rank for an argument of its present call. The text completes "rank 0's Send ...".
func (c *Comm) Refuse(hint, format string, args ...any) {
	c.Fail(check.Mistake(c.process, trace.BadArgument, hint, format, args...))
}

// Wtime returns the simulated time in seconds.
func (c *Comm) Wtime() float64 { return poll.ReadClock(c.Process()).Seconds() }

// Abort ends the rank with a finding. The others stop when they need it.
func (c *Comm) Abort(code int) {
	c.mark("Abort")
	c.Fail(trace.Finding{
		Kind: trace.Crash, Message: fmt.Sprintf("rank %d calls Abort with code %d", c.ID, code),
		Hint: "the program gave up by itself; what it printed may say why",
	})
}

// mark enters a call that has no peer, tag or size.
func (c *Comm) mark(name string) { c.Enter(name, trace.None, trace.None, trace.None) }
