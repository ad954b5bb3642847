package modules

import (
	"cmp"
	"fmt"
	"math/cmplx"

	"go.starlark.net/starlark"

	"fabriclab/engine/trace"
	"fabriclab/labs/script/array"
	"fabriclab/labs/script/bind"
	"fabriclab/labs/script/dialect"
)

func init() {
	procedure("wrong(message, hint?)", func(c *bind.Call) { wrong(c, c.Text(0), c.Text(1)) })
	procedure("expect(got, want, what?, tolerance?)", func(c *bind.Call) {
		comparison := comparison{Call: c}
		if c.Has(3) {
			comparison.tolerance = c.Float(3)
		}
		if difference := comparison.differ(c.Value(0), c.Value(1), ""); difference != "" {
			wrong(c, fmt.Sprintf("on rank %d, %s: %s", c.ID, cmp.Or(c.Text(2), "the result"), difference), "")
		}
	})
}

func wrong(c *bind.Call, message, hint string) {
	c.Locate()
	c.Fail(trace.Finding{Kind: trace.WrongResult, Message: message, Hint: cmp.Or(hint, "step back from here to the message or the line that last wrote it")})
}

type comparison struct {
	*bind.Call
	// tolerance is relative to the wanted value, or absolute where that is below 1.
	tolerance float64
}

// differ words the first difference between two values, which lie at a path of indexes. It returns "" if there is none.
func (c comparison) differ(got, want starlark.Value, path string) string {
	const longestPath = 200
	subject := func() string {
		if path == "" {
			return "it"
		}
		return "element " + path
	}
	gotItems, wantItems := sequence(got), sequence(want)
	switch {
	case gotItems == nil || wantItems == nil || len(path) > longestPath:
		if c.near(got, want) {
			return ""
		}
		return fmt.Sprintf("%s is %s, but should be %s", subject(), dialect.Glimpse(got), dialect.Glimpse(want))
	case gotItems.Len() != wantItems.Len():
		return fmt.Sprintf("%s has length %d, but should have %d", subject(), gotItems.Len(), wantItems.Len())
	case sameBytes(got, want):
		return ""
	}
	c.Check(c.Meter.ChargeItems(wantItems.Len()))
	for i := range wantItems.Len() {
		x, y := gotItems.Index(i), wantItems.Index(i)
		if sequence(y) == nil && c.near(x, y) {
			continue
		}
		if difference := c.differ(x, y, fmt.Sprintf("%s[%d]", path, i)); difference != "" {
			return difference
		}
	}
	return ""
}

func sequence(x starlark.Value) starlark.Indexable {
	if _, text := x.(starlark.String); text {
		return nil
	}
	items, _ := x.(starlark.Indexable)
	return items
}

func sameBytes(got, want starlark.Value) bool {
	x, ok := got.(*array.Array)
	y, also := want.(*array.Array)
	if !ok || !also {
		return false
	}
	a, b := x.Read(), y.Read()
	return a.Type == b.Type && string(a.Bytes()) == string(b.Bytes())
}

func (c comparison) near(got, want starlark.Value) bool {
	x, ok := dialect.AsComplex(got)
	y, also := dialect.AsComplex(want)
	if exact := c.tolerance == 0 && got.Type() == want.Type(); ok && also && !exact {
		return x == y || cmplx.Abs(x-y) <= c.tolerance*max(1, cmplx.Abs(y))
	}
	equal, err := starlark.Equal(got, want)
	return bind.Must(c.Rank, equal, err)
}
