package mpi

import (
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/check/poll"
)

// emptyStatus is what a null request completes with.
var emptyStatus = Status{Source: AnySource, Tag: AnyTag}

// pending is the handles that a call is given, and the indexes and requests of those that are active.
type pending struct {
	*Comm
	handles  []*Handle
	indexes  []int
	requests []*Request
}

func (c *Comm) pending(call string, handles []*Handle) pending {
	for _, h := range handles {
		h.flush()
	}
	c.mark(call)
	p := pending{Comm: c, handles: handles}
	for i, h := range handles {
		if !h.Active() {
			continue
		}
		if h.listed {
			c.Refuse("each operation needs a request of its own",
				"is given the request of %s%s twice", h.call, check.At(h.place))
		}
		h.listed = true
		p.indexes = append(p.indexes, i)
		p.requests = append(p.requests, h.request)
	}
	for _, i := range p.indexes {
		handles[i].listed = false
	}
	return p
}

// test polls once for count of the requests.
func (p pending) test(count int) bool {
	poll.Spend(p.Process())
	if p.requests == nil {
		return true
	}
	return poll.Outcome(p.Process(), p.endpoint.notices(count, p.requests...), func() fabric.Wait {
		p.endpoint.waits = append(p.endpoint.waits[:0], p.requests...)
		return p.endpoint.Describe()
	})
}

func (h *Handle) retire() Status {
	if !h.Active() {
		return h.idleStatus()
	}
	q := h.request
	h.deactivate()
	return q.retire()
}

// idleStatus is the outcome of a null or an inactive request, which tells nothing of an earlier operation.
func (h *Handle) idleStatus() Status {
	if h != nil {
		h.cancelled = false
	}
	return emptyStatus
}

func (p pending) all() []Status {
	statuses := make([]Status, len(p.handles))
	for i, h := range p.handles {
		statuses[i] = h.retire()
	}
	return statuses
}

func (p pending) any() (int, Status) {
	if p.requests == nil {
		return Undefined, emptyStatus
	}
	index := p.indexes[p.endpoint.choose(p.requests)]
	return index, p.handles[index].retire()
}

func (p pending) some() (indexes []int, statuses []Status) {
	for _, done := range p.endpoint.noticed(p.requests) {
		index := p.indexes[done]
		indexes = append(indexes, index)
		statuses = append(statuses, p.handles[index].retire())
	}
	return indexes, statuses
}

// Wait blocks until a request is complete.
func (c *Comm) Wait(h *Handle) Status {
	h.flush()
	c.mark("Wait")
	if h.Active() {
		c.endpoint.await(1, h.request)
	}
	return h.retire()
}

// Test completes a request if it can be, at the cost of one poll.
func (c *Comm) Test(h *Handle) (Status, bool) {
	if !c.pending("Test", []*Handle{h}).test(1) {
		return Status{}, false
	}
	return h.retire(), true
}

// Peek is Test that leaves the request active, as MPI_Request_get_status does.
func (c *Comm) Peek(h *Handle) (Status, bool) {
	found := c.pending("Request_get_status", []*Handle{h}).test(1)
	switch {
	case !found:
		return emptyStatus, false
	case !h.Active():
		return h.idleStatus(), true
	}
	h.awaitsData = false
	return h.request.status(), true
}

// WaitAll blocks until all the requests are complete.
func (c *Comm) WaitAll(handles []*Handle) []Status {
	p := c.pending("Waitall", handles)
	c.endpoint.await(len(p.requests), p.requests...)
	return p.all()
}

// TestAll completes all the requests or none.
func (c *Comm) TestAll(handles []*Handle) ([]Status, bool) {
	if p := c.pending("Testall", handles); p.test(len(p.requests)) {
		return p.all(), true
	}
	return nil, false
}

// WaitAny completes one request and returns its index, or Undefined if none is active.
func (c *Comm) WaitAny(handles []*Handle) (int, Status) {
	if index := flushFirst(handles); index >= 0 {
		return index, handles[index].retire()
	}
	p := c.pending("Waitany", handles)
	if p.requests != nil {
		c.endpoint.awaitAny(p.requests)
	}
	return p.any()
}

// TestAny is WaitAny without the waiting. The index is also Undefined if it finds nothing.
func (c *Comm) TestAny(handles []*Handle) (int, Status, bool) {
	if index := flushFirst(handles); index >= 0 {
		return index, handles[index].retire(), true
	}
	p := c.pending("Testany", handles)
	if !p.test(1) {
		return Undefined, emptyStatus, false
	}
	index, status := p.any()
	return index, status, true
}

// WaitSome completes at least one request, and all that it can. The indexes are nil if none is active.
func (c *Comm) WaitSome(handles []*Handle) ([]int, []Status) {
	p := c.pending("Waitsome", handles)
	if p.requests != nil {
		c.endpoint.awaitAny(p.requests)
	}
	return p.some()
}

// TestSome is WaitSome without the waiting. The indexes are empty, but not nil, if it finds nothing.
func (c *Comm) TestSome(handles []*Handle) ([]int, []Status) {
	if p := c.pending("Testsome", handles); p.test(1) {
		return p.some()
	}
	return []int{}, nil
}
