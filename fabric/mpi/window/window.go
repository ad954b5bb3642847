// Package window is MPI's one-sided communication, over RDMA. Within an epoch
// nothing is ordered but one rank's accumulates, and no buffer is free.
package window

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/check/reorder"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/rdma"
)

// Collectives is what windows need from the algorithms above this layer.
type Collectives interface {
	Barrier(c *mpi.Comm)
	Allgather(c *mpi.Comm, mine, all fabric.Buffer)
}

// layer is every window of one fabric.
type layer struct {
	reorder.Hold[*signal]
	windows []*Window
}

func newLayer(f *fabric.Fabric) *layer {
	l := new(layer)
	l.Fabric = f
	return l
}

// Window is one rank's handle on a window. Ranks are those of its communicator.
// A mistake in a call ends the rank with a finding.
type Window struct {
	Comm   *mpi.Comm
	Memory fabric.Buffer
	Unit   int // the bytes of one step of a displacement
	Flavor Flavor

	attached    []attachment
	layer       *layer
	collectives Collectives
	endpoint    *rdma.Endpoint
	region      *rdma.Region
	peers       []*Window
	own         *mpi.Comm // for its collectives
	freed       bool
	epoch
	exposure
	lock   lock
	asking *claim // its latest request for a lock
}

// keySize is the bytes of a region's key, which each rank tells the others.
const keySize = 8

// Create exposes contiguous memory, which may be empty, on every rank of a communicator.
func Create(c *mpi.Comm, collectives Collectives, memory fabric.Buffer, unit int) *Window {
	r := c.Process()
	w := &Window{
		Comm: c, Memory: memory, Unit: unit, Flavor: Created, layer: fabric.Layer(r.Fabric, newLayer),
		collectives: collectives, endpoint: rdma.Open(r),
	}
	c.Begin(mpi.Collective{Name: "Win_create"})
	w.own = c.Private("window")
	if unit < 1 {
		w.Comm.Refuse(
			"the unit is the bytes of one element, or 1",
			"has the displacement unit %d, but it must be at least 1",
			unit,
		)
	}
	w.region = w.endpoint.Expose(memory, "window")
	w.layer.windows = append(w.layer.windows, w)
	w.peers = mpi.Tell(c, collectives, w, keySize).Entries
	return w
}

// Free ends the window on all its ranks, once they have closed their epochs.
func (w *Window) Free() {
	inner := w.begin("Win_free")
	w.refuseInside(w.unclosed())
	w.collectives.Barrier(inner)
	w.region.Deregister()
	for _, a := range w.attached {
		a.region.Deregister()
	}
	w.freed = true
}

// peer returns another rank's handle, for what the ranks told each other on creation and for its NIC's state.
func (w *Window) peer(rank int) *Window { return w.peers[rank] }

func (w *Window) begin(call string) *mpi.Comm {
	if w.freed {
		w.enter(call, trace.None, trace.None)
	}
	return w.own.Begin(mpi.Collective{Name: call})
}

func (w *Window) enter(call string, peer, size int) {
	w.Comm.Enter(call, peer, trace.None, size)
	if w.freed {
		w.Comm.Refuse("free a window only after its last use", "uses a window that has been freed")
	}
}

// enterAt begins a call on one target, and reports whether there is one.
func (w *Window) enterAt(call string, rank, size int) bool {
	peer := trace.None
	if rank >= 0 && rank < len(w.peers) {
		peer = w.Comm.WorldRank(rank)
	}
	w.enter(call, peer, size)
	if rank != mpi.ProcNull {
		w.CheckRank(rank)
	}
	return rank != mpi.ProcNull
}

// CheckRank fails the caller unless a rank is one of the window's.
func (w *Window) CheckRank(rank int) {
	if rank < 0 || rank >= len(w.peers) {
		w.Comm.Refuse(
			"to wrap around a ring, use (rank + 1) % size",
			"names rank %d, but the window's ranks run 0..%d",
			rank,
			len(w.peers)-1,
		)
	}
}

// refuseAfter also names the line of an earlier call that is to blame.
func (w *Window) refuseAfter(open *opening, format string, args ...any) {
	finding := check.Mistake(w.Comm.Process(), trace.BadArgument, open.hint(), format, args...)
	w.Comm.Fail(finding.At(w.Comm.ID, open.place))
}

// refuseInside refuses a call that comes inside an epoch, if there is one.
func (w *Window) refuseInside(open *opening) {
	if open != nil {
		w.refuseAfter(open, "comes while %v is still open", open)
	}
}

// Audit implements fabric.Auditor.
func (l *layer) Audit() {
	for _, w := range l.windows {
		if open := w.unclosed(); open != nil {
			l.Fabric.Report(trace.Finding{
				Kind:    trace.RequestLeak,
				Message: fmt.Sprintf("rank %d ends while %v is still open", w.Comm.ID, open),
				Hint:    open.hint(),
			}.At(w.Comm.ID, open.place))
		}
	}
}
