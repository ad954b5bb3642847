package mpi

import (
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/mpi/match"
	"fabriclab/internal/units"
)

// Mode says when a send may complete.
type Mode uint8

// The modes of Send, Ssend, Bsend and Rsend.
const (
	Standard Mode = iota
	Synchronous
	Buffered
	Ready
	// lending is Standard for a call that waits on, and whose buffer so serves as the payload until endLoan.
	lending
)

var modeNames = [...]struct{ blocking, nonblocking string }{
	{"Send", "Isend"}, {"Ssend", "Issend"}, {"Bsend", "Ibsend"}, {"Rsend", "Irsend"},
}

// SendIn is a blocking send in any mode.
func (c *Comm) SendIn(mode Mode, b fabric.Buffer, dest, tag int) {
	c.enter(spelled(modeNames[mode].blocking, b.Type), dest, tag, b.Size())
	c.sendIn(mode, b, dest, tag).finish()
}

func (c *Comm) sendIn(mode Mode, b fabric.Buffer, dest, tag int) *Request {
	switch {
	case dest == ProcNull:
	case mode == Buffered:
		return c.sendBuffered(b, dest, tag)
	case mode == Ready && c.Fabric.Checked:
		c.checkReady(dest, tag)
	}
	return c.send(b, dest, tag, mode)
}

// BsendOverhead is the room that a buffered message takes beyond its own bytes, as in MPICH.
const BsendOverhead = 96

// sendBuffered leaves a copy to go on its own, and returns a request that is already complete.
func (c *Comm) sendBuffered(b fabric.Buffer, dest, tag int) *Request {
	u := c.user()
	needed := b.Size() + BsendOverhead
	if needed > u.attached-u.taken || len(u.buffered) == cap(u.buffered) {
		u.reclaim()
	}
	if room := u.attached - u.taken; needed > room {
		c.Refuse(
			"attach a buffer that holds every buffered message that may be on its way at once, each with BSEND_OVERHEAD",
			"needs %s and a BSEND_OVERHEAD of %s, but the attached buffer has %s free of %s",
			units.Size(b.Size()),
			units.Size(BsendOverhead),
			units.Size(room),
			units.Size(u.attached),
		)
	}
	c.Spend(c.Fabric.Machine.CopyBandwidth.Times(b.Size()), trace.Copying, "copying into the attached buffer")
	u.buffered = append(u.buffered, c.handOver(c.send(b, dest, tag, Standard)))
	u.taken += needed
	return c.nullRequest()
}

// reclaim gives back the room of the buffered messages that have gone.
func (u *user) reclaim() {
	u.buffered, u.taken = slices.DeleteFunc(u.buffered, func(q *Request) bool { return q.done }), 0
	for _, q := range u.buffered {
		u.taken += q.buffer.Size() + BsendOverhead
	}
}

// Attach gives the rank room for buffered sends.
func (c *Comm) Attach(bytes int) {
	c.mark("Buffer_attach")
	u := c.user()
	if bytes < 0 || u.attached > 0 {
		c.Refuse("a rank has one attached buffer, of 0 bytes or more; detach it before attaching another",
			"offers %d bytes, with %d already attached", bytes, u.attached)
	}
	u.attached = bytes
}

// Detach waits until the buffered messages have gone, and takes their room away.
func (c *Comm) Detach() {
	c.mark("Buffer_detach")
	u := c.user()
	c.endpoint.await(len(u.buffered), u.buffered...)
	u.attached, u.taken, u.buffered = 0, 0, nil
}

func (c *Comm) checkReady(dest, tag int) {
	c.checkSend(dest, tag)
	c.Fabric.Omit("whether a ready send starts before its receive is posted")
	peer := c.WorldRank(dest)
	envelope := match.Envelope{Context: c.context, Source: int32(c.rank), Tag: int32(tag)}
	if !c.endpoint.layer.endpoints[peer].expects(envelope) {
		c.Fabric.Report(check.Mistake(c.process, trace.BadArgument,
			"a ready send needs proof that the receive is posted, such as a Barrier after the Irecv; otherwise use Send",
			"starts before rank %d has posted its receive", peer))
	}
}

// SendrecvReplace is Sendrecv with one buffer.
func (c *Comm) SendrecvReplace(b fabric.Buffer, dest, sendTag, source, receiveTag int) Status {
	c.enter("Sendrecv_replace", dest, sendTag, b.Size())
	c.Spend(c.Fabric.Machine.CopyBandwidth.Times(b.Size()), trace.Copying, "copying the outgoing message aside")
	send, receive := c.send(b, dest, sendTag, Standard), c.receive(b, source, receiveTag)
	c.endpoint.await(2, send, receive)
	send.release()
	return receive.retire()
}
