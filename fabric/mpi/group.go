package mpi

import (
	"fmt"
	"slices"
	"unsafe"
)

// Group is an ordered set of world ranks. It never changes, so ranks share one.
type Group []int

// Likeness is the outcome of comparing two groups or communicators.
type Likeness int

// The outcomes, from closest to furthest.
const (
	Identical Likeness = iota
	Congruent          // communicators of one group
	Similar            // the same members in another order
	Unequal
)

// Group returns the communicator's members.
func (c *Comm) Group() Group {
	if c.members != nil {
		return c.members
	}
	all := &c.endpoint.layer.contexts
	if all.world == nil {
		all.world = firstRanks(c.size)
	}
	return all.world
}

// firstRanks returns 0..count-1.
func firstRanks(count int) []int {
	ranks := make([]int, count)
	for rank := range ranks {
		ranks[rank] = rank
	}
	return ranks
}

// Rank returns a world rank's number in the group, or Undefined.
func (g Group) Rank(world int) int {
	if uint(world) < uint(len(g)) && g[world] == world {
		return world
	}
	// Most groups ascend.
	if rank, found := slices.BinarySearch(g, world); found {
		return rank
	}
	if rank := slices.Index(g, world); rank >= 0 {
		return rank
	}
	return Undefined
}

// text returns the list's own bytes, as a key for a map.
func (g Group) text() string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(g))), len(g)*int(unsafe.Sizeof(0)))
}

// derivation is a call that makes a group of another and a list of ranks.
type derivation struct {
	call  string
	first *int
	size  int
	ranks string
}

// DeriveGroup returns what derive makes of a group and some ranks, which must not change afterwards. Ranks that
// make the same call get one list between them, since a list for each would take memory for ranks² entries.
func (c *Comm) DeriveGroup(
	call string, g Group, ranks []int, derive func(Group, []int) (Group, error),
) (Group, error) {
	const leastShared, remembered = 32, 64
	all, key := &c.endpoint.layer.contexts, derivation{call, unsafe.SliceData(g), len(g), Group(ranks).text()}
	if known := all.groups[key]; known != nil {
		return known, nil
	}
	derived, err := derive(g, ranks)
	if err == nil && len(derived) >= leastShared {
		if all.groups == nil || len(all.groups) == remembered {
			all.groups = map[derivation]Group{}
		}
		all.groups[key] = derived
	}
	return derived, err
}

// Include returns the group of some of the ranks, in the order given. Errors here complete "rank 0's Group_incl ...".
func (g Group) Include(ranks []int) (Group, error) {
	chosen, seen := make(Group, len(ranks)), make(map[int]bool, len(ranks))
	for i, rank := range ranks {
		if err := g.check(rank); err != nil {
			return nil, err
		}
		if seen[rank] {
			return nil, fmt.Errorf("names rank %d twice", rank)
		}
		chosen[i], seen[rank] = g[rank], true
	}
	return chosen, nil
}

func (g Group) check(rank int) error {
	if uint(rank) >= uint(len(g)) {
		return fmt.Errorf("names rank %d, but the group's ranks run 0..%d", rank, len(g)-1)
	}
	return nil
}

// Exclude returns the group without some of its ranks.
func (g Group) Exclude(ranks []int) (Group, error) {
	excluded, err := g.Include(ranks)
	return g.Difference(excluded), err
}

// Translate returns the numbers that ranks of g have in another group.
func (g Group) Translate(ranks []int, other Group) ([]int, error) {
	translated := slices.Clone(ranks)
	for i, rank := range ranks {
		if rank == ProcNull {
			continue
		}
		if err := g.check(rank); err != nil {
			return nil, err
		}
		translated[i] = other.Rank(g[rank])
	}
	return translated, nil
}

// Union returns g followed by the rest of other.
func (g Group) Union(other Group) Group { return slices.Concat(g, other.Difference(g)) }

// Intersection returns the members of g that are in other.
func (g Group) Intersection(other Group) Group { return g.Difference(g.Difference(other)) }

// Difference returns the members of g that are not in other.
func (g Group) Difference(other Group) Group {
	sorted := slices.Sorted(slices.Values(other))
	return slices.DeleteFunc(slices.Clone(g), func(world int) bool {
		_, found := slices.BinarySearch(sorted, world)
		return found
	})
}

// Compare returns Identical, Similar or Unequal.
func (g Group) Compare(other Group) Likeness {
	switch {
	case slices.Equal(g, other):
		return Identical
	case len(g) == len(other) && len(g.Difference(other)) == 0:
		return Similar
	}
	return Unequal
}

// Compare tells how alike two communicators are.
func (c *Comm) Compare(other *Comm) Likeness {
	if c.context == other.context {
		return Identical
	}
	if c.IsInter() != other.IsInter() {
		return Unequal
	}
	return max(Congruent, c.Group().Compare(other.Group()), c.Local().Group().Compare(other.Local().Group()))
}

// ExpandRanges lists the ranks in triples of first, last and stride, for a group's Include or Exclude.
// It stops once there are more than the group holds, since those are sure to be refused.
func (c *Comm) ExpandRanges(g Group, triples []int) (ranks []int) {
	for triple := range slices.Chunk(triples, 3) {
		first, last, stride := triple[0], triple[1], triple[2]
		if stride == 0 {
			c.Refuse("a range is a first rank, a last rank and a step", "has a range whose stride is 0")
		}
		for rank := first; (last-rank)*stride >= 0 && len(ranks) <= len(g); rank += stride {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
