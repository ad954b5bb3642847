package native

import (
	"maps"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/rdma"
	"fabriclab/fabric/window"
	"fabriclab/labs/native/datatype"
	"fabriclab/labs/native/wire"
)

func (c *call) window() *mirror { return objectOf[*mirror](c, winKind, c.take()) }

func init() {
	define("Win_create", "void *basebuf, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win", 0, func(c *call) {
		base, size := c.take(), c.count()
		if size > 0 {
			c.pointerOf(base)
		}
		if room := int(c.declared[0].Room); room >= 0 && size > room {
			c.refuse("a window's size is in bytes", "exposes %d bytes of memory that has %d", size, room)
		}
		c.giveNew(winKind, c.expose(datatype.Run{At: int(base.value), Size: size}))
	})
	define("Win_allocate", "MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win", 0, func(c *call) {
		size := c.count()
		m := c.expose(datatype.Run{At: c.allocate(size), Size: size})
		m.allocated = true
		c.giveWord(m.At)
		c.giveNew(winKind, m)
	})
	define("Win_free", "MPI_Win *win", remote, func(c *call) {
		m := free[*mirror](c, winKind)
		m.Free()
		c.pushWindow(m)
		c.batch.Add(wire.Release, nil, int64(m.shadow))
		if c.mirrors = slices.DeleteFunc(c.mirrors, func(other *mirror) bool { return other == m }); m.allocated {
			c.batch.Add(wire.Release, nil, int64(m.At))
		}
	})
	define("Win_get_group", "MPI_Win win, MPI_Group *group", local, func(c *call) { c.giveGroup(c.window().Comm.Group(), nil) })
	defineNaming("Win", "MPI_Win win", func(c *call) string {
		c.window()
		return ""
	})
	defineEpochs()
	defineAccesses()
}

func (c *call) expose(memory datatype.Run) *mirror {
	unit := c.int()
	c.hints()
	m := &mirror{Run: memory, shadow: c.allocate(memory.Size), agreed: make([]byte, memory.Size), lent: map[int][]settlement{}}
	m.Window = &window.Window{Memory: fabric.NewBuffer(fabric.Byte, memory.Size)}
	c.pullWindows(m)
	m.Window = window.Create(c.comm(), collectives, m.Memory, unit)
	c.mirrors = append(c.mirrors, m)
	return m
}

// settleWindow ends the loans of the operations on some targets.
func (c *call) settleWindow(m *mirror, targets ...int) {
	var all []settlement
	for _, target := range targets {
		all = append(all, m.lent[target]...)
		delete(m.lent, target)
	}
	c.settle(all)
}

func (m *mirror) targets() []int { return slices.Sorted(maps.Keys(m.lent)) }

// toward readies a remote call for its target, which may be the rank's own window.
func (c *call) toward(m *mirror, rank int) {
	if rank == m.Comm.Rank() {
		c.pull()
	}
}

func defineEpochs() {
	type windowCall = func(*window.Window)
	for name, run := range map[string]windowCall{
		"Win_unlock_all": (*window.Window).UnlockAll, "Win_flush_all": (*window.Window).FlushAll,
		"Win_flush_local_all": (*window.Window).FlushLocalAll, "Win_complete": (*window.Window).Complete,
	} {
		define(name, "MPI_Win win", 0, func(c *call) {
			m := c.window()
			run(m.Window)
			c.settleWindow(m, m.targets()...)
		})
	}
	for name, run := range map[string]func(*window.Window, int){
		"Win_unlock": (*window.Window).Unlock, "Win_flush": (*window.Window).Flush, "Win_flush_local": (*window.Window).FlushLocal,
	} {
		define(name, "int rank, MPI_Win win", remote, func(c *call) {
			rank, m := c.int(), c.window()
			c.toward(m, rank)
			run(m.Window, rank)
			c.settleWindow(m, rank)
		})
	}
	define("Win_fence", "int assertions, MPI_Win win", 0, func(c *call) {
		assertions, m := c.int(), c.window()
		m.Fence(assertions)
		c.settleWindow(m, m.targets()...)
	})
	define("Win_lock", "int lock_type, int rank, int assertions, MPI_Win win", remote, func(c *call) {
		lock, rank, _, m := c.int(), c.int(), c.int(), c.window()
		if lock != lockExclusive && lock != lockShared {
			c.refuse("give MPI_LOCK_EXCLUSIVE or MPI_LOCK_SHARED", "has the lock type %d", lock)
		}
		c.toward(m, rank)
		m.Lock(rank, lock == lockExclusive)
	})
	define("Win_lock_all", "int assertions, MPI_Win win", 0, func(c *call) {
		c.int()
		c.window().LockAll()
	})
	define("Win_sync", "MPI_Win win", 0, func(c *call) { c.window().Sync() })
	define("Win_wait", "MPI_Win win", 0, func(c *call) { c.window().Wait() })
	define("Win_test", "MPI_Win win, int *flag", 0, func(c *call) { c.give(truth(c.window().Test())) })
	for name, run := range map[string]func(*window.Window, []int){"Win_post": (*window.Window).Post, "Win_start": (*window.Window).Start} {
		define(name, "MPI_Group group, int assertions, MPI_Win win", 0, func(c *call) {
			members, _, m := c.group(), c.int(), c.window()
			ranks, all := make([]int, len(members)), m.Comm.Group()
			for i, world := range members {
				ranks[i] = all.Rank(world)
			}
			run(m.Window, ranks)
		})
	}
}

