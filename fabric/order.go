package fabric

import "slices"

// Choice is a point where the standards allow more than one outcome.
type Choice struct {
	Kind string // "wildcard", "waitany", "test", "delivery"
	Rank int
	// Options name the outcomes, such as a wildcard's possible sources. The first is what the timing gives.
	Options []int
	// Late, if not nil, allows one more answer, len(Options): wait for an outcome that is
	// not on offer yet. The layer sets it later in the run if such an outcome shows up.
	Late *bool
}

// Chooser picks outcomes. Exploration implements it.
type Chooser interface {
	// Choose returns an index into the choice's Options.
	Choose(Choice) int
}

// Choose returns the index of the outcome to take. Every open choice goes through here.
func (f *Fabric) Choose(choice Choice) int {
	if f.Order == nil || len(choice.Options) < 2 && choice.Late == nil {
		return 0
	}
	return f.Order.Choose(choice)
}

// AwaitQuiet blocks until nothing else can happen. Under exploration it lets a
// poll see all that could have come by then, and keeps it from starving an Idler.
func (r *Rank) AwaitQuiet() {
	f := r.Fabric
	f.quiet = append(f.quiet, r)
	for round := f.quietRounds; round == f.quietRounds; {
		r.Block(Wait{For: "for the other ranks to go as far as they can"})
	}
}

// AwaitingQuiet reports whether any rank is in AwaitQuiet.
func (f *Fabric) AwaitingQuiet() bool { return len(f.quiet) > 0 }

func (f *Fabric) endQuiet() bool {
	waiting := f.quiet
	f.quiet, f.quietRounds = nil, f.quietRounds+1
	for _, r := range waiting {
		r.Wake(r.cause)
	}
	return len(waiting) > 0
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
		r.ownThread()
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
	return r.stamp()
}

func (r *Rank) stamp() Clock {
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
