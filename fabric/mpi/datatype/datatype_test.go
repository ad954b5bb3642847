package datatype

import (
	"errors"
	"testing"

	"fabriclab/fabric"
)

func TestASubarrayOfAnArrayBeyondMemoryIsRefused(t *testing.T) {
	const side = 1 << 30
	box, err := Basic(fabric.Float64, 8).Subarray([]int{side, side}, []int{1, 1}, []int{0, 0})
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %+v, %v", box, err)
	}
}
