package collective

import (
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// disseminationBarrier doubles the distance each round, so after ceil(log2 P)
// rounds every rank has heard, at least second hand, from all the others.
func disseminationBarrier(c *mpi.Comm, out, in fabric.Buffer) {
	rank, size := c.Rank(), c.Size()
	for round, distance := 1, 1; distance < size; round, distance = round+1, 2*distance {
		c.Round("round", round)
		c.Sendrecv(out, (rank+distance)%size, 0, in, (rank-distance+size)%size, 0)
	}
}
