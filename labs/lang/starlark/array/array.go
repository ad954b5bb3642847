// Package array is a script's typed buffer: a one-dimensional NumPy array over the fabric's memory.
//
// An Array is a view of a fabric.Buffer. It reports each read and write with Touch, which is how the checks see a
// race or a buffer in use. An operator promotes its operands to one type, and runs that type's kernel from the
// table of elements. Memory is the same view as plain bytes.
package array

import (
	"cmp"
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"fabriclab/fabric"
	"fabriclab/labs/lang/starlark/dialect"
)

// Array is a view of elements that lie a fixed step apart.
type Array struct {
	dialect.Opaque
	// span runs from the view's lowest element to its highest.
	span         fabric.Buffer
	length, step int
	meter        *dialect.Meter
	compared     syntax.Token // the == or != of two buffers that gave it
}

// Of makes an array of a contiguous buffer's own memory.
func Of(meter *dialect.Meter, b fabric.Buffer) *Array {
	return &Array{span: b, length: b.Len(), step: 1, meter: meter}
}

// Zeros allocates an array, within the meter's limits.
func Zeros(meter *dialect.Meter, t fabric.Type, length int) (*Array, error) {
	if err := meter.Reserve(length, t.Size()); err != nil {
		return nil, err
	}
	return Of(meter, fabric.NewBuffer(t, length)), nil
}

// From copies a sequence of numbers. With Infer, their own types decide the array's.
func From(meter *dialect.Meter, values starlark.Value, t fabric.Type) (*Array, error) {
	if source, ok := As(values); ok {
		if t == Infer {
			t = source.span.Type
		}
		return source.Convert(t)
	}
	items, err := meter.Items(values)
	if err != nil {
		return nil, err
	}
	if t == Infer {
		t = fabric.Float64
		for i, item := range items {
			if whole, ok := item.(starlark.Int); ok && !fitsInt64(whole) {
				return nil, fmt.Errorf("%s does not fit in a buffer of int64; give a dtype", dialect.Glimpse(whole))
			}
			if own := TypeOf(item); i == 0 || kindOf(own) > kindOf(t) {
				t = own
			}
		}
	}
	a, err := Zeros(meter, t, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		err = a.store(i, items[i])
	}
	return a, err
}

func fitsInt64(x starlark.Int) bool {
	_, fits := x.Int64()
	return fits
}

// Concatenate copies arrays end to end, into the smallest type that holds them all.
func Concatenate(meter *dialect.Meter, parts []*Array) (*Array, error) {
	t, length := fabric.Bool, 0
	for _, part := range parts {
		t, length = promote(t, part.span.Type), length+part.length
	}
	whole, err := Zeros(meter, t, length)
	if err != nil {
		return nil, err
	}
	at := 0
	for _, part := range parts {
		if err := whole.Slice(at, at+part.length, 1).(*Array).Assign(part); err != nil {
			return nil, err
		}
		at += part.length
	}
	return whole, nil
}

// Buffer returns the array's memory, and whether it has no gaps. This counts as neither a read nor a write.
func (a *Array) Buffer() (b fabric.Buffer, contiguous bool) { return a.span, a.step == 1 }

// Type implements starlark.Value.
func (*Array) Type() string { return "buffer" }

// Len implements starlark.Sequence.
func (a *Array) Len() int { return a.length }

// position returns where in the span an element lies.
func (a *Array) position(i int) int {
	if a.step < 0 {
		i -= a.length - 1
	}
	return i * a.step
}

func (a *Array) element(i int) fabric.Buffer { return a.span.Range(a.position(i), a.position(i)+1) }

// load and store do not tell the checks of the access. Their callers do.
func (a *Array) load(i int) starlark.Value { return elements[a.span.Type].load(a.span, a.position(i)) }

func (a *Array) store(i int, x starlark.Value) error {
	if !elements[a.span.Type].store(a.span, a.position(i), x) {
		if _, isNumber := dialect.AsComplex(x); !isNumber {
			return fmt.Errorf("a buffer holds numbers, not a %s", x.Type())
		}
		return fmt.Errorf("%s does not fit in a buffer of %s", dialect.Glimpse(x), a.span.Type)
	}
	return nil
}

