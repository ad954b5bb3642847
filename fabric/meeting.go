package fabric

// Meeting is an exchange that no rank leaves before it has heard from all that take part, such as a barrier.
// They all end up knowing the same, so their clocks are merged once here, and not with each message.
type Meeting struct {
	ranks  int
	over   bool
	known  VectorClock
	merged map[*ticks]bool // entries, which the ranks of an earlier meeting share
	own    []tick          // of each rank
}

// Meet runs the rank's part of a meeting's exchange. Once a meeting is over, any further exchange is an ordinary one.
func (r *Rank) Meet(m *Meeting, exchange func()) {
	if m.over || r.inMeeting {
		exchange()
		return
	}
	m.ranks++
	if stamp := r.Stamp(); stamp != nil {
		m.add(stamp)
	}
	r.inMeeting = true
	exchange()
	r.inMeeting = false
	if !m.over {
		m.end(r.Size())
	}
	if m.known.base != nil || m.known.later != nil {
		clock := r.Clock()
		clock.base, clock.later = m.known.base, m.known.later
		clock.own.count = max(clock.own.count, m.known.Tick(r.ID))
	}
}

func (m *Meeting) add(stamp Clock) {
	if m.merged == nil {
		m.merged = map[*ticks]bool{}
	}
	m.known.base, m.own = m.known.base.newer(stamp.base), append(m.own, stamp.own)
	if !m.merged[stamp.later] {
		m.merged[stamp.later], m.known.later = true, m.known.later.merge(stamp.later)
	}
}

func (m *Meeting) end(allRanks int) {
	known, own := &m.known, m.own
	m.over, m.merged, m.own = true, nil, nil
	if m.ranks < allRanks || own == nil {
		for _, t := range own {
			known.later = known.later.with(t)
		}
		return
	}
	next := &baseline{number: 1, counts: make([]uint32, allRanks)}
	if known.base != nil {
		next.number += known.base.number
		copy(next.counts, known.base.counts)
	}
	known.later.raise(next.counts)
	for _, t := range own {
		next.counts[t.rank] = max(next.counts[t.rank], t.count)
	}
	known.base, known.later = next, nil
}
