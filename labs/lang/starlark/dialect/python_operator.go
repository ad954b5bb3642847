package dialect

import (
	"fmt"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// pythonOperator takes the place of an operator whose result in Starlark differs from Python's. It gets its operands
// in two steps, and holds the first in between. No other code runs between the steps, so all threads can share one
// pythonOperator, and nothing is allocated:
//
//	x < y       becomes  $<[x][y]
//	x < 9       becomes  $<9[x], in one step, since its pythonOperator always holds the 9
//	x < f(y)    becomes  x ^ $<[f(y)], which is slower, but lets f compare too
type pythonOperator struct {
	helper
	op    syntax.Token
	held  starlark.Value
	meter *Meter
	// ofInts is a comparison's result for a lesser, an equal and a greater int, and nil in any other operator.
	ofInts *[3]starlark.Value
}

func newPythonOperator(m *Meter, op syntax.Token, held starlark.Value) starlark.Value {
	o := &pythonOperator{op: op, held: held, meter: m}
	if syntax.LT <= op && op <= syntax.NEQ {
		o.ofInts = new([3]starlark.Value)
		for i := range o.ofInts {
			o.ofInts[i] = starlark.Bool(Ordered(op, i, 1))
		}
	}
	if held != nil {
		return withConstant{o}
	}
	return o
}

// pythonOperators has the operators by their names in rewritten code.
var pythonOperators = func() map[string]syntax.Token {
	named := map[string]syntax.Token{}
	for _, op := range []syntax.Token{
		syntax.LT, syntax.GT, syntax.GE, syntax.LE, syntax.EQL, syntax.NEQ, syntax.IN, syntax.NOT_IN,
		syntax.SLASHSLASH, syntax.PERCENT,
	} {
		named["$"+op.String()] = op
	}
	return named
}()

// parseOperator reads the name of a pythonOperator, and the int that it always holds, if it has one.
func parseOperator(name string) (op syntax.Token, held starlark.Value, ok bool) {
	bare := strings.TrimRight(name, "0123456789")
	if number, err := strconv.ParseInt(name[len(bare):], 10, 64); err == nil {
		held = starlark.MakeInt64(number)
	}
	op, ok = pythonOperators[bare]
	return op, held, ok
}

// withPythonOperator rewrites e to use one.
func (r *rewriter) withPythonOperator(e *syntax.BinaryExpr) syntax.Expr {
	name := "$" + e.Op.String()
	if literal, ok := e.Y.(*syntax.Literal); ok {
		if number, small := literal.Value.(int64); small {
			return r.filtered(fmt.Sprint(name, number), e.OpPos, e.X)
		}
	}
	if runsNoCode(e.Y) {
		return index(r.filtered(name, e.OpPos, e.X), e.OpPos, e.Y)
	}
	e.Op, e.Y = syntax.CIRCUMFLEX, r.filtered(name, e.OpPos, e.Y)
	return e
}

// Get is the first step.
func (o *pythonOperator) Get(operand starlark.Value) (starlark.Value, bool, error) {
	o.held = operand
	return halfApplied{o}, true, nil
}

// halfApplied is a pythonOperator that holds one operand. Its methods are the two forms of the second step.
type halfApplied struct{ *pythonOperator }

func (h halfApplied) Get(y starlark.Value) (starlark.Value, bool, error) {
	result, err := h.apply(h.held, y)
	return result, true, err
}

func (h halfApplied) Binary(_ syntax.Token, x starlark.Value, _ starlark.Side) (starlark.Value, error) {
	return h.apply(x, h.held)
}

// withConstant is a pythonOperator that always holds its right operand.
type withConstant struct{ *pythonOperator }

func (c withConstant) Get(x starlark.Value) (starlark.Value, bool, error) {
	result, err := c.apply(x, c.held)
	return result, true, err
}

func (o *pythonOperator) apply(x, y starlark.Value) (starlark.Value, error) {
	a, whole := x.(starlark.Int)
	if _, both := y.(starlark.Int); whole && both && o.ofInts != nil {
		order, _ := a.Cmp(y, 1)
		return o.ofInts[order+1], nil
	}
	switch o.op {
	case syntax.IN, syntax.NOT_IN:
		found, err := o.meter.contains(y, x)
		return starlark.Bool(found == (o.op == syntax.IN)), err
	case syntax.SLASHSLASH, syntax.PERCENT:
		return o.divide(x, y)
	}
	return compareValues(o.op, x, y)
}

func (o *pythonOperator) divide(x, y starlark.Value) (starlark.Value, error) {
	switch x := x.(type) {
	case starlark.String:
		return template{text: string(x), meter: o.meter}.Binary(o.op, y, starlark.Left)
	case starlark.Int:
		switch divisor, ok := y.(starlark.Int); {
		case !ok || divisor.Sign() == 0:
		case o.op == syntax.PERCENT:
			return x.Mod(divisor), o.meter.chargeOperand(x)
		default:
			return x.Div(divisor), o.meter.chargeOperand(x)
		}
	}
	return Arithmetic(o.op, x, y)
}
