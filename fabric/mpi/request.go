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
	started, done        bool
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
	if r := q.endpoint.rank; q.endpoint.layer.dma && !q.sending {
		overhead, copying := q.owed()
		r.Spend(overhead, trace.Overhead, receivingText)
		r.Spend(copying, trace.Copying, unstagingText)
	}
	if q.clock != nil {
		q.endpoint.rank.Observe(q.clock)
	}
}

func (q *Request) release() {
	if e := q.endpoint; q != e.sent {
		e.layer.requests.Put(q)
	}
}

// await blocks until at least count of the requests are complete.
func (e *endpoint) await(count int, requests ...*Request) {
	for resumed := false; e.suspend(resumed, count, requests); resumed = true {
		e.rank.Pause()
	}
}

// suspend reports whether the rank must pause: for completions, or at first for its CPU.
func (e *endpoint) suspend(resumed bool, count int, requests []*Request) bool {
	for _, q := range requests {
		if q.done {
			count--
		}
	}
	for _, q := range requests {
		q.awaited = count > 0 && !q.done
	}
	if count <= 0 {
		return !resumed && e.rank.SuspendWhileBusy()
	}
	e.awaited, e.waits = int32(count), e.waits[:0]
	for _, q := range requests {
		if q.awaited {
			e.waits = append(e.waits, q)
		}
	}
	e.rank.Suspend(e)
	return true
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
	q.endpoint.await(1, q)
	return q.retire()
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
