package mpi

import (
	"fmt"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
)

// Collective is one rank's call of a collective, as the checks see it. Only Name is required.
type Collective struct {
	Name string
	Root int
	Op   *Op
	// Block has the size and type that all ranks must agree on.
	Block fabric.Buffer
	// Sends and Receives take its place where sizes vary. They are empty where nothing moves.
	Sends, Receives func(peer int) fabric.Buffer
	// ViaRoot says that each of those blocks goes to or from the root, so that no other pair is checked.
	ViaRoot bool
	// Reads and Writes are the program's buffers.
	Reads, Writes fabric.Buffer
}

// Begin starts a collective, and returns the communicator for its messages. A call
// that disagrees with another rank's does not return. Inside a collective it does nothing.
func (c *Comm) Begin(call Collective) *Comm {
	if t := c.task; t != nil && !t.begun {
		t.begin(c, &call)
	} else if !isCollective(c.context) {
		c.Enter(call.Name, trace.None, trace.None, call.Block.Size())
		if r := c.checkCollective(c, &call); r != nil {
			c.user().inside = r
		}
	}
	return c.Inner()
}

// Synchronize runs an exchange that no rank leaves before it has heard from all, inside a collective that c has begun.
// The checks then order the ranks once, which costs far less than following each message.
func (c *Comm) Synchronize(exchange func()) {
	if c.Fabric.Checked && c.task == nil {
		if r := c.user().inside; r != nil && r.ledger.comm.context+1 == c.context {
			c.Meet(&r.meeting, exchange)
			return
		}
	}
	exchange()
}

// CheckRoot fails the rank if a root is none of the communicator's ranks.
func (c *Comm) CheckRoot(root int) {
	if c.IsInter() {
		c.checkInterRoot(root)
		return
	}
	if uint(root) >= uint(c.size) {
		c.Refuse(
			"the root is a rank of the communicator, and the same on all of them",
			"has %s, but ranks run 0..%d",
			valueText("root", root),
			c.size-1,
		)
	}
}

// checkCollective runs on c's thread for a call on a communicator. It returns nil in an unchecked run.
func (c *Comm) checkCollective(on *Comm, call *Collective) *round {
	c.CheckOneGroup()
	c.CheckRoot(call.Root)
	if !c.Fabric.Checked {
		return nil
	}
	if call.Op != nil {
		for _, b := range [...]fabric.Buffer{call.Block, call.Reads, call.Writes} {
			c.CheckReductionOp(call.Op, b.Type)
		}
	}
	call.Reads.Touch(false)
	call.Writes.Touch(true)
	r := on.register(call)
	for r.differs != nil {
		c.Block(fabric.Wait{For: "in a collective that the ranks disagree about"})
	}
	return r
}

// task is a nonblocking collective: a thread of its rank that shares the CPU with the program.
type task struct {
	handle *Handle
	thread *endpoint
	round  *round
	begun  bool
}

// StartCollective runs a blocking collective beside the program, as its nonblocking form.
func (c *Comm) StartCollective(body func(*Comm)) *Handle {
	h := &Handle{comm: c}
	h.startCollective(body)
	return h
}

// CollectiveInit makes a persistent collective, which Start sets going. Ranks make these in one order
// and may start them in any, so each has a communicator of its own.
func (c *Comm) CollectiveInit(name string, body func(*Comm)) *Handle {
	c.whole().Begin(Collective{Name: name})
	h := &Handle{comm: c.duplicate()}
	h.comm.whole().about.noun = "request"
	h.restart = func() { h.startCollective(body) }
	return h
}

func (h *Handle) startCollective(body func(*Comm)) {
	c, t := h.comm, &task{handle: h}
	q := c.pendingRequest()
	h.task = t
	// Each has its own context, since several may be under way at once.
	context := c.whole().derive(0, c.whole().size) + 1
	c.Fork(func(thread *fabric.Rank) {
		t.thread = &endpoint{layer: c.endpoint.layer, rank: thread, calls: new(calls)}
		body(c.inTask(t, context))
		q.clock = thread.Stamp()
		q.complete(thread.Cause())
	})
	h.activate(q)
}

// inTask returns the communicator as a task's thread holds it.
func (c *Comm) inTask(t *task, context int32) *Comm {
	held := *c
	held.process, held.endpoint, held.context, held.inner, held.task = t.thread.rank, t.thread, context, nil, t
	if c.IsInter() {
		held.about = new(*c.about)
		held.about.both = c.about.both.inTask(t, context)
	}
	return &held
}

// begin runs on the new thread while the program's own is still inside its call.
func (t *task) begin(thread *Comm, call *Collective) {
	owner := t.handle.comm.whole()
	t.begun, call.Name = true, "I"+strings.ToLower(call.Name)
	owner.Enter(call.Name, trace.None, trace.None, call.Block.Size())
	thread.SetCall(call.Name, owner.Place())
	thread.SetCause(owner.Cause())
	t.round = thread.checkCollective(owner, call)
	t.handle.guard(call.Reads, false)
	t.handle.guard(call.Writes, true)
}

// retell words a deadlocked wait inside a collective in the program's terms.
func (l *library) retell(q *Request, wait fabric.Wait) fabric.Wait {
	rank := q.endpoint.rank
	u := &l.users[rank.ID]
	if r := u.inside; r != nil && r.ledger.comm.context+1 == q.envelope.Context {
		rank.SetCall(r.calls[0].written, rank.Place())
		return r.explain(wait)
	}
	for _, h := range u.open {
		if h.request == q && h.task != nil && h.task.round != nil {
			return h.task.round.explain(h.task.thread.Describe())
		}
	}
	if e := l.missedSpread(q); e != nil && wait.Detail == "" {
		wait.Detail = fmt.Sprintf("no receive matches the %s of rank %d%s", e.name, e.world, check.At(e.place))
		wait.Hint = fmt.Sprintf(
			"every rank must call %s itself, with the same root: on the others, that call is what receives",
			e.name,
		)
	}
	return wait
}

// missedSpread returns a broadcast or a scatter by a receive's source, which the receiver has not joined.
func (l *library) missedSpread(q *Request) *entry {
	for _, book := range l.ledgers {
		if q.sending || book.comm.context != q.envelope.Context || len(book.rounds) == 0 {
			continue
		}
		r := book.rounds[0]
		for _, e := range r.calls {
			if e.world == int(q.peer) && e.rank == e.root && (e.name == "Bcast" || e.name == "Scatter") &&
				slices.Contains(r.absent(), q.endpoint.rank.ID) {
				return e
			}
		}
	}
	return nil
}
