package fabric

import "math/bits"

// leafRanks is how many ranks' entries lie together.
const leafRanks = 16

// ticks is a sparse vector of ranks' entries, as a binary trie without chains of only children. It never changes, and
// a merge keeps each part in which one side knows all, so clocks that have heard the same hold it once. Nil is empty.
type ticks struct {
	// It covers the ranks from first on, whose number is a power of two that divides first.
	first, ranks int32
	low, high    *ticks
	counts       *[leafRanks]uint32 // in a leaf
}

func (t *ticks) holds(rank int32) bool { return rank&-t.ranks == t.first }

func (t *ticks) inHigh(rank int32) bool { return rank&(t.ranks/2) != 0 }

func (t *ticks) count(rank int32) uint32 {
	for t != nil && t.holds(rank) {
		switch {
		case t.counts != nil:
			return t.counts[rank-t.first]
		case t.inHigh(rank):
			t = t.high
		default:
			t = t.low
		}
	}
	return 0
}

// with returns the entries with one of them raised to at least a tick.
func (t *ticks) with(one tick) *ticks {
	if one.count <= t.count(one.rank) {
		return t
	}
	leaf := &ticks{first: one.rank & -leafRanks, ranks: leafRanks, counts: new([leafRanks]uint32)}
	leaf.counts[one.rank-leaf.first] = one.count
	return t.merge(leaf)
}

// merge returns the greater of each two entries.
func (t *ticks) merge(other *ticks) *ticks {
	switch {
	case t == nil || t == other:
		return other
	case other == nil:
		return t
	case t.ranks < other.ranks:
		return other.merge(t)
	case !t.holds(other.first):
		return t.beside(other)
	case t.counts != nil:
		return t.mergeLeaves(other)
	}
	low, high := t.low, t.high
	switch {
	case t.ranks == other.ranks:
		low, high = low.merge(other.low), high.merge(other.high)
		if low == other.low && high == other.high {
			return other
		}
	case t.inHigh(other.first):
		high = high.merge(other)
	default:
		low = low.merge(other)
	}
	if low == t.low && high == t.high {
		return t
	}
	return &ticks{first: t.first, ranks: t.ranks, low: low, high: high}
}

func (t *ticks) mergeLeaves(other *ticks) *ticks {
	var counts [leafRanks]uint32
	for i := range counts {
		counts[i] = max(t.counts[i], other.counts[i])
	}
	switch counts {
	case *other.counts:
		return other
	case *t.counts:
		return t
	}
	return &ticks{first: t.first, ranks: leafRanks, counts: new(counts)}
}

// beside joins two that cover different ranks.
func (t *ticks) beside(other *ticks) *ticks {
	ranks := int32(1) << bits.Len32(uint32(t.first^other.first))
	if t.first > other.first {
		t, other = other, t
	}
	return &ticks{first: t.first & -ranks, ranks: ranks, low: t, high: other}
}

// raise lifts the entries of a full vector to at least these.
func (t *ticks) raise(counts []uint32) {
	switch {
	case t == nil:
	case t.counts == nil:
		t.low.raise(counts)
		t.high.raise(counts)
	default:
		for i, count := range counts[t.first:min(int(t.first)+leafRanks, len(counts))] {
			counts[int(t.first)+i] = max(count, t.counts[i])
		}
	}
}
