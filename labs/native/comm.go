package native

import (
	"fabriclab/algorithms/collective"
	"fabriclab/fabric/mpi"
)

var collectives = collective.Library{}

func (c *call) giveComm(comm *mpi.Comm) {
	if comm == nil {
		c.giveWord(int(commKind.null()))
	} else {
		c.giveNew(commKind, comm)
	}
}

func (c *call) giveGroup(g mpi.Group, err error) {
	if c.check(err); len(g) == 0 {
		c.giveWord(int(groupEmpty))
	} else {
		c.giveNew(groupKind, g)
	}
}

func init() {
	const newComm = ", MPI_Comm *newcomm"
	define("Comm_rank", "MPI_Comm comm, int *rank", local, func(c *call) { c.give(c.comm().Rank()) })
	define("Comm_size", "MPI_Comm comm, int *size", local, func(c *call) { c.give(c.comm().Local().Size()) })
	define("Comm_group", "MPI_Comm comm, MPI_Group *group", local, func(c *call) { c.giveGroup(c.comm().Local().Group(), nil) })
	define("Comm_compare", "MPI_Comm comm1, MPI_Comm comm2, int *result", local, func(c *call) { c.give(int(c.comm().Compare(c.comm()))) })
	define("Comm_test_inter", "MPI_Comm comm, int *flag", local, func(c *call) {
		comm := c.comm()
		c.give(truth(comm.Local() != comm))
	})
	define("Comm_remote_size", "MPI_Comm comm, int *size", local, func(c *call) { c.give(c.comm().Size()) })
	define("Comm_remote_group", "MPI_Comm comm, MPI_Group *group", local, func(c *call) { c.giveGroup(c.comm().Group(), nil) })
	define("Intercomm_create", "MPI_Comm comm, int leader, MPI_Comm peer_comm, int remote_leader, int tag"+newComm, 0, func(c *call) {
		comm, leader, peer := c.comm(), c.int(), c.take()
		var bridge *mpi.Comm
		if comm.Rank() == leader {
			bridge = objectOf[*mpi.Comm](c, commKind, peer)
		}
		c.giveComm(comm.Connect(leader, bridge, c.int(), c.int()))
	})
	define("Intercomm_merge", "MPI_Comm comm, int high"+newComm, 0, func(c *call) { c.giveComm(c.comm().Merge(collectives, c.int() != 0)) })
	define("Comm_dup", "MPI_Comm comm"+newComm, 0, func(c *call) { c.giveComm(c.comm().Dup(collectives)) })
	define("Comm_split", "MPI_Comm comm, int color, int key"+newComm, 0, func(c *call) { c.giveComm(c.comm().Split(collectives, c.int(), c.int())) })
	define("Comm_split_type", "MPI_Comm comm, int type, int key, MPI_Info info"+newComm, 0, func(c *call) {
		comm, color, key := c.comm(), c.int(), c.int()
		// Each rank has a node to itself.
		if c.hints(); color == splitShared {
			color = comm.Rank()
		}
		c.giveComm(comm.Split(collectives, color, key))
	})
	define("Comm_create", "MPI_Comm comm, MPI_Group group"+newComm, 0, func(c *call) { c.giveComm(c.comm().Create(collectives, c.group())) })
	define("Comm_create_group", "MPI_Comm comm, MPI_Group group, int tag"+newComm, 0, func(c *call) {
		c.giveComm(c.comm().CreateGroup(collectives, c.group(), c.int()))
	})
	define("Comm_free", "MPI_Comm *comm", 0, func(c *call) { free[*mpi.Comm](c, commKind).Free() })
	defineNaming("Comm", "MPI_Comm comm", func(c *call) string {
		c.comm()
		return map[int64]string{commWorld: "MPI_COMM_WORLD", commSelf: "MPI_COMM_SELF"}[c.arguments[0]]
	})
	defineGroups()
	defineGrids()
}

