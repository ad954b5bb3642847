// Package modules binds what mpi4py lacks: lab, and the rdma, fm and portals layers.
package modules

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"fabriclab/algorithms/program"
	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/engine/units"
	"fabriclab/fabric"
	"fabriclab/labs/script/array"
	"fabriclab/labs/script/bind"
	"fabriclab/labs/script/dialect"
)

// stateless is the Go value of a module that keeps nothing of its own.
type stateless struct{}

var lab = bind.NewClass[stateless]("lab")

// Lab returns the module of buffers, parameters, computation and gauges.
func Lab(*bind.Rank) starlark.Value { return lab.New(stateless{}) }

func function(declaration string, run func(*bind.Call) starlark.Value) {
	lab.Method(declaration, func(_ stateless, c *bind.Call) starlark.Value { return run(c) })
}

func procedure(declaration string, run func(*bind.Call)) {
	lab.Action(declaration, func(_ stateless, c *bind.Call) { run(c) })
}

func init() {
	function("zeros(n, dtype?)", func(c *bind.Call) starlark.Value { return zeros(c, dtype(c, 1, fabric.Float64)) })
	function("ones(n, dtype?)", func(c *bind.Call) starlark.Value { return full(c, starlark.MakeInt(1), dtype(c, 1, fabric.Float64)) })
	function("full(n, value, dtype?)", func(c *bind.Call) starlark.Value { return full(c, c.Value(1), dtype(c, 2, array.TypeOf(c.Value(1)))) })
	function("array(values, dtype?)", func(c *bind.Call) starlark.Value { return arrayOf(c, c.Value(0), dtype(c, 1, array.Infer)) })
	function("frombuffer(buffer, dtype?)", func(c *bind.Call) starlark.Value {
		view, err := bind.As[*array.Array](c, 0, "a buffer").View(dtype(c, 1, fabric.Float64))
		return bind.Must(c.Rank, view, err)
	})
	function("arange(start, stop?, step?, dtype?)", arange)
	function("random(n, key?, dtype?)", random)
	function("param(name, default?)", param)
	procedure("compute(seconds)", func(c *bind.Call) {
		seconds := c.Float(0)
		if !(seconds >= 0) {
			c.Refuse("time cannot run backwards: take max(0, seconds)", "has seconds = %v, but durations run from 0", seconds)
		}
		c.Enter("compute", trace.None, trace.None, trace.None)
		c.Compute(engine.Seconds(seconds))
	})
	procedure("flops(n)", func(c *bind.Call) {
		c.Enter("flops", trace.None, trace.None, trace.None)
		c.Flops(c.Count(0))
	})
	procedure("copy(to, source)", func(c *bind.Call) {
		to, source := c.Buffer(0), c.Buffer(1)
		if to.Size() != source.Size() {
			c.Refuse("slice the longer buffer", "copies %s into %s, but the sizes must be equal", units.Size(source.Size()), units.Size(to.Size()))
		}
		c.Enter("copy", trace.None, trace.None, to.Size())
		source.Touch(false)
		to.Touch(true)
		c.Copy(to, source)
	})
	procedure("phase(name)", func(c *bind.Call) { c.Phase(label(c, 0)) })
	procedure("note(text)", func(c *bind.Call) {
		c.Locate()
		c.Note(c.Cause(), "Rank %d notes: %s.", c.ID, label(c, 0))
	})
	procedure("start()", func(c *bind.Call) {
		c.Enter("start", trace.None, trace.None, trace.None)
		c.EndSetup()
	})
}

// label returns any value as a short text for the trace.
func label(c *bind.Call, i int) string {
	const longest = 200
	if text, ok := c.Value(i).(starlark.String); ok {
		return strings.ToValidUTF8(string(text[:min(len(text), longest)]), "")
	} else if c.Has(i) {
		return dialect.Glimpse(c.Value(i))
	}
	return ""
}

func dtype(c *bind.Call, i int, byDefault fabric.Type) fabric.Type {
	if !c.Has(i) {
		return byDefault
	}
	t, err := array.ParseType(c.Value(i))
	return bind.Must(c.Rank, t, err)
}

func zeros(c *bind.Call, t fabric.Type) *array.Array {
	n := c.Value(0)
	if shape, ok := n.(starlark.Tuple); ok && len(shape) == 1 {
		n = shape[0]
	} else if starlark.Len(n) > 1 && n.Type() != "string" {
		c.Misuse("make one of rows * columns elements, or a list of buffers", "buffers have one dimension")
	}
	return array.Of(c.Meter, c.Zeros(t, c.CountFrom(0, n)))
}

func full(c *bind.Call, value starlark.Value, t fabric.Type) starlark.Value {
	a := zeros(c, t)
	return bind.Must(c.Rank, a, a.Assign(value))
}

func arrayOf(c *bind.Call, values starlark.Value, t fabric.Type) *array.Array {
	a, err := array.From(c.Meter, values, t)
	return bind.Must(c.Rank, a, err)
}

func arange(c *bind.Call) starlark.Value {
	bounds := starlark.Tuple{starlark.MakeInt(0), starlark.MakeInt(c.Int(0)), starlark.MakeInt(c.IntOr(2, 1))}
	if c.Has(1) {
		bounds[0], bounds[1] = bounds[1], starlark.MakeInt(c.Int(1))
	}
	numbers, err := starlark.Call(c.Thread, starlark.Universe["range"], bounds, nil)
	return arrayOf(c, bind.Must(c.Rank, numbers, err), dtype(c, 3, fabric.Int64))
}

// random gives whole numbers, which add up exactly in any order.
func random(c *bind.Call) starlark.Value {
	const bits = 20
	source, t, parts := rand.NewPCG(c.Fabric.Seed, uint64(c.IntOr(1, 0))), dtype(c, 2, fabric.Float64), 1
	if t == fabric.Complex64 || t == fabric.Complex128 {
		parts = 2
	}
	numbers := c.Zeros(fabric.Float64, parts*c.Count(0))
	for i, values := 0, fabric.Elements[float64](numbers); i < len(values); i++ {
		values[i] = float64(source.Uint64() >> (64 - bits))
	}
	if parts == 2 {
		numbers.Type = fabric.Complex128
	}
	return arrayOf(c, c.Array(numbers), t)
}

// param reads a -p setting as the type of its default. Without a default, the text decides.
func param(c *bind.Call) starlark.Value {
	name := c.Text(0)
	for _, given := range c.Setup.Params {
		if strings.EqualFold(strings.ReplaceAll(given.Name, "_", "-"), strings.ReplaceAll(name, "_", "-")) {
			value, err := parseParam(given.Text, c.Value(1).Type())
			if err != nil {
				c.Refuse("give -p a value of the same type as the default, "+dialect.Glimpse(c.Value(1)), "cannot read -p %s: %v", name, err)
			}
			return value
		}
	}
	return c.Value(1)
}

func parseParam(text, kind string) (starlark.Value, error) {
	switch kind {
	case "int":
		whole, err := strconv.Atoi(text)
		if err != nil {
			whole, err = units.ParseSize(text)
		}
		return starlark.MakeInt(whole), err
	case "float":
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return starlark.Float(number), nil
		}
		duration, err := units.ParseTime(text)
		return starlark.Float(duration.Seconds()), err
	case "bool":
		flag, err := program.Param{Kind: program.Flag}.Parse(text)
		return starlark.Bool(flag.Number != 0), err
	case "NoneType":
		for _, kind := range []string{"int", "float"} {
			if value, err := parseParam(text, kind); err == nil {
				return value, nil
			}
		}
	}
	return starlark.String(text), nil
}
