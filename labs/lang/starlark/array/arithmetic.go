package array

import (
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"fabriclab/fabric"
	"fabriclab/labs/lang/starlark/dialect"
)

// join returns y as an array or a number, and the type in which it meets this array. It returns nil for anything else.
func (a *Array) join(y starlark.Value) (starlark.Value, fabric.Type, error) {
	switch y := y.(type) {
	case *Array:
		return y, promote(a.span.Type, y.span.Type), nil
	case *starlark.List, starlark.Tuple:
		other, err := From(a.meter, y, Infer)
		if err != nil {
			return nil, 0, err
		}
		return a.join(other)
	case starlark.Bool, starlark.Int, starlark.Float, dialect.Complex:
		return y, promoteScalar(a.span.Type, TypeOf(y)), nil
	}
	return nil, 0, nil
}

func resultType(op syntax.Token, t fabric.Type) fabric.Type {
	switch {
	case op == syntax.SLASH && kindOf(t) < floatKind:
		return fabric.Float64
	case t == fabric.Bool && (op == syntax.SLASHSLASH || op == syntax.PERCENT || op == syntax.LTLT || op == syntax.GTGT):
		return fabric.Int8
	}
	return t
}

// operands reads the array and y in one type, in the order written, and returns the result's length.
func (a *Array) operands(
	y starlark.Value,
	t fabric.Type,
	side starlark.Side,
) (left, right fabric.Buffer, length int, err error) {
	shape := a
	if other, ok := y.(*Array); ok && a.length == 1 {
		shape = other
	}
	left, err = shape.operand(a, t)
	if err == nil {
		right, err = shape.operand(y, t)
	}
	if side == starlark.Right {
		left, right = right, left
	}
	return left, right, shape.length, err
}

// Binary implements starlark.HasBinary.
func (a *Array) Binary(op syntax.Token, y starlark.Value, side starlark.Side) (starlark.Value, error) {
	if op == syntax.IN && side == starlark.Left {
		return nil, nil
	} else if op == syntax.IN {
		same, err := a.CompareEach(syntax.EQL, y, side)
		found, ok := same.(*Array)
		return starlark.Bool(ok && found.countTrue() > 0), err
	}
	y, t, err := a.join(y)
	if y == nil {
		return nil, err
	}
	t = resultType(op, t)
	left, right, length, err := a.operands(y, t, side)
	if err != nil {
		return nil, err
	}
	result, err := Zeros(a.meter, t, length)
	if err == nil && !elements[t].arithmetic(op, result.span, left, right) {
		err = fmt.Errorf("buffers of %s have no %s; convert with astype first", t, op)
	}
	return result, err
}

// InPlace implements dialect.Vector.
func (a *Array) InPlace() starlark.HasBinary { return updated{a} }

type updated struct{ *Array }

func (u updated) Binary(op syntax.Token, y starlark.Value, _ starlark.Side) (starlark.Value, error) {
	return u.Array, u.update(op, y)
}

// overwrite applies op in place, if y is a separate array of the same type and length and the result is too.
func (a *Array) overwrite(op syntax.Token, y starlark.Value) bool {
	t := a.span.Type
	other, ok := y.(*Array)
	if !ok || a.step != 1 || other.span.Type != t || other.length != a.length || shareMemory(a.span, other.span) ||
		resultType(op, t) != t {
		return false
	}
	right := other.Read()
	a.span.Touch(true)
	return elements[t].arithmetic(op, a.span, a.span, right)
}

func (a *Array) update(op syntax.Token, y starlark.Value) error {
	t := a.span.Type
	if a.overwrite(op, y) {
		return nil
	}
	result, err := starlark.Binary(op, a, y)
	if err != nil {
		return err
	}
	if wide, ok := result.(*Array); ok && !holds(t, wide.span.Type) {
		return fmt.Errorf("%s= gives %s, which does not fit in a buffer of %s; write a = a %[1]s b for a new buffer", op,
			wide.span.Type, t)
	}
	return a.Assign(result)
}

// holds tells whether NumPy lets an augmented assignment store a result's type in an array's.
func holds(t, result fabric.Type) bool {
	return kindOf(result) <= kindOf(t) && (!unsigned(t) || unsigned(result))
}

// Unary implements starlark.HasUnary.
func (a *Array) Unary(op syntax.Token) (starlark.Value, error) {
	switch t := a.span.Type; {
	case t == fabric.Bool && op == syntax.TILDE:
		return a.Binary(syntax.CIRCUMFLEX, starlark.True, starlark.Left)
	case t == fabric.Bool:
		return nil, fmt.Errorf("buffers of bool have no %s; write ~a for the opposite", op)
	case op == syntax.PLUS:
		return a.Convert(t)
	case op == syntax.MINUS && kindOf(t) == intKind:
		return a.Binary(syntax.MINUS, starlark.MakeInt(0), starlark.Right)
	case op == syntax.MINUS:
		return generate(a.meter, t, a.length, func(i int) (starlark.Value, error) {
			return starlark.Unary(op, a.Index(i))
		})
	}
	return nil, nil
}

// generate makes an array of what element gives for each index.
func generate(
	meter *dialect.Meter,
	t fabric.Type,
	length int,
	element func(i int) (starlark.Value, error),
) (starlark.Value, error) {
	result, err := Zeros(meter, t, length)
	if err == nil {
		err = meter.ChargeItems(length)
	}
	for i := 0; i < length && err == nil; i++ {
		var x starlark.Value
		x, err = element(i)
		if err == nil {
			err = result.store(i, x)
		}
	}
	return result, err
}

// Abs implements dialect.Vector.
func (a *Array) Abs() (starlark.Value, error) {
	magnitude := func(i int) (starlark.Value, error) { return dialect.Abs(a.Index(i)) }
	return generate(a.meter, partType(a.span.Type), a.length, magnitude)
}

// partType returns the type of an element's real part.
func partType(t fabric.Type) fabric.Type {
	if kindOf(t) == complexKind {
		return t - fabric.Complex64 + fabric.Float32
	}
	return t
}
