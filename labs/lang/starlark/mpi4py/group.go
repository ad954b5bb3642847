package mpi4py

import (
	"go.starlark.net/starlark"

	"fabriclab/fabric/mpi"
	"fabriclab/labs/lang/starlark/bind"
)

// group is a group as one world rank holds it.
type group struct {
	mpi.Group
	holder int
}

var groups = bind.NewClass[group]("Group")

func init() {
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
	for name, choose := range map[string]func(mpi.Group, []int) (mpi.Group, error){
		"Incl": mpi.Group.Include, "Excl": mpi.Group.Exclude,
	} {
		groups.Method(name+"(ranks)", func(g group, call *bind.Call) starlark.Value {
			chosen, err := world(call).DeriveGroup(name, g.Group, call.Ints(0), choose)
			check(call, err)
			return groups.New(group{chosen, g.holder})
		})
	}
	groups.Action("Free()", func(group, *bind.Call) {})
	groups.Method("Dup()", func(g group, _ *bind.Call) starlark.Value { return groups.New(g) })
	class := static("Group")
	for name, combine := range map[string]func(a, b mpi.Group) mpi.Group{
		"Union": mpi.Group.Union, "Intersection": mpi.Group.Intersection, "Difference": mpi.Group.Difference,
	} {
		class.Method(name+"(group1, group2)", func(_ stateless, call *bind.Call) starlark.Value {
			// Combining cannot fail.
			combined, _ := world(call).DeriveGroup(name, groups.Arg(call, 0).Group, groups.Arg(call, 1).Group,
				func(a mpi.Group, b []int) (mpi.Group, error) { return combine(a, b), nil })
			return groups.New(group{combined, call.ID})
		})
	}
	class.Method("Compare(group1, group2)", func(_ stateless, call *bind.Call) starlark.Value {
		return starlark.MakeInt(int(groups.Arg(call, 0).Compare(groups.Arg(call, 1).Group)))
	})
	class.Method("Translate_ranks(group1, ranks1, group2)", func(_ stateless, call *bind.Call) starlark.Value {
		ranks, err := groups.Arg(call, 0).Translate(call.Ints(1), groups.Arg(call, 2).Group)
		check(call, err)
		return bind.IntList(ranks)
	})
}
