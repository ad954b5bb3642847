package mpi4py

import (
	"strings"

	"go.starlark.net/starlark"

	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/script/bind"
)

func source(call *bind.Call, arg int) int { return call.IntOr(arg, mpi.AnySource) }

func receiveTag(call *bind.Call, arg int) int { return call.IntOr(arg, mpi.AnyTag) }

func bindSends(blocking, nonblocking, subject string, mode mpi.Mode, read func(*bind.Call, int) fabric.Buffer) {
	parameters := "(" + subject + ", dest, tag?)"
	action(blocking+parameters, func(c *mpi.Comm, call *bind.Call) { c.SendIn(mode, read(call, 0), call.Int(1), call.IntOr(2, 0)) })
	method(nonblocking+parameters, func(c *mpi.Comm, call *bind.Call) starlark.Value {
		call.Launch(1)
		return wrapRequest(c.StartSend(mode, read(call, 0), call.Int(1), call.IntOr(2, 0)))
	})
}

func init() {
	for mode, name := range map[mpi.Mode]string{mpi.Standard: "Send", mpi.Synchronous: "Ssend", mpi.Buffered: "Bsend", mpi.Ready: "Rsend"} {
		lower := strings.ToLower(name)
		bindSends(name, "I"+lower, "buf", mode, buffer)
		if mode != mpi.Ready {
			bindSends(lower, "i"+lower, "obj", mode, object)
		}
		method(name+"_init(buf, dest, tag?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
			return wrapRequest(c.SendInit(mode, buffer(call, 0), call.Int(1), call.IntOr(2, 0)))
		})
	}

	action("Recv(buf, source?, tag?, status?)", func(c *mpi.Comm, call *bind.Call) {
		setStatus(call, 3, c.Recv(buffer(call, 0), source(call, 1), receiveTag(call, 2)))
	})
	method("Irecv(buf, source?, tag?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		call.Launch(1)
		return wrapRequest(c.StartRecv(buffer(call, 0), source(call, 1), receiveTag(call, 2)))
	})
	method("Recv_init(buf, source?, tag?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return wrapRequest(c.RecvInit(buffer(call, 0), source(call, 1), receiveTag(call, 2)))
	})
	action("Sendrecv(sendbuf, dest, sendtag?, recvbuf?, source?, recvtag?, status?)", func(c *mpi.Comm, call *bind.Call) {
		setStatus(call, 6, c.Sendrecv(buffer(call, 0), call.Int(1), call.IntOr(2, 0), buffer(call, 3), source(call, 4), receiveTag(call, 5)))
	})
	action("Sendrecv_replace(buf, dest, sendtag?, source?, recvtag?, status?)", func(c *mpi.Comm, call *bind.Call) {
		setStatus(call, 5, c.SendrecvReplace(buffer(call, 0), call.Int(1), call.IntOr(2, 0), source(call, 3), receiveTag(call, 4)))
	})

	// An object of any size fits, so mpi4py's buf, which only gives room, is not needed.
	method("recv(buf?, source?, tag?, status?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		refuseRankAsRoom(call)
		return received(call, 3, c.Recv(mpi.Elastic, source(call, 1), receiveTag(call, 2)))
	})
	method("irecv(buf?, source?, tag?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		refuseRankAsRoom(call)
		call.Launch(1)
		return wrapRequest(c.StartRecv(mpi.Elastic, source(call, 1), receiveTag(call, 2)))
	})
	method("sendrecv(sendobj, dest, sendtag?, recvbuf?, source?, recvtag?, status?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return received(call, 6, c.Sendrecv(object(call, 0), call.Int(1), call.IntOr(2, 0), mpi.Elastic, source(call, 4), receiveTag(call, 5)))
	})

	for _, names := range [][2]string{{"Probe", "Iprobe"}, {"probe", "iprobe"}} {
		method(names[0]+"(source?, tag?, status?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
			setStatus(call, 2, c.Probe(source(call, 0), receiveTag(call, 1)))
			return starlark.True
		})
		method(names[1]+"(source?, tag?, status?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
			status, found := c.Iprobe(source(call, 0), receiveTag(call, 1))
			if found {
				setStatus(call, 2, status)
			}
			return starlark.Bool(found)
		})
	}
}

// refuseRankAsRoom catches recv(1), which in mpi4py silently takes a message from any rank.
func refuseRankAsRoom(call *bind.Call) {
	if room, err := starlark.AsInt32(call.Value(0)); err == nil && room < call.Size() && room > 0 && !call.Has(1) {
		call.Refuse("name it: recv(source=...)", "has buf = %d, which is a size and not the source", room)
	}
}

func received(call *bind.Call, statusArg int, status mpi.Status) starlark.Value {
	setStatus(call, statusArg, status)
	return undump(call.Rank, status.Data())
}
