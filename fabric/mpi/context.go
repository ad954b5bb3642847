package mpi

import (
	"reflect"

	"fabriclab/fabric"
)

// A communicator's context is even, and that of its collectives is the next.
func isCollective(context int32) bool { return context&1 == 1 }

// contexts gives the same new context to every rank that derives one in the same way.
type contexts struct {
	made    int32
	world   Group // made when first asked for
	offered map[contextKey]*offer
	groups  map[derivation]Group
	sets    map[*int]map[int]bool // by the first of a list of members that ranks share
}

// setOf returns a communicator's members as a set, which is made once for all its ranks.
func (all *contexts) setOf(members Group) map[int]bool {
	if all.sets == nil {
		all.sets = map[*int]map[int]bool{}
	}
	set := all.sets[&members[0]]
	if set == nil {
		set = make(map[int]bool, len(members))
		for _, world := range members {
			set[world] = true
		}
		all.sets[&members[0]] = set
	}
	return set
}

type contextKey struct {
	parent, nth int32
	color       int
	detail      string
}

// offer is a context, or a value to share, that some of its ranks have yet to take.
type offer struct {
	context int32
	takers  int
	shared  any
}

func (l *layer) take(key contextKey, takers int) *offer {
	all := &l.contexts
	if all.offered == nil {
		all.offered = map[contextKey]*offer{}
	}
	o := all.offered[key]
	if o == nil {
		all.made++
		o = &offer{context: 2 * all.made, takers: takers}
		all.offered[key] = o
	}
	o.takers--
	if o.takers == 0 {
		delete(all.offered, key)
	}
	return o
}

func (l *layer) context(key contextKey, takers int) int32 { return l.take(key, takers).context }

func (c *Comm) derive(color, takers int) int32 {
	c.derived++
	return c.endpoint.layer.context(contextKey{parent: c.context, nth: c.derived, color: color}, takers)
}

// Table is what the ranks of a communicator have told each other in one call.
type Table[T any] struct {
	// Entries has one for each rank. All ranks read the same, so none may change it.
	Entries []T
	digest  any
}

// Digest returns what the first rank to ask has worked out from a table's entries.
func Digest[T, D any](table *Table[T], work func(entries []T) D) D {
	if table.digest == nil {
		table.digest = work(table.Entries)
	}
	return table.digest.(D)
}

// Tell is an allgather of one entry from each rank, inside a collective that c has begun. The messages
// have size bytes for each entry but carry none, since a table on each rank would take memory for ranks² entries.
func Tell[T any](c *Comm, collectives Collectives, mine T, size int) *Table[T] {
	table := share(c, c.size, func() *Table[T] { return &Table[T]{Entries: make([]T, c.size)} })
	table.Entries[c.rank] = mine
	c.exchange(collectives, size)
	return table
}

// exchange takes the time of an allgather of some bytes from each rank.
func (c *Comm) exchange(collectives Collectives, size int) {
	collectives.Allgather(c.Inner(), fabric.Phantom(fabric.Byte, size), fabric.Phantom(fabric.Byte, size*c.size))
}

// share returns the same value to all the ranks that make a collective call. The first of them makes it.
func share[T any](c *Comm, takers int, create func() *T) *T {
	c.derived++
	key := contextKey{parent: c.context, nth: c.derived, detail: reflect.TypeFor[T]().String()}
	o := c.endpoint.layer.take(key, takers)
	if o.shared == nil {
		o.shared = create()
	}
	return o.shared.(*T)
}

// Shared returns one new variable to all the ranks that make a collective call.
func Shared[T any](c *Comm) *T { return share(c, c.size, func() *T { return new(T) }) }

// Private returns the same group in a new context, for a window or a file that the present collective call
// makes. MPI orders the collectives of such an object among themselves, and not against the communicator's.
func (c *Comm) Private(noun string) *Comm {
	private := c.duplicate()
	private.about.noun = noun
	return private
}
