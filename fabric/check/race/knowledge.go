package race

import (
	"slices"

	"fabriclab/fabric"
)

// Knowledge is what a NIC knows to be over, where it starts operations that no rank has a part in.
// It never changes, and the zero value knows nothing.
type Knowledge struct {
	Clock fabric.Clock
	Ended Ended
}

// Ended lists how far some streams have come, in order of their creation.
type Ended []progress

type progress struct {
	stream  *Stream
	through int
}

// NewStream returns a stream that Knowledge can hold.
func (d *Detector) NewStream() *Stream {
	d.streams++
	return &Stream{id: d.streams}
}

// With adds the end of a stream's operations through a number.
func (k Knowledge) With(s *Stream, through int) Knowledge {
	if through == 0 {
		return k
	}
	return k.Merge(Knowledge{Ended: Ended{{s, through}}})
}

// Merge returns all that either knows.
func (k Knowledge) Merge(other Knowledge) Knowledge {
	return Knowledge{k.Clock.Merge(other.Clock), k.Ended.merge(other.Ended)}
}

// Pile collects Knowledge. It merges only when it is asked, or has grown by as much as it knows, since merging
// each piece into all the earlier ones would take time for pieces². The zero value is empty.
type Pile struct {
	merged Knowledge
	rest   []Knowledge
}

// Add adds to what is known.
func (p *Pile) Add(k Knowledge) {
	if k.Clock == nil && k.Ended == nil {
		return
	}
	p.rest = append(p.rest, k)
	if len(p.rest) > len(p.merged.Ended) {
		p.All()
	}
}

// All returns everything that has been added.
func (p *Pile) All() Knowledge {
	if len(p.rest) > 0 {
		p.merged = p.merged.Merge(mergeAll(p.rest))
		p.rest = p.rest[:0]
	}
	return p.merged
}

func mergeAll(pieces []Knowledge) Knowledge {
	if half := len(pieces) / 2; half > 0 {
		return mergeAll(pieces[:half]).Merge(mergeAll(pieces[half:]))
	}
	return pieces[0]
}

func (e Ended) merge(other Ended) Ended {
	if len(e) == 0 {
		return other
	}
	if len(other) == 0 {
		return e
	}
	merged := make(Ended, 0, max(len(e), len(other))+1)
	for len(e) > 0 && len(other) > 0 {
		if e[0].stream.id > other[0].stream.id {
			e, other = other, e
		}
		next := e[0]
		e = e[1:]
		if next.stream == other[0].stream {
			next.through, other = max(next.through, other[0].through), other[1:]
		}
		merged = append(merged, next)
	}
	return append(append(merged, e...), other...)
}

func (e Ended) covers(s *Stream, number int) bool {
	i, found := slices.BinarySearchFunc(e, s.id, func(p progress, id int) int { return p.stream.id - id })
	return found && e[i].through >= number
}

// Acquire orders all that is known before the rank's next act.
func (k Knowledge) Acquire(r *fabric.Rank) {
	r.Observe(k.Clock)
	for _, p := range k.Ended {
		p.stream.Learn(r, p.through)
	}
}
