package binding

import (
	"maps"
	"slices"

	"fabriclab/fabric/mpi/window"
)

// releaseWindow releases the buffers of the operations on some targets.
func (c *call) releaseWindow(w *windowObject, targets ...int) {
	var all []completion
	for _, target := range targets {
		all = append(all, w.guarded[target]...)
		delete(w.guarded, target)
	}
	c.release(all)
}

func (w *windowObject) targets() []int { return slices.Sorted(maps.Keys(w.guarded)) }

// noteLocks follows a call that may lock or unlock. Under a lock, other ranks may poll what the program stores, so it
// must not run on past a call that pulls its windows: they would see its stores before their time.
func (c *call) noteLocks(w *windowObject) {
	c.locking = slices.DeleteFunc(c.locking, func(other *windowObject) bool { return other == w })
	if w.Locking() {
		c.locking = append(c.locking, w)
	}
	ranks := int64(0)
	for _, locked := range c.locking {
		ranks |= 1 << (locked.Comm.Rank() % 64)
	}
	c.process.Locking(ranks)
}

func (table functionTable) defineEpochs() {
	type windowCall = func(*window.Window)
	for name, run := range map[string]windowCall{
		"Win_unlock_all": (*window.Window).UnlockAll, "Win_flush_all": (*window.Window).FlushAll,
		"Win_flush_local_all": (*window.Window).FlushLocalAll, "Win_complete": (*window.Window).Complete,
	} {
		table.define(name, "MPI_Win win", 0, func(c *call) {
			w := c.window()
			run(w.Window)
			c.releaseWindow(w, w.targets()...)
			c.noteLocks(w)
		})
	}
	for name, run := range map[string]func(*window.Window, int){
		"Win_unlock": (*window.Window).Unlock, "Win_flush": (*window.Window).Flush,
		"Win_flush_local": (*window.Window).FlushLocal,
	} {
		table.define(name, "int rank, MPI_Win win", remote, func(c *call) {
			rank, w := c.int(), c.window()
			c.pullFor(w, rank)
			run(w.Window, rank)
			c.releaseWindow(w, rank)
			c.noteLocks(w)
		})
	}
	table.define("Win_fence", "int assertions, MPI_Win win", 0, func(c *call) {
		assertions, w := c.int(), c.window()
		w.Fence(assertions)
		c.releaseWindow(w, w.targets()...)
	})
	table.define("Win_lock", "int lock_type, int rank, int assertions, MPI_Win win", remote, func(c *call) {
		lock, rank, _, w := c.int(), c.int(), c.int(), c.window()
		if lock != lockExclusive && lock != lockShared {
			c.refuse("give MPI_LOCK_EXCLUSIVE or MPI_LOCK_SHARED", "has the lock type %d", lock)
		}
		c.pullFor(w, rank)
		w.Lock(rank, lock == lockExclusive)
		c.noteLocks(w)
	})
	table.define("Win_lock_all", "int assertions, MPI_Win win", 0, func(c *call) {
		_, w := c.int(), c.window()
		w.LockAll()
		c.noteLocks(w)
	})
	table.define("Win_sync", "MPI_Win win", 0, func(c *call) { c.window().Sync() })
	table.define("Win_wait", "MPI_Win win", 0, func(c *call) { c.window().Wait() })
	table.define("Win_test", "MPI_Win win, int *flag", 0, func(c *call) { c.give(truth(c.window().Test())) })
	for name, run := range map[string]func(*window.Window, []int){
		"Win_post": (*window.Window).Post, "Win_start": (*window.Window).Start,
	} {
		table.define(name, "MPI_Group group, int assertions, MPI_Win win", 0, func(c *call) {
			members, _, w := c.group(), c.int(), c.window()
			ranks, all := make([]int, len(members)), w.Comm.Group()
			for i, world := range members {
				ranks[i] = all.Rank(world)
			}
			run(w.Window, ranks)
		})
	}
}
