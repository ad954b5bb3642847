package engine

import (
	"math"
	"math/bits"
)

// Ticket is a place in line. Of two events at one time, the lower ticket goes
// first, and work that has to wait keeps the ticket that it started with.
type Ticket uint64

// Handler is whatever an event sets off.
type Handler interface{ Fire() }

type key struct {
	at     Time
	ticket Ticket
}

// before breaks ties by ticket, so a replay never depends on the queue's layout.
func (a key) before(b key) bool { return a.at < b.at || a.at == b.at && a.ticket < b.ticket }

// precedence is before as 1 or 0, which takes no branch to mispredict.
func (a key) precedence(b key) int {
	_, borrow := bits.Sub64(uint64(a.ticket), uint64(b.ticket), 0)
	_, borrow = bits.Sub64(uint64(a.at), uint64(b.at), borrow)
	return int(borrow)
}

var never = key{at: math.MaxInt64}

type event struct {
	key
	handler Handler
}

// prefetch warms a handler that is coming.
func (e *event) prefetch() {
	if h, ok := e.handler.(Prefetcher); ok {
		h.Prefetch()
	}
}

const (
	runCount = 4
	// prefetchAbove is the number of events beyond which their handlers outgrow a processor's cache.
	prefetchAbove = 256
	// lookahead is how many events early a handler is then prefetched.
	lookahead = 6
)

// queue is a priority queue. Ranks act alike, so events mostly come as a few
// ascending sequences; each is kept as a sorted run, where adding and removing
// cost O(1) and touch memory in order. Only the stragglers go through a heap.
type queue struct {
	runs [runCount]run
	rest heap
	// vacant says that the heap's top has been popped. Its place is kept for the next straggler,
	// which is often due soon, and then need not sink far.
	vacant bool
	// heads holds each run's first key, then the heap's; never when empty.
	heads [runCount + 1]key
	first uint // the least of the heads
	used  uint // heads from here on are all never
	// second is the least of the other heads. Up to it, the first run goes on without a search.
	second key
}

func newQueue() queue {
	q := queue{second: never}
	for i := range q.heads {
		q.heads[i] = never
	}
	return q
}

func (q *queue) push(at key, h Handler) {
	for i := range uint(runCount) {
		r := &q.runs[i]
		switch {
		case at.before(r.tail):
			continue
		case len(r.events) == 0 || r.full():
			q.extend(i, event{at, h})
		default:
			r.add(event{at, h})
		}
		return
	}
	q.pushStraggler(event{at, h})
}

// extend adds to a run that is empty or full.
func (q *queue) extend(i uint, e event) {
	r := &q.runs[i]
	if len(r.events) == 0 {
		q.lower(i, e.key)
	}
	r.ensureRoom()
	r.add(e)
}

// pushStraggler takes an event that comes before the tail of every run.
func (q *queue) pushStraggler(e event) {
	if q.vacant {
		q.vacant = false
		q.rest.replaceTop(e)
	} else {
		q.rest.push(e)
	}
	if e.before(q.heads[runCount]) {
		q.lower(runCount, e.key)
	}
}

// lower gives a run, or the heap, an earlier head.
func (q *queue) lower(i uint, head key) {
	if leader := q.heads[q.first]; i != q.first && head.before(leader) {
		q.first, q.second = i, leader
	} else if i != q.first && head.before(q.second) {
		q.second = head
	}
	q.heads[i], q.used = head, max(q.used, i+1)
}

func (q *queue) firstKey() key { return q.heads[q.first] }

// peek returns the first event's handler, or nil.
func (q *queue) peek() Handler {
	if q.first >= runCount {
		if q.vacant {
			return q.rest.runnerUp().handler
		}
		return q.rest[0].handler
	}
	if r := &q.runs[q.first]; r.next < len(r.events) {
		return r.events[r.next].handler
	}
	return nil
}

// pop returns the first event, which holds until the next push or pop. It returns nil when the queue is empty.
func (q *queue) pop() *event {
	i := q.first
	if i >= runCount {
		return q.popStraggler()
	}
	r := &q.runs[i]
	if len(r.events) == 0 {
		return nil
	}
	popped, head := r.take(), never
	if len(r.events) > 0 {
		head = r.events[r.next].key
	}
	q.heads[i] = head
	if !head.before(q.second) {
		q.elect()
	}
	if r.length() > prefetchAbove {
		r.events[r.next+lookahead].prefetch()
	}
	return popped
}

func (q *queue) popStraggler() *event {
	if q.vacant {
		q.rest.pop()
	}
	q.vacant, q.heads[runCount] = true, never
	if len(q.rest) > 1 {
		next := q.rest.runnerUp()
		q.heads[runCount] = next.key
		if len(q.rest) > prefetchAbove {
			next.prefetch()
		}
	}
	if !q.heads[runCount].before(q.second) {
		q.elect()
	}
	return &q.rest[0]
}

// elect finds the least and the second least of the heads.
func (q *queue) elect() {
	for q.used > 1 && q.heads[q.used-1].at == never.at {
		q.used--
	}
	first, least, second := uint(0), q.heads[0], never
	for i := uint(1); i < q.used; i++ {
		if head := q.heads[i]; head.before(least) {
			first, least, second = i, head, least
		} else if head.before(second) {
			second = head
		}
	}
	q.first, q.second = first, second
}
