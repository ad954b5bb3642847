package collective

import "fabriclab/fabric/mpi"

// recursiveDoublingScan doubles, each round, the run of lower ranks that a partial result covers.
func recursiveDoublingScan(c *mpi.Comm, call *Call) {
	partial, theirs := call.Data, call.Data.Scratch(call.Data.Size())
	if call.exclusive {
		partial = call.Data.Scratch(call.Data.Size())
		c.Copy(partial, call.Data)
	}
	for round, distance := 1, 1; distance < c.Size(); round, distance = round+1, 2*distance {
		c.Round("round", round)
		below, above := inLine(c, c.Rank()-distance), inLine(c, c.Rank()+distance)
		c.Sendrecv(partial, above, tag, theirs, below, tag)
		if below == mpi.ProcNull {
			continue
		}
		merge(c, call.Op, partial, theirs, true)
		if call.exclusive && round == 1 {
			c.Copy(call.Data, theirs)
		} else if call.exclusive {
			merge(c, call.Op, call.Data, theirs, true)
		}
	}
}

// inLine returns a rank, or ProcNull beyond either end.
func inLine(c *mpi.Comm, rank int) int {
	if rank < 0 || rank >= c.Size() {
		return mpi.ProcNull
	}
	return rank
}