func defineGroups() {
	const newGroup, two = ", MPI_Group *newgroup", "MPI_Group group1, MPI_Group group2"
	define("Group_size", "MPI_Group group, int *size", local, func(c *call) { c.give(len(c.group())) })
	define("Group_rank", "MPI_Group group, int *rank", local, func(c *call) { c.give(c.group().Rank(c.rank.ID)) })
	define("Group_free", "MPI_Group *group", local, func(c *call) { free[mpi.Group](c, groupKind) })
	define("Group_compare", two+", int *result", local, func(c *call) { c.give(int(c.group().Compare(c.group()))) })
	for name, combine := range map[string]func(a, b mpi.Group) mpi.Group{
		"union": mpi.Group.Union, "intersection": mpi.Group.Intersection, "difference": mpi.Group.Difference,
	} {
		define("Group_"+name, two+newGroup, local, func(c *call) { c.giveGroup(combine(c.group(), c.group()), nil) })
	}
	for name, choose := range map[string]func(mpi.Group, []int) (mpi.Group, error){"incl": mpi.Group.Include, "excl": mpi.Group.Exclude} {
		define("Group_"+name, "MPI_Group group, int n, const int *ranks"+newGroup, local, func(c *call) { c.giveGroup(choose(c.group(), c.ints(c.count()))) })
		define("Group_range_"+name, "MPI_Group group, int n, int ranges[][3]"+newGroup, local, func(c *call) {
			g := c.group()
			c.giveGroup(choose(g, c.ranges(len(g))))
		})
	}
	define("Group_translate_ranks", "MPI_Group group1, int n, const int *ranks1, MPI_Group group2, int *ranks2", local, func(c *call) {
		ranks, err := c.group().Translate(c.ints(c.count()), c.group())
		c.check(err)
		c.give(ranks...)
	})
}

// ranges spells out triples of first, last and stride. More than a group holds are sure to be refused.
func (c *call) ranges(size int) (ranks []int) {
	for triples := c.ints(3 * c.count()); len(triples) > 0; triples = triples[3:] {
		first, last, stride := triples[0], triples[1], triples[2]
		if stride == 0 {
			c.refuse("a range is a first rank, a last rank and a step", "has a range whose stride is 0")
		}
		for rank := first; (last-rank)*stride >= 0 && len(ranks) <= size; rank += stride {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

func defineGrids() {
	define("Dims_create", "int nnodes, int ndims, int *dims", local, func(c *call) {
		nodes, count, array := c.int(), c.count(), c.take()
		dims, err := mpi.Dims(nodes, c.array(array, count, intSize))
		if err != nil {
			c.refuse("set each dimension to 0 before the call, unless it is to keep a size that divides the number of ranks", "%v", err)
		}
		c.store(array, intSize, dims...)
	})
	define("Cart_create", "MPI_Comm comm, int ndims, const int *dims, const int *periods, int reorder, MPI_Comm *newcomm", 0, func(c *call) {
		comm, count := c.comm(), c.count()
		dims, periods, _ := c.ints(count), c.flags(count), c.int()
		c.giveComm(comm.CreateCart(collectives, dims, periods))
	})
	define("Cart_sub", "MPI_Comm comm, const int *remain_dims, MPI_Comm *newcomm", 0, func(c *call) {
		comm, count := c.grid()
		c.giveComm(comm.Sub(collectives, c.flags(count)))
	})
	define("Topo_test", "MPI_Comm comm, int *status", local, func(c *call) { c.give([...]int{undefined, topologyCart}[truth(c.comm().IsCart())]) })
	define("Cartdim_get", "MPI_Comm comm, int *ndims", local, func(c *call) {
		_, count := c.grid()
		c.give(count)
	})
	define("Cart_rank", "MPI_Comm comm, const int *coords, int *rank", local, func(c *call) {
		comm, count := c.grid()
		c.give(comm.CartRank(c.ints(count)))
	})
	define("Cart_coords", "MPI_Comm comm, int rank, int maxdims, int *coords", local, func(c *call) {
		coords := c.comm().Coords(c.int())
		c.give(coords[:min(len(coords), c.count())]...)
	})
	define("Cart_shift", "MPI_Comm comm, int direction, int disp, int *source, int *dest", local, func(c *call) {
		source, dest := c.comm().Shift(c.int(), c.int())
		c.give(source)
		c.give(dest)
	})
	define("Cart_get", "MPI_Comm comm, int maxdims, int *dims, int *periods, int *coords", local, func(c *call) {
		comm := c.comm()
		dims, periods := comm.Topology()
		flags := make([]int, min(len(dims), c.count()))
		for i := range flags {
			flags[i] = truth(periods[i])
		}
		c.give(dims[:len(flags)]...)
		c.give(flags...)
		c.give(comm.Coords(comm.Rank())[:len(flags)]...)
	})
}

// grid takes a Cartesian communicator, and returns its number of dimensions too.
func (c *call) grid() (*mpi.Comm, int) {
	comm := c.comm()
	dims, _ := comm.Topology()
	return comm, len(dims)
}
