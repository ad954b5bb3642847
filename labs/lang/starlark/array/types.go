package array

import (
	"math"
	"strings"

	"go.starlark.net/starlark"

	"fabriclab/fabric"
	"fabriclab/internal/input"
	"fabriclab/labs/lang/starlark/dialect"
)

// Infer stands where a type is to be worked out from the values.
const Infer = fabric.TypeCount

// kind orders the types by what they can hold.
type kind int

const (
	boolKind kind = iota
	intKind
	floatKind
	complexKind
)

func kindOf(t fabric.Type) kind {
	switch t {
	case fabric.Bool:
		return boolKind
	case fabric.Float32, fabric.Float64:
		return floatKind
	case fabric.Complex64, fabric.Complex128:
		return complexKind
	}
	return intKind
}

func unsigned(t fabric.Type) bool { return t == fabric.Byte || fabric.Uint8 <= t && t <= fabric.Uint64 }

// TypeOf returns the type that NumPy gives a number.
func TypeOf(x starlark.Value) fabric.Type {
	switch x.(type) {
	case starlark.Bool:
		return fabric.Bool
	case starlark.Int:
		return fabric.Int64
	case dialect.Complex:
		return fabric.Complex128
	}
	return fabric.Float64
}

// promote returns the smallest type that holds the values of two.
func promote(a, b fabric.Type) fabric.Type {
	if kindOf(a) < kindOf(b) || kindOf(a) == kindOf(b) && a.Size() < b.Size() {
		a, b = b, a
	}
	switch {
	case a == b || b == fabric.Bool:
	case kindOf(a) == intKind && unsigned(a) != unsigned(b) && (unsigned(a) || a.Size() == b.Size()):
		return map[int]fabric.Type{1: fabric.Int16, 2: fabric.Int32, 4: fabric.Int64, 8: fabric.Float64}[a.Size()]
	case (a == fabric.Float32 || a == fabric.Complex64) && b.Size() > 2 && b != fabric.Float32:
		return a + 1
	}
	return a
}

// promoteScalar is promote for a plain number, which takes the array's type if it is of that kind.
func promoteScalar(t, scalar fabric.Type) fabric.Type {
	switch {
	case kindOf(scalar) <= kindOf(t):
		return t
	case t == fabric.Float32:
		return fabric.Complex64
	}
	return scalar
}

var aliases = map[string]fabric.Type{
	"int": fabric.Int64, "float": fabric.Float64, "double": fabric.Float64, "complex": fabric.Complex128,
	"?": fabric.Bool, "b": fabric.Int8, "h": fabric.Int16, "i": fabric.Int32, "l": fabric.Int64, "q": fabric.Int64,
	"B": fabric.Uint8, "H": fabric.Uint16, "I": fabric.Uint32, "L": fabric.Uint64, "Q": fabric.Uint64,
	"f": fabric.Float32, "d": fabric.Float64, "F": fabric.Complex64, "D": fabric.Complex128,
	"i1": fabric.Int8, "i2": fabric.Int16, "i4": fabric.Int32, "i8": fabric.Int64, "u1": fabric.Uint8,
	"f4": fabric.Float32, "f8": fabric.Float64, "c8": fabric.Complex64, "c16": fabric.Complex128,
}

// ParseType reads a dtype: NumPy's name or letter, or one of int, float, complex and bool.
func ParseType(x starlark.Value) (fabric.Type, error) {
	name := dialect.Str(x)
	if maker, ok := x.(*starlark.Builtin); ok {
		name = maker.Name()
	}
	if t, ok := aliases[name]; ok {
		return t, nil
	}
	var names []string
	for t := range fabric.Complex128 + 1 {
		names = append(names, t.String())
		if strings.EqualFold(name, t.String()) {
			return t, nil
		}
	}
	return 0, input.Unknown("dtype", name, names)
}

