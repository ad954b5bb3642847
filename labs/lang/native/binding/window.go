package binding

import (
	"maps"
	"slices"

	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/fabric/mpi/window"
)

// windowObject is what an MPI_Win names.
type windowObject struct {
	*window.Window
	// base is empty in a dynamic window, which has the attached memory instead.
	base     *mirror
	attached map[int]*mirror
	shared   *sharedMemory // nil unless other ranks reach base by loads and stores
	// guarded holds the buffers of the operations that are under way, by target.
	guarded map[int][]completion
}

func (c *call) window() *windowObject { return objectOf[*windowObject](c, winKind, c.take()) }

func (table functionTable) defineWindows() {
	const allocation = "MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win"
	table.define("Win_create", "void *basebuf, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win",
		0, func(c *call) {
			c.giveWindow(c.createWindow(window.Created, c.exposed(), c.int()))
		})
	table.define("Win_allocate", allocation, 0, func(c *call) { c.allocateWindow(window.Allocated) })
	table.define("Win_allocate_shared", allocation, 0, (*call).allocateShared)
	table.define("Win_shared_query", "MPI_Win win, int rank, MPI_Aint *size, int *disp_unit, void *baseptr", local,
		(*call).queryShared)
	table.define("Win_free", "MPI_Win *win", remote, func(c *call) {
		w := free[*windowObject](c, winKind)
		w.Free()
		for _, address := range slices.Sorted(maps.Keys(w.attached)) {
			c.dropMirror(w.attached[address])
		}
		if w.shared != nil {
			c.process.Unmap(w.shared.segment, w.shared.address)
			return
		}
		if w.Flavor == window.Allocated || w.Flavor == window.Shared {
			c.forgetMirror(w.base)
			c.process.Release(w.base.At)
		} else {
			c.dropMirror(w.base)
		}
	})
	table.define("Win_get_group", "MPI_Win win, MPI_Group *group", local, func(c *call) {
		c.giveGroup(c.window().Comm.Group(), nil)
	})
	table.defineNaming("Win", "MPI_Win win", func(c *call) string {
		c.window()
		return ""
	})
	table.defineDynamicWindows()
}

func (table functionTable) defineDynamicWindows() {
	table.define("Win_create_dynamic", "MPI_Info info, MPI_Comm comm, MPI_Win *win", 0, func(c *call) {
		c.giveWindow(c.createWindow(window.Dynamic, datatype.Run{}, 1))
	})
	table.define("Win_attach", "MPI_Win win, void *basebuf, MPI_Aint size", remote, func(c *call) {
		w, m := c.window(), c.newMirror(c.exposed())
		w.Attach(m.At, m.memory)
		w.attached[m.At] = m
	})
	table.define("Win_detach", "MPI_Win win, const void *base", remote, func(c *call) {
		w, address := c.window(), int(c.take().value)
		w.Detach(address)
		c.dropMirror(w.attached[address])
		delete(w.attached, address)
	})
}

// exposed takes the address and the size of a window's memory.
func (c *call) exposed() datatype.Run {
	base, size := c.take(), c.count()
	if size > 0 {
		c.pointerOf(base)
	}
	if room := int(c.declaredOf(base).Room); room >= 0 && size > room {
		c.refuse("a window's size is in bytes", "exposes %d bytes of memory that has %d", size, room)
	}
	return datatype.Run{At: int(base.value), Size: size}
}

// createWindow takes the hints and the communicator.
func (c *call) createWindow(flavor window.Flavor, memory datatype.Run, unit int) (*windowObject, *mpi.Info) {
	hints, m := c.hints(), c.newMirror(memory)
	return newWindow(c.comm(), flavor, m, unit), hints
}

func newWindow(comm *mpi.Comm, flavor window.Flavor, m *mirror, unit int) *windowObject {
	w := &windowObject{
		Window:   window.Create(comm, collectives, m.memory, unit),
		base:     m,
		attached: map[int]*mirror{},
		guarded:  map[int][]completion{},
	}
	w.Flavor = flavor
	return w
}

func (c *call) giveWindow(w *windowObject, hints *mpi.Info) {
	handle := c.newHandle(winKind, w)
	c.annotation(handle).hints = window.Hints().Accept(hints)
	c.give(int(handle))
}

func (c *call) allocateWindow(flavor window.Flavor) {
	size, unit, hints := c.count(), c.int(), c.hints()
	w := newWindow(c.comm(), flavor, c.mirrorOfZeros(datatype.Run{At: c.process.Allocate(size), Size: size}), unit)
	c.give(w.base.At)
	c.giveWindow(w, hints)
}
