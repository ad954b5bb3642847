package collective

import (
	"math/bits"

	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// recursiveDoublingAllreduce swaps whole vectors with partners one bit apart.
// Ranks beyond a power of two first fold into a neighbour.
func recursiveDoublingAllreduce(c *mpi.Comm, data fabric.Buffer, op *mpi.Op) {
	rank, theirs := c.Rank(), data.Scratch(data.Size())
	core := 1 << (bits.Len(uint(c.Size())) - 1)
	extra := c.Size() - core
	me := rank - extra
	if rank < 2*extra {
		if rank%2 == 0 {
			c.Send(data, rank+1, 0)
			c.Recv(data, rank+1, 0)
			return
		}
		c.Recv(theirs, rank-1, 0)
		c.Combine(op, theirs, data)
		me = rank / 2
	}
	for round, bit := 1, 1; bit < core; round, bit = round+1, 2*bit {
		c.Round("round", round)
		partner := me ^ bit
		partner += min(partner+1, extra)
		c.Sendrecv(data, partner, 0, theirs, partner, 0)
		if partner < rank || op.Commutative {
			c.Combine(op, theirs, data)
		} else {
			c.Combine(op, data, theirs)
			data.CopyFrom(theirs)
		}
	}
	if rank < 2*extra {
		c.Send(data, rank-1, 0)
	}
}
