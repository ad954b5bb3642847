package engine

import "math"

// Ticket is a place in line. Of two events at one time, the lower ticket goes
// first, and work that has to wait keeps the ticket that it started with.
type Ticket uint64

// Handler is whatever an event sets off.
type Handler interface{ Fire() }

// HandlerFunc makes a function a Handler. It allocates, so hot paths implement Handler.
type HandlerFunc func()

// Fire calls f.
func (f HandlerFunc) Fire() { f() }

type key struct {
	at     Time
	ticket Ticket
}

// before breaks ties by ticket, so a replay never depends on the queue's layout.
func (a key) before(b key) bool {
	return a.at < b.at || a.at == b.at && a.ticket < b.ticket
}

var never = key{at: math.MaxInt64}

type event struct {
	key
	handler Handler
}

const runCount = 4

// queue is a priority queue. Ranks act alike, so events mostly come as a few
// ascending sequences; each is kept as a sorted run, where adding and removing
// cost O(1) and touch memory in order. Only the stragglers go through a heap.
type queue struct {
	// heads holds each run's first key, then the heap's; never when empty.
	heads [runCount + 1]key
	tails [runCount]key
	runs  [runCount]run
	rest  heap
	first int // the least of the heads
	used  int // heads from here on are all never
}

func newQueue() queue {
	var q queue
	for i := range q.heads {
		q.heads[i] = never
	}
	return q
}

func (q *queue) push(at key, h Handler) {
	e := event{at, h}
	i := 0
	for i < runCount && e.before(q.tails[i]) {
		i++
	}
	if i == runCount {
		q.rest.push(e)
	} else {
		r := &q.runs[i]
		*r.extend() = e
		q.tails[i] = e.key
	}
	if e.before(q.heads[i]) {
		if q.heads[i] = e.key; e.before(q.heads[q.first]) {
			q.first = i
		}
		q.used = max(q.used, i+1)
	}
}

// pop returns a nil handler when the queue is empty.
func (q *queue) pop() (popped key, h Handler) {
	i := q.first
	if popped = q.heads[i]; popped.at == never.at {
		return popped, nil
	}
	q.heads[i] = never
	if i == runCount {
		if h = q.rest.pop().handler; len(q.rest) > 0 {
			q.heads[i] = q.rest[0].key
		}
	} else {
		r := &q.runs[i]
		if h = r.peek().handler; r.drop() {
			q.heads[i] = r.peek().key
			if r.length > uncached {
				r.prefetch()
			}
		} else {
			q.tails[i] = key{}
		}
	}
	for q.used > 1 && q.heads[q.used-1].at == never.at {
		q.used--
	}
	for other := range q.heads[:q.used] {
		if q.heads[other].before(q.heads[i]) {
			i = other
		}
	}
	q.first = i
	return popped, h
}

// run is a FIFO in a ring whose size is a power of two.
type run struct {
	ring          []event
	first, length int
}

func (r *run) peek() *event { return &r.ring[r.first] }

// extend returns a new last place.
func (r *run) extend() *event {
	if r.length == len(r.ring) {
		r.grow()
	}
	r.length++
	return &r.ring[(r.first+r.length-1)&(len(r.ring)-1)]
}

// drop removes the first event, and reports whether any remain.
func (r *run) drop() bool {
	r.first = (r.first + 1) & (len(r.ring) - 1)
	r.length--
	return r.length > 0
}

// uncached is the length of a run whose handlers no longer fit in a processor's cache.
const uncached = 4096

// prefetch warms a handler that is coming.
func (r *run) prefetch() {
	const ahead = 6
	if h, ok := r.ring[(r.first+ahead)&(len(r.ring)-1)].handler.(Prefetcher); ok {
		h.Prefetch()
	}
}

//go:noinline
func (r *run) grow() {
	ring := make([]event, max(4, 2*len(r.ring)))
	copied := copy(ring, r.ring[r.first:])
	copy(ring[copied:], r.ring[:r.first])
	r.ring, r.first = ring, 0
}

// heap is a typed binary min-heap; container/heap would allocate per event.
type heap []event

func (h *heap) push(e event) {
	*h = append(*h, e)
	events := *h
	i := len(events) - 1
	for i > 0 && e.before(events[(i-1)/2].key) {
		events[i] = events[(i-1)/2]
		i = (i - 1) / 2
	}
	events[i] = e
}

func (h *heap) pop() event {
	events := *h
	top, last := events[0], events[len(events)-1]
	events = events[:len(events)-1]
	*h = events
	if len(events) == 0 {
		return top
	}
	i := 0
	for child := 1; child < len(events); child = 2*i + 1 {
		if child+1 < len(events) && events[child+1].before(events[child].key) {
			child++
		}
		if !events[child].before(last.key) {
			break
		}
		events[i] = events[child]
		i = child
	}
	events[i] = last
	return top
}
