package mpi

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/mpi/datatype"
)

// shape is what both sides must agree on about a buffer.
type shape struct {
	size  int
	typ   fabric.Type
	mixed *datatype.Signature // nil unless it mixes element types
}

func shapeOf(b fabric.Buffer) shape { return shape{b.Size(), b.Type, datatype.Mixed(b)} }

func (s shape) signature() *datatype.Signature { return s.mixed.Or(s.typ) }

func (s shape) String() string {
	switch {
	case s.size == 0:
		return "nothing"
	case s.mixed == nil:
		return fmt.Sprint(s.size/s.typ.Size(), " ", s.typ)
	case s.size == s.mixed.Size():
		return s.mixed.String()
	}
	return fmt.Sprint(s.mixed, " ", s.size/s.mixed.Size(), " times")
}

// clashes reports whether two shapes have different types in the bytes that both have.
func (s shape) clashes(other shape) bool {
	size := min(s.size, other.size)
	if s.mixed == nil && other.mixed == nil {
		return size > 0 && datatype.Clash(s.typ, other.typ)
	}
	return !s.signature().Agrees(other.signature(), size)
}

// differs names the field in which two shapes disagree, or is empty.
func (s shape) differs(other shape) string {
	switch {
	case s.clashes(other):
		return "type"
	case s.size != other.size:
		return "count"
	}
	return ""
}

// checkSignatures covers datatypes that mix element types, whose buffers pass for bytes.
func (t *transfer) checkSignatures(q *Request) {
	if sent, expected := (shape{t.size, t.typ, t.mixed}), shapeOf(q.buffer); sent.clashes(expected) {
		t.report(q, t.typeMismatch(q, sent.signature(), expected.signature()))
	}
}

// checkSides compares the datatypes of a collective's two buffers, of which the other ranks' checks see only one.
func (e *entry) checkSides(call *Collective) *difference {
	sent, expected := shapeOf(call.Reads), shapeOf(call.Writes)
	sent.size = min(sent.size, e.block.size)
	if sent.mixed == nil && expected.mixed == nil || !sent.clashes(expected) {
		return nil
	}
	const hint = "the datatypes for sending and for receiving must list the same types in the same order"
	return &difference{"type", hint, func(told *entry) string {
		if told != e {
			return ""
		}
		return fmt.Sprintf(", sending %s and expecting %s,", sent.signature(), expected.signature())
	}}
}

// CheckReduction fails the rank if a reduction may not apply an operator to a datatype. Only a window takes more.
func (c *Comm) CheckReduction(op *Op, t *datatype.Type) {
	c.refuseWindowOp(op)
	if op.Predefined() && t.Derived {
		c.Refuse("give the predefined datatype with the count of its elements, or an operator from MPI_Op_create",
			"applies MPI_%s to a derived datatype, on which it is not defined", op.Name)
	}
}

// CheckElement fails the rank if a call that works on one element is given a derived datatype.
func (c *Comm) CheckElement(t *datatype.Type) {
	if t.Derived {
		c.Refuse("give a predefined datatype, such as MPI_INT; MPI_Get_accumulate takes derived ones",
			"works on one element, but has a derived datatype")
	}
}

// CheckExtent reports a datatype that the present call repeats, if libraries would space its items differently.
func (c *Comm) CheckExtent(t *datatype.Type) {
	if t.Disputed && t.Size > 0 {
		c.Fabric.Report(check.Mistake(c.process, trace.BadArgument,
			"set the extent with MPI_Type_create_resized, or list the members by address, with no empty one",
			"repeats a datatype whose extent depends on the library: it is %d bytes here, but not in Open MPI", t.Extent))
	}
}
