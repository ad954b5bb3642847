package fabric

import (
	"cmp"
	"unsafe"
)

// Clock is a vector clock: for each rank, how many of its stamps are known to have happened.
// It is nil until something asks for TrackOrder, and never changes once stamped.
type Clock = *VectorClock

// VectorClock is kept in three layers, of which clocks share the first two, so that a stamp copies no vector.
type VectorClock struct {
	base  *baseline
	later *ticks // the entries that may exceed the base
	own   tick   // of the rank that it belongs to, which changes with every stamp
}

type tick struct {
	rank  int32
	count uint32
}

// baseline is what all ranks knew after a Meeting of them all. It covers those with a lower number.
type baseline struct {
	number int
	counts []uint32
}

func (b *baseline) count(rank int32) uint32 {
	if b == nil {
		return 0
	}
	return b.counts[rank]
}

func (b *baseline) newer(other *baseline) *baseline {
	if b == nil || other != nil && other.number > b.number {
		return other
	}
	return b
}

// Tick returns the clock's entry for a rank.
func (c *VectorClock) Tick(rank int) uint32 {
	sought := int32(rank)
	if c.own.rank == sought && c.own.count > 0 {
		return c.own.count
	}
	return max(c.later.count(sought), c.base.count(sought))
}

// Covers reports whether an act of a rank, with the tick that it had, happened before the clock's moment.
func (c *VectorClock) Covers(rank int, tick uint32) bool { return c != nil && c.Tick(rank) >= tick }

// Merge returns the clock that knows all that both do.
func (c *VectorClock) Merge(other Clock) Clock {
	if c == nil || other == nil {
		return cmp.Or(c, other)
	}
	merged := *c
	merged.absorb(other)
	return &merged
}

func (c *VectorClock) absorb(other Clock) {
	c.own.count = max(c.Tick(int(c.own.rank)), other.Tick(int(c.own.rank)))
	c.base = c.base.newer(other.base)
	c.later = c.later.merge(other.later)
	if other.own.count > c.base.count(other.own.rank) {
		c.later = c.later.with(other.own)
	}
}

// footprint is about the most bytes that the clock alone may keep in memory.
func (c *VectorClock) footprint() int {
	if c == nil || c.later == nil {
		return 0
	}
	return int(c.later.ranks) * int(unsafe.Sizeof(c.own))
}

// TrackOrder makes messages carry vector clocks from now on. Receiving one costs up
// to O(ranks), so a check turns them on only when memory is first exposed.
func (f *Fabric) TrackOrder() { f.tracksOrder = true }

// Clock returns the rank's live clock, to look at and not to keep. Its own entry is the tick of its present acts.
func (r *Rank) Clock() Clock {
	if r.clock == nil && r.Fabric.tracksOrder {
		r.ownThread()
		r.clock = &VectorClock{own: tick{int32(r.ID), 1}}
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
	stamp := *r.Clock()
	r.clock.own.count++
	return &stamp
}

// Observe orders all that a stamp covers before the rank's next act.
func (r *Rank) Observe(stamp Clock) {
	if stamp != nil && !r.inMeeting {
		r.Clock().absorb(stamp)
	}
}
