package binding

import (
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/fabric/mpi/window"
	"fabriclab/fabric/rdma"
)

// access is a one-sided operation's window and target.
type access struct {
	*windowObject
	window.Target
	items datatype.Block // at the target, if the call describes them
}

// access takes a target's rank and displacement.
func (c *call) access() access {
	a := access{windowObject: objectOf[*windowObject](c, winKind, c.named("win"))}
	a.Target = window.Target{Rank: c.int(), Displacement: int(c.take().value)}
	c.pullFor(a.windowObject, a.Rank)
	return a
}

// typedAccess is access followed by the target's count and datatype, which must agree with the origin's.
func (c *call) typedAccess(origin triple) access {
	a := c.access()
	count, t := c.count(), c.committed(c.take())
	if count > 1 {
		c.world.CheckExtent(t.Type)
	}
	a.items = datatype.Block{Count: count, Type: t.Type}
	runs, err := a.items.AppendRuns(nil)
	c.check(err)
	a.Layout = []rdma.Extent{}
	for _, run := range runs {
		a.Layout = append(a.Layout, rdma.Extent{Offset: run.At, Size: run.Size})
	}
	c.checkOrigin(origin, a.items)
	return a
}

func (c *call) checkOrigin(origin triple, target datatype.Block) {
	mine, theirs := c.committed(origin.datatype), target.Type
	if !mine.Signature.Agrees(theirs.Signature, min(target.Count*theirs.Size, c.countOf(origin.count)*mine.Size)) {
		c.fail(trace.TypeMismatch, "MPI converts nothing: use one type on both sides",
			"has %s at the origin, but %s at the target", mine.Signature, theirs.Signature)
	}
}

// origin checks a buffer, which for MPI_PROC_NULL need not exist.
func (c *call) origin(t triple, a access) region { return c.region(t, truth(a.Rank != mpi.ProcNull)) }

// issued guards the call's buffers until the epoch is closed or flushed.
func (c *call) issued(a access) {
	c.guard(c.uses)
	for _, u := range c.uses {
		limit := whole
		if a.Layout != nil && u.receiving {
			limit = 0
			for _, run := range a.Layout {
				limit += run.Size
			}
		}
		a.guarded[a.Rank] = append(a.guarded[a.Rank], completion{u, limit})
	}
}

// defineAccess also defines the form with a request, which completes locally before it returns.
func (table functionTable) defineAccess(name, parameters, attach string, traits trait, issue func(*call) access) {
	parameters += "MPI_Win win"
	table.define(name, parameters, remote|traits, func(c *call) { c.issued(issue(c)) }).attach = attach
	table.define("R"+strings.ToLower(name), parameters+andStarted, remote, func(c *call) {
		a := issue(c)
		c.issued(a)
		a.FlushLocal(a.Rank)
		c.releaseWindow(a.windowObject, a.Rank)
		c.register(&request{handle: c.world.Completed(c.function.name)})
	}).attach = attach
}

func (table functionTable) defineOneSided() {
	const (
		origin = "void *originbuf, int origin_count, MPI_Datatype origin_datatype, "
		place  = "int target_rank, MPI_Aint target_disp, "
		target = place + "int target_count, MPI_Datatype target_datatype, "
		attach = "target_rank == MPI_PROC_NULL || attach(originbuf, origin_count, size_of(origin_datatype))"
	)
	table.defineAccess("Put", "const "+origin+target, attach, noAnswer, func(c *call) access {
		t := c.triple()
		a := c.typedAccess(t)
		a.Put(c.in(c.origin(t, a)), a.Target)
		return a
	})
	table.defineAccess("Get", origin+target, attach, noAnswer, func(c *call) access {
		t := c.triple()
		a := c.typedAccess(t)
		a.Get(c.out(c.origin(t, a)), a.Target)
		return a
	})
	table.defineAccess("Accumulate", "const "+origin+target+"MPI_Op op, ", attach, noAnswer, func(c *call) access {
		t := c.triple()
		a := c.typedAccess(t)
		a.Accumulate(c.in(c.origin(t, a)), a.Target, c.operator(t.datatype, c.take()))
		return a
	})
	table.defineAccess("Get_accumulate",
		"const "+origin+"void *resultbuf, int result_count, MPI_Datatype result_datatype, "+target+"MPI_Op op, ", "1", 0,
		func(c *call) access {
			t, result := c.triple(), c.triple()
			a := c.typedAccess(result)
			op := c.operator(result.datatype, c.take())
			if op != mpi.NoOp {
				c.checkOrigin(t, a.items)
			}
			a.GetAccumulate(c.operand(t, a, op), c.out(c.origin(result, a)), a.Target, op)
			return a
		})
	one := argument{value: 1}
	table.define("Fetch_and_op",
		"const void *originbuf, void *resultbuf, MPI_Datatype datatype, "+place+"MPI_Op op, MPI_Win win", remote,
		func(c *call) {
			value, result, t, a := c.take(), c.take(), c.take(), c.access()
			c.world.CheckElement(c.committed(t).Type)
			op := c.operator(t, c.take())
			a.FetchAndOp(c.operand(triple{value, one, t}, a, op), c.out(c.origin(triple{result, one, t}, a)), a.Target, op)
			c.issued(a)
		})
	table.define("Compare_and_swap",
		"const void *originbuf, const void *comparebuf, void *resultbuf, MPI_Datatype datatype, "+place+"MPI_Win win",
		remote, func(c *call) {
			value, compare, result, t, a := c.take(), c.take(), c.take(), c.take(), c.access()
			c.world.CheckElement(c.committed(t).Type)
			a.CompareAndSwap(c.in(c.origin(triple{value, one, t}, a)), c.in(c.origin(triple{compare, one, t}, a)),
				c.out(c.origin(triple{result, one, t}, a)), a.Target)
			c.issued(a)
		})
}

// operand is the origin buffer of a call that fetches, which MPI_NO_OP ignores.
func (c *call) operand(t triple, a access, op *mpi.Op) fabric.Buffer {
	if op == mpi.NoOp {
		return fabric.Buffer{}
	}
	return c.in(c.origin(t, a))
}
