package binding

import (
	"math"
	"slices"

	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
)

func (table functionTable) defineDatatypes() {
	const old = "MPI_Datatype oldtype, "
	define := table.defineConstructor
	indexed := func(oneLength, inBytes bool) func(*call) *typeObject {
		return func(c *call) *typeObject { return c.indexed(oneLength, inBytes) }
	}
	define("Type_contiguous", "int count, "+old, func(c *call) *typeObject {
		count, old := c.count(), c.repeated()
		return c.compose(old.composition, 1, func(int) datatype.Block { return datatype.Block{Count: count, Type: old.Type} })
	})
	define("Type_vector", "int count, int blocklength, int stride, "+old, func(c *call) *typeObject {
		return c.vector(false)
	})
	define("Type_indexed", "int count, const int *blocklengths, const int *displacements, "+old, indexed(false, false))
	define("Type_create_indexed_block", "int count, int blocklength, const int *displacements, "+old, indexed(true, false))
	define("Type_create_hindexed_block", "int count, int blocklength, const MPI_Aint *displacements, "+old,
		indexed(true, true))
	// Older course material has MPI-1's names.
	for _, prefix := range []string{"Type_create_", "Type_"} {
		const blocks = "int count, const int *blocklengths, const MPI_Aint *displacements, "
		define(prefix+"hvector", "int count, int blocklength, MPI_Aint stride, "+old, func(c *call) *typeObject {
			return c.vector(true)
		})
		define(prefix+"hindexed", blocks+old, indexed(false, true))
		define(prefix+"struct", blocks+"const MPI_Datatype *types, ", structure)
	}
	for _, name := range []string{"Get_address", "Address"} {
		table.define(name, "const void *location, MPI_Aint *address", local, func(c *call) {
			c.give(int(c.take().value))
		})
	}
	define("Type_create_subarray", "int ndims, const int *sizes, const int *subsizes, const int *starts, int order, "+old,
		subarray)
	define("Type_create_darray", "int processes, int rank, int ndims, const int *gsizes, const int *distribs, "+
		"const int *dargs, const int *grid, int order, "+old, darray)
	define("Type_create_resized", old+"MPI_Aint lb, MPI_Aint extent, ", func(c *call) *typeObject {
		old := c.datatype()
		return &typeObject{Type: old.Resized(c.int(), c.int()), composition: old.composition}
	})
	define("Type_dup", old, func(c *call) *typeObject {
		old := c.datatype()
		return &typeObject{Type: old.Dup(), composition: old.composition, committed: old.committed}
	})
	table.define("Type_commit", "MPI_Datatype *datatype", local, func(c *call) {
		if t := objectOf[*typeObject](c, datatypeKind, c.through(c.take())); !t.committed {
			t.committed = true
		}
	})
	table.define("Type_free", "MPI_Datatype *datatype", local, func(c *call) { free[*typeObject](c, datatypeKind) })
	table.defineTypeQueries()
}

func (table functionTable) defineTypeQueries() {
	table.define("Type_size", "MPI_Datatype datatype, int *size", local, func(c *call) { c.giveCount(c.datatype().Size) })
	table.define("Type_size_x", "MPI_Datatype datatype, MPI_Count *size", local, func(c *call) {
		c.give(c.datatype().Size)
	})
	table.define("Type_extent", "MPI_Datatype datatype, MPI_Aint *extent", local, func(c *call) {
		c.give(c.datatype().Extent)
	})
	table.define("Type_lb", "MPI_Datatype datatype, MPI_Aint *lb", local, func(c *call) { c.give(c.datatype().Lower) })
	table.define("Type_ub", "MPI_Datatype datatype, MPI_Aint *ub", local, func(c *call) {
		t := c.datatype()
		c.give(t.Lower + t.Extent)
	})
	for suffix, bounds := range map[string]string{
		"": "MPI_Aint *lb, MPI_Aint *extent", "_x": "MPI_Count *lb, MPI_Count *extent",
	} {
		table.define("Type_get_extent"+suffix, "MPI_Datatype datatype, "+bounds, local|steady, func(c *call) {
			t := c.datatype()
			c.giveSteady(t.Lower, t.Extent)
		})
		table.define("Type_get_true_extent"+suffix, "MPI_Datatype datatype, "+bounds, local, func(c *call) {
			span := datatype.Span(c.datatype().Runs)
			c.give(span.At)
			c.give(span.Size)
		})
	}
	table.defineNaming("Type", "MPI_Datatype datatype", func(c *call) string { return c.datatype().name })
}

