package mpi

import (
	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi/match"
)

// Status describes a received or probed message.
type Status struct {
	Source, Tag int
	Size        int            // bytes
	data        *fabric.Buffer // behind a pointer, so that a Status fits in registers
}

// Data returns what a receive into Elastic got.
func (s Status) Data() fabric.Buffer {
	if s.data == nil {
		return fabric.Buffer{}
	}
	return *s.data
}

// outcome is a Status as a Request keeps it, small because there may be millions.
type outcome struct {
	source, tag int32
	size        int
}

func (s Status) outcome() outcome { return outcome{int32(s.Source), int32(s.Tag), s.Size} }

func (q *Request) status() Status {
	status := Status{Source: int(q.outcome.source), Tag: int(q.outcome.tag), Size: q.outcome.size}
	if q.elastic {
		status.data = new(q.buffer)
	}
	return status
}

// Request is a send or receive under way. As in MPI, it is gone once a wait or a test has completed it.
type Request struct {
	endpoint *endpoint
	port     *fabric.Port
	place    *trace.Place
	buffer   fabric.Buffer
	clock    fabric.Clock
	outcome  outcome
	envelope match.Envelope
	peer     int32      // world rank, or match.Any
	step     trace.Step // its latest event
	token    int32      // an Observer's name for it
	key      int32      // in the posted queue's gauge

	sending, synchronous bool
	elastic              bool // the receive takes a message of any size
	staged               bool // the message came first, and was kept aside
	started, done, paid  bool
	awaitsStart, awaited bool
}

func (e *endpoint) newRequest(port *fabric.Port, b fabric.Buffer, envelope match.Envelope, peer int) *Request {
	q := e.layer.requests.Get()
	*q = Request{}
	q.endpoint, q.port, q.place, q.buffer = e, port, e.rank.Place(), b
	q.envelope, q.peer, q.step = envelope, int32(peer), e.rank.Cause()
	return q
}

// shownTag hides the tags that collectives use among themselves.
func (q *Request) shownTag() int32 {
	if isCollective(q.envelope.Context) {
		return trace.None
	}
	return q.envelope.Tag
}

func (q *Request) start(step trace.Step) {
	q.started, q.step = true, step
	if observer := q.endpoint.layer.observer; observer != nil {
		observer.Started(q.endpoint.rank.ID, q.token, step)
	} else if q.awaitsStart {
		q.endpoint.rank.Wake(step)
	}
}

func (q *Request) complete(step trace.Step) {
	q.done, q.step = true, step
	e := q.endpoint
	if e.layer.observer != nil {
		q.completeObserved()
	} else if q.awaited {
		if e.awaited--; e.awaited == 0 {
			e.rank.Wake(step)
		}
	}
}

// owed is the CPU time that a completed receive still costs where the NIC stored its bytes.
func (q *Request) owed() (overhead, copying engine.Time) {
	l := q.endpoint.layer
	if !l.dma || q.sending || q.peer == ProcNull {
		return 0, 0
	}
	m := l.fabric.Machine
	if q.staged {
		copying = m.CopyBandwidth.Times(q.outcome.size)
	}
	return m.ReceiveOverhead + m.OverheadPerByte.Times(max(q.outcome.size-1, 0)), copying
}

const (
	receivingText = "receiving the message"
	unstagingText = "copying an unexpected message into place"
)

// retire ends a completed request, in the call that completes it.
func (q *Request) retire() Status {
	q.pay()
	status := q.status()
	q.release()
	return status
}

func (q *Request) pay() {
	if q.endpoint.layer.dma || q.clock != nil {
		q.settleUp()
	}
}

func (q *Request) settleUp() {
	for q.startPaying() {
		q.endpoint.rank.Pause()
	}
	if q.clock != nil {
		q.endpoint.rank.Observe(q.clock)
	}
}

// startPaying starts on the next part of what is owed, and reports whether there was any.
func (q *Request) startPaying() bool {
	if q.paid && !q.staged {
		return false
	}
	overhead, copying := q.owed()
	switch r := q.endpoint.rank; {
	case overhead > 0 && !q.paid:
		r.StartSpending(overhead, trace.Overhead, receivingText)
	case copying > 0:
		r.StartSpending(copying, trace.Copying, unstagingText)
		q.staged = false
	default:
		return false
	}
	q.paid = true
	return true
}

