package modules

import (
	"math"
	"math/rand/v2"

	"go.starlark.net/starlark"

	"fabriclab/fabric"
	"fabriclab/labs/lang/starlark/array"
	"fabriclab/labs/lang/starlark/bind"
	"fabriclab/labs/lang/starlark/dialect"
	"fabriclab/labs/lang/starlark/mpi4py"
)

func init() {
	// NumPy leaves an empty buffer's contents open, so zeros will do.
	for name, value := range map[string]int{"zeros": 0, "empty": 0, "ones": 1} {
		function(name+"(n, dtype?)", func(c *bind.Call) starlark.Value {
			return filled(c, length(c), starlark.MakeInt(value), dtype(c, 1, fabric.Float64))
		})
		function(name+"_like(buffer, dtype?)", func(c *bind.Call) starlark.Value {
			like := arrayOf(c, c.Value(0), dtype(c, 1, array.Infer))
			return bind.Must(c.Rank, like, like.Assign(starlark.MakeInt(value)))
		})
	}
	function("full(n, value, dtype?)", func(c *bind.Call) starlark.Value {
		return filled(c, length(c), c.Value(1), dtype(c, 2, array.TypeOf(c.Value(1))))
	})
	function("array(values, dtype?)", func(c *bind.Call) starlark.Value {
		if _, number := dialect.AsComplex(c.Value(0)); number {
			c.Misuse("for one number, write lab.array([x]) and read it back as element 0", "buffers have one dimension")
		}
		return arrayOf(c, c.Value(0), dtype(c, 1, array.Infer))
	})
	function("frombuffer(buffer, dtype?)", func(c *bind.Call) starlark.Value {
		x := mpi4py.Memory(c, c.Value(0))
		if text, ok := x.(starlark.Bytes); ok {
			x = c.Array(fabric.Wrap(fabric.Byte, []byte(text)))
		}
		a, ok := array.As(x)
		if !ok {
			c.Wrong(0, x, "a buffer")
		}
		view, err := a.View(dtype(c, 1, fabric.Float64))
		return bind.Must(c.Rank, view, err)
	})
	function("arange(start, stop?, step?, dtype?)", arange)
	function("linspace(start, stop, num?, endpoint?)", linspace)
	function("concatenate(buffers)", func(c *bind.Call) starlark.Value {
		parts := bind.Map(c.Items(0), func(x starlark.Value) *array.Array { return arrayOf(c, x, array.Infer) })
		whole, err := array.Concatenate(c.Meter, parts)
		return bind.Must(c.Rank, whole, err)
	})
	function("random(n, key?, dtype?)", random)
}

func dtype(c *bind.Call, i int, byDefault fabric.Type) fabric.Type {
	if !c.Has(i) {
		return byDefault
	}
	t, err := array.ParseType(c.Value(i))
	return bind.Must(c.Rank, t, err)
}

// length reads a number or a shape, in the first argument.
func length(c *bind.Call) int {
	n := c.Value(0)
	if kind := n.Type(); kind == "tuple" || kind == "list" {
		if starlark.Len(n) != 1 {
			c.Misuse("make one of rows * columns elements, or a list of buffers", "buffers have one dimension")
		}
		n = c.Items(0)[0]
	}
	return c.CountFrom(0, n)
}

func filled(c *bind.Call, n int, value starlark.Value, t fabric.Type) starlark.Value {
	a := array.Of(c.Meter, c.Zeros(t, n))
	if value == starlark.Value(starlark.MakeInt(0)) {
		return a // Untouched pages take no memory.
	}
	return bind.Must(c.Rank, a, a.Assign(value))
}

func arrayOf(c *bind.Call, values starlark.Value, t fabric.Type) *array.Array {
	a, err := array.From(c.Meter, values, t)
	return bind.Must(c.Rank, a, err)
}

func arange(c *bind.Call) starlark.Value {
	if c.Value(0).Type() == "float" || c.Value(1).Type() == "float" || c.Value(2).Type() == "float" {
		return fractionalRange(c)
	}
	bounds := starlark.Tuple{starlark.MakeInt(0), starlark.MakeInt(c.Int(0)), starlark.MakeInt(c.IntOr(2, 1))}
	if c.Has(1) {
		bounds[0], bounds[1] = bounds[1], starlark.MakeInt(c.Int(1))
	}
	numbers, err := starlark.Call(c.Thread, starlark.Universe["range"], bounds, nil)
	return arrayOf(c, bind.Must(c.Rank, numbers, err), dtype(c, 3, fabric.Int64))
}

func fractionalRange(c *bind.Call) starlark.Value {
	start, stop, step := 0.0, c.Float(0), 1.0
	if c.Has(1) {
		start, stop = stop, c.Float(1)
	}
	if c.Has(2) {
		step = c.Float(2)
	}
	count := math.Ceil((stop - start) / step)
	if !(count < 1<<50) || step == 0 {
		c.Refuse("check the bounds and the step", "would never get from %v to %v in steps of %v", start, stop, step)
	}
	// As in NumPy, the step is the one that the first two elements show.
	return arrayOf(c, c.Array(progression(c, start, start+step-start, int(max(count, 0)))), dtype(c, 3, fabric.Float64))
}

func linspace(c *bind.Call) starlark.Value {
	const usualCount = 50
	count, start, stop := usualCount, c.Float(0), c.Float(1)
	if c.Has(2) {
		count = c.Count(2)
	}
	if c.Has(3) && !c.Flag(3) || count < 2 {
		return c.Array(progression(c, start, (stop-start)/float64(max(count, 1)), count))
	}
	points := progression(c, start, (stop-start)/float64(count-1), count)
	fabric.Elements[float64](points)[count-1] = stop
	return c.Array(points)
}

func progression(c *bind.Call, start, step float64, count int) fabric.Buffer {
	b := c.Zeros(fabric.Float64, count)
	for i, values := 0, fabric.Elements[float64](b); i < count; i++ {
		// The conversion forbids a fused multiply-add, which only some CPUs have.
		values[i] = start + float64(float64(i)*step)
	}
	return b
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
