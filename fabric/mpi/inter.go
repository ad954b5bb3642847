package mpi

import (
	"fmt"
	"slices"

	"fabriclab/fabric"
)

// Connect returns an intercommunicator, whose sends and receives name the ranks of another group.
// All ranks of both groups call it. Only the leader uses the bridge, on which it reaches the other leader.
func (c *Comm) Connect(leader int, bridge *Comm, otherLeader, tag int) *Comm {
	inner := c.Begin(Collective{Name: "Intercomm_create", Root: leader})
	// The leader's message is a context to propose, then its group.
	theirs := make([]int32, 1+c.Fabric.Size())
	if c.rank == leader {
		mine := slices.Repeat([]int32{-1}, len(theirs))
		mine[0] = c.endpoint.layer.context(contextKey{nth: -2}, 1)
		for rank, world := range c.Group() {
			mine[1+rank] = int32(world)
		}
		bridge.Sendrecv(fabric.Wrap(fabric.Int32, mine), otherLeader, tag, fabric.Wrap(fabric.Int32, theirs), otherLeader, tag)
		c.SetCall("Intercomm_create", c.Place())
		theirs[0] = min(theirs[0], mine[0])
	}
	inner.share(fabric.Wrap(fabric.Int32, theirs), leader)
	remote := slices.DeleteFunc(theirs[1:], func(world int32) bool { return world < 0 })
	inter := c.subset(remote, c.rank, theirs[0])
	if shared := inter.Group().Intersection(c.Group()); len(shared) > 0 || len(remote) == 0 {
		c.Refuse("the two groups have no rank in common", "joins groups that share the world ranks %v", shared)
	}
	inter.about.local = c
	return inter
}

// share is the simplest broadcast, which is enough for making a communicator.
func (c *Comm) share(b fabric.Buffer, root int) {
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

// CheckOneGroup fails the rank if its collective is on an intercommunicator.
func (c *Comm) CheckOneGroup() {
	if c.Local() != c {
		c.Refuse("merge the two groups with Intercomm_merge first", "is on an intercommunicator, whose collectives lab's MPI does not cover")
	}
}

// Local returns the holder's own side of an intercommunicator, and any other communicator itself.
func (c *Comm) Local() *Comm {
	if c.about == nil || c.about.local == nil {
		return c
	}
	return c.about.local
}

// Merge returns the communicator of both groups of an intercommunicator, with the high one last.
func (c *Comm) Merge(collectives Collectives, high bool) *Comm {
	c.mark("Intercomm_merge")
	if c.Local() == c {
		c.Refuse("use the communicator that Intercomm_create returned", "is given %s, which joins no two groups", c.Name())
	}
	both := slices.Concat(c.Local().Group(), c.Group())
	if both[0] > c.WorldRank(0) {
		both = slices.Concat(c.Group(), c.Local().Group())
	}
	key := 0
	if high {
		key = 1
	}
	meeting := c.meet(both, 0)
	return meeting.split(collectives, meeting.Begin(Collective{Name: "Intercomm_merge"}), 0, key)
}

// meet returns a communicator for one exchange among a group. No rank leaves that
// before all have taken the context, so its key is then free for the next.
func (c *Comm) meet(g Group, tag int) *Comm {
	members := make([]int32, len(g))
	for i, world := range g {
		members[i] = int32(world)
	}
	key := contextKey{parent: c.context, color: tag, members: fmt.Sprint(g)}
	return c.subset(members, g.Rank(c.ID), c.endpoint.layer.context(key, len(g)))
}
