package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/cmplx"
	"strconv"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// AsNumber turns a bool into the integer that it is in Python, and leaves any other value.
func AsNumber(x starlark.Value) starlark.Value {
	flag, ok := x.(starlark.Bool)
	switch {
	case !ok:
		return x
	case bool(flag):
		return starlark.MakeInt(1)
	}
	return starlark.MakeInt(0)
}

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Arithmetic is starlark.Binary with bools as Python's 0 and 1, and with Python's floored division of floats.
func Arithmetic(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	if isVector(x) || isVector(y) {
		return starlark.Binary(op, x, y)
	}
	result, err := starlark.Binary(op, AsNumber(x), AsNumber(y))
	_, fractional := result.(starlark.Float)
	switch {
	case err != nil:
		return nil, err
	case fractional && (op == syntax.SLASHSLASH || op == syntax.PERCENT):
		a, _ := AsComplex(x)
		b, _ := AsComplex(y)
		quotient, remainder := FloorDivide(real(a), real(b))
		if op == syntax.PERCENT {
			return starlark.Float(remainder), nil
		}
		return starlark.Float(quotient), nil
	case syntax.AMP <= op && op <= syntax.CIRCUMFLEX && x.Type() == "bool" && y.Type() == "bool":
		return result.Truth(), nil
	}
	return result, nil
}

// FloorDivide is divmod on floats. The quotient follows from the exact remainder, so 1 // 0.1 is 9.
func FloorDivide[T float32 | float64](a, b T) (quotient, remainder T) {
	remainder = T(math.Mod(float64(a), float64(b)))
	if b == 0 {
		return a / b, remainder
	}
	whole := (a - remainder) / b
	if remainder != 0 && (remainder < 0) != (b < 0) {
		whole, remainder = whole-1, remainder+b
	}
	// Rounding may have left the whole number a little off.
	quotient = T(math.Floor(float64(whole)))
	if whole-quotient > 0.5 {
		quotient++
	}
	return T(math.Copysign(float64(quotient), float64(a/b))), T(math.Copysign(float64(remainder), float64(b)))
}

func sum(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var sequence starlark.Iterable
	var total starlark.Value = starlark.MakeInt(0)
	meter := MeterOf(thread)
	if err := starlark.UnpackArgs("sum", args, kwargs, "iterable", &sequence, "start?", &total); err != nil {
		return nil, err
	}
	err := meter.ChargeItems(starlark.Len(sequence))
	for item := range starlark.Elements(sequence) {
		err = cmp.Or(err, meter.chargeOperand(total))
		if err != nil {
			break
		}
		total, err = Arithmetic(syntax.PLUS, total, item)
	}
	return total, err
}

// Abs is Python's abs.
func Abs(x starlark.Value) (starlark.Value, error) {
	switch x := x.(type) {
	case Complex:
		return starlark.Float(cmplx.Abs(complex128(x))), nil
	case Vector:
		return x.Abs()
	}
	return original(nil, "abs", starlark.Tuple{AsNumber(x)}, nil)
}

func divmod(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var x, y starlark.Value
	if err := starlark.UnpackPositionalArgs("divmod", args, kwargs, 2, &x, &y); err != nil {
		return nil, err
	}
	quotient, err := Arithmetic(syntax.SLASHSLASH, x, y)
	if err != nil {
		return nil, err
	}
	remainder, err := Arithmetic(syntax.PERCENT, x, y)
	return starlark.Tuple{quotient, remainder}, err
}

// round sends ties to the even neighbour, judging by the number's exact value.
func round(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	const mostDigits = 400
	var x starlark.Value
	digits := math.MinInt
	if err := starlark.UnpackArgs("round", args, kwargs, "number", &x, "ndigits??", &digits); err != nil {
		return nil, err
	}
	value, ok := starlark.AsFloat(x)
	_, whole := x.(starlark.Int)
	switch {
	case !ok:
		return nil, fmt.Errorf("round: got %s, want a number", x.Type())
	case whole && (digits >= 0 || digits == math.MinInt):
		return x, nil
	case digits == math.MinInt:
		return starlark.NumberToInt(starlark.Float(math.RoundToEven(value)))
	case digits >= 0:
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', min(digits, mostDigits), 64), 64)
		return starlark.Float(value), nil
	}
	if !IsFinite(value) && !whole {
		return x, nil
	}
	rounded := roundToTens(x, min(-digits, mostDigits))
	if whole {
		return rounded, nil
	}
	return finite("round", math.Copysign(float64(rounded.Float()), value), value)
}

