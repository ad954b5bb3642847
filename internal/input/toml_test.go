package input

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyDifferentNamesCountTowardsTheirLimit(t *testing.T) {
	var different strings.Builder
	for i := range maxTOMLNames + 1 {
		fmt.Fprintf(&different, "k%d = 1\n", i)
	}
	if _, err := Tables("f", different.String()); err == nil || !strings.Contains(err.Error(), "limit of 1024") {
		t.Errorf("different keys give %v", err)
	}
	if _, err := Tables("f", strings.Repeat("[[change]]\nat = 1\n", maxTOMLNames)); err != nil {
		t.Error(err)
	}
}
