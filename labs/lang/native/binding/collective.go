package binding

import (
	"strings"

	"fabriclab/algorithms/collective/library"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/internal/units"
)

// plan is a collective whose buffers have been read, to run now or as a request.
type plan func(*mpi.Comm)

// defineCollective defines a collective in its three forms. It is given the communicator, which is its last parameter.
func (table functionTable) defineCollective(name, parameters, attach string, prepare func(*call, *mpi.Comm) plan) {
	parameters += "MPI_Comm comm"
	table.define(name, parameters, 0, func(c *call) {
		comm := c.lastComm()
		prepare(c, comm)(comm)
		c.deliver(c.uses, whole)
		c.recycle(c.uses)
	}).attach = attach
	table.define("I"+strings.ToLower(name), parameters+andStarted, 0, func(c *call) {
		comm := c.lastComm()
		c.started(&request{handle: comm.StartCollective(prepare(c, comm))})
	}).attach = attach
	table.define(name+"_init", parameters+", MPI_Info info"+andStarted, 0, func(c *call) {
		comm := c.lastComm()
		c.planning = true
		handle := comm.CollectiveInit(c.function.name, prepare(c, comm))
		c.register(&request{handle: handle, uses: c.uses, inputs: c.loaded})
	})
}

const (
	sendBlock    = "const void *sendbuf, int sendcount, MPI_Datatype sendtype, "
	sendBlocks   = "const void *sendbuf, const int *sendcounts, const int *sdispls, MPI_Datatype sendtype, "
	receiveBlock = "void *recvbuf, int recvcount, MPI_Datatype recvtype, "
	receiveMany  = "void *recvbuf, const int *recvcounts, const int *rdispls, MPI_Datatype recvtype, "
	rooted       = "int root, "
	attachBlock  = "attach(sendbuf, sendcount, size_of(sendtype))"
	attachBlocks = "comm == MPI_COMM_WORLD && attach(sendbuf, sendcount, size_of(sendtype) * world_size)"
)

func typedBlocks(displacement string) string {
	return "const void *sendbuf, const int *sendcounts, const " + displacement + " *sdispls, " +
		"const MPI_Datatype *sendtypes, void *recvbuf, const int *recvcounts, const " + displacement + " *rdispls, " +
		"const MPI_Datatype *recvtypes, "
}

func (table functionTable) defineCollectives() {
	table.defineCollective("Barrier", "", "1", func(*call, *mpi.Comm) plan {
		return func(comm *mpi.Comm) { library.Barrier(comm) }
	})
	table.defineCollective("Bcast", "void *buf, int count, MPI_Datatype datatype, "+rooted,
		"comm == MPI_COMM_WORLD && root == world_rank && "+attachBuffer, bcast)
	table.defineCollective("Gather", sendBlock+receiveBlock+rooted, attachBlock, gather)
	table.defineCollective("Gatherv", sendBlock+receiveMany+rooted, attachBlock, gatherv)
	table.defineCollective("Scatter", sendBlock+receiveBlock+rooted, "1", scatter)
	table.defineCollective("Scatterv", sendBlocks+receiveBlock+rooted, "1", scatterv)
	table.defineCollective("Allgather", sendBlock+receiveBlock, attachBlock, func(c *call, comm *mpi.Comm) plan {
		mine, all := c.triple(), c.triple()
		c.checkBlocks(mine, all, true)
		send := c.inputOrInPlace(mine, 1, true)
		recv := c.outputFor(send, c.region(all, comm.Size()))
		return func(comm *mpi.Comm) { library.Allgather(comm, send, recv) }
	})
	table.defineCollective("Allgatherv", sendBlock+receiveMany, attachBlock, func(c *call, comm *mpi.Comm) plan {
		send := c.inputOrInPlace(c.triple(), 1, true)
		all := c.blocks(c.layout(), comm.Size())
		recv := all.cut(c.outputFor(send, all.region))
		return func(comm *mpi.Comm) { library.Allgatherv(comm, send, recv) }
	})
	table.defineCollective("Alltoall", sendBlock+receiveBlock, attachBlocks, func(c *call, comm *mpi.Comm) plan {
		out, in := c.triple(), c.triple()
		c.checkBlocks(out, in, true)
		send := c.inputOrInPlace(out, comm.Size(), true)
		recv := c.outputFor(send, c.region(in, comm.Size()))
		return func(comm *mpi.Comm) { library.Alltoall(comm, send, recv) }
	})
	table.defineCollective("Alltoallv", sendBlocks+receiveMany, "1", func(c *call, comm *mpi.Comm) plan {
		return alltoallv(c, comm, c.blocks)
	})
	table.defineCollective("Alltoallw", typedBlocks("int"), "1", func(c *call, comm *mpi.Comm) plan {
		return alltoallv(c, comm, c.typedBlocks)
	})
}

