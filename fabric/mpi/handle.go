package mpi

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
)

// Handle is a request as a user's program holds it. Unlike a Request it stays
// valid when complete, and is checked. A nil or inactive one is MPI's null request.
type Handle struct {
	comm    *Comm
	request *Request // nil while inactive
	// restart is set in a persistent request.
	restart   func()
	task      *task
	oneSided  *oneSided
	call      string
	place     *trace.Place
	guards    []*guard
	index     int // among its rank's open handles
	cancelled bool
	// awaitsData marks a receive whose outcome the program has neither seen nor given up by Cancel.
	awaitsData bool
	listed     bool // seen already among the handles of one call
}

// StartSend is Isend and its other modes.
func (c *Comm) StartSend(mode Mode, b fabric.Buffer, dest, tag int) *Handle {
	c.enter(spelled(modeNames[mode].nonblocking, b.Type), dest, tag, b.Size())
	h := &Handle{comm: c}
	h.startSend(mode, b, dest, tag)
	return h
}

// StartRecv is Irecv.
func (c *Comm) StartRecv(b fabric.Buffer, source, tag int) *Handle {
	c.enter(spelled("Irecv", b.Type), source, tag, b.Size())
	h := &Handle{comm: c}
	h.startReceive(b, source, tag)
	return h
}

// Completed returns the request of a call that has already done its work. A wait must still follow.
func (c *Comm) Completed(call string) *Handle {
	c.SetCall(call, c.Place())
	h := &Handle{comm: c}
	h.activate(c.nullRequest())
	return h
}

// SendInit makes a persistent send, which Start sets going.
func (c *Comm) SendInit(mode Mode, b fabric.Buffer, dest, tag int) *Handle {
	c.enter(modeNames[mode].blocking+"_init", dest, tag, b.Size())
	if dest != ProcNull {
		c.checkSend(dest, tag)
	}
	h := &Handle{comm: c}
	h.restart = func() {
		c.enter("Start", dest, tag, b.Size())
		h.startSend(mode, b, dest, tag)
	}
	return h
}

// RecvInit makes a persistent receive.
func (c *Comm) RecvInit(b fabric.Buffer, source, tag int) *Handle {
	c.enter("Recv_init", source, tag, b.Size())
	if source != ProcNull {
		c.pattern(source, tag)
	}
	h := &Handle{comm: c}
	h.restart = func() {
		c.enter("Start", source, tag, b.Size())
		h.startReceive(b, source, tag)
	}
	return h
}

func (h *Handle) startSend(mode Mode, b fabric.Buffer, dest, tag int) {
	h.activate(h.comm.handOver(h.comm.sendIn(mode, b, dest, tag)))
	if dest != ProcNull {
		h.guard(b, false)
	}
}

func (h *Handle) startReceive(b fabric.Buffer, source, tag int) {
	h.activate(h.comm.receive(b, source, tag))
	if source != ProcNull {
		h.awaitsData = b.Size() > 0 || b == Elastic
		h.guard(b, true)
	}
}

// Start sets a persistent request going.
func (h *Handle) Start() {
	if h.restart == nil || h.Active() {
		h.comm.mark("Start")
		h.comm.Refuse("Start takes a request from a call such as Send_init, and each Start needs its Wait before the next",
			"is given the request of %s%s, which is not an idle persistent one", h.call, check.At(h.place))
	}
	h.restart()
}

// Active reports whether the request has been started, and no wait or test has completed it.
func (h *Handle) Active() bool { return h != nil && h.request != nil }

// Persistent reports whether the request can be started again.
func (h *Handle) Persistent() bool { return h != nil && h.restart != nil }

// Cancelled reports whether the latest wait or test of the request found an operation that Cancel had stopped.
func (h *Handle) Cancelled() bool { return h != nil && h.cancelled }

// Cancel withdraws a receive that nothing has matched. Anything else goes on, as MPI allows. A wait must still follow.
func (h *Handle) Cancel() {
	h.comm.mark("Cancel")
	h.refuseUnlessMessage()
	h.awaitsData = false
	if h.request != nil && !h.request.sending {
		h.comm.Fabric.Omit("whether a message comes before the Cancel of its receive")
	}
	if q := h.request; q != nil && !q.sending && !q.done && q.endpoint.withdraw(q) {
		h.cancelled, q.outcome, q.peer = true, emptyStatus.outcome(), ProcNull
		q.complete(h.comm.Cause())
	}
}

// Free gives the request up. An operation that is under way goes on.
func (h *Handle) Free() {
	h.comm.mark("Request_free")
	h.refuseUnlessMessage()
	if h.awaitsData {
		h.comm.Fabric.Report(trace.Finding{
			Kind: trace.RequestLeak,
			Message: fmt.Sprintf("rank %d frees the request of its %s%s, so nothing can tell it when the buffer is filled",
				h.comm.ID, h.call, check.At(h.place)),
			Hint: "complete a receive with a Wait or a Test; if its message is not wanted, Cancel it first",
		}.At(h.comm.ID, h.comm.Place()).At(h.comm.ID, h.place))
	}
	h.restart = nil
	if h.Active() {
		h.deactivate()
	}
}

// refuseUnlessMessage refuses the requests that MPI lets a program neither cancel nor free.
func (h *Handle) refuseUnlessMessage() {
	hint := "a nonblocking collective can only be completed, by a Wait or a Test"
	if h.oneSided != nil {
		hint = "a window's request can only be completed, by a Wait or a Test"
	}
	if (h.task != nil || h.oneSided != nil) && h.Active() {
		h.comm.Refuse(hint, "is given the request of %s%s", h.call, check.At(h.place))
	}
}

func (h *Handle) activate(q *Request) {
	u := h.comm.user()
	h.request, h.call, h.place, h.cancelled = q, h.comm.Call(), h.comm.Place(), false
	h.index, u.open = len(u.open), append(u.open, h)
}

func (h *Handle) deactivate() {
	u := h.comm.user()
	last := u.open[len(u.open)-1]
	u.open[h.index], last.index = last, h.index
	u.open, h.request = u.open[:len(u.open)-1], nil
	for _, g := range h.guards {
		g.Lift()
	}
	h.guards, h.awaitsData = nil, false
}
