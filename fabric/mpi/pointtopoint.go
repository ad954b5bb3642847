package mpi

import (
	"fmt"
	"math"
	"strings"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check/poll"
	"fabriclab/fabric/mpi/match"
)

// These are far from any value that arithmetic on a rank gives, so that
// source = rank-1 on rank 0 is a finding and not a wildcard.
const (
	AnySource = -1_000_000_001
	AnyTag    = -1_000_000_002
	ProcNull  = -1_000_000_003
)

// Undefined has the value that Open MPI and MPICH give it, since programs print it.
const Undefined = -32766

// Root is what the root of a collective on an intercommunicator gives for itself. It has MPICH's value.
const Root = -3

// MaxTag is the largest tag.
const MaxTag = math.MaxInt32

// Elastic, as a receive's buffer, takes a message of any size, which comes back as the Status's Data.
var Elastic = fabric.NewBuffer(fabric.Object, 0)

// Send returns when b may be reused: at once up to the eager limit, and beyond it once the receiver has asked.
func (c *Comm) Send(b fabric.Buffer, dest, tag int) {
	c.enter("Send", dest, tag, b.Size())
	c.send(b, dest, tag, Standard).finish()
}

// Ssend returns only once the receiver has asked for the message.
func (c *Comm) Ssend(b fabric.Buffer, dest, tag int) {
	c.enter("Ssend", dest, tag, b.Size())
	c.send(b, dest, tag, Synchronous).finish()
}

// Isend starts a Send.
func (c *Comm) Isend(b fabric.Buffer, dest, tag int) *Request {
	c.enter("Isend", dest, tag, b.Size())
	q := c.handOver(c.send(b, dest, tag, Standard))
	// A user's own requests are told apart, to find their misuse.
	users := c.Fabric.Checked && !isCollective(c.context)
	if q.done && dest != ProcNull && !users && q.clock == nil {
		return q.shareSent()
	}
	return q
}

// Recv fills b with the oldest message from source with tag.
func (c *Comm) Recv(b fabric.Buffer, source, tag int) Status {
	c.enter(spelled("Recv", b.Type), source, tag, b.Size())
	return c.receive(b, source, tag).finish()
}

// Irecv starts a Recv. Posting is free: a receive is paid for when it completes.
func (c *Comm) Irecv(b fabric.Buffer, source, tag int) *Request {
	c.enter("Irecv", source, tag, b.Size())
	if most := c.Fabric.MaxPending; most > 0 && c.endpoint.layer.requests.Made() > most {
		c.Fabric.Sim.Halt()
		c.Fail(trace.Finding{
			Kind:    trace.Limit,
			Message: fmt.Sprintf("the run passed its limit of %d requests under way at once", most),
			Hint: "use fewer ranks, or an algorithm that does not start all its messages together; " +
				"--max-memory raises the limit",
		})
	}
	return c.receive(b, source, tag)
}

// Sendrecv sends and receives at once, so that a ring of them cannot deadlock.
func (c *Comm) Sendrecv(out fabric.Buffer, dest, sendTag int, in fabric.Buffer, source, receiveTag int) Status {
	c.enter(spelled("Sendrecv", out.Type), dest, sendTag, out.Size())
	if c.Fabric.Checked && dest != ProcNull && source != ProcNull && !isCollective(c.context) && overlap(out, in) {
		c.ReportOverlap()
	}
	mode := Standard
	if out.Bytes() != nil && !in.Joined() && !overlap(out, in) {
		mode = lending
	}
	send := c.pendingSend(c.dispatch(out, dest, sendTag, mode), out)
	receive := c.receive(in, source, receiveTag)
	if send == nil {
		c.BlockUntil(receive.awaitable())
	} else {
		c.endpoint.await(2, send, receive)
		send.release()
	}
	status := receive.retire()
	if mode == lending {
		c.endpoint.endLoan()
	}
	return status
}

// Probe waits for a message that Recv could take, and describes it.
func (c *Comm) Probe(source, tag int) Status {
	c.enter("Probe", source, tag, trace.None)
	for {
		if status, found := c.peek(source, tag, waiting); found {
			c.AwaitCPU()
			return status
		}
		e := c.endpoint
		e.probing, e.waits = true, append(e.waits[:0], c.sought(source, tag))
		c.Block(e)
		e.probing = false
	}
}

// Iprobe is Probe without the waiting, at the cost of one poll.
func (c *Comm) Iprobe(source, tag int) (Status, bool) {
	c.enter("Iprobe", source, tag, trace.None)
	poll.Spend(c.Process())
	status, found := c.peek(source, tag, polling)
	return status, poll.Outcome(c.Process(), found, func() fabric.Wait { return c.sought(source, tag).describe() })
}

// sought is what a probe looks for, as a receive that is never posted.
func (c *Comm) sought(source, tag int) *Request {
	wanted, peer := c.pattern(source, tag)
	return &Request{endpoint: c.endpoint, envelope: wanted, peer: int32(peer)}
}

var nothingReceived = Status{Source: ProcNull, Tag: AnyTag}

func (c *Comm) peek(source, tag int, how looking) (Status, bool) {
	if source == ProcNull {
		return nothingReceived, true
	}
	t := c.look(source, tag, how)
	if t == nil {
		return Status{}, false
	}
	return t.status(), true
}

// spelled returns the name of a call as a script writes it: mpi4py sends objects with lower-case calls.
func spelled(name string, t fabric.Type) string {
	if t == fabric.Object {
		return strings.ToLower(name)
	}
	return name
}

