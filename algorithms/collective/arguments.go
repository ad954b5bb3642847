package collective

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

const (
	noRoot = mpi.Undefined
	// anySize stands for a size that the ranks need not agree on.
	anySize = trace.None
)

// announce marks the start of a library call. All ranks must give the same name, root, operator, type and size.
func announce(c *mpi.Comm, name string, root int, op string, like fabric.Buffer, size int) {
	peer := trace.None
	if uint(root) < uint(c.Size()) {
		peer = c.WorldRank(root)
	}
	c.Enter(name, peer, trace.None, size)
	if root != noRoot && peer == trace.None {
		refuse(c, trace.BadArgument, "the root is a rank of this communicator, and the same on all of them",
			"has root %d, but ranks run 0..%d", root, c.Size()-1)
	}
}

// refuse ends the rank with a finding whose message completes "rank 2's Bcast ...".
func refuse(c *mpi.Comm, kind trace.FindingKind, hint, format string, args ...any) {
	c.Fail(trace.Finding{Kind: kind, Hint: hint, Message: fmt.Sprintf("rank %d's %s ", c.ID, c.Call()) + fmt.Sprintf(format, args...)})
}

func refuseInPlace(c *mpi.Comm, b fabric.Buffer) {
	if b == InPlace {
		refuse(c, trace.BadArgument, "the other ranks pass their own buffer", "is IN_PLACE, which only the root's may be")
	}
}

func inputOf(send, recv fabric.Buffer) fabric.Buffer {
	if send == InPlace {
		return recv
	}
	return send
}

// duplicate returns a contiguous copy that an algorithm may spoil. A real library
// would send from the original, so the copy takes no time.
func duplicate(b fabric.Buffer) fabric.Buffer {
	b.Touch(false)
	copied := b.Scratch(b.Size())
	copied.CopyFrom(b)
	return copied
}

// fit returns the first size bytes of a buffer that must have as many.
func fit(c *mpi.Comm, b fabric.Buffer, size int, role string) fabric.Buffer {
	if b.Size() < size {
		refuse(c, trace.Truncation, "make the buffer large enough for the whole result",
			"needs %d bytes in its %s buffer, which has %d", size, role, b.Size())
	}
	return b.Slice(0, size)
}

// fitBlocks checks that a buffer is exactly one block for each rank.
func fitBlocks(c *mpi.Comm, all fabric.Buffer, block int, role string) fabric.Buffer {
	if all.Size() != block*c.Size() {
		refuse(c, trace.CollectiveMismatch, "a count is that of one rank's block, and the buffer holds one such block for each rank",
			"has blocks of %d bytes, so its %s buffer needs %d for %d ranks, but it has %d", block, role, block*c.Size(), c.Size(), all.Size())
	}
	return all
}

// blockOf returns the size of one rank's equal share of a buffer.
func blockOf(c *mpi.Comm, all fabric.Buffer, role string) int {
	if all.Len()%c.Size() != 0 {
		refuse(c, trace.BadArgument, "pad the buffer, or use the call that takes a count for each rank",
			"has %d elements in its %s buffer, which %d ranks cannot share equally", all.Len(), role, c.Size())
	}
	return all.Size() / c.Size()
}

func needOneEach(c *mpi.Comm, count int) {
	if count != c.Size() {
		refuse(c, trace.BadArgument, "give one for each rank, the caller included", "has %d blocks for %d ranks", count, c.Size())
	}
}

func joinEach(c *mpi.Comm, parts []fabric.Buffer) (fabric.Buffer, []int) {
	needOneEach(c, len(parts))
	return join(parts...)
}

// holdsAll reports whether the rank is one that has every rank's block.
func (call *Call) holdsAll(c *mpi.Comm) bool { return call.Root == noRoot || call.Root == c.Rank() }

// own announces a call with equal blocks, and returns the rank's own block, which in place lies within all.
func (call *Call) own(c *mpi.Comm, name string, block fabric.Buffer, all *fabric.Buffer) fabric.Buffer {
	if call.inPlace = block == InPlace && call.holdsAll(c); call.inPlace {
		size := all.Size() / c.Size()
		block = all.Slice(c.Rank()*size, (c.Rank()+1)*size)
	}
	announce(c, name, call.Root, "", block, block.Size())
	refuseInPlace(c, block)
	if role := "receive"; call.holdsAll(c) {
		if all == &call.Send {
			role = "send"
		}
		fitBlocks(c, *all, block.Size(), role)
	}
	return block
}

// ownOfMany returns the rank's own block in a v-form.
func (call *Call) ownOfMany(c *mpi.Comm, block fabric.Buffer, all []fabric.Buffer, sending bool) fabric.Buffer {
	switch {
	case !call.holdsAll(c):
		refuseInPlace(c, block)
	case block == InPlace:
		call.inPlace = true
		return all[c.Rank()]
	case sending:
		fit(c, all[c.Rank()], block.Size(), "receive")
	default:
		fit(c, block, all[c.Rank()].Size(), "receive")
	}
	return block
}
