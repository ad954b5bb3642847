package fabric

import "slices"

// Choice is a point where the standards allow more than one outcome.
type Choice struct {
	Kind string // "wildcard", "waitany", "test", "delivery"
	Rank int
	// Options name the outcomes, such as a wildcard's possible sources. The first is what the timing gives.
	Options []int
}

// Chooser picks outcomes. Exploration implements it.
type Chooser interface {
	// Choose returns an index into the choice's Options.
	Choose(Choice) int
}

// Choose returns the index of the outcome to take. Every open choice goes through here.
func (f *Fabric) Choose(choice Choice) int {
	if f.Order == nil || len(choice.Options) < 2 {
		return 0
	}
	return f.Order.Choose(choice)
}

// Clock is a vector clock: for each rank, how many of its stamps are known to have happened.
// It is nil until something asks for TrackOrder, and never changes once stamped.
type Clock []uint32

// Covers reports whether an act of a rank, with the tick that it had, happened before the clock's moment.
func (c Clock) Covers(rank int, tick uint32) bool { return c != nil && c[rank] >= tick }

// Merge returns the clock that knows all that both do.
func (c Clock) Merge(other Clock) Clock {
	if c == nil {
		return other
	}
	if other == nil {
		return c
	}
	merged := slices.Clone(c)
	for rank, tick := range other {
		merged[rank] = max(merged[rank], tick)
	}
	return merged
}

// TrackOrder makes messages carry vector clocks from now on. They cost O(ranks)
// a message, so a check turns them on only when memory is first exposed.
func (f *Fabric) TrackOrder() { f.tracksOrder = true }

// Clock returns the rank's live clock, to look at and not to keep. Its own entry is the tick of its present acts.
func (r *Rank) Clock() Clock {
	if r.clock == nil && r.Fabric.tracksOrder {
		r.clock = make(Clock, r.Size())
		r.clock[r.ID] = 1
	}
	return r.clock
}

// Stamp returns a clock that covers all that the rank has done so far, and nothing that it does later.
func (r *Rank) Stamp() Clock {
	if !r.Fabric.tracksOrder {
		return nil
	}
	stamp := slices.Clone(r.Clock())
	r.clock[r.ID]++
	return stamp
}

// Observe orders all that a stamp covers before the rank's next act.
func (r *Rank) Observe(stamp Clock) {
	for rank, tick := range stamp {
		r.Clock()[rank] = max(r.Clock()[rank], tick)
	}
}
