// Package portals is the triggered operations of Portals 4: a NIC counts events,
// and starts operations by itself when a counter reaches their threshold.
//
// Operations that one change releases go in order of threshold, and then of
// posting. One rank's operations on another take effect in the order started.
//
// Open gives a rank its NIC, which exposes memory as numbered portals and makes each Counter. An Op is
// something to do: on a portal of some rank, or on a counter. NIC.When arms it as a trigger on a counter;
// when that reaches the threshold, the Op starts as a transfer, whose events count on other counters.
// diagnose.go follows a wait that never ends back to the threshold that cannot be met.
package portals

import (
	"cmp"
	"fmt"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/check/race"
	"fabriclab/fabric/check/reorder"
	"fabriclab/fabric/machine"
)

// Indices bounds the portals of one rank.
const Indices = 4096

// layer is every NIC of one fabric.
type layer struct {
	reorder.Hold[*transfer]
	nics      []NIC
	triggers  engine.Pool[trigger]
	transfers engine.Pool[transfer]
	counts    engine.Pool[count]
	overhead  engine.Time
	diagnosis diagnosis
	races     *race.Detector // nil until a checked run moves data
}

// NIC is one rank's interface. A mistake in a call ends the rank with a finding.
type NIC struct {
	// Patient makes When wait for room in a full NIC, where it would fail.
	Patient bool

	layer    *layer
	rank     *fabric.Rank
	counters []*Counter
	portals  []portal
	early    []*transfer // that came before their portal was exposed
	armed    int
	order    *sequences
	stalled  bool // the rank waits for armed to fall
}

// portal is memory that other ranks address by its index.
type portal struct {
	memory  fabric.Buffer
	counter *Counter
	exposed bool
	clock   fabric.Clock // of Expose
	place   *trace.Place
}

func newLayer(f *fabric.Fabric) *layer {
	l := &layer{nics: make([]NIC, f.Size()), overhead: CommandTime(f.Machine)}
	l.Fabric = f
	for id := range l.nics {
		l.nics[id] = NIC{layer: l, rank: f.Rank(id)}
	}
	return l
}

// CommandTime returns what a host pays to hand its NIC one command.
func CommandTime(m *machine.Machine) engine.Time { return cmp.Or(m.Portals.Overhead, m.SendOverhead) }

// Open returns the rank's NIC.
func Open(r *fabric.Rank) *NIC { return &fabric.Layer(r.Fabric, newLayer).nics[r.ID] }

func (n *NIC) command(text string) { n.rank.Spend(n.layer.overhead, trace.Overhead, text) }

func (n *NIC) fail(kind trace.FindingKind, hint, format string, args ...any) {
	n.rank.Fail(check.Mistake(n.rank, kind, hint, format, args...))
}

func (n *NIC) checkIndex(index int) {
	if index < 0 || index >= Indices {
		n.fail(trace.BadArgument, "an index is a small number that both ranks agree on",
			"names portal %d, but portals run 0..%d", index, Indices-1)
	}
}

// Expose opens memory, which may be empty, to other ranks under an index that is not in use.
// Each operation that reaches it counts one on the counter, which may be nil.
// Operations that came earlier have waited, and take effect now.
func (n *NIC) Expose(index int, memory fabric.Buffer, counter *Counter) {
	n.enterExpose(index, memory)
	if old := n.portal(index); old.exposed {
		r := n.rank
		r.Fail(trace.Finding{
			Kind: trace.BadArgument,
			Hint: "a portal has one buffer and one counter, so give each pair an index of its own",
			Message: fmt.Sprintf("rank %d exposes portal %d again, but it has been in use since its Expose%s",
				r.ID, index, check.At(old.place)),
		}.At(r.ID, r.Place()).At(r.ID, old.place))
	}
	n.open(index, memory, counter)
}

// Replace is Expose in place of whatever the index had. The caller must know that nothing is on its way to that.
func (n *NIC) Replace(index int, memory fabric.Buffer, counter *Counter) {
	n.enterExpose(index, memory)
	n.rank.Inspect(func() fabric.Footprint { return footprint{index: index} })
	n.open(index, memory, counter)
}

func (n *NIC) enterExpose(index int, memory fabric.Buffer) {
	n.rank.Enter("Expose", trace.None, trace.None, memory.Size())
	n.checkIndex(index)
}

func (n *NIC) open(index int, memory fabric.Buffer, counter *Counter) {
	n.checkCounter(counter)
	n.command("exposing memory")
	if missing := index + 1 - len(n.portals); missing > 0 {
		n.portals = append(n.portals, make([]portal, missing)...)
	}
	n.watch(memory)
	if n.layer.races != nil && memory.Size() > 0 {
		n.layer.races.Expose(n.rank, memory, fmt.Sprint("portal ", index))
	}
	n.portals[index] = portal{memory, counter, true, n.rank.Stamp(), n.rank.Place()}
	early := n.early
	n.early = nil
	for _, t := range early {
		if t.Index != index {
			n.early = append(n.early, t)
			continue
		}
		t.Step = n.rank.Cause()
		t.announceEarly()
		t.Deliver()
	}
}

func (n *NIC) portal(index int) portal {
	if index < len(n.portals) {
		return n.portals[index]
	}
	return portal{}
}

// awaitRoom blocks until the NIC can hold one more triggered operation.
func (n *NIC) awaitRoom() {
	for n.full() {
		n.stalled = true
		n.rank.Block(fabric.Wait{For: "for room for one more triggered operation in its NIC", Anyone: true})
	}
}

func (n *NIC) full() bool { return n.armed >= n.rank.Fabric.Machine.Portals.Triggered }