// root is checked before the buffers, whose meaning depends on it.
func (c *call) root(comm *mpi.Comm) (root int, here bool) {
	root = c.int()
	comm.CheckRoot(root)
	if comm.IsInter() {
		return root, root == mpi.Root
	}
	return root, root == comm.Rank()
}

// ownInput is a rank's own block in a collective with a root. Between two groups, the root's group has none.
func (c *call) ownInput(t triple, root int, isRoot bool) fabric.Buffer {
	if root < 0 {
		return fabric.Buffer{}
	}
	return c.inputOrInPlace(t, 1, isRoot)
}

// checkBlocks catches a count that is the whole buffer's, on a rank where both sides matter.
func (c *call) checkBlocks(send, recv triple, both bool) {
	if !both || c.lastComm().IsInter() || send.address.value == inPlace || recv.address.value == inPlace {
		return
	}
	out, in := c.committed(send.datatype), c.committed(recv.datatype)
	sent, expected := c.countOf(send.count)*out.Size, c.countOf(recv.count)*in.Size
	if sent != expected && out.Element == in.Element {
		c.fail(trace.CollectiveMismatch, "both counts are those of one rank's block, not of the whole buffer",
			"has %s for each rank in sendbuf, but %s in recvbuf", units.Size(sent), units.Size(expected))
	}
}

func (c *call) inputOrInPlace(t triple, times int, allowed bool) fabric.Buffer {
	if allowed && t.address.value == inPlace {
		return library.InPlace
	}
	return c.in(c.region(t, times))
}

// outputFor returns a receive buffer, which also holds the input if that is in place.
func (c *call) outputFor(send fabric.Buffer, r region) fabric.Buffer {
	if send == library.InPlace {
		return c.inOut(r)
	}
	return c.out(r)
}

// ownOutput is ownInput for a scatter.
func (c *call) ownOutput(t triple, root int, isRoot bool) fabric.Buffer {
	if root < 0 {
		return fabric.Buffer{}
	}
	if isRoot && t.address.value == inPlace {
		return library.InPlace
	}
	return c.out(c.region(t, 1))
}

func bcast(c *call, comm *mpi.Comm) plan {
	t := c.triple()
	root, here := c.root(comm)
	var data fabric.Buffer
	if here {
		data = c.in(c.region(t, 1))
	} else {
		data = c.ownOutput(t, root, false)
	}
	return func(comm *mpi.Comm) { library.Bcast(comm, data, root) }
}

func gather(c *call, comm *mpi.Comm) plan {
	mine, all := c.triple(), c.triple()
	root, here := c.root(comm)
	c.checkBlocks(mine, all, here)
	send, recv := c.ownInput(mine, root, here), fabric.Buffer{}
	if here {
		recv = c.outputFor(send, c.region(all, comm.Size()))
	}
	return func(comm *mpi.Comm) { library.Gather(comm, send, recv, root) }
}

func gatherv(c *call, comm *mpi.Comm) plan {
	mine, all := c.triple(), c.layout()
	root, here := c.root(comm)
	send, recv := c.ownInput(mine, root, here), []fabric.Buffer(nil)
	if here {
		b := c.blocks(all, comm.Size())
		recv = b.cut(c.outputFor(send, b.region))
	}
	return func(comm *mpi.Comm) { library.Gatherv(comm, send, recv, root) }
}

func scatter(c *call, comm *mpi.Comm) plan {
	all, mine := c.triple(), c.triple()
	root, here := c.root(comm)
	c.checkBlocks(all, mine, here)
	var send fabric.Buffer
	if here {
		send = c.in(c.region(all, comm.Size()))
	}
	recv := c.ownOutput(mine, root, here)
	return func(comm *mpi.Comm) { library.Scatter(comm, send, recv, root) }
}

func scatterv(c *call, comm *mpi.Comm) plan {
	all, mine := c.layout(), c.triple()
	root, here := c.root(comm)
	var send []fabric.Buffer
	if here {
		b := c.blocks(all, comm.Size())
		send = b.cut(c.in(b.region))
	}
	recv := c.ownOutput(mine, root, here)
	return func(comm *mpi.Comm) { library.Scatterv(comm, send, recv, root) }
}

func alltoallv(c *call, comm *mpi.Comm, blocksOf func(layout, int) blocks) plan {
	sends, input := []fabric.Buffer(nil), library.InPlace
	if l := c.layout(); l.address.value != inPlace {
		b := blocksOf(l, comm.Size())
		input = c.in(b.region)
		sends = b.cut(input)
	}
	b := blocksOf(c.layout(), comm.Size())
	receives := b.cut(c.outputFor(input, b.region))
	return func(comm *mpi.Comm) { library.Alltoallv(comm, sends, receives) }
}
