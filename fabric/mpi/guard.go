package mpi

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
)

// guard is the Guard of a request, in memory that lab holds.
type guard = Guard[*Handle]

// guarded watches one allocation for uses of what its pending requests own.
type guarded struct{ Guards[*Handle] }

func (h *Handle) guard(b fabric.Buffer, receiving bool) {
	if !h.comm.Fabric.Checked {
		return
	}
	for piece := range b.Pieces {
		memory, offset := piece.Memory()
		if memory == nil || piece.Size() == 0 {
			continue
		}
		watcher := fabric.WatcherOf[*guarded](memory)
		if watcher == nil {
			watcher = new(guarded)
			memory.Watchers = append(memory.Watchers, watcher)
		}
		h.guards = append(h.guards, watcher.Add(h, offset, offset+piece.Size(), receiving))
	}
}

// Touched implements fabric.Watcher.
func (w *guarded) Touched(offset, size int, write bool) {
	w.Conflicts(offset, offset+size, write, func(h *Handle) bool {
		h.comm.ReportInUse(AccessVerb(write)+" a buffer"+check.At(h.comm.Locate()), h.call, h.place)
		return false
	})
}

// AccessVerb returns "reads" or "writes", for ReportInUse.
func AccessVerb(write bool) string {
	if write {
		return "writes"
	}
	return "reads"
}

// ReportInUse reports that the program, at its present line, uses the buffer of an earlier call that is
// still under way. The use completes "rank 0 ...": "writes a buffer at ring.c:9".
func (c *Comm) ReportInUse(use, call string, place *trace.Place) {
	c.Fabric.Report(trace.Finding{
		Kind:    trace.BufferInUse,
		Message: fmt.Sprintf("rank %d %s while its %s%s is still using it", c.ID, use, call, check.At(place)),
		Hint: "a buffer belongs to a nonblocking call until a Wait, a Test or the end of its epoch: " +
			"complete that first, or use another buffer",
	}.At(c.ID, place).At(c.ID, c.Place()))
}

// ReportOverlap reports that the present call sends from and receives into the same bytes.
func (c *Comm) ReportOverlap() {
	c.Fabric.Report(check.Mistake(c.process, trace.BufferInUse,
		"use two buffers, or else Sendrecv_replace or, in a collective, IN_PLACE",
		"receives into the buffer that it sends from"))
}

func overlap(a, b fabric.Buffer) bool {
	memory, start := a.Memory()
	other, otherStart := b.Memory()
	return memory != nil && memory == other && max(start, otherStart) < min(start+a.Size(), otherStart+b.Size())
}