// Index implements starlark.Indexable.
func (a *Array) Index(i int) starlark.Value {
	a.element(i).Touch(false)
	return a.load(i)
}

// SetIndex implements starlark.HasSetIndex.
func (a *Array) SetIndex(i int, x starlark.Value) error {
	a.element(i).Touch(true)
	return a.store(i, x)
}

// Slice implements starlark.Sliceable. The result is a view.
func (a *Array) Slice(start, end, step int) starlark.Value {
	view := &Array{length: (end - start + step - cmp.Compare(step, 0)) / step, step: 1, meter: a.meter}
	if view.length <= 0 {
		view.length, view.span = 0, a.span.Range(0, 0)
		return view
	}
	first, last := a.position(start), a.position(start+(view.length-1)*step)
	view.span = a.span.Range(min(first, last), max(first, last)+1)
	if view.length > 1 {
		view.step = step * a.step
	}
	return view
}

// Iterate implements starlark.Iterable.
func (a *Array) Iterate() starlark.Iterator { return &iterator{array: a} }

type iterator struct {
	array *Array
	next  int
}

func (it *iterator) Next(x *starlark.Value) bool {
	if it.next == it.array.length {
		return false
	}
	*x = it.array.Index(it.next)
	it.next++
	return true
}

func (*iterator) Done() {}

// Read returns the elements side by side, which is a copy only if the view has gaps.
func (a *Array) Read() fabric.Buffer {
	// A limit that is passed here stops the thread within a few steps.
	_ = a.meter.ChargeBytes(a.span.Size())
	if a.step == 1 {
		a.span.Touch(false)
		return a.span
	}
	_ = a.meter.ChargeItems(a.length)
	packed := fabric.NewBuffer(a.span.Type, a.length)
	for i := range a.length {
		a.element(i).Touch(false)
		packed.Range(i, i+1).CopyFrom(a.element(i))
	}
	return packed
}

// write overwrites the elements with as many of their own type.
func (a *Array) write(packed fabric.Buffer) {
	if a.step == 1 {
		a.span.Touch(true)
		a.span.CopyFrom(packed)
		return
	}
	_ = a.meter.ChargeItems(a.length)
	if shareMemory(a.span, packed) {
		packed = clone(packed)
	}
	for i := range a.length {
		a.element(i).Touch(true)
		a.element(i).CopyFrom(packed.Range(i, i+1))
	}
}

func shareMemory(a, b fabric.Buffer) bool {
	first, _ := a.Memory()
	second, _ := b.Memory()
	return first == second
}

func clone(b fabric.Buffer) fabric.Buffer {
	copied := b.Scratch(b.Size())
	copied.CopyFrom(b)
	return copied
}

// Bytes implements dialect.Memory.
func (a *Array) Bytes() starlark.Bytes { return starlark.Bytes(a.Read().Bytes()) }

// Assign implements dialect.Memory.
func (a *Array) Assign(y starlark.Value) error {
	source, err := a.operand(y, a.span.Type)
	if err != nil {
		return err
	}
	switch {
	case source.Len() == a.length:
		a.write(source)
	case a.step == 1:
		a.span.Touch(true)
		repeat(a.span.Bytes(), source.Bytes())
		return a.meter.ChargeBytes(a.span.Size())
	default:
		all := fabric.NewBuffer(a.span.Type, a.length)
		repeat(all.Bytes(), source.Bytes())
		a.write(all)
	}
	return nil
}

func repeat(bytes, pattern []byte) {
	for done := copy(bytes, pattern); done < len(bytes); {
		done += copy(bytes[done:], bytes[:done])
	}
}

// operand reads y as elements of a type: as many as the array has, or one that stands for all.
func (a *Array) operand(y starlark.Value, t fabric.Type) (fabric.Buffer, error) {
	if starlark.Len(y) < 0 {
		one := Array{span: fabric.NewBuffer(t, 1)}
		return one.span, one.store(0, y)
	}
	other, isArray := y.(*Array)
	if !isArray || other.span.Type != t {
		var err error
		other, err = From(a.meter, y, t)
		if err != nil {
			return fabric.Buffer{}, err
		}
	}
	if other.length != a.length && other.length != 1 {
		return fabric.Buffer{}, fmt.Errorf("the lengths %d and %d do not agree", a.length, other.length)
	}
	return other.Read(), nil
}
