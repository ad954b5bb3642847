package race

import (
	"slices"

	"fabriclab/fabric"
)

// leastCrowd is how many alike marks on the same bytes are worth making a crowd of.
const leastCrowd = 16

// crowd is alike accesses to the same bytes, which do not conflict: the reads of one buffer that is put to every rank,
// or all ranks' atomics on one counter. It takes one mark, so that one more such access need not look at the others.
type crowd struct {
	members  []*member // the latest of each stream
	byStream map[*Stream]*member
	// A rank that reads what the members wrote learns of them all from one summary.
	summary   *Access
	summaries Stream
	unsummed  []*member
}

type member struct {
	*Access
	relay    *relay
	unsummed bool
}

// relay passes on a crowd's knowledge of a stream: a checkpoint's tick is the number of the first summary that had it.
type relay struct {
	summaries *Stream
	learnt    checkpoints
}

// tolerates reports whether an access neither conflicts with a crowd's members, nor can be a plain write over them.
func (a *Access) tolerates(other *Access) bool {
	return !a.conflicts(other) && (other.Atomic || !other.Write)
}

func (a *Access) alike(other *Access) bool {
	return other.Stream != nil && a.Write == other.Write && a.Atomic == other.Atomic && a.Word == other.Word &&
		a.Operator == other.Operator
}

// gather moves a page's last mark into the crowd of its bytes, which it makes once there are enough like it.
func (s *shadow) gather(marks []mark) []mark {
	last := marks[len(marks)-1]
	if !last.access.tolerates(last.access) {
		return marks
	}
	belongs := func(m mark) bool { return m.extent == last.extent && last.access.alike(m.access) }
	count := 0
	for _, m := range marks {
		if !belongs(m) {
			continue
		}
		if m.access.crowd != nil {
			m.access.crowd.add(last.access)
			return marks[:len(marks)-1]
		}
		count++
	}
	if count < leastCrowd {
		return marks
	}
	standIn := *last.access
	standIn.crowd, s.crowded = &crowd{byStream: map[*Stream]*member{}}, true
	for _, m := range marks {
		if belongs(m) {
			standIn.crowd.add(m.access)
		}
	}
	return append(slices.DeleteFunc(marks, belongs), mark{last.extent, &standIn})
}

// disband gives their own marks back to the members of the crowds that do not tolerate a new mark.
func disband(marks []mark, added mark) []mark {
	for i := len(marks) - 1; i >= 0; i-- {
		m := marks[i]
		if m.meet(added.extent).empty() || m.access.crowd == nil || m.access.tolerates(added.access) {
			continue
		}
		own := make([]mark, len(m.access.crowd.members))
		for j, one := range m.access.crowd.members {
			own[j] = mark{m.extent, one.Access}
		}
		marks = slices.Replace(marks, i, i+1, own...)
	}
	return marks
}

func (c *crowd) add(a *Access) {
	m := c.byStream[a.Stream]
	if m == nil {
		m = new(member)
		c.members, c.byStream[a.Stream] = append(c.members, m), m
	}
	m.Access = a
	if a.Write && !m.unsummed {
		m.unsummed, c.unsummed = true, append(c.unsummed, m)
	}
}

// summarize returns an access whose Acquire does the work of all the members'.
func (c *crowd) summarize() *Access {
	if len(c.unsummed) == 0 {
		return c.summary
	}
	next := &Access{Rank: severalRanks, Stream: &c.summaries, Number: 1}
	if c.summary != nil {
		next.Clock, next.Number = c.summary.Clock, c.summary.Number+1
	}
	for _, m := range c.unsummed {
		if m.relay == nil {
			m.relay = &relay{summaries: &c.summaries}
			m.Stream.relays = append(m.Stream.relays, m.relay)
		}
		m.relay.learnt.add(checkpoint{m.Number, uint32(next.Number)})
		next.Clock, m.unsummed = next.Clock.Merge(m.Clock), false
	}
	c.summary, c.unsummed = next, c.unsummed[:0]
	return next
}

// severalRanks is the Rank of a summary.
const severalRanks = -1

func (r *relay) endedBy(clock fabric.Clock, number int) bool {
	summary, found := r.learnt.first(number)
	return found && r.summaries.endedBy(clock, int(summary))
}