// access is a one-sided operation's window and target.
type access struct {
	*mirror
	window.Target
}

// access takes a target's rank and displacement.
func (c *call) access() access {
	a := access{objectOf[*mirror](c, winKind, c.named("win")), window.Target{Rank: c.int(), Displacement: int(c.take().value)}}
	c.toward(a.mirror, a.Rank)
	return a
}

// laidOut is access followed by the target's count and datatype, which must agree with the origin's.
func (c *call) laidOut(origin triple) access {
	a := c.access()
	count, t := c.count(), c.committed(c.take())
	runs, err := datatype.Block{Count: count, Type: t.Type}.AppendRuns(nil)
	c.check(err)
	a.Layout = []rdma.Extent{}
	for _, run := range runs {
		a.Layout = append(a.Layout, rdma.Extent{Offset: run.At, Size: run.Size})
	}
	if mine := c.committed(origin.datatype); !mine.Signature.Agrees(t.Signature, min(count*t.Size, c.countOf(origin.count)*mine.Size)) {
		c.fail(trace.TypeMismatch, "MPI converts nothing: use one type on both sides",
			"has %s at the origin, but %s at the target", mine.Signature, t.Signature)
	}
	return a
}

// origin checks a buffer, which for MPI_PROC_NULL need not exist.
func (c *call) origin(t triple, a access) region { return c.region(t, truth(a.Rank != mpi.ProcNull)) }

// issued lends the call's buffers until the epoch is closed or flushed.
func (c *call) issued(a access) {
	c.lend(c.uses)
	for _, u := range c.uses {
		limit := whole
		if a.Layout != nil && u.receiving {
			limit = 0
			for _, run := range a.Layout {
				limit += run.Size
			}
		}
		a.lent[a.Rank] = append(a.lent[a.Rank], settlement{u, limit})
	}
}

// defineAccess also defines the form with a request, which completes locally before it returns.
func defineAccess(name, parameters, attach string, traits trait, issue func(*call) access) {
	parameters += "MPI_Win win"
	define(name, parameters, remote|traits, func(c *call) { c.issued(issue(c)) }).attach = attach
	define("R"+strings.ToLower(name), parameters+andStarted, remote, func(c *call) {
		a := issue(c)
		c.issued(a)
		a.FlushLocal(a.Rank)
		c.settleWindow(a.mirror, a.Rank)
		c.register(&request{handle: c.world.Completed(c.function.name)})
	}).attach = attach
}

func defineAccesses() {
	const (
		origin = "void *originbuf, int origin_count, MPI_Datatype origin_datatype, "
		place  = "int target_rank, MPI_Aint target_disp, "
		target = place + "int target_count, MPI_Datatype target_datatype, "
		attach = "target_rank == MPI_PROC_NULL || attach(originbuf, origin_count, size_of(origin_datatype))"
	)
	defineAccess("Put", "const "+origin+target, attach, ahead, func(c *call) access {
		t := c.triple()
		a := c.laidOut(t)
		a.Put(c.in(c.origin(t, a)), a.Target)
		return a
	})
	defineAccess("Get", origin+target, attach, ahead, func(c *call) access {
		t := c.triple()
		a := c.laidOut(t)
		a.Get(c.out(c.origin(t, a)), a.Target)
		return a
	})
	defineAccess("Accumulate", "const "+origin+target+"MPI_Op op, ", attach, ahead, func(c *call) access {
		t := c.triple()
		a := c.laidOut(t)
		a.Accumulate(c.in(c.origin(t, a)), a.Target, c.operator(t.datatype, c.take()))
		return a
	})
	defineAccess("Get_accumulate", "const "+origin+"void *resultbuf, int result_count, MPI_Datatype result_datatype, "+target+"MPI_Op op, ", "1", 0, func(c *call) access {
		t, result := c.triple(), c.triple()
		a := c.laidOut(result)
		op := c.operator(result.datatype, c.take())
		a.GetAccumulate(c.operand(t, a, op), c.out(c.origin(result, a)), a.Target, op)
		return a
	})
	one := argument{value: 1}
	define("Fetch_and_op", "const void *originbuf, void *resultbuf, MPI_Datatype datatype, "+place+"MPI_Op op, MPI_Win win", remote, func(c *call) {
		value, result, t, a := c.take(), c.take(), c.take(), c.access()
		op := c.operator(t, c.take())
		a.FetchAndOp(c.operand(triple{value, one, t}, a, op), c.out(c.origin(triple{result, one, t}, a)), a.Target, op)
		c.issued(a)
	})
	define("Compare_and_swap", "const void *originbuf, const void *comparebuf, void *resultbuf, MPI_Datatype datatype, "+place+"MPI_Win win", remote, func(c *call) {
		value, compare, result, t, a := c.take(), c.take(), c.take(), c.take(), c.access()
		a.CompareAndSwap(c.in(c.origin(triple{value, one, t}, a)), c.in(c.origin(triple{compare, one, t}, a)), c.out(c.origin(triple{result, one, t}, a)), a.Target)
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
