// Package race finds accesses to one rank's memory that nothing orders, whether
// or not the timing let them collide.
//
// A CPU's access is placed by its rank's vector clock. A NIC's access begins at
// the clock of the call that posted it, but ends at no rank's tick: it is over
// only for those who have learnt so, from a flag, a completion or a reply.
//
// A layer tells the run's Detector which memory is exposed, and gives it an Access for each operation.
// Operations that end in order form a Stream, and Stream.Learn records that a rank knows how far it has come.
// Where a NIC starts operations by itself, Knowledge carries such facts from one to the next.
package race

import (
	"slices"
	"sort"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// Stream is a sequence of NIC operations that end in order, numbered from 1.
type Stream struct {
	id        int       // 0 unless it is from NewStream
	witnesses []witness // by rank
	relays    []*relay
}

// witness is a rank that has learnt of a stream's progress, and when.
type witness struct {
	rank   int
	learnt checkpoints
}

// checkpoint says that by a tick of its clock, a witness knew of the end of all operations through a number.
type checkpoint struct {
	through int
	tick    uint32
}

// checkpoints ascend.
type checkpoints []checkpoint

func (all *checkpoints) add(c checkpoint) {
	if n := len(*all); n == 0 || (*all)[n-1].through < c.through {
		*all = append(*all, c)
	}
}

// first returns the tick by which the end of an operation was known, if it is.
func (all checkpoints) first(number int) (tick uint32, found bool) {
	i := sort.Search(len(all), func(i int) bool { return all[i].through >= number })
	if i == len(all) {
		return 0, false
	}
	return all[i].tick, true
}

// Learn notes that the rank now knows of the end of all operations through a number.
func (s *Stream) Learn(r *fabric.Rank, through int) {
	i, known := slices.BinarySearchFunc(s.witnesses, r.ID, func(w witness, rank int) int { return w.rank - rank })
	if !known {
		s.witnesses = slices.Insert(s.witnesses, i, witness{rank: r.ID})
	}
	s.witnesses[i].learnt.add(checkpoint{through, r.Clock().Tick(r.ID)})
}

func (s *Stream) endedBy(clock fabric.Clock, number int) bool {
	if s == nil {
		return false
	}
	for _, w := range s.witnesses {
		if tick, found := w.learnt.first(number); found && clock.Covers(w.rank, tick) {
			return true
		}
	}
	return slices.ContainsFunc(s.relays, func(r *relay) bool { return r.endedBy(clock, number) })
}

// Access is one read or write, by a CPU or on a rank's behalf by a NIC. It never changes once recorded.
type Access struct {
	Rank  int
	Call  string // the call that posted it; empty for a CPU's own access
	Place *trace.Place
	Clock fabric.Clock // what its rank knew when it posted it
	Ended Ended        // what the NIC knew besides, when it started a triggered operation

	// It is over when operation Number of Stream is, or of Later if there is one.
	Stream, Later *Stream
	Number        int
	// Follows is another stream, whose earlier operations it cannot overtake.
	Follows *Stream

	Write bool
	// Atomic accesses may meet, unless both name an Operator and those differ.
	Atomic   bool
	Operator string
	// Word marks a write that lands in one piece, so that it may meet atomics, as a lock's release does.
	Word bool
	// Epoch applies MPI's rule: one rank's operations are unordered until they complete, except for atomics.
	Epoch bool
	// Counted marks an operation whose end a counter tells.
	Counted bool
	// Local marks the use of the poster's own buffer.
	Local bool

	tick  uint32 // of a CPU's access
	crowd *crowd // that it stands in for
}

// precedes reports whether a is sure to be over before b, which starts at a clock.
func (a *Access) precedes(b *Access, clock fabric.Clock) bool {
	if a.Stream == nil {
		return clock.Covers(a.Rank, a.tick)
	}
	if a.Stream == b.Stream && (!a.Epoch && !b.Epoch || a.Atomic && b.Atomic || !a.Write && !b.Write) {
		return true
	}
	if a.Stream == b.Follows && !a.Epoch {
		return true
	}
	return b.Ended.covers(a.Stream, a.Number) || a.Stream.endedBy(clock, a.Number) || a.Later.endedBy(clock, a.Number)
}

func (a *Access) conflicts(b *Access) bool {
	if a.Atomic && b.Atomic {
		return a.Operator != b.Operator && a.Operator != "" && b.Operator != ""
	}
	return (a.Write || b.Write) && (!a.Atomic || !b.Word) && (!a.Word || !b.Atomic)
}

// replaces reports whether all that conflicts with the earlier access conflicts with a too.
func (a *Access) replaces(earlier *Access) bool {
	if a.Atomic {
		return earlier.Atomic && a.Operator == earlier.Operator && (a.Write || !earlier.Write)
	}
	return a.Write || !earlier.Write
}

// Acquire orders a NIC's access, and all that its poster had done, before the rank's next act.
func (a *Access) Acquire(r *fabric.Rank) {
	if a.Rank == severalRanks || !r.Clock().Covers(a.Rank, a.Clock.Tick(a.Rank)) {
		r.Observe(a.Clock)
	}
	a.Stream.Learn(r, a.Number)
}
