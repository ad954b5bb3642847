package channel

import (
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

type overMPI struct {
	comm  *mpi.Comm
	swaps fifo[[2]*mpi.Request]
}

func (c *overMPI) Send(to int, b fabric.Buffer)   { c.comm.Send(b, to, 0) }
func (c *overMPI) Recv(from int, b fabric.Buffer) { c.comm.Recv(b, from, 0) }

func (c *overMPI) start(peer int, out, in fabric.Buffer) {
	c.swaps.push([2]*mpi.Request{c.comm.Irecv(in, peer, 0), c.comm.Isend(out, peer, 0)})
}

func (c *overMPI) finish() {
	swap := c.swaps.pop()
	mpi.Waitall(swap[:]...)
}
