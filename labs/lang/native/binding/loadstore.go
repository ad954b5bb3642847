package binding

import (
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/labs/lang/native/process"
)

// The shim's record of an access is its code address, its first byte, its end, and 1 for a store.
const accessWords, mostAccesses = 4, 4096

// defineLoadsAndStores defines how a program that was compiled for it tells of its own accesses.
func (table functionTable) defineLoadsAndStores() {
	table.define("accesses", "const void *records, int count", unlisted|local|anytime, func(c *call) {
		at, count := c.pointer(), min(c.count(), mostAccesses)
		records := c.read([]datatype.Run{{At: at, Size: count * accessWords * wordSize}})
		for ; len(records) > 0; records = records[accessWords*wordSize:] {
			word := func(i int) int { return int(byteOrder.Uint64(records[i*wordSize:])) }
			write, name := word(3) != 0, "load"
			if write {
				name = "store"
			}
			c.process.MoveTo(int64(word(0)), name)
			c.checkAccess(datatype.Run{At: word(1), Size: max(word(2)-word(1), 0)}, write)
		}
	})
}

func (c *call) checkAccess(run datatype.Run, write bool) {
	runs := []datatype.Run{run}
	c.guards.Conflicts(run.At, run.End(), write, func(owner *use) bool {
		if !owner.reported && datatype.Overlap(owner.sorted, runs) {
			owner.reported = true
			access := mpi.AccessVerb(write) + " a buffer" + process.AtText(c.process.Place())
			c.world.ReportInUse(access, owner.call, owner.place)
		}
		return true
	})
	for m := range c.mirrorsAt(run) {
		if m.active {
			m.touch(runs, write)
		}
	}
}

// noteEpoch keeps track of whether a window's epochs are ones that its owner takes part in. Only then are the
// program's own accesses checked: under locks MPI lets it poll its window, which orders what follows unseen.
func (c *call) noteEpoch() {
	active := false
	switch c.function.name {
	case "Win_fence", "Win_post":
		active = true
	case "Win_lock", "Win_lock_all", "Win_sync":
	default:
		return
	}
	w := objectOf[*windowObject](c, winKind, c.named("win"))
	c.activate(w.base, active)
	for _, m := range w.attached {
		c.activate(m, active)
	}
}

func (s *session) activate(m *mirror, active bool) {
	if m.active != active {
		m.active = active
		s.process.Watch(m.Run, active)
	}
}
