package mpi

import (
	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// Op is a reduction operator.
type Op struct {
	Name        string
	Commutative bool
	// Apply sets right to left ∘ right, as MPI's user functions do. Both are contiguous and of one size.
	Apply func(left, right fabric.Buffer)
}

// Sum adds float64s.
var Sum = &Op{Name: "SUM", Commutative: true, Apply: func(left, right fabric.Buffer) {
	sums := fabric.Elements[float64](right)
	for i, value := range fabric.Elements[float64](left) {
		sums[i] += value
	}
}}

// Combine sets right to left ∘ right, at the machine's speed. The left operand comes from the lower ranks.
func (c *Comm) Combine(op *Op, left, right fabric.Buffer) {
	if right.Bytes() != nil {
		op.Apply(left, right)
	}
	c.Spend(c.Fabric.Machine.ReduceBandwidth.Times(right.Size()), trace.Compute, "reducing")
}
