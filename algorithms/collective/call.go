// Package collective holds the collective algorithms that run on the hosts, the
// library that chooses among them, and the harness that makes programs of them.
package collective

import (
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// Kind names a collective.
type Kind string

// The collectives.
const (
	KindBarrier       Kind = "barrier"
	KindBcast         Kind = "bcast"
	KindReduce        Kind = "reduce"
	KindAllreduce     Kind = "allreduce"
	KindAllgather     Kind = "allgather"
	KindAlltoall      Kind = "alltoall"
	KindGather        Kind = "gather"
	KindScatter       Kind = "scatter"
	KindReduceScatter Kind = "reduce-scatter"
	KindScan          Kind = "scan"
)

// Kinds lists the collectives in the catalog's order.
var Kinds = []Kind{
	KindBarrier, KindBcast, KindReduce, KindAllreduce, KindAllgather,
	KindAlltoall, KindGather, KindScatter, KindReduceScatter, KindScan,
}

// Rooted reports whether one rank plays a special part.
func (k Kind) Rooted() bool {
	return k == KindBcast || k == KindReduce || k == KindGather || k == KindScatter
}

// Reduces reports whether the collective has an operator.
func (k Kind) Reduces() bool {
	return k == KindReduce || k == KindAllreduce || k == KindReduceScatter || k == KindScan
}

// PerRank reports whether the collective's size is that of one rank's block, and not of a whole vector.
func (k Kind) PerRank() bool {
	return k == KindAllgather || k == KindAlltoall || k == KindGather || k == KindScatter
}

// Call is one rank's arguments to one collective.
type Call struct {
	// Data is the vector of a broadcast or a reduction, which works on it in place.
	// A reduction's is contiguous, and is scrap afterwards wherever it holds no result.
	Data fabric.Buffer
	// Send and Recv belong to the collectives that move blocks. Reduce-scatter leaves its result in Recv.
	Send, Recv fabric.Buffer
	Op         *mpi.Op
	Root       int

	radix, segment int
	scratch        fabric.Buffer
	// In a v-form, these say where each rank's block starts, and then where the last ends.
	sendStarts, recvStarts []int
	inPlace                bool // the rank's own block is already where it belongs
	exclusive              bool // a scan leaves out the rank's own vector
}

// nothing is the payload of a signal.
var nothing fabric.Buffer

// A collective's messages have a context of their own and arrive in order, so one tag serves them all.
const tag = 0

// fewPeers is how many children or requests fit on the stack.
const fewPeers = 16

// keep moves the rank's own block, which needs no message.
func (call *Call) keep(c *mpi.Comm, to, from fabric.Buffer) {
	if !call.inPlace {
		c.Copy(to, from)
	}
}

// spare returns space for another vector like Data. A workload's calls share it.
func (call *Call) spare() fabric.Buffer {
	if call.scratch.Size() != call.Data.Size() {
		call.scratch = call.Data.Scratch(call.Data.Size())
	}
	return call.scratch
}

// item returns the bytes within which Data must not be cut.
func (call *Call) item() int {
	op, size := call.Op, call.Data.Size()
	if op == nil {
		return 1
	}
	// Only a user's operator itself knows where its items end in untyped bytes.
	item, opaque := op.ItemSize(call.Data), call.Data.Type == fabric.Byte && op.Item == 0 && !op.Predefined()
	if opaque || size%item != 0 {
		return max(size, 1)
	}
	return item
}

// segments cuts Data into pieces of the chosen size, or leaves it whole.
func (call *Call) segments(c *mpi.Comm) (blocks, int) {
	size, item := call.Data.Size(), call.item()
	length := max(call.segment/item, 1) * item
	if call.segment == 0 || length >= size || c.Size() == 1 {
		return blocks{whole: call.Data, each: size}, 1
	}
	return blocks{whole: call.Data, each: length}, (size + length - 1) / length
}

// merge combines a peer's partial result into mine, keeping the ranks' order. It may spoil theirs.
func merge(c *mpi.Comm, op *mpi.Op, mine, theirs fabric.Buffer, theirsFirst bool) {
	switch {
	case mine.Size() == 0:
	case theirsFirst || op.Commutative:
		c.Combine(op, theirs, mine)
	default:
		c.Combine(op, mine, theirs)
		mine.CopyFrom(theirs)
	}
}