// element is what differs from one type to the next.
type element struct {
	load func(b fabric.Buffer, i int) starlark.Value
	// store reports whether the value fits.
	store      func(b fabric.Buffer, i int, x starlark.Value) bool
	convert    func(to, from fabric.Buffer)
	arithmetic kernel
	reducer    reducer
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type number interface {
	integer | float32 | float64 | complex64 | complex128
}

var elements [fabric.TypeCount]element

func init() {
	elements = [fabric.TypeCount]element{
		fabric.Byte:       integers[uint8](),
		fabric.Bool:       bools(),
		fabric.Int8:       integers[int8](),
		fabric.Int16:      integers[int16](),
		fabric.Int32:      integers[int32](),
		fabric.Int64:      integers[int64](),
		fabric.Uint8:      integers[uint8](),
		fabric.Uint16:     integers[uint16](),
		fabric.Uint32:     integers[uint32](),
		fabric.Uint64:     integers[uint64](),
		fabric.Float32:    floats[float32](),
		fabric.Float64:    floats[float64](),
		fabric.Complex64:  complexes[complex64](),
		fabric.Complex128: complexes[complex128](),
	}
}

// typed makes an element of two conversions. narrow gives the nearest T, and whether that is near enough.
func typed[T number](widen func(T) starlark.Value, narrow func(starlark.Value) (T, bool), arithmetic kernel) element {
	return element{
		load: func(b fabric.Buffer, i int) starlark.Value { return widen(fabric.Elements[T](b)[i]) },
		store: func(b fabric.Buffer, i int, x starlark.Value) bool {
			value, fits := narrow(x)
			if fits {
				fabric.Elements[T](b)[i] = value
			}
			return fits
		},
		convert: func(to, from fabric.Buffer) {
			results, load := fabric.Elements[T](to), elements[from.Type].load
			for i := range results {
				results[i], _ = narrow(load(from, i))
			}
		},
		arithmetic: arithmetic,
		reducer:    reducerOf[T]{},
	}
}

func bools() element {
	return typed(func(x uint8) starlark.Value { return starlark.Bool(x != 0) }, func(x starlark.Value) (uint8, bool) {
		z, ok := dialect.AsComplex(x)
		if z != 0 {
			return 1, ok
		}
		return 0, ok
	}, onBools)
}

func integers[T integer]() element {
	widen := func(x T) starlark.Value {
		if x > 0 {
			return starlark.MakeUint64(uint64(x))
		}
		return starlark.MakeInt64(int64(x))
	}
	e := typed(widen, func(x starlark.Value) (T, bool) {
		whole, ok := x.(starlark.Int)
		if !ok {
			z, isNumber := dialect.AsComplex(x)
			if !isNumber || imag(z) != 0 || !dialect.IsFinite(real(z)) {
				return 0, false
			}
			whole, _ = starlark.NumberToInt(starlark.Float(real(z)))
		}
		if value, ok := whole.Int64(); ok {
			return T(value), int64(T(value)) == value && (T(value) < 0) == (value < 0)
		}
		value, ok := whole.Uint64()
		return T(value), ok && T(value) > 0 && uint64(T(value)) == value
	}, onIntegers[T])
	byValues := e.convert
	e.convert = func(to, from fabric.Buffer) {
		// Making a value of each float would take most of lab.random's time.
		if from.Type != fabric.Float64 || firstOutside(fabric.Elements[float64](from), math.MinInt64, 1<<63) >= 0 {
			byValues(to, from)
			return
		}
		results := fabric.Elements[T](to)
		for i, x := range fabric.Elements[float64](from) {
			results[i] = T(int64(x))
		}
	}
	return e
}

func floats[T float32 | float64]() element {
	return typed(func(x T) starlark.Value { return starlark.Float(x) }, func(x starlark.Value) (T, bool) {
		z, ok := dialect.AsComplex(x)
		return T(real(z)), ok && imag(z) == 0
	}, onFloats[T])
}

func complexes[T complex64 | complex128]() element {
	return typed(func(x T) starlark.Value { return dialect.Complex(x) }, func(x starlark.Value) (T, bool) {
		z, ok := dialect.AsComplex(x)
		return T(z), ok
	}, onComplexes[T])
}