func (c *Comm) enter(name string, peer, tag, size int) {
	// A user's program is in its collective, whatever calls that is made of.
	if c.Fabric.Checked && isCollective(c.context) {
		return
	}
	if uint(peer) < uint(c.size) {
		peer = c.WorldRank(peer)
	} else {
		peer = trace.None
	}
	if tag < 0 || isCollective(c.context) {
		tag = trace.None
	}
	c.Enter(name, peer, tag, size)
}

func (c *Comm) send(b fabric.Buffer, dest, tag int, mode Mode) *Request {
	return c.track(c.dispatch(b, dest, tag, mode), b, mode == Synchronous)
}

// dispatch starts a send that has no request yet. It returns nil for one to ProcNull.
func (c *Comm) dispatch(b fabric.Buffer, dest, tag int, mode Mode) *transfer {
	if dest == ProcNull {
		return nil
	}
	if uint(dest) >= uint(c.size) || uint(tag) > MaxTag {
		c.checkSend(dest, tag)
	}
	if c.Fabric.Checked && !isCollective(c.context) {
		b.Touch(false)
	}
	t := c.endpoint.newTransfer(b, mode)
	envelope := match.Envelope{Context: c.context, Source: int32(c.rank), Tag: int32(tag)}
	t.start(envelope, c.Port(0, 0), c.Fabric.Rank(c.WorldRank(dest)).Port(0, 0), c.Ticket())
	return t
}

// track makes the request for what dispatch has just returned.
func (c *Comm) track(t *transfer, b fabric.Buffer, synchronous bool) *Request {
	if t == nil {
		return c.nullRequest()
	}
	q := c.endpoint.newRequest(c.Port(0, 0), b, t.envelope, t.To.Rank().ID)
	q.sending, q.synchronous, t.send = true, synchronous, q
	if t.started {
		t.startSender()
	}
	return q
}

// pendingSend is track for a call that keeps its request to itself. It returns nil for a send that is complete.
// Most are, and only exploration needs to hear of those.
func (c *Comm) pendingSend(t *transfer, b fabric.Buffer) *Request {
	if t != nil && t.started && t.leg == eager && t.layer.explorer == nil {
		return nil
	}
	q := c.track(t, b, false)
	if q.done {
		q.release()
		return nil
	}
	return q
}

func (c *Comm) checkSend(dest, tag int) {
	if uint(dest) >= uint(c.size) {
		c.refuseRank("sends to", dest)
	}
	if uint(tag) > MaxTag {
		c.refuseTag(tag)
	}
}

func (c *Comm) receive(b fabric.Buffer, source, tag int) *Request {
	if source == ProcNull {
		return c.nullRequest()
	}
	wanted, peer := c.pattern(source, tag)
	if c.Fabric.Checked && !isCollective(c.context) {
		b.Touch(true)
	}
	q := c.endpoint.newRequest(c.Port(0, 0), b, wanted, peer)
	q.elastic = b == Elastic
	engine.PrefetchBytes(b.Bytes())
	// A nonblocking collective's thread waits by itself, but shares its rank's queues.
	c.endpoint.layer.endpoints[c.ID].post(q)
	return q
}

// pattern checks a receive's source and tag, and returns its envelope and the source's world rank.
func (c *Comm) pattern(source, tag int) (match.Envelope, int) {
	wanted, peer := match.Envelope{Context: c.context, Source: match.Any, Tag: match.Any}, match.Any
	if source != AnySource {
		if uint(source) >= uint(c.size) {
			c.refuseRank("receives from", source)
		}
		wanted.Source, peer = int32(source), c.WorldRank(source)
	}
	if tag != AnyTag {
		if uint(tag) > MaxTag {
			c.refuseTag(tag)
		}
		wanted.Tag = int32(tag)
	}
	return wanted, peer
}

func (c *Comm) nullRequest() *Request {
	q := c.endpoint.newRequest(c.Port(0, 0), fabric.Buffer{}, match.Envelope{}, ProcNull)
	q.started, q.done, q.outcome = true, true, nothingReceived.outcome()
	return q
}

// handOver returns once the NIC has a nonblocking send and the CPU has paid for it.
func (c *Comm) handOver(q *Request) *Request {
	if q.started {
		c.AwaitCPU()
	}
	for !q.started {
		q.awaitsStart = true
		c.Block(nicWait)
	}
	return q
}

var nicWait fabric.Waiter = fabric.Wait{For: "for its CPU and NIC to be free"}

// valueText names a special value that stands where it may not.
func valueText(noun string, value int) string {
	names := map[int]string{AnySource: "ANY_SOURCE", AnyTag: "ANY_TAG", ProcNull: "PROC_NULL", Undefined: "UNDEFINED"}
	if name, special := names[value]; special {
		return name
	}
	return fmt.Sprint(noun, " ", value)
}

func (c *Comm) refuseRank(verb string, rank int) {
	const hint = "to wrap around a ring, use (rank + 1) % size and (rank - 1 + size) % size; " +
		"where there is no partner, skip the call or use PROC_NULL"
	c.Refuse(hint, "%s %s, but ranks run 0..%d", verb, valueText("rank", rank), c.size-1)
}

func (c *Comm) refuseTag(tag int) {
	c.Refuse("only a receive or a probe may leave the tag open, with ANY_TAG",
		"has %s, but tags run 0..%d", valueText("tag", tag), MaxTag)
}
