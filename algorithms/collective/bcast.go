package collective

import (
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// binomialBcast doubles the number of ranks that have the data each round.
func binomialBcast(c *mpi.Comm, data fabric.Buffer, root int) {
	size := c.Size()
	me := (c.Rank() - root + size) % size
	span := 1
	for span < size && me&span == 0 {
		span *= 2
	}
	if me != 0 {
		c.Recv(data, (me-span+root)%size, 0)
	}
	// The largest subtree goes first, because it has the furthest to go.
	for span /= 2; span > 0; span /= 2 {
		if me+span < size {
			c.Send(data, (me+span+root)%size, 0)
		}
	}
}
