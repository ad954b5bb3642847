package modules

import (
	"cmp"
	"fmt"
	"math/cmplx"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/labs/script/array"
	"fabriclab/labs/script/bind"
	"fabriclab/labs/script/dialect"
)

func init() {
	procedure("expect_sum(got, contributions, what?, tolerance?)", expectSum)
	procedure("wrong(message, hint?)", func(c *bind.Call) { wrong(c, c.Text(0), c.Text(1)) })
	procedure("expect(got, want, what?, tolerance?)", func(c *bind.Call) {
		if difference := compare(c).differ(c.Value(0), c.Value(1), ""); difference != "" {
			unexpected(c, difference)
		}
	})
}

func unexpected(c *bind.Call, difference string) {
	wrong(c, fmt.Sprintf("on rank %d, %s: %s", c.ID, cmp.Or(c.Text(2), "the result"), difference), "")
}

// expectSum is expect for the sum of one number or buffer from each rank, and names the ranks that it lacks.
func expectSum(c *bind.Call) {
	const mostSearched = 12
	got, parts, comparison := c.Value(0), c.Items(1), compare(c)
	sum := func(has func(rank int) bool) (total starlark.Value, absent []int) {
		total, err := dialect.Arithmetic(syntax.STAR, starlark.MakeInt(0), parts[0])
		for rank := 0; rank < len(parts) && err == nil; rank++ {
			if has(rank) {
				total, err = dialect.Arithmetic(syntax.PLUS, total, parts[rank])
			} else {
				absent = append(absent, rank)
			}
		}
		return bind.Must(c.Rank, total, err), absent
	}
	if len(parts) == 0 || sequence(parts[0]) != nil && parts[0].Type() != "buffer" {
		c.Wrong(1, c.Value(1), "a list with a number or a buffer for each rank")
	}
	want, _ := sum(func(int) bool { return true })
	difference := comparison.differ(got, want, "")
	if difference == "" {
		return
	}
	try := func(has func(rank int) bool) {
		if partial, absent := sum(has); comparison.differ(got, partial, "") == "" {
			unexpected(c, difference+"; it lacks the values of "+fabric.RankList(absent))
		}
	}
	// The search is a courtesy, which must not turn the finding into a limit.
	const affordable = 1 << 22
	budget := affordable / len(parts) / max(starlark.Len(want)/64, 1) / c.Size()
	for absent := 0; absent < min(len(parts), budget); absent++ {
		try(func(rank int) bool { return rank != absent })
	}
	for absent := 1; len(parts) <= mostSearched && absent < min(1<<len(parts), budget); absent++ {
		try(func(rank int) bool { return absent>>rank&1 == 0 })
	}
	unexpected(c, difference)
}

func compare(c *bind.Call) comparison {
	if c.Has(3) {
		return comparison{c, c.Float(3)}
	}
	return comparison{Call: c}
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
