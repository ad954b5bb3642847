package redistribute

import (
	"maps"
	"slices"

	"fabriclab/fabric/mpi"
)

// equalPhases groups classes of one size into phases, as far as every source
// in a phase then has the same amount to send. A class alone always has.
func equalPhases(parcels []*parcel) [][]*parcel {
	var phases [][]*parcel
	sorted := bySize(parcels, func(p *parcel) int { return p.perPeriod })
	for _, alike := range split(sorted, func(p *parcel) int { return p.perPeriod }) {
		if evenlyShared(alike) {
			phases = append(phases, alike)
			continue
		}
		first := len(phases)
		for _, class := range split(alike, func(p *parcel) int { return p.class }) {
			if last := len(phases) - 1; last >= first && evenlyShared(slices.Concat(phases[last], class)) {
				phases[last] = slices.Concat(phases[last], class)
			} else {
				phases = append(phases, class)
			}
		}
	}
	return phases
}

// split cuts parcels wherever a key changes.
func split(parcels []*parcel, key func(*parcel) int) [][]*parcel {
	var groups [][]*parcel
	for start, i := 0, 1; i <= len(parcels); i++ {
		if i == len(parcels) || key(parcels[i]) != key(parcels[start]) {
			groups, start = append(groups, parcels[start:i]), i
		}
	}
	return groups
}

// evenlyShared reports whether every source among some parcels has as many of them.
func evenlyShared(parcels []*parcel) bool {
	shares := map[int]int{}
	for _, p := range parcels {
		shares[p.source]++
	}
	return len(slices.Compact(slices.Sorted(maps.Values(shares)))) == 1
}

// timetable is every rank's relays.
type timetable struct {
	relays  [][]*relay // by rank, then by step; nil where it has no part
	largest []int      // elements in each step's longest message
	starts  []int      // each phase's first step
}

// planBroadcast starts each phase one step after the last has started, or
// without the pipeline, once the last has drained.
func planBroadcast(p *plan, g grid, pipeline bool) strategy {
	phases, t := equalPhases(p.parcels), timetable{relays: make([][]*relay, g.ranks)}
	var path []int
	for _, parcels := range phases {
		start := len(t.largest)
		if pipeline {
			start = len(t.starts)
		}
		t.starts = append(t.starts, start)
		for _, parcel := range parcels {
			path = g.path(path[:0], parcel.source, parcel.target)
			t.book(parcel, path, start)
		}
	}
	cost := t.finish()
	return strategy{
		main:   func(c *mpi.Comm, a *array) { broadcast(c, a, t.relays[c.Rank()]) },
		phases: phases, steps: len(t.largest), cost: cost, inPlace: true,
	}
}

func (t *timetable) relay(rank, step int) *relay {
	t.largest = append(t.largest, make([]int, max(step+1-len(t.largest), 0))...)
	t.relays[rank] = append(t.relays[rank], make([]*relay, max(step+1-len(t.relays[rank]), 0))...)
	if t.relays[rank][step] == nil {
		t.relays[rank][step] = &relay{step: step}
	}
	return t.relays[rank][step]
}

// book enters a parcel at each hop of its path, which lists the ranks from its source to its target.
func (t *timetable) book(p *parcel, path []int, start int) {
	if len(path) == 1 {
		home := t.relay(p.source, start)
		home.keeps = append(home.keeps, p)
	}
	for hop, next := range path[1:] {
		sender := t.relay(path[hop], start+hop)
		i := slices.IndexFunc(sender.out, func(b *bundle) bool { return b.neighbour == next })
		if i < 0 {
			i, sender.out = len(sender.out), append(sender.out, &bundle{neighbour: next})
		}
		sender.out[i].parcels = append(sender.out[i].parcels, p)
	}
}

// finish tells each receiver what to expect, and returns the sum over the steps of the longest message.
func (t *timetable) finish() (cost int) {
	for rank := range t.relays {
		for step := 0; step < len(t.relays[rank]); step++ {
			if r := t.relays[rank][step]; r != nil {
				for _, b := range r.out {
					receiver := t.relay(b.neighbour, step)
					receiver.in = append(receiver.in, &bundle{rank, b.parcels})
					t.largest[step] = max(t.largest[step], total(b.parcels))
				}
			}
		}
	}
	for rank, relays := range t.relays {
		t.relays[rank] = slices.DeleteFunc(relays, func(r *relay) bool { return r == nil })
		for _, r := range t.relays[rank] {
			r.phase, _ = slices.BinarySearch(t.starts, r.step+1)
		}
	}
	for _, elements := range t.largest {
		cost += elements
	}
	return cost
}

func total(parcels []*parcel) (elements int) {
	for _, p := range parcels {
		elements += p.count
	}
	return elements
}
