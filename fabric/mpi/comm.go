package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
)

// process is the rank that holds a communicator. Embedding it lets an algorithm
// compute, copy and name its phases through the communicator alone.
type process = fabric.Rank

// Comm is one rank's handle on a communicator: a group of ranks, and a context that keeps its messages apart.
type Comm struct {
	*process
	endpoint   *endpoint
	members    Group // shared by its ranks; nil in the world itself
	rank, size int
	context    int32
	inner      *Comm
	derived    int32  // contexts made from this one so far
	about      *about // nil in the world
	task       *task  // set inside a nonblocking collective
}

// about is what a program may ask of a communicator that it has made.
type about struct {
	noun  string // what it stands for: "communicator", "window"
	call  string
	place *trace.Place
	grid  *grid
	graph *Graph
	// An intercommunicator's members are the other group. It also has its own, and both together, which carries its
	// collectives in the same context. There the other group starts at the rank firstRemote.
	local, both *Comm
	firstRemote int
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
		u.self = world.subset(Group{r.ID}, 0, world.endpoint.layer.context(contextKey{nth: -1, color: r.ID}, 1))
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
	return "the " + c.about.noun + " from " + c.about.call + check.At(c.about.place)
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
	return c.members[rank]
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

func (c *Comm) subset(members Group, rank int, context int32) *Comm {
	return &Comm{
		process: c.process, endpoint: c.endpoint, members: members, rank: rank, size: len(members), context: context,
		about: &about{noun: "communicator", call: c.Call(), place: c.Place()},
	}
}

// Split groups the ranks of one color, ordered by key and then by rank. It returns nil for Undefined.
func (c *Comm) Split(collectives Collectives, color, key int) *Comm {
	c.whole().Begin(Collective{Name: "Split"})
	if color < 0 && color != Undefined {
		c.Refuse("a rank that joins no new communicator gives UNDEFINED", "has color %d, but colors are 0 or more", color)
	}
	return c.split(collectives, color, key)
}

// SplitShared is the type of split that groups the ranks that can share memory.
const SplitShared = 1

// SplitType is Split with a color that the machine gives. It returns nil for Undefined.
func (c *Comm) SplitType(collectives Collectives, splitType, key int) *Comm {
	color := Undefined
	if splitType == SplitShared {
		color = c.Node()
	} else if splitType != Undefined {
		c.SetCall("Split_type", c.Locate())
		c.Refuse("give COMM_TYPE_SHARED or UNDEFINED", "has split_type = %d", splitType)
	}
	return c.Split(collectives, color, key)
}

// splitArgs is a rank's arguments to a split, and splitArgsSize their bytes in a message.
type splitArgs struct{ color, key int }

const splitArgsSize = 16

// partition is the outcome of a split: the group of each color, and each old rank's number in its group.
type partition struct {
	groups map[int]Group
	ranks  []int
}

// split is the rest of a collective that c has begun.
func (c *Comm) split(collectives Collectives, color, key int) *Comm {
	if c.IsInter() {
		return c.splitInter(collectives, color, key)
	}
	call := c.Call()
	table := Tell(c, collectives, splitArgs{color, key}, splitArgsSize)
	c.SetCall(call, c.Place())
	if color == Undefined {
		c.derived++
		return nil
	}
	parts := Digest(table, c.partition)
	members := parts.groups[color]
	return c.subset(members, parts.ranks[c.rank], c.derive(color, len(members)))
}

func (c *Comm) partition(args []splitArgs) partition {
	order := firstRanks(c.size)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(args[a].key, args[b].key) })
	parts := partition{map[int]Group{}, make([]int, c.size)}
	for _, rank := range order {
		color := args[rank].color
		parts.ranks[rank] = len(parts.groups[color])
		parts.groups[color] = append(parts.groups[color], c.WorldRank(rank))
	}
	return parts
}

// Dup returns the same group and topology in a new context.
func (c *Comm) Dup(collectives Collectives) *Comm {
	c.whole().Begin(Collective{Name: "Dup"})
	dup, call := c.duplicate(), c.Call()
	c.whole().exchange(collectives, splitArgsSize)
	c.SetCall(call, c.Place())
	return dup
}

// StartDup is Idup. The communicator is for use once the request is complete.
func (c *Comm) StartDup(collectives Collectives) (*Comm, *Handle) {
	h := c.StartCollective(func(c *Comm) {
		c.whole().Begin(Collective{Name: "Dup"}).exchange(collectives, splitArgsSize)
	})
	return c.duplicate(), h
}

// duplicate is the part of a collective call that takes no time: the same ranks and topology, in a new context.
func (c *Comm) duplicate() *Comm {
	if c.IsInter() {
		return c.about.both.duplicate().divide(c.boundary())
	}
	dup := c.subset(c.Group(), c.rank, c.derive(0, c.size))
	if c.about != nil {
		dup.about.grid, dup.about.graph = c.about.grid, c.about.graph
	}
	return dup
}

// Create returns the communicator of a group, and nil to ranks outside it. Every rank of c calls it.
func (c *Comm) Create(collectives Collectives, g Group) *Comm {
	c.whole().Begin(Collective{Name: "Create"})
	c.Local().checkSubgroup(g)
	rank := g.Rank(c.ID)
	if rank == Undefined {
		return c.split(collectives, Undefined, 0)
	}
	color := g[0]
	if c.IsInter() {
		color = 0
	}
	created := c.split(collectives, color, rank)
	if created != nil && !slices.Equal(created.Local().Group(), g) {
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
	c.CheckOneGroup()
	c.checkSubgroup(g)
	if g.Rank(c.ID) == Undefined {
		return nil
	}
	meeting := c.meet(g, tag)
	meeting.Begin(Collective{Name: "Create_group"})
	return meeting.split(collectives, 0, meeting.rank)
}

func (c *Comm) checkSubgroup(g Group) {
	if c.size == c.Fabric.Size() {
		return
	}
	inside := c.endpoint.layer.contexts.setOf(c.members)
	if i := slices.IndexFunc(g, func(world int) bool { return !inside[world] }); i >= 0 {
		c.Refuse("a new communicator's group is part of its parent's",
			"is given a group with world rank %d, which is not in %s", g[i], c.Name())
	}
}

// Free ends the program's use of a communicator that it has made. What is under way on it goes on.
func (c *Comm) Free() {
	c.mark("Free")
	if c.about == nil || c.about.call == "" {
		c.Refuse("free only the communicators that the program has made", "is given %s", c.Name())
	}
}
