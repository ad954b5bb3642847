package window

import (
	"fmt"
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// lock is the state of a window's lock, in its rank's NIC. It is granted in order of arrival.
type lock struct {
	claims  []*claim // the holders, then those that wait
	holders int
	// Shared holders follow only the exclusive ones, and an exclusive holder follows all.
	afterExclusive, afterAll fabric.Clock
	gauge                    *fabric.Gauge
	keys                     int
}

// claim is one rank's request for a lock, and then its hold on it.
type claim struct {
	origin, target     *Window
	place              *trace.Place
	exclusive, granted bool
	clock              fabric.Clock
	act                *fabric.Act // of its arrival, under exploration
	key                int         // in the lock's gauge
}

// holding is a lock as its holder knows it.
type holding struct {
	rank int
	*claim
	*opening
}

// Lock blocks until the rank holds another's window, alone or with other sharers.
func (w *Window) Lock(rank int, exclusive bool) {
	if !w.enterAt("Win_lock", rank, trace.None) {
		return
	}
	if h := w.heldOn[rank]; h != nil {
		w.refuseAfter(h.opening, "locks rank %d again while %v is still open", rank, h.opening)
	}
	if len(w.held) == 0 || w.all != nil {
		w.beginAccess()
	}
	w.acquire(rank, exclusive, w.open("Unlock"))
}

// LockAll shares every rank's window. Each other rank's lock is taken with the first operation on it, as MPI allows.
func (w *Window) LockAll() {
	w.enter("Win_lock_all", trace.None, trace.None)
	w.beginAccess()
	w.all = w.open("Unlock_all")
	w.acquire(w.Comm.Rank(), false, w.all)
}

func (w *Window) acquire(rank int, exclusive bool, open *opening) {
	c := &claim{origin: w, target: w.peer(rank), place: open.place, exclusive: exclusive}
	w.asking = c
	w.tell(rank, "lock request", true, func(s *signal) { s.to.enqueue(c, s.Step) })
	for !c.granted {
		w.Comm.Block(c)
	}
	c.act.Over(w.Comm.Process())
	w.Comm.Observe(c.clock)
	if w.heldOn == nil {
		w.heldOn = map[int]*holding{}
	}
	h := &holding{rank, c, open}
	w.held, w.heldOn[rank] = append(w.held, h), h
}

// Unlock completes the operations on a rank, and releases its lock.
func (w *Window) Unlock(rank int) {
	if !w.enterAt("Win_unlock", rank, trace.None) {
		return
	}
	h := w.heldOn[rank]
	if h == nil || w.all != nil {
		w.Comm.Refuse(
			"each Unlock closes a Lock of the same rank, and Unlock_all closes Lock_all",
			"unlocks rank %d, which it has not locked with Lock",
			rank,
		)
	}
	w.endpoint.Confirm(w.Comm.WorldRank(rank))
	w.release(h)
	w.held = without(w.held, h)
}

// UnlockAll closes the epoch of LockAll.
func (w *Window) UnlockAll() {
	w.enter("Win_unlock_all", trace.None, trace.None)
	if w.all == nil {
		w.Comm.Refuse("Unlock_all closes Lock_all, and Unlock closes Lock", "has no Lock_all before it")
	}
	w.confirm()
	for _, h := range w.held {
		w.release(h)
	}
	w.held, w.all = nil, nil
}

// without removes an item. Moving the older ones keeps the work linear, since locks are mostly released in order.
func without[T comparable](list []T, item T) []T {
	copy(list[1:], list[:slices.Index(list, item)])
	return list[1:]
}

func (w *Window) release(h *holding) {
	delete(w.heldOn, h.rank)
	w.tell(h.rank, "lock release", false, func(s *signal) { s.to.dequeue(h.claim, s.Clock, s.Step) })
}

func (w *Window) enqueue(c *claim, cause trace.Step) {
	l := &w.lock
	l.claims = append(l.claims, c)
	l.keys++
	c.key = l.keys
	w.show(c, "waiting", cause, "Rank %d asks for %s lock on rank %d's window.")
	w.grant(cause)
}

func (w *Window) dequeue(c *claim, clock fabric.Clock, cause trace.Step) {
	l := &w.lock
	l.claims = without(l.claims, c)
	l.holders--
	l.afterAll = l.afterAll.Merge(clock)
	if c.exclusive {
		l.afterExclusive = l.afterAll
	}
	w.show(c, "", cause, "Rank %d gives back %s lock on rank %d's window.")
	w.grant(cause)
}

func (w *Window) grant(cause trace.Step) {
	for l := &w.lock; l.holders < len(l.claims); l.holders++ {
		c := l.claims[l.holders]
		if l.holders > 0 && (c.exclusive || l.claims[0].exclusive) {
			return
		}
		c.clock = l.afterExclusive
		if c.exclusive {
			c.clock = l.afterAll
		}
		w.show(c, "holding", cause, "Rank %d gets %s lock on rank %d's window.")
		w.newSignal(c.origin, "lock grant", nil, cause, func(s *signal) {
			c.granted = true
			c.origin.Comm.Wake(s.Step)
		}).send()
	}
}

func (c *claim) kind() string {
	if c.exclusive {
		return "an exclusive"
	}
	return "a shared"
}

// show puts a claim in the lock's gauge, or without a state takes it out.
func (w *Window) show(c *claim, state string, cause trace.Step, sentence string) {
	l, r := &w.lock, w.Comm.Process()
	if !r.Fabric.Recording() {
		return
	}
	if l.gauge == nil {
		l.gauge = r.Declare(trace.GaugeInfo{Name: "window lock", Kind: trace.Queue})
	}
	update := trace.Update{Remove: []int{c.key}}
	if state != "" {
		update.Put = []trace.Cell{
			{Key: c.key, Label: fmt.Sprintf("rank %d, %s lock", c.origin.Comm.ID, c.kind()), State: state},
		}
	}
	l.gauge.Update(cause, update, sentence, c.origin.Comm.ID, c.kind(), r.ID)
}

// Describe implements fabric.Waiter.
func (c *claim) Describe() fabric.Wait {
	wait := fabric.Wait{
		For:  fmt.Sprintf("for %s lock on rank %d's window", c.kind(), c.target.Comm.ID),
		Hint: "unlock before waiting for other ranks, and take several locks in the same order on every rank",
	}
	l := &c.target.lock
	for _, holder := range l.claims[:l.holders] {
		wait.On = append(wait.On, holder.origin.Comm.ID)
	}
	if l.holders > 0 {
		first := l.claims[0]
		wait.Detail = fmt.Sprintf("rank %d holds %s lock", first.origin.Comm.ID, first.kind())
		if first.place != nil {
			wait.Detail += " from " + first.place.String()
			wait.Also = &trace.RankPlace{Rank: first.origin.Comm.ID, Place: *first.place}
		}
	}
	return wait
}
