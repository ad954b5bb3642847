package dialect

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"
)

// Complex is Python's complex number.
type Complex complex128

// AsComplex converts any number.
func AsComplex(x starlark.Value) (complex128, bool) {
	if z, ok := x.(Complex); ok {
		return complex128(z), true
	}
	re, ok := starlark.AsFloat(AsNumber(x))
	return complex(re, 0), ok
}

func (z Complex) String() string {
	im := floatText(imag(z), false) + "j"
	if real(z) == 0 && !math.Signbit(real(z)) {
		return im
	}
	if !strings.HasPrefix(im, "-") {
		im = "+" + im
	}
	return "(" + floatText(real(z), false) + im + ")"
}

// Type implements starlark.Value.
func (Complex) Type() string { return "complex" }

// Freeze implements starlark.Value.
func (Complex) Freeze() {}

// Truth implements starlark.Value.
func (z Complex) Truth() starlark.Bool { return z != 0 }

// Hash implements starlark.Value.
func (z Complex) Hash() (uint32, error) { return starlark.Float(real(z) + imag(z)).Hash() }

// CompareSameType implements starlark.Comparable.
func (z Complex) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	if op != syntax.EQL && op != syntax.NEQ {
		return false, errors.New("complex numbers have no order; compare abs(z)")
	}
	return (z == y) == (op == syntax.EQL), nil
}

// Unary implements starlark.HasUnary.
func (z Complex) Unary(op syntax.Token) (starlark.Value, error) {
	return map[syntax.Token]starlark.Value{syntax.MINUS: -z, syntax.PLUS: z}[op], nil
}

// Binary implements starlark.HasBinary.
func (z Complex) Binary(op syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	y, ok := AsComplex(other)
	if !ok {
		return nil, nil
	}
	x := complex128(z)
	if side == starlark.Right {
		x, y = y, x
	}
	switch op {
	case syntax.PLUS:
		return Complex(x + y), nil
	case syntax.MINUS:
		return Complex(x - y), nil
	case syntax.STAR:
		return Complex(x * y), nil
	case syntax.SLASH:
		if y == 0 {
			return nil, errors.New("complex division by zero")
		}
		return Complex(x / y), nil
	}
	return nil, nil
}

// AttrNames implements starlark.HasAttrs.
func (Complex) AttrNames() []string { return []string{"conjugate", "imag", "real"} }

// Attr implements starlark.HasAttrs.
func (z Complex) Attr(name string) (starlark.Value, error) {
	switch name {
	case "real":
		return starlark.Float(real(z)), nil
	case "imag":
		return starlark.Float(imag(z)), nil
	case "conjugate":
		return constant(name, Complex(cmplx.Conj(complex128(z)))), nil
	}
	return nil, nil
}

func newComplex(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var first, second starlark.Value = starlark.Float(0), starlark.Float(0)
	if err := starlark.UnpackArgs("complex", args, kwargs, "real?", &first, "imag?", &second); err != nil {
		return nil, err
	}
	re, ok := AsComplex(first)
	im, also := AsComplex(second)
	if !ok || !also {
		return nil, fmt.Errorf("complex: got %s and %s, want numbers", first.Type(), second.Type())
	}
	// Adding the zero that a real number lacks would lose the sign of -0.0.
	if first.Type() != "complex" && second.Type() != "complex" {
		return Complex(complex(real(re), real(im))), nil
	} else if len(args) == 1 && len(kwargs) == 0 {
		return first, nil
	}
	return Complex(complex(real(re)-imag(im), real(im)+imag(re))), nil
}

func isFiniteComplex(z complex128) bool { return !cmplx.IsNaN(z) && !cmplx.IsInf(z) }

// finiteComplex returns a function's result, unless that or an argument is infinite or NaN.
func finiteComplex(name string, result complex128, args ...complex128) (starlark.Value, error) {
	for _, z := range append(args, result) {
		if !isFiniteComplex(z) {
			return nil, fmt.Errorf("%s: the argument is outside its domain, or the result too large", name)
		}
	}
	return Complex(result), nil
}

// complexMathModule is the common part of Python's cmath.
func complexMathModule() starlark.Value {
	members := starlark.StringDict{
		"pi":      starlark.Float(math.Pi),
		"e":       starlark.Float(math.E),
		"isclose": function(isClose).named("isclose"),
		"rect":    function(fromPolar).named("rect"),
	}
	giving := func(f func(complex128) complex128) func(complex128) starlark.Value {
		return func(z complex128) starlark.Value { return Complex(f(z)) }
	}
	for name, f := range map[string]func(complex128) starlark.Value{
		"exp": giving(cmplx.Exp), "sqrt": giving(cmplx.Sqrt), "log": giving(cmplx.Log),
		"sin": giving(cmplx.Sin), "cos": giving(cmplx.Cos),
		"phase": func(z complex128) starlark.Value { return starlark.Float(cmplx.Phase(z)) },
	} {
		members[name] = unary(name, func(x starlark.Value) (starlark.Value, error) {
			z, ok := AsComplex(x)
			if !ok {
				return nil, fmt.Errorf("%s: got %s, want a number", name, x.Type())
			}
			if result, ok := f(z).(Complex); ok {
				return finiteComplex(name, complex128(result), z)
			}
			return f(z), nil
		}).named(name)
	}
	return &starlarkstruct.Module{Name: "cmath", Members: members}
}

func fromPolar(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	pair, err := newComplex(thread, args, kwargs)
	polar, _ := pair.(Complex)
	return Complex(cmplx.Rect(real(polar), imag(polar))), err
}
