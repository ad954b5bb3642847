// Package channel is the one interface behind the transports, so that
// ping-pong, streaming and the FFT are each written once.
package channel

import (
	"fabriclab/algorithms/program"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// Channel carries messages between ranks, reliably and in order.
type Channel interface {
	Send(to int, b fabric.Buffer)
	Recv(from int, b fabric.Buffer)
	// Exchange sends and receives at once.
	Exchange(to int, out fabric.Buffer, from int, in fabric.Buffer)
}

// Params are the settings of a program that opens a channel.
var Params = []program.Param{
	{Name: "transport", Kind: program.Choice, Default: "mpi", Choices: []string{"mpi"}, Help: "the layer that carries the messages"},
}

// Open returns a rank's end of the transport.
func Open(r *fabric.Rank) Channel { return overMPI{mpi.World(r)} }

type overMPI struct{ comm *mpi.Comm }

func (c overMPI) Send(to int, b fabric.Buffer)   { c.comm.Send(b, to, 0) }
func (c overMPI) Recv(from int, b fabric.Buffer) { c.comm.Recv(b, from, 0) }

func (c overMPI) Exchange(to int, out fabric.Buffer, from int, in fabric.Buffer) {
	c.comm.Sendrecv(out, to, 0, in, from, 0)
}
