package native

import (
	"maps"
	"slices"

	"fabriclab/fabric"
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
