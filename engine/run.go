package engine

// run is a FIFO of events in ascending order. When it is empty, so is its slice.
type run struct {
	events []event
	next   int
	tail   key
}

func (r *run) length() int { return len(r.events) - r.next }

func (r *run) full() bool    { return len(r.events) == cap(r.events) }
func (r *run) first() *event { return &r.events[r.next] }

func (r *run) add(e event) {
	last := len(r.events)
	r.events = r.events[:last+1]
	r.events[last], r.tail = e, e.key
}

// take returns the first event, which holds until another is added.
func (r *run) take() *event {
	e := r.first()
	r.next++
	if r.next == len(r.events) {
		r.events, r.next, r.tail = r.events[:0], 0, key{}
	}
	return e
}

// ensureRoom must precede add; it is separate so that both can be inlined.
func (r *run) ensureRoom() {
	if r.full() {
		r.makeRoom()
	}
}

// makeRoom moves the events to the front if more than half have been taken, and otherwise doubles the run.
func (r *run) makeRoom() {
	room := r.events[:0]
	if r.next <= r.length() {
		room = make([]event, 0, max(2*cap(r.events), 1))
	}
	r.events, r.next = append(room, r.events[r.next:]...), 0
}
