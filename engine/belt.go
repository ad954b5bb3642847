package engine

// Belt carries events that mostly take the same time, and so come due in order. It stands in line at its first
// event's place, and then fires all that are due, which keeps a busy network's hops off the queue.
// A simulation may have only a few, since they are kept in a sorted list.
type Belt struct {
	sim    *Sim
	events run
	// A belt is in line from when it gets an event until it has fired its last.
	inLine bool
	place  key
	behind *Belt
}

// NewBelt returns an empty belt.
func (s *Sim) NewBelt() *Belt { return &Belt{sim: s} }

// Add schedules h with a new ticket, as Sim.At does.
func (b *Belt) Add(at Time, h Handler) {
	if !b.inLine || at < b.events.tail.at || b.events.full() {
		b.addUnusual(at, h)
		return
	}
	b.events.add(event{key{at, b.sim.NewTicket()}, h})
}

func (b *Belt) addUnusual(at Time, h Handler) {
	if at < max(b.events.tail.at, b.sim.now) {
		b.sim.At(at, h)
		return
	}
	b.events.ensureRoom()
	b.events.add(event{key{at, b.sim.NewTicket()}, h})
	if !b.inLine {
		b.joinLine(b.events.tail)
	}
}

func (b *Belt) joinLine(place key) {
	b.sim.Reach(place.at)
	b.inLine, b.place = true, place
	link := &b.sim.belts
	for *link != nil && (*link).place.before(place) {
		link = &(*link).behind
	}
	b.behind, *link = *link, b
}

// beltIsNext reports whether a belt comes before every event of the queue.
func (s *Sim) beltIsNext() bool { return s.belts != nil && s.belts.place.before(s.queue.firstKey()) }

func (s *Sim) fireBelt() {
	b := s.belts
	s.belts = b.behind
	s.begin(b.place)
	for len(b.events.events) > 0 {
		if first := b.events.first(); first.at > s.now || s.halted {
			b.joinLine(first.key)
			return
		}
		e := b.events.take()
		s.current = e.ticket
		s.fired++
		e.handler.Fire()
	}
	b.inLine = false
}
