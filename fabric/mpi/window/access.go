package window

import (
	"bytes"
	"math"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/rdma"
	"fabriclab/internal/units"
)

// Target is a place in some rank's window.
type Target struct {
	Rank         int
	Displacement int // in that rank's units
	// Layout lists runs of bytes from there. With nil there is one, as long as the origin's buffer.
	Layout []rdma.Extent
}

// Put copies a buffer to the target.
func (w *Window) Put(b fabric.Buffer, to Target) {
	if w.enterAt("Put", to.Rank, b.Size()) {
		w.issue(b, to, &rdma.Descriptor{Kind: rdma.Write, Source: b, Label: "put"})
	}
}

// Get copies from the target into a buffer.
func (w *Window) Get(b fabric.Buffer, from Target) {
	if w.enterAt("Get", from.Rank, b.Size()) {
		w.issue(b, from, &rdma.Descriptor{Kind: rdma.Read, Result: b, Label: "get"})
	}
}

// Accumulate combines a buffer into the target, atomically.
func (w *Window) Accumulate(b fabric.Buffer, to Target, op *mpi.Op) {
	if w.enterAt("Accumulate", to.Rank, b.Size()) {
		if op == mpi.NoOp {
			w.Comm.Refuse("NO_OP is for the calls that fetch", "has the operator NO_OP")
		}
		w.issue(b, to, w.combining(b, fabric.Buffer{}, op))
	}
}

// GetAccumulate is Accumulate that also fetches what was there. With NO_OP it ignores b.
func (w *Window) GetAccumulate(b, result fabric.Buffer, to Target, op *mpi.Op) {
	w.fetch("Get_accumulate", b, result, to, op)
}

// FetchAndOp is GetAccumulate of one element.
func (w *Window) FetchAndOp(b, result fabric.Buffer, to Target, op *mpi.Op) {
	w.fetch("Fetch_and_op", b, result, to, op)
}

func (w *Window) fetch(call string, b, result fabric.Buffer, to Target, op *mpi.Op) {
	if !w.enterAt(call, to.Rank, result.Size()) {
		return
	}
	if op == mpi.NoOp {
		w.issue(result, to, &rdma.Descriptor{Kind: rdma.Update, Result: result, Label: "atomic get"})
		return
	}
	w.checkFits(b.Size(), result.Size(), "its result")
	w.issue(b, to, w.combining(b, result.Slice(0, b.Size()), op))
}

func (w *Window) combining(b, result fabric.Buffer, op *mpi.Op) *rdma.Descriptor {
	if !op.Predefined() {
		w.Comm.Refuse(
			"the target's NIC does the combining, and it cannot run the program's code",
			"has a user-defined operator",
		)
	}
	w.Comm.CheckOp(op, b.Type)
	d := &rdma.Descriptor{Kind: rdma.Update, Source: b, Result: result, Apply: op.Apply, Label: "accumulate"}
	// Locks and queues mix swaps with sums on purpose.
	if op != mpi.Replace {
		d.Operator = op.Name
	}
	return d
}

// CompareAndSwap stores one element at the target if that equals compare, and fetches what was there.
func (w *Window) CompareAndSwap(b, compare, result fabric.Buffer, to Target) {
	if !w.enterAt("Compare_and_swap", to.Rank, b.Size()) {
		return
	}
	size := b.Size()
	if compare.Size() != size || result.Size() != size {
		w.Comm.Refuse("all three are one element of one type", "has a value of %s, a comparand of %s and a result of %s",
			units.Size(size), units.Size(compare.Size()), units.Size(result.Size()))
	}
	var both []fabric.Segment
	for _, operand := range [...]fabric.Buffer{b, compare} {
		for piece := range operand.Pieces {
			both = append(both, piece)
		}
	}
	to.Layout = []rdma.Extent{{Size: size}}
	w.issue(
		b,
		to,
		&rdma.Descriptor{
			Kind:   rdma.Update,
			Source: fabric.Join(b.Type, both),
			Result: result,
			Apply:  swapIfEqual,
			Label:  "compare-and-swap",
		},
	)
}

// swapIfEqual's operand is the new value followed by the expected one.
func swapIfEqual(operand, target fabric.Buffer) {
	if bytes.Equal(operand.Bytes()[target.Size():], target.Bytes()) {
		target.CopyFrom(operand)
	}
}

func (w *Window) checkFits(size, room int, where string) {
	if size > room {
		w.Comm.Fail(check.Mistake(w.Comm.Process(), trace.Truncation, "give both sides the same count and type",
			"moves %s, but %s has room for %s", units.Size(size), where, units.Size(room)))
	}
}

// issue checks an operation on the origin's buffer b, and hands it to the NIC.
func (w *Window) issue(b fabric.Buffer, to Target, d *rdma.Descriptor) {
	w.admit(to.Rank)
	if w.fit(b, to.Layout, d) > 0 {
		d.Remote, d.Epoch = w.address(to), true
		w.endpoint.Issue(d)
	}
}

func (w *Window) address(to Target) rdma.Address {
	if w.Flavor == Dynamic {
		return w.attachedAt(to)
	}
	peer := w.peer(to.Rank)
	if to.Displacement < 0 || to.Displacement > math.MaxInt/2/peer.Unit {
		w.Comm.Refuse(
			"a displacement counts the target's units from the start of its window",
			"has the displacement %d, but those of %v run 0..%d",
			to.Displacement,
			peer.region,
			max(peer.Memory.Size()/peer.Unit-1, 0),
		)
	}
	return peer.region.At(to.Displacement * peer.Unit)
}

// fit gives the descriptor its layout, cut to the bytes that move, and returns their number.
func (w *Window) fit(b fabric.Buffer, layout []rdma.Extent, d *rdma.Descriptor) int {
	if layout == nil {
		return b.Size()
	}
	described := 0
	for _, run := range layout {
		described += run.Size
	}
	if d.Source.Size() == 0 && d.Result.Size() > 0 {
		w.checkFits(described, b.Size(), "its buffer")
		d.Layout, d.Result = layout, d.Result.Slice(0, described)
		return described
	}
	w.checkFits(b.Size(), described, "its target")
	for left := b.Size(); left > 0; layout = layout[1:] {
		run := rdma.Extent{Offset: layout[0].Offset, Size: min(layout[0].Size, left)}
		d.Layout, left = append(d.Layout, run), left-run.Size
	}
	return b.Size()
}
