package library

import (
	"fabriclab/algorithms/collective"
	"fabriclab/algorithms/collective/catalog"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// The v-forms take one buffer, of any size and type, for each rank. Except in
// Allgatherv no rank knows all the sizes, so each block goes straight to its receiver.

// Gatherv is Gather into one buffer for each rank.
func Gatherv(c *mpi.Comm, send fabric.Buffer, recv []fabric.Buffer, root int) {
	if c.IsInter() {
		toRoot(c, "Gatherv", root, send, joined(recv), each(recv), nil)
		return
	}
	call := &collective.Call{Send: send, Root: root, InPlace: send == InPlace}
	seen := mpi.Collective{Name: "Gatherv", Root: root, ViaRoot: true, Reads: send, Sends: only(root, send)}
	if c.Rank() == root {
		call.Recv, call.RecvStarts = joinEach(c, seen.Name, recv)
		seen.Writes, seen.Receives = call.Recv, each(recv)
	} else {
		refuseInPlace(c, seen.Name, send)
	}
	catalog.MustFind(catalog.Gather, "linear").Run(c.Begin(seen), call)
}

// Scatterv is Scatter from one buffer for each rank.
func Scatterv(c *mpi.Comm, send []fabric.Buffer, recv fabric.Buffer, root int) {
	if c.IsInter() {
		fromRoot(c, "Scatterv", root, joined(send), each(send), recv)
		return
	}
	call := &collective.Call{Recv: recv, Root: root, InPlace: recv == InPlace}
	seen := mpi.Collective{Name: "Scatterv", Root: root, ViaRoot: true, Writes: recv, Receives: only(root, recv)}
	if c.Rank() == root {
		call.Send, call.SendStarts = joinEach(c, seen.Name, send)
		seen.Reads, seen.Sends = call.Send, each(send)
	} else {
		refuseInPlace(c, seen.Name, recv)
	}
	catalog.MustFind(catalog.Scatter, "linear").Run(c.Begin(seen), call)
}

// Allgatherv is Gatherv with the result on every rank.
func Allgatherv(c *mpi.Comm, send fabric.Buffer, recv []fabric.Buffer, using ...catalog.Choice) {
	if c.IsInter() {
		across{name: "Allgatherv", send: send, recv: joined(recv), sends: always(send), receives: each(recv)}.run(c)
		return
	}
	call := &collective.Call{Send: send, InPlace: send == InPlace}
	call.Recv, call.RecvStarts = joinEach(c, "Allgatherv", recv)
	if call.InPlace {
		call.Send = recv[c.Rank()]
	}
	c = c.Begin(mpi.Collective{
		Name: "Allgatherv", Reads: send, Writes: call.Recv,
		Sends: always(call.Send), Receives: each(recv),
	})
	// Blocks of different types may share a message.
	call.Send.Type, call.Recv.Type = fabric.Byte, fabric.Byte
	dispatch(c, catalog.Allgather, call.Recv.Size()/c.Size(), call, using)
}

// Alltoallv is Alltoall with one buffer to and from each rank, and so also MPI's Alltoallw. A nil send means in place.
func Alltoallv(c *mpi.Comm, send, recv []fabric.Buffer) {
	if c.IsInter() {
		a := across{name: "Alltoallv", send: InPlace, recv: joined(recv), sends: each(send), receives: each(recv)}
		if send != nil {
			a.send = joined(send)
		}
		a.run(c)
		return
	}
	call, seen := &collective.Call{}, mpi.Collective{Name: "Alltoallv", Sends: each(recv), Receives: each(recv)}
	call.Recv, call.RecvStarts = joinEach(c, seen.Name, recv)
	seen.Writes = call.Recv
	if send != nil {
		call.Send, call.SendStarts = joinEach(c, seen.Name, send)
		seen.Reads, seen.Sends = call.Send, each(send)
	}
	c = c.Begin(seen)
	if send == nil {
		call.Send, call.SendStarts = call.Recv.Scratch(call.Recv.Size()), call.RecvStarts
		c.Copy(call.Send, call.Recv)
	}
	catalog.MustFind(catalog.Alltoall, "linear").Run(c, call)
}

func each(parts []fabric.Buffer) func(int) fabric.Buffer {
	return func(rank int) fabric.Buffer { return parts[rank] }
}

func only(root int, part fabric.Buffer) func(int) fabric.Buffer {
	return func(rank int) fabric.Buffer {
		if rank == root {
			return part
		}
		return nothing
	}
}

func joinEach(c *mpi.Comm, name string, parts []fabric.Buffer) (fabric.Buffer, []int) {
	needOneEach(c, name, len(parts))
	return fabric.Concat(parts...)
}
