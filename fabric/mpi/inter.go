package mpi

import (
	"cmp"
	"slices"
	"sort"

	"fabriclab/fabric"
)

// Connect returns an intercommunicator, whose sends and receives name the ranks of another group.
// All ranks of both groups call it. Only the leader uses the bridge, on which it reaches the other leader.
func (c *Comm) Connect(leader int, bridge *Comm, otherLeader, tag int) *Comm {
	inner := c.Begin(Collective{Name: "Intercomm_create", Root: leader})
	// A leader's message is a context to propose, then its group, in room for all ranks.
	size := 1 + c.Fabric.Size()
	other := Shared[otherSide](c)
	if c.rank == leader {
		mine, theirs := slices.Repeat([]int32{-1}, size), make([]int32, size)
		mine[0] = c.endpoint.layer.context(contextKey{nth: -2}, 1)
		for rank, world := range c.Group() {
			mine[1+rank] = int32(world)
		}
		bridge.Sendrecv(
			fabric.Wrap(fabric.Int32, mine),
			otherLeader,
			tag,
			fabric.Wrap(fabric.Int32, theirs),
			otherLeader,
			tag,
		)
		c.SetCall("Intercomm_create", c.Place())
		other.context = min(theirs[0], mine[0])
		for _, world := range theirs[1:] {
			if world >= 0 {
				other.group = append(other.group, int(world))
			}
		}
		other.common = other.group.Intersection(c.Group())
		// Both groups must put the two in one order.
		other.both, other.boundary = slices.Concat(c.Group(), other.group), c.size
		if len(other.group) > 0 && other.group[0] < c.WorldRank(0) {
			other.both, other.boundary = slices.Concat(other.group, c.Group()), len(other.group)
			other.offset = other.boundary
		}
	}
	inner.spread(fabric.Phantom(fabric.Int32, size), leader)
	if len(other.common) > 0 || len(other.group) == 0 {
		c.Refuse("the two groups have no rank in common", "joins groups that share the world ranks %v", other.common)
	}
	return c.subset(other.both, other.offset+c.rank, other.context).divide(other.boundary)
}

// otherSide is what a leader has learnt of the other group, for all of its own.
type otherSide struct {
	context             int32
	group, common, both Group
	// In both, the second group starts at boundary, and the leader's own at offset.
	boundary, offset int
}

// spread is the simplest broadcast, which is enough for making a communicator.
func (c *Comm) spread(b fabric.Buffer, root int) {
	if c.rank != root {
		c.receive(b, root, 0).finish()
		return
	}
	for peer := range c.size {
		if peer != root {
			c.send(b, peer, 0, Standard).finish()
		}
	}
}

// divide returns the intercommunicator between c's ranks below a boundary and the rest. It takes c over.
func (c *Comm) divide(boundary int) *Comm {
	local, remote, rank, firstRemote := c.members[:boundary], c.members[boundary:], c.rank, boundary
	if rank >= boundary {
		local, remote, rank, firstRemote = remote, local, rank-boundary, 0
	}
	inter := c.subset(remote, rank, c.context)
	inter.about.local, inter.about.both, inter.about.firstRemote = c.subset(local, rank, c.context), c, firstRemote
	return inter
}

// boundary returns what an intercommunicator was divided at.
func (c *Comm) boundary() int { return cmp.Or(c.about.firstRemote, c.size) }

// splitInter joins the ranks of one color in the two groups. It returns nil where either has none.
func (c *Comm) splitInter(collectives Collectives, color, key int) *Comm {
	const beyondKeys = 1 << 33
	both := c.about.both
	if both.rank >= c.boundary() {
		key += beyondKeys
	}
	part := both.split(collectives, color, key)
	if part == nil {
		return nil
	}
	first := c.endpoint.layer.contexts.setOf(both.members[:c.boundary()])
	boundary := sort.Search(part.size, func(rank int) bool { return !first[part.members[rank]] })
	if boundary == 0 || boundary == part.size {
		return nil
	}
	return part.divide(boundary)
}

// IsInter reports whether the communicator joins two groups.
func (c *Comm) IsInter() bool { return c.about != nil && c.about.both != nil }

// whole returns the communicator of all the ranks that take part in c's collectives.
func (c *Comm) whole() *Comm {
	if c.IsInter() {
		return c.about.both
	}
	return c
}

// BeginAcross is Begin on an intercommunicator, whose Sends and Receives count the ranks of the other group.
// It returns the communicator of both groups, and the rank at which the other starts there.
func (c *Comm) BeginAcross(call Collective) (both *Comm, firstRemote int) {
	firstRemote = c.about.firstRemote
	widen := func(piece func(int) fabric.Buffer) func(int) fabric.Buffer {
		return func(rank int) fabric.Buffer {
			if piece == nil || uint(rank-firstRemote) >= uint(c.size) {
				return fabric.Buffer{}
			}
			return piece(rank - firstRemote)
		}
	}
	call.Sends, call.Receives = widen(call.Sends), widen(call.Receives)
	return c.about.both.Begin(call), firstRemote
}

func (c *Comm) checkInterRoot(root int) {
	if root != Root && root != ProcNull && uint(root) >= uint(c.size) {
		c.Refuse("the root gives ROOT, the rest of its group PROC_NULL, and the other group the root's rank",
			"has %s, but the other group's ranks run 0..%d", valueText("root", root), c.size-1)
	}
}

// CheckOneGroup fails the rank if its call is on an intercommunicator.
func (c *Comm) CheckOneGroup() {
	if c.IsInter() {
		c.Refuse("merge the two groups with Intercomm_merge first", "is not defined on an intercommunicator")
	}
}

// CheckTwoGroups fails the rank unless its call is on an intercommunicator.
func (c *Comm) CheckTwoGroups() {
	if !c.IsInter() {
		c.Refuse("use the communicator that Intercomm_create returned", "is given %s, which joins no two groups", c.Name())
	}
}

// Local returns the holder's own side of an intercommunicator, and any other communicator itself.
func (c *Comm) Local() *Comm {
	if !c.IsInter() {
		return c
	}
	return c.about.local
}

// Merge returns the communicator of both groups of an intercommunicator, with the high one last.
func (c *Comm) Merge(collectives Collectives, high bool) *Comm {
	c.SetCall("Intercomm_merge", c.Locate())
	c.CheckTwoGroups()
	key := 0
	if high {
		key = 1
	}
	c.about.both.Begin(Collective{Name: "Intercomm_merge"})
	return c.about.both.split(collectives, 0, key)
}

// meet returns a communicator for one exchange among a group. No rank leaves that
// before all have taken the context, so its key is then free for the next.
func (c *Comm) meet(g Group, tag int) *Comm {
	key := contextKey{parent: c.context, color: tag, detail: g.text()}
	return c.subset(g, g.Rank(c.ID), c.endpoint.layer.context(key, len(g)))
}
