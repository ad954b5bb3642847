package mpi

import (
	"fmt"
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/check/poll"
)

// Message is one that a matched probe has taken out of matching, so that only its Recv or StartRecv can get it.
// It is received once.
type Message struct {
	comm     *Comm
	transfer *transfer // nil if the source was ProcNull
	place    *trace.Place
}

// NoMessage returns what a matched probe of ProcNull finds.
func (c *Comm) NoMessage() *Message { return &Message{comm: c} }

// Mprobe waits for a message that Recv could take, and sets it aside.
// It matches as a receive does, so exploration treats it as one.
func (c *Comm) Mprobe(source, tag int) (*Message, Status) {
	c.enter("Mprobe", source, tag, trace.None)
	if source == ProcNull {
		return c.NoMessage(), nothingReceived
	}
	q := c.matcher(source, tag)
	c.endpoint.post(q)
	return c.setAside(q)
}

// Improbe is Mprobe without the waiting, at the cost of one poll. The message is nil if there is none.
func (c *Comm) Improbe(source, tag int) (*Message, Status) {
	c.enter("Improbe", source, tag, trace.None)
	poll.Spend(c.Process())
	var t *transfer
	if source != ProcNull {
		t = c.look(source, tag, takingPoll)
	}
	poll.Outcome(c.Process(), t != nil || source == ProcNull, func() fabric.Wait {
		return c.sought(source, tag).describe()
	})
	if source == ProcNull {
		return c.NoMessage(), nothingReceived
	}
	if t == nil {
		return nil, Status{}
	}
	q := c.matcher(source, tag)
	c.endpoint.claim(q, c.endpoint.unexpected.Take(t.envelope))
	return c.setAside(q)
}

// matcher returns a receive that takes only the envelope of its message.
func (c *Comm) matcher(source, tag int) *Request {
	wanted, peer := c.pattern(source, tag)
	q := c.endpoint.newRequest(c.Port(0, 0), fabric.Buffer{}, wanted, peer)
	q.matchOnly = true
	c.user().prober = c
	return q
}

// keep ends a matcher's request with the transfer that it has met.
func (q *Request) keep(t *transfer) {
	u := &t.layer.library.users[q.endpoint.rank.ID]
	u.matched = append(u.matched, &Message{comm: u.prober, transfer: t, place: q.place})
	q.clock = t.Clock
	q.complete(t.Step)
}

func (c *Comm) setAside(q *Request) (*Message, Status) {
	c.endpoint.await(1, q)
	if q.clock != nil {
		c.Observe(q.clock)
	}
	q.release()
	matched := c.user().matched
	m := matched[len(matched)-1]
	return m, m.transfer.status()
}

// Recv is Mrecv.
func (m *Message) Recv(b fabric.Buffer) Status { return m.receive("Mrecv", b).finish() }

// StartRecv is Imrecv.
func (m *Message) StartRecv(b fabric.Buffer) *Handle {
	h := &Handle{comm: m.comm}
	h.activate(m.receive("Imrecv", b))
	if m.transfer != nil {
		h.awaitsData = b.Size() > 0
		h.guard(b, true)
	}
	return h
}

func (m *Message) receive(call string, b fabric.Buffer) *Request {
	c, t := m.comm, m.transfer
	if t == nil {
		c.mark(call)
		return c.nullRequest()
	}
	c.enter(call, int(t.envelope.Source), int(t.envelope.Tag), b.Size())
	u := c.user()
	index := slices.Index(u.matched, m)
	// Moving the older ones keeps the work linear, since messages are mostly received in order.
	copy(u.matched[1:], u.matched[:index])
	u.matched = u.matched[1:]
	b.Touch(true)
	q := c.endpoint.newRequest(c.Port(0, 0), b, t.envelope, t.From.Rank().ID)
	q.start(q.step)
	q.staged, t.Step = t.leg != asking, q.step
	t.pair(q)
	return q
}

func (m *Message) unreceived() trace.Finding {
	sender := m.transfer.From.Rank().ID
	return trace.Finding{
		Kind: trace.UnreceivedMessage,
		Message: fmt.Sprintf("rank %d never receives the message %s that its probe%s has matched",
			m.comm.ID, m.transfer.origin(), check.At(m.place)),
		Hint: "after Mprobe or Improbe, only Mrecv or Imrecv can receive that message",
	}.At(m.comm.ID, m.place).At(sender, m.transfer.place)
}
