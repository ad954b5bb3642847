package native

import (
	"slices"

	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

func init() {
	defineNeighborhood("Neighbor_allgather", false, false)
	defineNeighborhood("Neighbor_allgatherv", false, true)
	defineNeighborhood("Neighbor_alltoall", true, false)
	defineNeighborhood("Neighbor_alltoallv", true, true)
}

// defineNeighborhood defines a collective that sends each neighbor its own block, or all the same one.
func defineNeighborhood(name string, own, varying bool) {
	send, receive := sendBlock, receiveBlock
	if varying {
		receive = receiveMany
	}
	if varying && own {
		send = sendBlocks
	}
	defineCollective(name, send+receive, "1", func(c *call, comm *mpi.Comm) plan {
		peers := len(comm.Neighbors())
		var sends []fabric.Buffer
		if own {
			b := c.neighborBlocks(peers, varying)
			sends = b.cut(c.in(b.region))
		} else {
			sends = slices.Repeat([]fabric.Buffer{c.in(c.region(c.triple(), 1))}, peers)
		}
		// The block of a neighbor that is MPI_PROC_NULL stays as it was.
		b := c.neighborBlocks(peers, varying)
		receives := b.cut(c.inOut(b.region))
		return func(comm *mpi.Comm) { comm.NeighborExchange(name, sends, receives) }
	})
}

func (c *call) neighborBlocks(peers int, varying bool) blocks {
	if varying {
		return c.blocks(c.layout(), peers, false)
	}
	r := c.region(c.triple(), peers)
	return blocks{r, slices.Repeat([]fabric.Buffer{fabric.Phantom(r.element, r.size/r.element.Size()/max(peers, 1))}, peers)}
}