// giveCount stores MPI_UNDEFINED in an int that is too small, as MPI says.
func (c *call) giveCount(count int) {
	if count > math.MaxInt32 && c.function.widths[c.next] == intSize {
		count = mpi.Undefined
	}
	c.give(count)
}

// repeated takes a datatype that a new one is to hold many times.
func (c *call) repeated() *typeObject {
	t := c.datatype()
	c.world.CheckExtent(t.Type)
	return t
}

func (c *call) compose(of composition, n int, block func(int) datatype.Block) *typeObject {
	t, err := datatype.Compose(n, block)
	c.check(err)
	return &typeObject{Type: t, composition: of}
}

// unit is the bytes in which displacements over a type are given.
func unit(old *typeObject, inBytes bool) int {
	if inBytes {
		return 1
	}
	return old.Extent
}

func (c *call) vector(inBytes bool) *typeObject {
	count, length, stride, old := c.count(), c.count(), int(c.take().value), c.repeated()
	return c.compose(composition{old.base, old.addressed || inBytes}, count, func(i int) datatype.Block {
		return datatype.Block{At: i * stride * unit(old, inBytes), Count: length, Type: old.Type}
	})
}

func (c *call) indexed(oneLength, inBytes bool) *typeObject {
	count, lengths := c.count(), []int(nil)
	if oneLength {
		lengths = []int{c.count()}
	} else {
		lengths = c.counts(c.take(), count)
	}
	displacements, old := c.array(c.take(), count), c.repeated()
	return c.compose(composition{old.base, old.addressed || inBytes}, count, func(i int) datatype.Block {
		return datatype.Block{At: displacements[i] * unit(old, inBytes), Count: lengths[i%len(lengths)], Type: old.Type}
	})
}

func structure(c *call) *typeObject {
	count := c.count()
	lengths, displacements, handles := c.counts(c.take(), count), c.array(c.take(), count), c.take()
	var types []*typeObject
	var base *typeObject
	for i, handle := range c.array(handles, count) {
		t := objectOf[*typeObject](c, datatypeKind, argument{int64(handle), handles.index})
		types = append(types, t)
		if lengths[i] > 1 {
			c.world.CheckExtent(t.Type)
		}
		if i == 0 {
			base = t.base
		} else if t.base != base {
			base = nil
		}
	}
	return c.compose(composition{base, true}, count, func(i int) datatype.Block {
		return datatype.Block{At: displacements[i], Count: lengths[i], Type: types[i].Type}
	})
}

// slowestFirst takes an array's order.
func (c *call) slowestFirst() bool {
	order := c.int()
	if order != orderC && order != orderFortran {
		c.refuse("give MPI_ORDER_C or MPI_ORDER_FORTRAN", "has the order %d", order)
	}
	return order == orderC
}

func subarray(c *call) *typeObject {
	dimensions := c.count()
	sizes, lengths, starts := c.ints(dimensions), c.ints(dimensions), c.ints(dimensions)
	c.world.CheckSubarray(sizes, lengths, starts)
	if c.slowestFirst() {
		slices.Reverse(sizes)
		slices.Reverse(lengths)
		slices.Reverse(starts)
	}
	old := c.repeated()
	t, err := old.Subarray(sizes, lengths, starts)
	c.check(err)
	return &typeObject{Type: t, composition: old.composition}
}

func darray(c *call) *typeObject {
	ranks, rank, n := c.count(), c.int(), c.count()
	sizes, ways := c.ints(n), []mpi.Distribution(nil)
	for _, way := range c.ints(n) {
		ways = append(ways, mpi.Distribution(way))
	}
	shares := c.world.Deal(ranks, rank, sizes, ways, c.ints(n), c.ints(n))
	if c.slowestFirst() {
		slices.Reverse(shares)
	}
	old := c.repeated()
	t, err := old.Darray(shares)
	c.check(err)
	return &typeObject{Type: t, composition: old.composition}
}
