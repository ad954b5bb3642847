package array

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"fabriclab/fabric"
	"fabriclab/labs/lang/starlark/dialect"
)

// Convert returns a copy with elements of a type. As in NumPy, integers wrap round and fractions are cut off.
func (a *Array) Convert(t fabric.Type) (*Array, error) {
	converted, err := Zeros(a.meter, t, a.length)
	if err != nil {
		return nil, err
	}
	from := a.Read()
	switch {
	case from.Type == t:
		converted.span.CopyFrom(from)
	case kindOf(from.Type) == complexKind && kindOf(t) != complexKind:
		return nil, fmt.Errorf("complex numbers do not fit in a buffer of %s; take .real, .imag or abs() first", t)
	default:
		elements[t].convert(converted.span, from)
		err = cmp.Or(checkWhole(from, t), a.meter.ChargeItems(a.length))
	}
	return converted, err
}

// checkWhole refuses to convert floats to integers where the result depends on the processor, in NumPy too.
func checkWhole(from fabric.Buffer, t fabric.Type) error {
	if kindOf(from.Type) != floatKind || kindOf(t) != intKind {
		return nil
	}
	high := math.Ldexp(1, 8*max(t.Size(), 4)-1)
	low := -high
	if t == fabric.Uint32 || t == fabric.Uint64 {
		high *= 2
	}
	var misfit int
	if from.Type == fabric.Float32 {
		misfit = firstOutside(fabric.Elements[float32](from), low, high)
	} else {
		misfit = firstOutside(fabric.Elements[float64](from), low, high)
	}
	if misfit >= 0 {
		return fmt.Errorf("%s does not fit in a buffer of %s", dialect.Glimpse(elements[from.Type].load(from, misfit)), t)
	}
	return nil
}

// firstOutside returns the index of the first number that is not from low up to high, or -1.
func firstOutside[T float32 | float64](numbers []T, low, high float64) int {
	return slices.IndexFunc(numbers, func(x T) bool { return !(low <= float64(x) && float64(x) < high) })
}
