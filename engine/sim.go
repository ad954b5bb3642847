package engine

// Sim is one simulation. It is not safe for concurrent use.
type Sim struct {
	now        Time
	current    Ticket
	issued     Ticket
	fired      int64
	allowed    int // events that Advance may still handle
	epilogue   Handler
	halted     bool
	overflowed bool
	belts      *Belt // the first of those in line
	queue      queue
}

// NewSim returns a simulation at time zero with nothing to do.
func NewSim() *Sim { return &Sim{queue: newQueue()} }

// Now returns the time of the event being handled.
func (s *Sim) Now() Time { return s.now }

// Current returns the ticket of the event being handled.
func (s *Sim) Current() Ticket { return s.current }

// Fired counts the events handled so far.
func (s *Sim) Fired() int64 { return s.fired }

// Pending counts the events that are queued, and each belt's as one.
func (s *Sim) Pending() int {
	pending := len(s.queue.rest)
	if s.queue.vacant {
		pending--
	}
	for i := range s.queue.runs {
		pending += s.queue.runs[i].length()
	}
	for b := s.belts; b != nil; b = b.behind {
		pending++
	}
	return pending
}

// NewTicket returns a place in line behind all existing work.
func (s *Sim) NewTicket() Ticket {
	s.issued++
	return s.issued
}

// NewTickets returns the first of n places in a row.
func (s *Sim) NewTickets(n int) Ticket {
	s.issued += Ticket(n)
	return s.issued - Ticket(n) + 1
}

// At schedules h with a new ticket. It panics if the time is in the past.
func (s *Sim) At(at Time, h Handler) { s.Requeue(at, s.NewTicket(), h) }

// Requeue schedules h with the ticket that it already has. It panics if the time is in the past.
func (s *Sim) Requeue(at Time, ticket Ticket, h Handler) {
	if at < s.now {
		panic("engine: an event is scheduled in the past")
	}
	if s.Reach(at) {
		s.queue.push(key{at, ticket}, h)
	}
}

// Reach reports whether t is within the Horizon, and halts the run if it is not.
func (s *Sim) Reach(t Time) bool {
	if t > Horizon {
		s.overflowed, s.halted = true, true
		return false
	}
	return true
}

// Overflowed reports whether the run halted at the Horizon.
func (s *Sim) Overflowed() bool { return s.overflowed }

// Halt ends the run once the current event has been handled.
func (s *Sim) Halt() { s.halted = true }

// Halted reports whether the run was ended before its events ran out.
func (s *Sim) Halted() bool { return s.halted }

// AfterEvent fires h once the current event has been fully handled. A later
// call during the same event replaces h.
func (s *Sim) AfterEvent(h Handler) { s.epilogue = h }

// Advance handles up to n events, and reports whether more may remain.
func (s *Sim) Advance(n int) bool {
	for s.allowed = n; s.allowed > 0 && !s.halted; {
		if s.beltIsNext() {
			s.fireBelt()
		} else if next := s.queue.pop(); next != nil {
			s.begin(next.key)
			next.handler.Fire()
		} else {
			s.allowed = 0
			return false
		}
		if h := s.epilogue; h != nil {
			s.epilogue = nil
			h.Fire()
		}
	}
	return !s.halted
}

func (s *Sim) begin(at key) {
	s.now, s.current = at.at, at.ticket
	s.fired++
	s.allowed--
}

// Next returns the handler that Advance would fire straight after the current event, or nil if it may not be one.
func (s *Sim) Next() Handler {
	if s.allowed <= 0 || s.halted || s.epilogue != nil || s.beltIsNext() {
		return nil
	}
	return s.queue.peek()
}

// TakeNext ends the current event, and makes that of Next current. The caller then does its handler's work.
func (s *Sim) TakeNext() { s.begin(s.queue.pop().key) }
