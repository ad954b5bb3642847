package window

import (
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/rdma"
)

// attachment is memory of a dynamic window, with its address in the program.
type attachment struct {
	address int
	region  *rdma.Region
}

// overlapping returns the index of an attachment that meets some bytes, or else where they belong among the
// attachments, which are in order of address. Empty memory takes up its address.
func (w *Window) overlapping(address, size int) (int, bool) {
	return slices.BinarySearchFunc(w.attached, address, func(a attachment, address int) int {
		switch {
		case a.address+max(a.region.Buffer.Size(), 1) <= address:
			return -1
		case a.address >= address+max(size, 1):
			return 1
		}
		return 0
	})
}

// Attach adds contiguous memory to a dynamic window.
func (w *Window) Attach(address int, memory fabric.Buffer) {
	w.enter("Win_attach", trace.None, memory.Size())
	if w.Flavor != Dynamic {
		w.Comm.Refuse("make the window with Win_create_dynamic", "is given a window that is not dynamic")
	}
	i, found := w.overlapping(address, memory.Size())
	if found {
		w.Comm.Refuse("attach each byte once", "is given memory that overlaps %v", w.attached[i].region)
	}
	w.attached = slices.Insert(w.attached, i, attachment{address, w.endpoint.Expose(memory, "attached memory")})
}

// Detach takes away what Attach has added.
func (w *Window) Detach(address int) {
	w.enter("Win_detach", trace.None, trace.None)
	i, found := w.overlapping(address, 1)
	if !found || w.attached[i].address != address {
		w.Comm.Refuse("give it the address that Win_attach was given, once", "is given memory that is not attached")
	}
	w.attached[i].region.Deregister()
	w.attached = slices.Delete(w.attached, i, i+1)
}

// attachedAt returns where an operation on a dynamic window starts. Its first byte tells which memory is meant.
func (w *Window) attachedAt(to Target) rdma.Address {
	peer, first := w.peer(to.Rank), to.Displacement
	if len(to.Layout) > 0 {
		first += to.Layout[0].Offset
	}
	i, found := peer.overlapping(first, 1)
	if !found {
		w.Comm.Refuse(
			"in a dynamic window, a displacement is an address that the target has from Get_address, "+
				"and sends after its Win_attach",
			"reaches memory that rank %d has not attached",
			peer.Comm.ID,
		)
	}
	return peer.attached[i].region.At(to.Displacement - peer.attached[i].address)
}
