package library

import (
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/mpi"
)

// nothing is an absent buffer.
var nothing fabric.Buffer

// refuse ends the rank with a finding whose message completes "rank 2's Bcast ...".
func refuse(c *mpi.Comm, kind trace.FindingKind, hint, format string, args ...any) {
	c.Fail(check.Mistake(c.Process(), kind, hint, format, args...))
}

func refuseInPlace(c *mpi.Comm, name string, b fabric.Buffer) {
	if b == InPlace {
		c.Enter(name, trace.None, trace.None, trace.None)
		c.Refuse("the other ranks pass their own buffer", "is given IN_PLACE, which only the root's may be")
	}
}

func needOneEach(c *mpi.Comm, name string, count int) {
	if count != c.Size() {
		c.Enter(name, trace.None, trace.None, trace.None)
		c.Refuse("give one for each rank, the caller included", "has %d blocks for %d ranks", count, c.Size())
	}
}

func inputOf(send, recv fabric.Buffer) fabric.Buffer {
	if send == InPlace {
		return recv
	}
	return send
}

// ownBlock returns the rank's own block, which in place lies within all.
func ownBlock(c *mpi.Comm, block, all fabric.Buffer) fabric.Buffer {
	if block != InPlace {
		return block
	}
	count := all.Len() / c.Size()
	return all.Range(c.Rank()*count, (c.Rank()+1)*count)
}

// needVector checks that a buffer of a reduction has exactly a type and a size, since MPI takes one count for both.
func needVector(c *mpi.Comm, b fabric.Buffer, t fabric.Type, size int, role string) {
	kind := trace.BadArgument
	switch {
	case size > 0 && b.Size() > 0 && b.Type != t:
		kind = trace.TypeMismatch
	case b.Size() < size:
		kind = trace.Truncation
	case b.Size() == size:
		return
	}
	refuse(c, kind, "a reduction has one count and one type: give a buffer, or a slice of one, of exactly that length",
		"needs %d %s in its %s buffer, which has %d %s", size/t.Size(), t, role, b.Len(), b.Type)
}

// needBlocks checks that a buffer is exactly one block for each rank.
func needBlocks(c *mpi.Comm, all fabric.Buffer, block int, role string) {
	if all.Size() != block*c.Size() {
		refuse(c, trace.CollectiveMismatch,
			"a count is that of one rank's block, and the buffer holds one such block for each rank",
			"has blocks of %d bytes, so its %s buffer needs %d for %d ranks, but it has %d", block, role,
			block*c.Size(), c.Size(), all.Size())
	}
}

// blockOf returns the size of one rank's equal share of a send buffer.
func blockOf(c *mpi.Comm, all fabric.Buffer) int {
	if all.Len()%c.Size() != 0 {
		c.Refuse("pad the buffer, or use the call that takes a count for each rank",
			"sends %d elements, which %d ranks cannot share equally", all.Len(), c.Size())
	}
	return all.Size() / c.Size()
}