// bill is the errand of paying for a receive, if it is complete.
type bill Request

func (b *bill) Delays() bool { return b.done && (*Request)(b).startPaying() }

// finish blocks until the request is complete, and retires it.
func (q *Request) finish() Status {
	for waiting := q.suspend(); waiting; waiting = !q.done && q.suspend() {
		q.endpoint.rank.Pause()
	}
	return q.retire()
}

// suspend reports whether the rank must pause before it retires the request: for that, or for its CPU.
func (q *Request) suspend() bool {
	e := q.endpoint
	if !q.done {
		q.awaited, e.awaited, e.waits = true, 1, append(e.waits[:0], q)
		e.rank.Suspend(e)
	} else if !e.rank.SuspendWhileBusy() {
		return false
	}
	if e.layer.dma {
		e.rank.Leave((*bill)(q))
	}
	return true
}

func (q *Request) release() {
	if e := q.endpoint; q != e.sent {
		e.layer.requests.Put(q)
	}
}

// await blocks until at least count of the requests are complete.
func (e *endpoint) await(count int, requests ...*Request) {
	if e.expect(count, requests) == 0 {
		e.rank.Settle()
	}
	for e.awaited > 0 {
		e.rank.Block(e)
		e.expect(count, requests)
	}
}

// expect marks the requests whose completion counts towards waking the rank, and returns how many more it needs.
func (e *endpoint) expect(count int, requests []*Request) int {
	for _, q := range requests {
		if q.done {
			count--
		}
	}
	e.awaited, e.waits = int32(max(count, 0)), e.waits[:0]
	for _, q := range requests {
		if q.awaited = count > 0 && !q.done; q.awaited {
			e.waits = append(e.waits, q)
		}
	}
	return int(e.awaited)
}

// enter marks a call that completes requests, unless it is a detail of a collective that a user's program called.
func (q *Request) enter(name string) {
	if r := q.endpoint.rank; !r.Fabric.Checked || !isCollective(q.envelope.Context) {
		r.Enter(name, trace.None, trace.None, trace.None)
	}
}

// Wait blocks until the request is complete.
func (q *Request) Wait() Status {
	q.enter("Wait")
	return q.finish()
}

// Test completes the request if it can be, at the cost of one poll.
func (q *Request) Test() (Status, bool) {
	r := q.endpoint.rank
	q.enter("Test")
	r.Poll()
	if !q.endpoint.notices(1, q) {
		return Status{}, false
	}
	return q.retire(), true
}

// notices reports whether a poll finds at least count of the requests complete.
func (e *endpoint) notices(count int, requests ...*Request) bool {
	x := e.layer.explorer
	if x != nil && len(completed(requests)) < len(requests) {
		e.rank.AwaitQuiet()
	}
	done := completed(requests)
	if len(done) < count || x != nil && !x.sees(e, requests[done[0]]) {
		return false
	}
	e.rank.Settle()
	return true
}

// completed returns the indexes of the requests that are complete.
func completed(requests []*Request) []int {
	var done []int
	for i, q := range requests {
		if q.done {
			done = append(done, i)
		}
	}
	return done
}

// awaitAny blocks until a request is complete. Exploration waits for all that could be.
func (e *endpoint) awaitAny(requests []*Request) {
	e.await(1, requests...)
	if e.layer.explorer != nil {
		e.rank.AwaitQuiet()
	}
}

// choose returns the index of one of the complete requests.
func (e *endpoint) choose(requests []*Request) int {
	done := completed(requests)
	return done[e.rank.Fabric.Choose(fabric.Choice{Kind: "waitany", Rank: e.rank.ID, Options: done})]
}

// Waitall blocks until all the requests are complete.
func Waitall(requests ...*Request) {
	if len(requests) == 0 {
		return
	}
	e := requests[0].endpoint
	requests[0].enter("Waitall")
	e.await(len(requests), requests...)
	for _, q := range requests {
		q.pay()
		q.release()
	}
}

// Waitany blocks until one of at least one request is complete, and returns its index.
func Waitany(requests ...*Request) (int, Status) {
	e := requests[0].endpoint
	requests[0].enter("Waitany")
	e.awaitAny(requests)
	chosen := e.choose(requests)
	return chosen, requests[chosen].retire()
}
