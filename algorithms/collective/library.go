package collective

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// The functions here are MPI's collectives, as a user's program calls them. Each
// runs the algorithm that the model finds cheapest, unless it is given a Choice
// as its last argument. Buffers that matter only at the root are ignored elsewhere.

// InPlace, as the send buffer, says that the rank's input is in the receive
// buffer. As the receive buffer of a scatter's root, it leaves that block where it is.
var InPlace = fabric.NewBuffer(fabric.Byte, 0)

// Library is what the MPI layer needs to make communicators.
type Library struct{}

// Allgather implements mpi.Collectives.
func (Library) Allgather(c *mpi.Comm, mine, all fabric.Buffer) { Allgather(c, mine, all) }

// Barrier returns once every rank has called it.
func Barrier(c *mpi.Comm, using ...Choice) {
	announce(c, "Barrier", noRoot, "", nothing, 0)
	dispatch(c, KindBarrier, 0, &Call{}, using)
}

// Bcast copies the root's data to every rank.
func Bcast(c *mpi.Comm, data fabric.Buffer, root int, using ...Choice) {
	announce(c, "Bcast", root, "", data, data.Size())
	data.Touch(c.Rank() != root)
	dispatch(c, KindBcast, data.Size(), &Call{Data: data, Root: root}, using)
}

// Reduce combines all ranks' vectors, in rank order, into the root's recv.
func Reduce(c *mpi.Comm, send, recv fabric.Buffer, op *mpi.Op, root int, using ...Choice) {
	mine := inputOf(send, recv)
	announce(c, "Reduce", root, op.Name, mine, mine.Size())
	call := &Call{Op: op, Root: root}
	if c.Rank() == root {
		reduceInto(c, KindReduce, send, recv, call, using)
		return
	}
	refuseInPlace(c, send)
	call.Data = duplicate(send)
	dispatch(c, KindReduce, send.Size(), call, using)
}

// Allreduce is Reduce with the result on every rank.
func Allreduce(c *mpi.Comm, send, recv fabric.Buffer, op *mpi.Op, using ...Choice) {
	mine := inputOf(send, recv)
	announce(c, "Allreduce", noRoot, op.Name, mine, mine.Size())
	reduceInto(c, KindAllreduce, send, recv, &Call{Op: op}, using)
}

// Scan gives each rank the reduction of its own and all lower ranks' vectors.
func Scan(c *mpi.Comm, send, recv fabric.Buffer, op *mpi.Op, using ...Choice) {
	mine := inputOf(send, recv)
	announce(c, "Scan", noRoot, op.Name, mine, mine.Size())
	reduceInto(c, KindScan, send, recv, &Call{Op: op}, using)
}

// Exscan is Scan without the rank's own vector. It leaves rank 0's recv alone.
func Exscan(c *mpi.Comm, send, recv fabric.Buffer, op *mpi.Op, using ...Choice) {
	mine := inputOf(send, recv)
	announce(c, "Exscan", noRoot, op.Name, mine, mine.Size())
	if c.Rank() == 0 {
		send, recv = mine, mine.Scratch(mine.Size())
	}
	reduceInto(c, KindScan, send, recv, &Call{Op: op, exclusive: true}, using)
}

// reduceInto runs a reduction in recv itself, or in a copy if recv is in pieces.
func reduceInto(c *mpi.Comm, kind Kind, send, recv fabric.Buffer, call *Call, using []Choice) {
	mine := inputOf(send, recv)
	recv = fit(c, recv, mine.Size(), "receive")
	mine.Touch(false)
	recv.Touch(true)
	if call.Data = recv; recv.Joined() {
		call.Data = recv.Scratch(recv.Size())
	}
	if call.Data.Type = mine.Type; send != InPlace || recv.Joined() {
		c.Copy(call.Data, mine)
	}
	dispatch(c, kind, mine.Size(), call, using)
	if recv.Joined() {
		c.Copy(recv, call.Data)
	}
}

// ReduceScatter reduces all ranks' vectors, and gives rank r the next sizes[r] bytes of the result.
// With nil sizes the shares are equal.
func ReduceScatter(c *mpi.Comm, send, recv fabric.Buffer, sizes []int, op *mpi.Op, using ...Choice) {
	mine := inputOf(send, recv)
	announce(c, "Reduce_scatter", noRoot, op.Name, mine, mine.Size())
	starts := make([]int, c.Size()+1)
	if sizes != nil {
		needOneEach(c, len(sizes))
	}
	for rank := range c.Size() {
		if sizes == nil {
			starts[rank+1] = starts[rank] + blockOf(c, mine, "send")
		} else {
			starts[rank+1] = starts[rank] + sizes[rank]
		}
	}
	call := &Call{
		Data: duplicate(fit(c, mine, starts[c.Size()], "send")), Op: op, recvStarts: starts,
		Recv: fit(c, recv, starts[c.Rank()+1]-starts[c.Rank()], "receive"),
	}
	call.Recv.Touch(true)
	dispatch(c, KindReduceScatter, call.Data.Size(), call, using)
}

// Gather puts each rank's send into its block of the root's recv.
func Gather(c *mpi.Comm, send, recv fabric.Buffer, root int, using ...Choice) {
	call := &Call{Send: send, Root: root}
	if c.Rank() == root {
		call.Recv = recv
	}
	call.Send = call.own(c, "Gather", send, &call.Recv)
	call.launch(c, KindGather, call.Send.Size(), using)
}

