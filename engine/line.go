package engine

// Line holds the work that waits for one set of resources, in ticket order.
// Only its leader is on the global queue, so n waiters cost O(n log n), where
// deferring each of them again and again would cost O(n²).
// The zero value is an empty line.
type Line struct {
	leader Ticket
	parked *heap
}

// Admit reports whether work may start now, given the time from which all of
// the line's resources are free. If not, h fires later, with its ticket
// current, and must ask again. Work that was admitted ends with Served.
func (l *Line) Admit(s *Sim, h Handler, ticket Ticket, free Time) bool {
	if free <= s.now && (l.leader == 0 || ticket <= l.leader) {
		return true
	}
	l.wait(s, h, ticket, free)
	return false
}

func (l *Line) wait(s *Sim, h Handler, ticket Ticket, free Time) {
	if l.leader == 0 || ticket <= l.leader {
		// A displaced leader stays on the global queue, and asks again when it fires.
		l.leader = ticket
		s.Requeue(free, ticket, h)
		return
	}
	if l.parked == nil {
		l.parked = new(heap)
	}
	l.parked.push(event{key{ticket: ticket}, h})
}

// Served calls up the next waiter, for the time when the resources are free again.
func (l *Line) Served(s *Sim, ticket Ticket, free Time) {
	if ticket == l.leader {
		l.promote(s, free)
	}
}

func (l *Line) promote(s *Sim, free Time) {
	l.leader = 0
	if l.parked != nil && len(*l.parked) > 0 {
		next := l.parked.pop()
		l.leader = next.ticket
		s.Requeue(free, next.ticket, next.handler)
	}
}
