package placement

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fabriclab/internal/input"
)

// A file is refused at one of its lines, or else gives nodes that read back the same as pairs in reverse order.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{"2 0 2", "node\n1\n0 # x\n", "title\nnode;rank;x\n2;1;a\n0;0;b\n", "rank 0=node2\n1: 3e0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		listed, err := parseFile("f", text)
		if err != nil {
			if refusal, ok := errors.AsType[*input.Error](err); !ok || refusal.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("%q is refused at no line of its own: %v", text, err)
			}
			return
		}
		var pairs strings.Builder
		for rank, e := range slices.Backward(listed) {
			fmt.Fprintln(&pairs, e.node, rank)
		}
		again, err := parseFile("f", "node rank\n"+pairs.String())
		if err != nil || !slices.EqualFunc(listed, again, func(a, b entry) bool { return a.node == b.node }) {
			t.Fatalf("%q gives %v, and written out %v, %v", text, listed, again, err)
		}
	})
}
