package engine

// Line holds the work that waits for one set of resources, in ticket order.
// Only its leader is on the global queue, so n waiters cost O(n log n), where
// deferring each of them again and again would cost O(n²).
// The zero value is an empty line.
type Line struct {
	leader Ticket
	parked *parked
}

// parked is a line's waiters behind its leader. Most come in ticket order, and skip the heap.
type parked struct {
	inOrder run
	rest    heap
}

// Admit reports whether work may start now, given the time from which all of
// the line's resources are free. If not, h fires later, with its ticket
// current, and must ask again. Work that was admitted ends with Served.
func (l *Line) Admit(s *Sim, h Handler, ticket Ticket, free Time) bool {
	return free <= s.now && l.leader == 0 || l.contend(s, h, ticket, free)
}

func (l *Line) contend(s *Sim, h Handler, ticket Ticket, free Time) bool {
	if l.leader == 0 || ticket <= l.leader {
		if free <= s.now {
			return true
		}
		// A displaced leader stays on the global queue, and asks again when it fires.
		l.leader = ticket
		s.Requeue(free, ticket, h)
		return false
	}
	if l.parked == nil {
		l.parked = new(parked)
	}
	if p, waiter := l.parked, (event{key{ticket: ticket}, h}); ticket > p.inOrder.tail.ticket {
		p.inOrder.ensureRoom()
		p.inOrder.add(waiter)
	} else {
		p.rest.push(waiter)
	}
	return false
}

// Empty reports whether nothing waits, in which case Served does nothing.
func (l *Line) Empty() bool { return l.leader == 0 }

// Served calls up the next waiter, for the time when the resources are free again.
func (l *Line) Served(s *Sim, ticket Ticket, free Time) {
	if ticket == l.leader {
		l.promote(s, free)
	}
}

func (l *Line) promote(s *Sim, free Time) {
	l.leader = 0
	var next event
	switch p := l.parked; {
	case p == nil || p.inOrder.length()+len(p.rest) == 0:
		return
	case p.inOrder.length() == 0 || len(p.rest) > 0 && p.rest[0].ticket < p.inOrder.first().ticket:
		next = p.rest.pop()
	default:
		next = *p.inOrder.take()
	}
	l.leader = next.ticket
	s.Requeue(free, next.ticket, next.handler)
}