// roundToTens rounds an int or a finite float to a multiple of a power of ten.
func roundToTens(x starlark.Value, power int) starlark.Int {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(power)), nil)
	exact := new(big.Rat)
	if whole, ok := x.(starlark.Int); ok {
		exact.SetInt(whole.BigInt())
	} else {
		exact.SetFloat64(float64(x.(starlark.Float)))
	}
	exact.Quo(exact, new(big.Rat).SetInt(unit)).Add(exact, big.NewRat(1, 2))
	count := new(big.Int).Div(exact.Num(), exact.Denom())
	if exact.IsInt() {
		count.SetBit(count, 0, 0)
	}
	return starlark.MakeBigInt(count.Mul(count, unit))
}

func pow(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var x, y, modulus starlark.Value
	if err := starlark.UnpackArgs("pow", args, kwargs, "base", &x, "exp", &y, "mod??", &modulus); err != nil {
		return nil, err
	}
	base, wholeBase := AsNumber(x).(starlark.Int)
	exponent, wholeExponent := AsNumber(y).(starlark.Int)
	if m, ok := modulus.(starlark.Int); ok && wholeBase && wholeExponent && m.Sign() > 0 {
		words := m.BigInt().BitLen()/64 + 1
		if err := MeterOf(thread).Charge(exponent.BigInt().BitLen() * (1 + words*words/64)); err != nil {
			return nil, err
		}
		// Exp gives the wrong sign to an odd negative power of a negative base.
		if power := new(big.Int).Exp(base.Mod(m).BigInt(), exponent.BigInt(), m.BigInt()); power != nil {
			return starlark.MakeBigInt(power), nil
		}
		return nil, errors.New("pow: the base has no inverse for this modulus")
	} else if modulus != nil {
		return nil, errors.New("pow: with a modulus, all three must be integers, and the modulus positive")
	}
	if wholeBase && wholeExponent && exponent.Sign() >= 0 {
		bits := float64(max(base.BigInt().BitLen()-1, 0)) * min(float64(exponent.Float()), math.MaxInt32)
		if err := MeterOf(thread).fitInt(int(min(bits, math.MaxInt32))); err != nil {
			return nil, err
		}
		return starlark.MakeBigInt(new(big.Int).Exp(base.BigInt(), exponent.BigInt(), nil)), nil
	}
	if vector, ok := x.(Vector); ok {
		return vector.Power(AsNumber(y), func(element starlark.Value) (starlark.Value, error) {
			if element == starlark.Float(math.Inf(-1)) && !wholeExponent {
				return nil, errors.New("pow: -inf is outside its domain")
			}
			return pow(thread, starlark.Tuple{element, y}, nil)
		})
	}
	a, ok := AsComplex(x)
	b, also := AsComplex(y)
	switch {
	case !ok || !also:
		return nil, fmt.Errorf("pow: got %s and %s, want numbers", x.Type(), y.Type())
	case a == 0 && (real(b) < 0 && !math.IsInf(real(b), 0) || imag(b) != 0):
		return nil, errors.New("pow: division by zero")
	case x.Type() != "complex" && y.Type() != "complex" && !fractionalPowerOfNegative(real(a), real(b)):
		return finite("pow", math.Pow(real(a), real(b)), real(a), real(b))
	case !isFiniteComplex(a) || !isFiniteComplex(b):
		return nil, errors.New("pow: a complex power needs finite numbers")
	}
	// As in Python, a small whole power is exact multiplication.
	const smallPower = 100
	if count := math.Abs(real(b)); imag(b) == 0 && count == math.Trunc(count) && count <= smallPower {
		power := complex(1, 0)
		for left := int(count); left > 0; left, a = left/2, a*a {
			if left%2 == 1 {
				power *= a
			}
		}
		if real(b) < 0 {
			power = 1 / power
		}
		return finiteComplex("pow", power)
	}
	return finiteComplex("pow", cmplx.Pow(a, b))
}

func fractionalPowerOfNegative(base, exponent float64) bool {
	return base < 0 && !math.IsInf(base, 0) && math.Abs(exponent-math.Trunc(exponent)) > 0
}
