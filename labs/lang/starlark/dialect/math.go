package dialect

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	starlarkmath "go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"
)

// mathModule is Starlark's, with the rest of what Python's has in common use.
func mathModule() starlark.Value {
	members := maps.Clone(starlarkmath.Module.Members)
	for name, value := range map[string]float64{"inf": math.Inf(1), "nan": math.NaN(), "tau": 2 * math.Pi} {
		members[name] = starlark.Float(value)
	}
	members["fmod"] = members["mod"]
	delete(members, "mod")
	delete(members, "round")
	for name, f := range map[string]func(float64) float64{"log2": math.Log2, "log10": log10} {
		members[name] = ofFloat(name, func(x float64) starlark.Value { return starlark.Float(f(x)) })
	}
	for name, member := range members {
		if f, ok := member.(*starlark.Builtin); ok && name != "floor" && name != "ceil" {
			members[name] = checked(name, f).named(name)
		}
	}
	members["trunc"] = unary("trunc", func(x starlark.Value) (starlark.Value, error) {
		return starlark.NumberToInt(x)
	}).named("trunc")
	members["isnan"] = ofFloat("isnan", func(x float64) starlark.Value { return starlark.Bool(math.IsNaN(x)) })
	members["isinf"] = ofFloat("isinf", func(x float64) starlark.Value { return starlark.Bool(math.IsInf(x, 0)) })
	members["isfinite"] = ofFloat("isfinite", func(x float64) starlark.Value { return starlark.Bool(IsFinite(x)) })
	for name, body := range map[string]function{"isclose": isClose, "prod": product, "fsum": exactSum} {
		members[name] = body.named(name)
	}
	for name, f := range integerFunctions {
		members[name] = f.function(name).named(name)
	}
	return &starlarkstruct.Module{Name: "math", Members: members}
}

func ofFloat(name string, body func(float64) starlark.Value) starlark.Value {
	return unary(name, func(x starlark.Value) (starlark.Value, error) {
		value, ok := starlark.AsFloat(x)
		if !ok {
			return nil, fmt.Errorf("%s: got %s, want a number", name, x.Type())
		}
		return body(value), nil
	}).named(name)
}

// checked makes a function of floats fail where Python's does, instead of giving NaN or an infinity.
func checked(name string, f *starlark.Builtin) function {
	return func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		result, err := f.CallInternal(thread, args, kwargs)
		if err != nil {
			return nil, err
		}
		values := make([]float64, 0, 2)
		for _, arg := range args {
			value, _ := starlark.AsFloat(arg)
			if _, whole := arg.(starlark.Int); whole && math.IsInf(value, 0) {
				return nil, fmt.Errorf("%s: this int is too large for a float", name)
			} else if name == "log" && value <= 0 {
				return nil, fmt.Errorf("log: %s is outside its domain", Repr(arg))
			}
			values = append(values, value)
		}
		return finite(name, float64(result.(starlark.Float)), values...)
	}
}

// finite returns a function's result, unless it is a NaN or an infinity that no argument accounts for.
func finite(name string, result float64, args ...float64) (starlark.Value, error) {
	switch {
	case IsFinite(result) || slices.ContainsFunc(args, math.IsNaN):
	case math.IsNaN(result):
		return nil, fmt.Errorf("%s: %s is outside its domain", name, floatText(args[0], false))
	case !slices.ContainsFunc(args, func(x float64) bool { return math.IsInf(x, 0) }):
		return nil, fmt.Errorf("%s: %s is outside its domain, or the result too large", name, floatText(args[0], false))
	}
	return starlark.Float(result), nil
}

// log10 is exact for powers of ten, as C's is and Go's is not.
func log10(x float64) float64 {
	power := math.Log10(x)
	if nearest := math.Round(power); math.Pow10(int(nearest)) == x && x > 0 {
		return nearest
	}
	return power
}

type integerFunction struct {
	arguments int
	// A combinatorial function has no negative arguments, and its result has about as many bits as the first says.
	combinatorial bool
	body          func(a, b *big.Int) *big.Int
}

