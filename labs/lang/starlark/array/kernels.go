package array

import (
	"cmp"

	"go.starlark.net/syntax"

	"fabriclab/fabric"
	"fabriclab/labs/lang/starlark/dialect"
)

// kernel sets out to x op y, and reports whether the type has that operator. An operand of one element stands for all.
type kernel func(op syntax.Token, out, x, y fabric.Buffer) bool

func each[T any](out, x, y fabric.Buffer, f func(a, b T) T) bool {
	results, left, right := fabric.Elements[T](out), fabric.Elements[T](x), fabric.Elements[T](y)
	for i := range results {
		results[i] = f(left[min(i, len(left)-1)], right[min(i, len(right)-1)])
	}
	return true
}

func onNumbers[T number](op syntax.Token, out, x, y fabric.Buffer) bool {
	switch op {
	case syntax.PLUS:
		if x.Size() != y.Size() {
			return each(out, x, y, func(a, b T) T { return a + b })
		}
		// Every hand-written reduction ends up here.
		sums, right := fabric.Elements[T](out), fabric.Elements[T](y)
		for i, value := range fabric.Elements[T](x) {
			sums[i] = value + right[i]
		}
		return true
	case syntax.MINUS:
		return each(out, x, y, func(a, b T) T { return a - b })
	case syntax.STAR:
		return each(out, x, y, func(a, b T) T { return a * b })
	case syntax.SLASH:
		return kindOf(out.Type) >= floatKind && each(out, x, y, func(a, b T) T { return a / b })
	}
	return false
}

// onComplexes takes every zero divisor for positive, as NumPy does and Go does not.
func onComplexes[T complex64 | complex128](op syntax.Token, out, x, y fabric.Buffer) bool {
	if op != syntax.SLASH {
		return onNumbers[T](op, out, x, y)
	}
	return each(out, x, y, func(a, b T) T { return a / cmp.Or(b, 0) })
}

func onFloats[T float32 | float64](op syntax.Token, out, x, y fabric.Buffer) bool {
	switch op {
	case syntax.SLASHSLASH:
		return each(out, x, y, func(a, b T) T { quotient, _ := dialect.FloorDivide(a, b); return quotient })
	case syntax.PERCENT:
		return each(out, x, y, func(a, b T) T { _, remainder := dialect.FloorDivide(a, b); return remainder })
	}
	return onNumbers[T](op, out, x, y)
}

// floored divides as Python does. As in NumPy, a zero divisor gives zeros.
func floored[T integer](a, b T) (quotient, remainder T) {
	if b == 0 {
		return 0, 0
	}
	if a%b != 0 && (a < 0) != (b < 0) {
		return a/b - 1, a%b + b
	}
	return a / b, a % b
}

func onIntegers[T integer](op syntax.Token, out, x, y fabric.Buffer) bool {
	switch op {
	case syntax.SLASHSLASH:
		return each(out, x, y, func(a, b T) T { quotient, _ := floored(a, b); return quotient })
	case syntax.PERCENT:
		return each(out, x, y, func(a, b T) T { _, remainder := floored(a, b); return remainder })
	case syntax.AMP:
		return each(out, x, y, func(a, b T) T { return a & b })
	case syntax.PIPE:
		return each(out, x, y, func(a, b T) T { return a | b })
	case syntax.CIRCUMFLEX:
		return each(out, x, y, func(a, b T) T { return a ^ b })
	case syntax.LTLT:
		return each(out, x, y, func(a, b T) T { return a << uint64(b) })
	case syntax.GTGT:
		return each(out, x, y, func(a, b T) T { return a >> uint64(b) })
	}
	return onNumbers[T](op, out, x, y)
}

// onBools adds as "or" and multiplies as "and".
func onBools(op syntax.Token, out, x, y fabric.Buffer) bool {
	switch op {
	case syntax.PLUS:
		op = syntax.PIPE
	case syntax.MINUS:
		return false
	}
	return onIntegers[uint8](op, out, x, y)
}
