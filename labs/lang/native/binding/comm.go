package binding

import (
	"fabriclab/algorithms/collective/library"
	"fabriclab/fabric/mpi"
)

var collectives = library.Collectives{}

// giveComm stores the handle of a new communicator, which has the error handler of the call's own, and returns it.
func (c *call) giveComm(comm *mpi.Comm) int64 {
	handle := commKind.null()
	if comm != nil {
		handle = c.newHandle(commKind, comm)
		c.annotation(handle).handler = c.handlerOf(c.arguments[0])
	}
	c.give(int(handle))
	return handle
}

// giveDuplicate is giveComm for one that also gets the original's attributes.
func (c *call) giveDuplicate(comm *mpi.Comm, hints *mpi.Info) {
	handle := c.giveComm(comm)
	if hints != nil {
		c.annotation(handle).hints = mpi.CommHints().Accept(hints)
	}
	c.attributes.Duplicate(c.arguments[0], handle)
}

func (c *call) startDuplicate(comm *mpi.Comm, hints *mpi.Info) {
	dup, handle := comm.StartDup(collectives)
	c.register(&request{handle: handle})
	c.giveDuplicate(dup, hints)
}

// intercomm takes a communicator that must join two groups.
func (c *call) intercomm() *mpi.Comm {
	comm := c.comm()
	comm.CheckTwoGroups()
	return comm
}

func (table functionTable) defineCommunicators() {
	const newComm = ", MPI_Comm *newcomm"
	table.define("Comm_rank", "MPI_Comm comm, int *rank", local|steady, func(c *call) { c.giveSteady(c.comm().Rank()) })
	table.define("Comm_size", "MPI_Comm comm, int *size", local|steady, func(c *call) {
		c.giveSteady(c.comm().Local().Size())
	})
	table.define("Comm_group", "MPI_Comm comm, MPI_Group *group", local, func(c *call) {
		c.giveGroup(c.comm().Local().Group(), nil)
	})
	table.define("Comm_compare", "MPI_Comm comm1, MPI_Comm comm2, int *result", local, func(c *call) {
		c.give(int(c.comm().Compare(c.comm())))
	})
	table.define("Comm_test_inter", "MPI_Comm comm, int *flag", local|steady, func(c *call) {
		c.giveSteady(truth(c.comm().IsInter()))
	})
	table.define("Comm_remote_size", "MPI_Comm comm, int *size", local, func(c *call) { c.give(c.intercomm().Size()) })
	table.define("Comm_remote_group", "MPI_Comm comm, MPI_Group *group", local, func(c *call) {
		c.giveGroup(c.intercomm().Group(), nil)
	})
	table.define("Intercomm_create", "MPI_Comm comm, int leader, MPI_Comm peer_comm, int remote_leader, int tag"+newComm,
		0, func(c *call) {
			comm, leader, peer := c.comm(), c.int(), c.take()
			var bridge *mpi.Comm
			if comm.Rank() == leader {
				bridge = objectOf[*mpi.Comm](c, commKind, peer)
			}
			c.giveComm(comm.Connect(leader, bridge, c.int(), c.int()))
		})
	table.define("Intercomm_merge", "MPI_Comm comm, int high"+newComm, 0, func(c *call) {
		c.giveComm(c.comm().Merge(collectives, c.int() != 0))
	})
	table.define("Comm_dup", "MPI_Comm comm"+newComm, 0, func(c *call) {
		c.giveDuplicate(c.comm().Dup(collectives), nil)
	})
	table.define("Comm_dup_with_info", "MPI_Comm comm, MPI_Info info"+newComm, 0, func(c *call) {
		c.giveDuplicate(c.comm().Dup(collectives), c.hints())
	})
	table.define("Comm_idup", "MPI_Comm comm"+newComm+andStarted, 0, func(c *call) { c.startDuplicate(c.comm(), nil) })
	table.define("Comm_idup_with_info", "MPI_Comm comm, MPI_Info info"+newComm+andStarted, 0, func(c *call) {
		c.startDuplicate(c.comm(), c.hints())
	})
	table.define("Comm_get_parent", "MPI_Comm *parent", local, func(c *call) { c.giveComm(nil) })
	table.define("Comm_split", "MPI_Comm comm, int color, int key"+newComm, 0, func(c *call) {
		c.giveComm(c.comm().Split(collectives, c.int(), c.int()))
	})
	table.define("Comm_split_type", "MPI_Comm comm, int type, int key, MPI_Info info"+newComm, 0, func(c *call) {
		comm, splitType, key := c.comm(), c.int(), c.int()
		c.hints()
		c.giveComm(comm.SplitType(collectives, splitType, key))
	})
	table.define("Comm_create", "MPI_Comm comm, MPI_Group group"+newComm, 0, func(c *call) {
		c.giveComm(c.comm().Create(collectives, c.group()))
	})
	table.define("Comm_create_group", "MPI_Comm comm, MPI_Group group, int tag"+newComm, 0, func(c *call) {
		c.giveComm(c.comm().CreateGroup(collectives, c.group(), c.int()))
	})
	table.define("Comm_free", "MPI_Comm *comm", 0, func(c *call) { free[*mpi.Comm](c, commKind).Free() })
	table.define("Comm_disconnect", "MPI_Comm *comm", 0, func(c *call) {
		comm := free[*mpi.Comm](c, commKind)
		library.Barrier(comm)
		comm.Free()
	})
	table.defineNaming("Comm", "MPI_Comm comm", func(c *call) string {
		c.comm()
		return map[int64]string{commWorld: "MPI_COMM_WORLD", commSelf: "MPI_COMM_SELF"}[c.arguments[0]]
	})
}
