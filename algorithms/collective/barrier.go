package collective

import (
	"fabriclab/algorithms/pattern"
	"fabriclab/fabric/mpi"
)

// disseminationBarrier multiplies the distance by the radix each round, so after
// ceil(log P) rounds every rank has heard, at least second hand, from all the others.
func disseminationBarrier(c *mpi.Comm, call *Call) {
	rank, size, radix := c.Rank(), c.Size(), min(call.radix, c.Size())
	var further []*mpi.Request
	for round, step := 1, 1; step < size; round, step = round+1, radix*step {
		c.Round("round", round)
		further = further[:0]
		for distance := 2 * step; distance < min(radix*step, size); distance += step {
			further = append(further, c.Irecv(nothing, pattern.Behind(rank, distance, size), tag))
			further = append(further, c.Isend(nothing, pattern.Ahead(rank, distance, size), tag))
		}
		c.Sendrecv(nothing, pattern.Ahead(rank, step, size), tag, nothing, pattern.Behind(rank, step, size), tag)
		mpi.Waitall(further...)
	}
}

// treeBarrier reports arrivals up a k-nomial tree, and sends the release back down.
func treeBarrier(c *mpi.Comm, call *Call) {
	tree := pattern.Knomial(c.Size(), 0, call.radix)
	parent, children := tree.Parent(c.Rank()), tree.Children(make([]int, 0, fewPeers), c.Rank())
	c.Phase("arrive")
	for i := len(children) - 1; i >= 0; i-- {
		c.Recv(nothing, children[i], tag)
	}
	if parent != pattern.None {
		c.Sendrecv(nothing, parent, tag, nothing, parent, tag)
	}
	c.Phase("release")
	for _, child := range children {
		c.Send(nothing, child, tag)
	}
}