// Gatherv is Gather into one buffer for each rank. Only the root knows the sizes, so blocks go straight to it.
func Gatherv(c *mpi.Comm, send fabric.Buffer, recv []fabric.Buffer, root int) {
	announce(c, "Gatherv", root, "", nothing, anySize)
	call := &Call{Root: root}
	if c.Rank() == root {
		call.Recv, call.recvStarts = joinEach(c, recv)
	}
	call.Send = call.ownOfMany(c, send, recv, true)
	call.launch(c, KindGather, call.Send.Size(), []Choice{usual(KindGather, "linear")})
}

// Scatter gives each rank its block of the root's send.
func Scatter(c *mpi.Comm, send, recv fabric.Buffer, root int, using ...Choice) {
	call := &Call{Root: root}
	if c.Rank() == root {
		call.Send = send
	}
	call.Recv = call.own(c, "Scatter", recv, &call.Send)
	call.launch(c, KindScatter, call.Recv.Size(), using)
}

// Scatterv is Scatter from one buffer for each rank.
func Scatterv(c *mpi.Comm, send []fabric.Buffer, recv fabric.Buffer, root int) {
	announce(c, "Scatterv", root, "", nothing, anySize)
	call := &Call{Root: root}
	if c.Rank() == root {
		call.Send, call.sendStarts = joinEach(c, send)
	}
	call.Recv = call.ownOfMany(c, recv, send, false)
	call.launch(c, KindScatter, call.Recv.Size(), []Choice{usual(KindScatter, "linear")})
}

// Allgather is Gather with the result on every rank.
func Allgather(c *mpi.Comm, send, recv fabric.Buffer, using ...Choice) {
	call := &Call{Recv: recv, Root: noRoot}
	call.Send = call.own(c, "Allgather", send, &call.Recv)
	call.launch(c, KindAllgather, call.Send.Size(), using)
}

// Allgatherv is Gatherv with the result on every rank.
func Allgatherv(c *mpi.Comm, send fabric.Buffer, recv []fabric.Buffer, using ...Choice) {
	total := 0
	for _, block := range recv {
		total += block.Size()
	}
	announce(c, "Allgatherv", noRoot, "", nothing, total)
	call := &Call{Root: noRoot}
	call.Recv, call.recvStarts = joinEach(c, recv)
	call.Send = call.ownOfMany(c, send, recv, true)
	if want := recv[c.Rank()].Size(); call.Send.Size() != want {
		refuse(c, trace.CollectiveMismatch, "the counts must say what each rank really sends",
			"sends %d bytes, but its own counts give it %d", call.Send.Size(), want)
	}
	call.launch(c, KindAllgather, total/c.Size(), using)
}

// Alltoall puts block j of rank i's send into block i of rank j's recv.
func Alltoall(c *mpi.Comm, send, recv fabric.Buffer, using ...Choice) {
	mine := inputOf(send, recv)
	announce(c, "Alltoall", noRoot, "", mine, mine.Size()/c.Size())
	block := blockOf(c, mine, "send")
	if send == InPlace {
		send = recv.Scratch(recv.Size())
		c.Copy(send, recv)
	}
	call := &Call{Send: send, Recv: fitBlocks(c, recv, block, "receive")}
	call.launch(c, KindAlltoall, block, using)
}

// Alltoallv is Alltoall with one buffer, of any type, to and from each rank. A nil send means in place.
func Alltoallv(c *mpi.Comm, send, recv []fabric.Buffer) {
	announce(c, "Alltoallv", noRoot, "", nothing, anySize)
	call := &Call{}
	call.Recv, call.recvStarts = joinEach(c, recv)
	if send == nil {
		call.Send, call.sendStarts = call.Recv.Scratch(call.Recv.Size()), call.recvStarts
		c.Copy(call.Send, call.Recv)
	} else {
		call.Send, call.sendStarts = joinEach(c, send)
		fit(c, recv[c.Rank()], send[c.Rank()].Size(), "receive")
	}
	call.launch(c, KindAlltoall, call.Send.Size()/c.Size(), []Choice{usual(KindAlltoall, "linear")})
}

// launch is dispatch for the collectives that move blocks from Send to Recv.
func (call *Call) launch(c *mpi.Comm, kind Kind, block int, using []Choice) {
	call.Send.Touch(false)
	if kind != KindScatter || !call.inPlace {
		call.Recv.Touch(true)
	}
	dispatch(c, kind, block, call, using)
}

// dispatch chooses an algorithm and runs it.
func dispatch(c *mpi.Comm, kind Kind, size int, call *Call, using []Choice) {
	q := question{kind: kind, ranks: c.Size(), size: size}
	if call.Op != nil {
		q.ordered, q.whole = !call.Op.Commutative, call.item() >= size
	}
	var chosen *verdict
	if len(using) == 0 {
		chosen = modelOf(c.Fabric).choose(q)
	} else {
		chosen = insist(c, q, using[0])
	}
	if c.Rank() == 0 {
		chosen.note(c.Process(), q)
	}
	chosen.run(c.Inner(), call)
}

// insist checks a caller's own choice.
func insist(c *mpi.Comm, q question, choice Choice) *verdict {
	a, why := choice.Algorithm, "the call asks for it"
	switch {
	case a.Kind != q.kind:
		refuse(c, trace.BadArgument, fmt.Sprintf("`lab list` shows the algorithms under %s/", q.kind), "cannot use %s", a.Program())
	case a.Radix != 0 && choice.Radix < 2 || choice.Segment < 0:
		refuse(c, trace.BadArgument, "a radix is at least 2, and a segment at least 0", "cannot use %v", choice)
	case q.ordered && a.ordered != "":
		choice, why = usual(q.kind, a.ordered), a.Name+" would combine out of rank order, and the operator does not commute"
	}
	return &verdict{choice, func() string { return why }}
}
