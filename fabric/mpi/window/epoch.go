package window

import (
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric/check"
	"fabriclab/fabric/mpi"
)

// The assertions that a fence may be given. They are promises, and only NoPrecede and NoSucceed are checked.
const (
	NoCheck = 1024 << iota
	NoStore
	NoPut
	NoPrecede
	NoSucceed
)

// opening is a call that a later one must close.
type opening struct {
	call, closer string
	place        *trace.Place
}

func (o *opening) String() string { return "the epoch of its " + o.call + check.At(o.place) }

func (o *opening) hint() string { return "close that epoch with " + o.closer + " first" }

// epoch is a rank's right to access others.
type epoch struct {
	fenced   bool       // a fence has opened one
	unfenced *opening   // the first operation since
	held     []*holding // in the order of their taking
	heldOn   map[int]*holding
	all      *opening // of Lock_all, which takes each lock when it is first needed
	started  *opening
	targets  []int // of Start
	touched  []int // world ranks with operations that may not be complete
	listed   map[int]bool
}

func (w *Window) open(closer string) *opening { return &opening{w.Comm.Call(), closer, w.Comm.Place()} }

// accessing returns the access epoch that has yet to be closed, if any.
func (w *Window) accessing() *opening {
	for _, open := range [...]*opening{w.unfenced, w.all, w.started} {
		if open != nil {
			return open
		}
	}
	if len(w.held) > 0 {
		return w.held[0].opening
	}
	return nil
}

// Locking reports whether the rank is inside a Lock or a Lock_all.
func (w *Window) Locking() bool { return w.all != nil || len(w.held) > 0 }

func (w *Window) unclosed() *opening {
	if open := w.accessing(); open != nil {
		return open
	}
	return w.posted
}

// beginAccess refuses an epoch inside another.
func (w *Window) beginAccess() {
	w.refuseInside(w.accessing())
	w.fenced = false
}

// admit checks that an epoch covers an operation on a rank.
func (w *Window) admit(rank int) {
	switch {
	case w.heldOn[rank] != nil || slices.Contains(w.targets, rank):
	case w.all != nil:
		w.acquire(rank, false, w.all)
	case w.fenced:
		if w.unfenced == nil {
			w.unfenced = w.open("a Fence")
		}
	case w.accessing() != nil:
		w.Comm.Refuse(
			"lock the rank that the operation targets, or include it in Start's group",
			"targets rank %d, which %v does not cover",
			rank,
			w.accessing(),
		)
	default:
		w.Comm.Refuse(
			"call Fence before and after it, or Lock the target before and Unlock it after",
			"is outside any epoch",
		)
	}
	if target := w.Comm.WorldRank(rank); !w.listed[target] {
		if w.listed == nil {
			w.listed = map[int]bool{}
		}
		w.listed[target], w.touched = true, append(w.touched, target)
	}
}

// confirm completes all of the rank's operations at their targets.
func (w *Window) confirm() {
	w.endpoint.Confirm(w.touched...)
	w.touched = w.touched[:0]
	clear(w.listed)
}

// Fence completes every rank's operations, and opens the next epoch on all of them.
func (w *Window) Fence(assertions int) {
	inner := w.begin("Win_fence")
	if assertions&^(2*NoSucceed-NoCheck) != 0 {
		w.Comm.Refuse("give 0, or MODE_ constants joined with |", "has the assertion %d, which is not one", assertions)
	}
	if assertions&NoPrecede != 0 && w.unfenced != nil {
		w.refuseAfter(w.unfenced, "asserts MODE_NOPRECEDE, but it closes %v", w.unfenced)
	}
	w.unfenced = nil
	w.refuseInside(w.unclosed())
	w.confirm()
	w.collectives.Barrier(inner)
	w.fenced = assertions&NoSucceed == 0
}

// needLock refuses a call that belongs between a lock and its unlock.
func (w *Window) needLock(locked bool) {
	if !locked && w.all == nil {
		w.Comm.Refuse(
			"it belongs between Lock and Unlock of that rank, or Lock_all and Unlock_all",
			"comes while the rank holds no such lock",
		)
	}
}

// Flush completes the operations on a locked rank, here and there.
func (w *Window) Flush(rank int) {
	if w.enterAt("Win_flush", rank, trace.None) {
		w.needLock(w.heldOn[rank] != nil)
		w.endpoint.Confirm(w.Comm.WorldRank(rank))
	}
}

// FlushAll is Flush for every locked rank.
func (w *Window) FlushAll() {
	w.enter("Win_flush_all", trace.None, trace.None)
	w.needLock(len(w.held) > 0)
	w.confirm()
}

// FlushLocal frees the buffers of the operations on a locked rank, which may not have seen them yet.
func (w *Window) FlushLocal(rank int) {
	if w.enterAt("Win_flush_local", rank, trace.None) {
		w.needLock(w.heldOn[rank] != nil)
		w.endpoint.Release(w.Comm.WorldRank(rank))
	}
}

// Request returns the request of the operation just issued on a rank, by a call such as Rput.
func (w *Window) Request(call string, rank int) *mpi.Handle {
	if rank == mpi.ProcNull {
		return w.Comm.OneSided(call, func() {})
	}
	issuedUnder := w.heldOn[rank]
	w.needLock(issuedUnder != nil)
	return w.Comm.OneSided(call, func() {
		// If the epoch has ended, that has completed the operation.
		if w.heldOn[rank] == issuedUnder {
			w.FlushLocal(rank)
		}
	})
}

// FlushLocalAll is FlushLocal for every locked rank.
func (w *Window) FlushLocalAll() {
	w.enter("Win_flush_local_all", trace.None, trace.None)
	w.needLock(len(w.held) > 0)
	for _, target := range w.touched {
		w.endpoint.Release(target)
	}
}

// Sync costs one poll. A window has a single copy of its memory, so there is nothing to reconcile.
func (w *Window) Sync() {
	w.enter("Win_sync", trace.None, trace.None)
	if w.Flavor == Shared && len(w.peers) > 1 {
		// A loop that waits for another rank's store must let that rank run.
		w.Comm.Poll()
	}
	w.endpoint.Synchronize(w.Memory)
}
