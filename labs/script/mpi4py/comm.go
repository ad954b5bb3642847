package mpi4py

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"fabriclab/algorithms/collective"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/script/bind"
)

type comm struct {
	*mpi.Comm // nil in COMM_NULL
	freed     bool
}

// IsNull makes a freed communicator equal COMM_NULL, as in mpi4py.
func (c *comm) IsNull() bool { return c.Comm == nil || c.freed }

var (
	comms      = bind.NewClass[*comm]("Comm")
	groups     = bind.NewClass[group]("Group")
	algorithms = collective.Library{}
)

func wrapComm(c *mpi.Comm) starlark.Value { return comms.New(&comm{Comm: c}) }

func (c *comm) open(call *bind.Call) *mpi.Comm {
	if c.Comm == nil {
		call.Refuse("a rank that Split, Create or Create_cart leaves out gets COMM_NULL: test comm != MPI.COMM_NULL first", "is given COMM_NULL")
	}
	return c.Comm
}

func method(declaration string, run func(*mpi.Comm, *bind.Call) starlark.Value) {
	comms.Method(declaration, func(c *comm, call *bind.Call) starlark.Value { return run(c.open(call), call) })
}

func action(declaration string, run func(*mpi.Comm, *bind.Call)) {
	comms.Action(declaration, func(c *comm, call *bind.Call) { run(c.open(call), call) })
}

// property adds an attribute and, if it has a name, the method that gives the same. COMM_NULL has neither.
func property(field, getter string, get func(*mpi.Comm) starlark.Value) {
	comms.Field(field, func(c *comm) starlark.Value {
		if c.Comm == nil {
			return nil
		}
		return get(c.Comm)
	})
	if getter != "" {
		method(getter+"()", func(c *mpi.Comm, _ *bind.Call) starlark.Value { return get(c) })
	}
}

func init() {
	comms.Describe = func(c *comm) string {
		if c.IsNull() {
			return "COMM_NULL"
		}
		return fmt.Sprintf("%s, rank %d of %d", c.Name(), c.Rank(), c.Size())
	}
	comms.Busy = true
	module.Field("COMM_NULL", func(*library) starlark.Value { return wrapComm(nil) })
	property("rank", "Get_rank", func(c *mpi.Comm) starlark.Value { return starlark.MakeInt(c.Rank()) })
	property("size", "Get_size", func(c *mpi.Comm) starlark.Value { return starlark.MakeInt(c.Size()) })
	property("group", "Get_group", func(c *mpi.Comm) starlark.Value { return groups.New(group{c.Group(), c.ID}) })
	method("Split(color?, key?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return wrapComm(c.Split(algorithms, call.IntOr(0, 0), call.IntOr(1, 0)))
	})
	for _, name := range []string{"Dup()", "Clone()"} {
		method(name, func(c *mpi.Comm, _ *bind.Call) starlark.Value { return wrapComm(c.Dup(algorithms)) })
	}
	method("Create(group)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return wrapComm(c.Create(algorithms, groups.Arg(call, 0).Group))
	})
	method("Create_group(group, tag?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return wrapComm(c.CreateGroup(algorithms, groups.Arg(call, 0).Group, call.IntOr(1, 0)))
	})
	action("Abort(errorcode?)", func(c *mpi.Comm, call *bind.Call) { c.Abort(call.IntOr(0, 0)) })
	comms.Action("Free()", func(c *comm, call *bind.Call) {
		c.open(call).Free()
		c.freed = true
	})
	static("Comm").Method("Compare(comm1, comm2)", func(_ stateless, call *bind.Call) starlark.Value {
		return starlark.MakeInt(int(comms.Arg(call, 0).open(call).Compare(comms.Arg(call, 1).open(call))))
	})
	bindCartesian()
	bindGroups()
}

func flags(call *bind.Call, arg, n int) []bool {
	if starlark.Len(call.Value(arg)) < 0 {
		return slices.Repeat([]bool{call.Flag(arg)}, n)
	}
	return bind.Map(call.Items(arg), func(x starlark.Value) bool { return bool(x.Truth()) })
}