var integerFunctions = map[string]integerFunction{
	"gcd": {2, false, func(a, b *big.Int) *big.Int { return a.GCD(nil, nil, a, b) }},
	"lcm": {2, false, func(a, b *big.Int) *big.Int {
		if divisor := new(big.Int).GCD(nil, nil, a, b); divisor.Sign() != 0 {
			a.Abs(a.Mul(a, b)).Div(a, divisor)
		}
		return a
	}},
	"isqrt":     {1, false, func(a, _ *big.Int) *big.Int { return a.Sqrt(a) }},
	"factorial": {1, true, func(a, _ *big.Int) *big.Int { return a.MulRange(1, a.Int64()) }},
	"comb":      {2, true, func(a, b *big.Int) *big.Int { return a.Binomial(a.Int64(), b.Int64()) }},
}

func (f integerFunction) function(name string) function {
	return func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		const bitsPerFactor = 16
		a, b := starlark.MakeInt(0), starlark.MakeInt(0)
		err := starlark.UnpackPositionalArgs(name, args, kwargs, f.arguments, []any{&a, &b}[:f.arguments]...)
		if err == nil && (f.combinatorial || f.arguments == 1) && min(a.Sign(), b.Sign()) < 0 {
			err = fmt.Errorf("%s: a negative number is outside its domain", name)
		}
		if err == nil && f.combinatorial {
			err = MeterOf(thread).fitInt(int(min(bitsPerFactor*max(a.Float(), b.Float()), math.MaxInt32)))
		}
		if err != nil {
			return nil, err
		}
		return starlark.MakeBigInt(f.body(a.BigInt(), b.BigInt())), nil
	}
}

func isClose(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	values := [4]starlark.Value{2: starlark.Float(1e-9), 3: starlark.Float(0)}
	err := starlark.UnpackArgs("isclose", args, kwargs,
		"a", &values[0], "b", &values[1], "rel_tol?", &values[2], "abs_tol?", &values[3])
	if err != nil {
		return nil, err
	}
	var z [4]complex128
	for i, value := range values {
		var ok bool
		z[i], ok = AsComplex(value)
		if !ok {
			return nil, fmt.Errorf("isclose: got %s, want a number", value.Type())
		}
	}
	distance, tolerance := cmplx.Abs(z[0]-z[1]), max(real(z[2])*max(cmplx.Abs(z[0]), cmplx.Abs(z[1])), real(z[3]))
	return starlark.Bool(z[0] == z[1] || distance <= tolerance && !math.IsInf(distance, 0)), nil
}

func soleSequence(
	name string,
	thread *starlark.Thread,
	args starlark.Tuple,
	kwargs []starlark.Tuple,
) ([]starlark.Value, error) {
	var sequence starlark.Value
	if err := starlark.UnpackPositionalArgs(name, args, kwargs, 1, &sequence); err != nil {
		return nil, err
	}
	return MeterOf(thread).Items(sequence)
}

func product(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	items, err := soleSequence("prod", thread, args, kwargs)
	var total starlark.Value = starlark.MakeInt(1)
	for i := 0; i < len(items) && err == nil; i++ {
		total, err = Arithmetic(syntax.STAR, total, items[i])
		if err == nil {
			err = MeterOf(thread).chargeOperand(total)
		}
	}
	return total, err
}

func exactSum(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	const everyBit = 2200 // from the smallest float64 to the largest
	items, err := soleSequence("fsum", thread, args, kwargs)
	total := new(big.Float).SetPrec(everyBit)
	for _, item := range items {
		value, ok := starlark.AsFloat(item)
		if !ok || !IsFinite(value) {
			return nil, fmt.Errorf("fsum: got %s, want a finite number", Glimpse(item))
		}
		total.Add(total, big.NewFloat(value))
	}
	if err != nil {
		return nil, err
	}
	value, _ := total.Float64()
	if math.IsInf(value, 0) {
		return nil, errors.New("fsum: the sum is too large for a float")
	}
	return starlark.Float(value), nil
}
