package mpi

import (
	"cmp"
	"slices"

	"fabriclab/fabric"
)

// process is the rank that holds a communicator. Embedding it lets an algorithm
// compute, copy and name its phases through the communicator alone.
type process = fabric.Rank

// Comm is one rank's handle on a communicator: a group of ranks, and a context that keeps its messages apart.
type Comm struct {
	*process
	endpoint   *endpoint
	members    []int32 // world ranks; nil in the world itself
	rank, size int
	context    int32
	inner      *Comm
	derived    int32 // communicators made from this one so far
}

// Collectives is what making a communicator needs from the algorithms above this layer.
type Collectives interface {
	Allgather(c *Comm, mine, all fabric.Buffer)
}

// World returns the rank's handle on the communicator of all ranks.
func World(r *fabric.Rank) *Comm {
	e := &fabric.Layer(r.Fabric, newLayer).endpoints[r.ID]
	if e.world == nil {
		e.world = &Comm{process: r, endpoint: e, rank: r.ID, size: r.Size()}
	}
	return e.world
}

// Rank returns the holder's number in the communicator.
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks in the communicator.
func (c *Comm) Size() int { return c.size }

// Process returns the rank that holds the communicator.
func (c *Comm) Process() *fabric.Rank { return c.process }

// WorldRank translates one of the communicator's ranks.
func (c *Comm) WorldRank(rank int) int {
	if c.members == nil {
		return rank
	}
	return int(c.members[rank])
}

// Inner returns the same group in the context of its collectives, whose messages no receive of the program can match.
func (c *Comm) Inner() *Comm {
	if isCollective(c.context) {
		return c
	}
	if c.inner == nil {
		inner := *c
		inner.context++
		c.inner = &inner
	}
	return c.inner
}

// A communicator's context is even, and that of its collectives is the next.
func isCollective(context int32) bool { return context&1 == 1 }

// contexts gives the same new context to every rank that derives one in the same way.
type contexts map[[3]int]int32

func (l *layer) context(parent *Comm, color int) int32 {
	key := [3]int{int(parent.context), int(parent.derived), color}
	if l.contexts == nil {
		l.contexts = contexts{}
	}
	if l.contexts[key] == 0 {
		l.contexts[key] = int32(2 * (len(l.contexts) + 1))
	}
	return l.contexts[key]
}

// Split groups the ranks of one color, ordered by key and then by rank. It returns nil for Undefined.
func (c *Comm) Split(collectives Collectives, color, key int) *Comm {
	all := make([][2]int64, c.size)
	collectives.Allgather(c, fabric.Wrap(fabric.Int64, []int64{int64(color), int64(key)}), fabric.Wrap(fabric.Int64, all))
	c.derived++
	if color == Undefined {
		return nil
	}
	var members []int32
	for rank, given := range all {
		if given[0] == int64(color) {
			members = append(members, int32(rank))
		}
	}
	slices.SortStableFunc(members, func(a, b int32) int { return cmp.Compare(all[a][1], all[b][1]) })
	split := &Comm{
		process: c.process, endpoint: c.endpoint, members: members, context: c.endpoint.layer.context(c, color),
		rank: slices.Index(members, int32(c.rank)), size: len(members),
	}
	for i, rank := range members {
		members[i] = int32(c.WorldRank(int(rank)))
	}
	return split
}

// Dup returns the same group in a new context.
func (c *Comm) Dup(collectives Collectives) *Comm { return c.Split(collectives, 0, c.rank) }
