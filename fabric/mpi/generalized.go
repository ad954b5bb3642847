package mpi

import "fabriclab/fabric/check"

// Generalized returns the request of an operation that the program carries out itself, and ends with Complete.
func (c *Comm) Generalized() *Handle {
	c.mark("Grequest_start")
	h := &Handle{comm: c}
	q := c.pendingRequest()
	q.generalized = true
	h.activate(q)
	return h
}

// Complete tells that the operation of a generalized request is over.
func (h *Handle) Complete() {
	h.comm.mark("Grequest_complete")
	if h.Active() && (!h.request.generalized || h.request.done) {
		h.comm.Refuse("give it a request from Grequest_start, once",
			"is given the request of %s%s, which does not await it", h.call, check.At(h.place))
	}
	if h.Active() {
		h.request.complete(h.comm.Cause())
	}
}

// Done reports, at no cost, whether a wait for the request would not block.
func (h *Handle) Done() bool { return !h.Active() || h.request.done }

// pendingRequest returns a request that moves no message, and that its maker completes.
func (c *Comm) pendingRequest() *Request {
	q := c.nullRequest()
	q.done, q.outcome = false, emptyStatus.outcome()
	return q
}