func bindCartesian() {
	method("Create_cart(dims, periods?, reorder?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		dims := call.Ints(0)
		return wrapComm(c.CreateCart(algorithms, dims, flags(call, 1, len(dims))))
	})
	topology := func(c *mpi.Comm) starlark.Tuple {
		dims, periods := c.Topology()
		wraps := bind.Map(periods, func(periodic bool) int { return map[bool]int{true: 1}[periodic] })
		return starlark.Tuple{bind.IntList(dims), bind.IntList(wraps), bind.IntList(c.Coords(c.Rank()))}
	}
	property("topo", "Get_topo", func(c *mpi.Comm) starlark.Value { return topology(c) })
	for i, name := range []string{"dims", "periods", "coords"} {
		property(name, "", func(c *mpi.Comm) starlark.Value { return topology(c)[i] })
	}
	for _, name := range []string{"dim", "ndim"} {
		property(name, "Get_dim", func(c *mpi.Comm) starlark.Value { return starlark.MakeInt(starlark.Len(topology(c)[0])) })
	}
	method("Get_coords(rank)", func(c *mpi.Comm, call *bind.Call) starlark.Value { return bind.IntList(c.Coords(call.Int(0))) })
	method("Get_cart_rank(coords)", func(c *mpi.Comm, call *bind.Call) starlark.Value { return starlark.MakeInt(c.CartRank(call.Ints(0))) })
	method("Shift(direction, disp)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		source, dest := c.Shift(call.Int(0), call.Int(1))
		return starlark.Tuple{starlark.MakeInt(source), starlark.MakeInt(dest)}
	})
	method("Sub(remain_dims)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return wrapComm(c.Sub(algorithms, flags(call, 0, 1)))
	})
}

func computeDims(call *bind.Call) starlark.Value {
	const mostDims = 64
	var dims []int
	if starlark.Len(call.Value(1)) >= 0 {
		dims = call.Ints(1)
	} else if call.Count(1) <= mostDims {
		dims = make([]int, call.Count(1))
	}
	dims, err := mpi.Dims(call.Int(0), dims)
	if err != nil {
		call.Refuse("the sizes that are given must divide the number of ranks", "%v", err)
	}
	return bind.IntList(dims)
}

// group is a group as one world rank holds it.
type group struct {
	mpi.Group
	holder int
}

func bindGroups() {
	for field, get := range map[string]func(group) int{
		"size": func(g group) int { return len(g.Group) }, "rank": func(g group) int { return g.Rank(g.holder) },
	} {
		groups.IntField(field, get)
		groups.Method("Get_"+field+"()", func(g group, _ *bind.Call) starlark.Value { return starlark.MakeInt(get(g)) })
	}
	check := func(call *bind.Call, err error) {
		if err != nil {
			call.Refuse("list each rank once, by its number in the group", "%v", err)
		}
	}
	for name, choose := range map[string]func(mpi.Group, []int) (mpi.Group, error){"Incl": mpi.Group.Include, "Excl": mpi.Group.Exclude} {
		groups.Method(name+"(ranks)", func(g group, call *bind.Call) starlark.Value {
			chosen, err := choose(g.Group, call.Ints(0))
			check(call, err)
			return groups.New(group{chosen, g.holder})
		})
	}
	groups.Action("Free()", func(group, *bind.Call) {})
	class := static("Group")
	for name, combine := range map[string]func(a, b mpi.Group) mpi.Group{
		"Union": mpi.Group.Union, "Intersection": mpi.Group.Intersection, "Difference": mpi.Group.Difference,
	} {
		class.Method(name+"(group1, group2)", func(_ stateless, call *bind.Call) starlark.Value {
			return groups.New(group{combine(groups.Arg(call, 0).Group, groups.Arg(call, 1).Group), call.ID})
		})
	}
	class.Method("Translate_ranks(group1, ranks1, group2)", func(_ stateless, call *bind.Call) starlark.Value {
		ranks, err := groups.Arg(call, 0).Translate(call.Ints(1), groups.Arg(call, 2).Group)
		check(call, err)
		return bind.IntList(ranks)
	})
}
