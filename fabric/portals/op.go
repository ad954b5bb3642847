package portals

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check/race"
	"fabriclab/fabric/operator"
	"fabriclab/internal/units"
)

// Kind is what an operation does.
type Kind uint8

// The kinds of operation. The first four reach a portal of some rank, and the others a counter of this one.
const (
	Put         Kind = iota // copies Buffer there
	Get                     // copies from there into Buffer
	Atomic                  // combines Buffer into what is there
	FetchAtomic             // is Atomic, and brings what was there into Result; with REPLACE it swaps
	Increment               // adds Value to Counter
	Set                     // sets Counter to Value
)

var kinds = [...]struct{ call, triggered, noun string }{
	{"Put", "TriggeredPut", "put"},
	{"Get", "TriggeredGet", "get"},
	{"Atomic", "TriggeredAtomic", "atomic"},
	{"FetchAtomic", "TriggeredFetchAtomic", "fetch-atomic"},
	{"Increment", "TriggeredIncrement", "increment"},
	{"Set", "TriggeredSet", "set"},
}

// Op is one operation. It reads its buffer when it starts, not when it is posted.
type Op struct {
	Kind Kind
	// Acknowledge makes a Put or an Atomic count when its target confirms it, not when it has left.
	Acknowledge bool
	// Protocol keeps the operation out of the program's count of messages.
	Protocol bool

	Rank, Index, Offset int // a byte of a rank's portal
	Buffer, Result      fabric.Buffer
	Operator            *operator.Op // a predefined one
	// Counter counts one when the operation is complete here. It may be nil, except where it is the target.
	Counter *Counter
	Value   int
}

func (op *Op) remote() bool { return op.Kind < Increment }

func (op *Op) combines() bool { return op.Kind == Atomic || op.Kind == FetchAtomic }

func (op *Op) fetches() bool { return op.Kind == Get || op.Kind == FetchAtomic }

// String words the operation as an order: "put 8B to portal 2 of rank 1".
func (op *Op) String() string {
	size := units.Size(op.Buffer.Size())
	switch op.Kind {
	case Put:
		return fmt.Sprintf("put %s to portal %d of rank %d", size, op.Index, op.Rank)
	case Get:
		return fmt.Sprintf("get %s from portal %d of rank %d", size, op.Index, op.Rank)
	case Increment:
		return fmt.Sprintf("add %d to counter %q", op.Value, op.Counter.Name)
	case Set:
		return fmt.Sprintf("set counter %q to %d", op.Counter.Name, op.Value)
	default:
		return fmt.Sprintf("%s %s into portal %d of rank %d", op.Operator.Name, size, op.Index, op.Rank)
	}
}

// trigger is an operation that the NIC holds.
type trigger struct {
	Op
	nic       *NIC
	place     *trace.Place
	known     race.Knowledge
	threshold int
	step      trace.Step
	byHost    bool  // the host waits while it changes a counter
	key       int32 // in its counter's gauge
}

// Do starts an operation now, and does not wait for it.
func (n *NIC) Do(op Op) {
	t := n.post(&op, kinds[op.Kind].call, "posting an operation")
	t.announceChange(false)
	if op.remote() {
		t.schedule()
	} else {
		t.byHost = true
		t.Fire()
	}
}

// When leaves an operation with the NIC, which starts it once a counter has reached a threshold.
func (n *NIC) When(c *Counter, threshold int, op Op) {
	t := n.post(&op, kinds[op.Kind].triggered, "arming a trigger")
	n.checkCounter(c)
	t.announceChange(true)
	if n.Patient && c.value < threshold && n.full() {
		n.awaitRoom()
		t.step = n.rank.Cause()
	}
	t.threshold = threshold
	switch {
	case c.value >= threshold:
		if c.gauge != nil {
			t.step = n.rank.Note(t.step, "Counter %q has reached %d already, so rank %d's trigger fires at once: %v.",
				c.Name, threshold, n.rank.ID, &t.Op)
		}
		t.known = t.known.Merge(c.known.All())
		t.schedule()
	case n.full():
		n.fail(trace.Limit, "arm fewer at a time, or raise the limit with --set portals_triggered=N",
			"needs more than the %d triggered operations that a NIC holds", n.armed)
	default:
		c.arm(t)
	}
}

func (n *NIC) post(op *Op, call, text string) *trigger {
	r := n.rank
	if op.remote() {
		r.Enter(call, op.Rank, trace.None, op.Buffer.Size())
	} else {
		r.Enter(call, trace.None, trace.None, trace.None)
	}
	n.check(op)
	n.watch(op.Buffer)
	n.watch(op.Result)
	n.command(text)
	t := n.layer.triggers.Get()
	*t = trigger{Op: *op, nic: n, place: r.Place(), known: race.Knowledge{Clock: r.Stamp()}, step: r.Cause()}
	return t
}

func (n *NIC) check(op *Op) {
	n.checkCounter(op.Counter)
	n.checkIndex(op.Index)
	switch size := n.rank.Size(); {
	case !op.remote() && op.Counter == nil:
		n.fail(trace.BadArgument, "name the counter to change", "has no counter")
	case op.Rank < 0 || op.Rank >= size:
		n.fail(trace.BadArgument, "the root has no parent, and the last ranks of a tree have no children",
			"names rank %d, but ranks run 0..%d", op.Rank, size-1)
	case op.combines() && (op.Operator == nil || !op.Operator.Predefined() || !op.Operator.Accepts(op.Buffer.Type)):
		n.fail(trace.BadArgument, "a NIC runs only the predefined operators, and the bitwise ones only on integers",
			"has no operator that a NIC can apply to %s", op.Buffer.Type)
	case op.Kind == FetchAtomic && op.Result.Size() != op.Buffer.Size():
		n.fail(trace.BadArgument, "give a result as long as the operand", "fetches %s into a result of %s",
			units.Size(op.Buffer.Size()), units.Size(op.Result.Size()))
	}
}

// schedule gives the NIC its time to take up the operation.
func (t *trigger) schedule() {
	f := t.nic.rank.Fabric
	if f.Log != nil {
		f.Log.AddLag(t.step, f.Machine.Portals.Trigger)
	}
	f.Sim.At(f.Sim.Now()+f.Machine.Portals.Trigger, t)
}

// Fire starts the operation. It is for the engine alone.
func (t *trigger) Fire() {
	n := t.nic
	if n.order != nil {
		// An operation has read its buffer by the time that the NIC takes up the next.
		t.known = t.known.With(n.order.reads.stream, n.order.reads.last)
	}
	switch {
	case t.Kind == Increment && t.byHost:
		t.Counter.add(t.Value, n.rank.ID, t.known, t.step)
	case t.Kind == Increment:
		t.Counter.countOwn(t.Value, n.rank.ID, t.known, t.step)
	case t.Kind == Set:
		t.Counter.set(t.Value, t.known, t.step)
	default:
		n.layer.transfers.Get().launch(t)
	}
	n.layer.triggers.Put(t)
}
