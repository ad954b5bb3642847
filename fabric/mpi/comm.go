package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"fabriclab/engine/trace"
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
	derived    int32  // contexts made from this one so far
	about      *about // nil in the world
	task       *task  // set inside a nonblocking collective
}

// about is what a program may ask of a communicator that it has made.
type about struct {
	call  string
	place *trace.Place
	grid  *grid
	local *Comm // of an intercommunicator, whose members are the other group
}

// Collectives is what making a communicator needs from the algorithms above this layer.
type Collectives interface {
	Allgather(c *Comm, mine, all fabric.Buffer)
}

// World returns the rank's handle on the communicator of all ranks.
func World(r *fabric.Rank) *Comm {
	l := fabric.Layer(r.Fabric, newLayer)
	l.takeCalls()
	e := &l.endpoints[r.ID]
	if e.world == nil {
		e.world = &Comm{process: r, endpoint: e, rank: r.ID, size: r.Size()}
	}
	return e.world
}

// Self returns the communicator of the rank alone.
func Self(r *fabric.Rank) *Comm {
	world := World(r)
	u := world.user()
	if u.self == nil {
		u.self = world.subset([]int32{int32(r.ID)}, 0, world.endpoint.layer.context(contextKey{nth: -1, color: r.ID}, 1))
		u.self.about.call = ""
	}
	return u.self
}

// Name says which communicator this is.
func (c *Comm) Name() string {
	switch {
	case c.about == nil:
		return "COMM_WORLD"
	case c.about.call == "":
		return "COMM_SELF"
	}
	return "the communicator from " + c.about.call + atText(c.about.place)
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
type contexts struct {
	made    int32
	offered map[contextKey]*offer
}

type contextKey struct {
	parent, nth int32
	color       int
	members     string
}

// offer is a context that some of its ranks have yet to take.
type offer struct {
	context int32
	takers  int
}

func (l *layer) context(key contextKey, takers int) int32 {
	all := &l.contexts
	if all.offered == nil {
		all.offered = map[contextKey]*offer{}
	}
	o := all.offered[key]
	if o == nil {
		all.made++
		o = &offer{2 * all.made, takers}
		all.offered[key] = o
	}
	if o.takers--; o.takers == 0 {
		delete(all.offered, key)
	}
	return o.context
}

func (c *Comm) derive(color, takers int) int32 {
	c.derived++
	return c.endpoint.layer.context(contextKey{parent: c.context, nth: c.derived, color: color}, takers)
}

func (c *Comm) subset(members []int32, rank int, context int32) *Comm {
	return &Comm{
		process: c.process, endpoint: c.endpoint, members: members, rank: rank, size: len(members), context: context,
		about: &about{call: c.Call(), place: c.Place()},
	}
}

// Split groups the ranks of one color, ordered by key and then by rank. It returns nil for Undefined.
func (c *Comm) Split(collectives Collectives, color, key int) *Comm {
	inner := c.Begin(Collective{Name: "Split"})
	if color < 0 && color != Undefined {
		c.Refuse("a rank that joins no new communicator gives UNDEFINED", "has color %d, but colors are 0 or more", color)
	}
	return c.split(collectives, inner, color, key)
}

func (c *Comm) split(collectives Collectives, inner *Comm, color, key int) *Comm {
	call, all := c.Call(), make([][2]int64, c.size)
	collectives.Allgather(inner, fabric.Wrap(fabric.Int64, []int64{int64(color), int64(key)}), fabric.Wrap(fabric.Int64, all))
	c.SetCall(call, c.Place())
	if color == Undefined {
		c.derived++
		return nil
	}
	var members []int32
	for rank, given := range all {
		if given[0] == int64(color) {
			members = append(members, int32(rank))
		}
	}
	slices.SortStableFunc(members, func(a, b int32) int { return cmp.Compare(all[a][1], all[b][1]) })
	split := c.subset(members, slices.Index(members, int32(c.rank)), c.derive(color, len(members)))
	for i, rank := range members {
		members[i] = int32(c.WorldRank(int(rank)))
	}
	return split
}

// Dup returns the same group and grid in a new context.
func (c *Comm) Dup(collectives Collectives) *Comm {
	if c.Local() != c {
		dup := c.subset(c.members, c.rank, c.Merge(collectives, false).context)
		dup.about.local = c.Local()
		return dup
	}
	dup := c.split(collectives, c.Begin(Collective{Name: "Dup"}), 0, c.rank)
	if c.IsCart() {
		dup.about.grid = c.about.grid
	}
	return dup
}

// Create returns the communicator of a group, and nil to ranks outside it. Every rank of c calls it.
func (c *Comm) Create(collectives Collectives, g Group) *Comm {
	inner := c.Begin(Collective{Name: "Create"})
	c.checkSubgroup(g)
	rank := g.Rank(c.ID)
	if rank == Undefined {
		return c.split(collectives, inner, Undefined, 0)
	}
	created := c.split(collectives, inner, g[0], rank)
	if !slices.Equal(created.Group(), g) {
		c.Fail(trace.Finding{
			Kind: trace.CollectiveMismatch, Hint: "every member of a group must give that same group",
			Message: fmt.Sprintf("rank %d's Create is given the group %v, but not all of those ranks give it", c.ID, g),
		})
	}
	return created
}

// CreateGroup is Create, called by the group's members alone.
func (c *Comm) CreateGroup(collectives Collectives, g Group, tag int) *Comm {
	c.mark("Create_group")
	c.checkSubgroup(g)
	if g.Rank(c.ID) == Undefined {
		return nil
	}
	meeting := c.meet(g, tag)
	return meeting.split(collectives, meeting.Begin(Collective{Name: "Create_group"}), 0, meeting.rank)
}

func (c *Comm) checkSubgroup(g Group) {
	if outside := g.Difference(c.Group()); len(outside) > 0 {
		c.Refuse("a new communicator's group is part of its parent's", "is given a group with world rank %d, which is not in %s", outside[0], c.Name())
	}
}

// Free ends the program's use of a communicator that it has made. What is under way on it goes on.
func (c *Comm) Free() {
	c.mark("Free")
	if c.about == nil || c.about.call == "" {
		c.Refuse("free only the communicators that the program has made", "is given %s", c.Name())
	}
}
