package dialect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The interpreter counts a string's UTF-8 bytes, and indexes bytes as if they were a string.
// This file makes both count as in Python.

var beyondASCII = regexp.MustCompile(`[^\x00-\x7f]|%(\(.*\))?[-+ #\d.*l]*c`)

// leavesASCII looks for every way to come by bytes, or by a character beyond ASCII.
func leavesASCII(file *syntax.File) (found bool) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Literal:
			text, _ := node.Value.(string)
			found = found || node.Token == syntax.BYTES || beyondASCII.MatchString(text)
		case *syntax.Ident:
			found = found || slices.Contains([]string{"bytes", "chr", "getattr", "param", "tobytes"}, node.Name)
		case *syntax.CallExpr:
			return !found && !readsNumber(node)
		}
		return !found
	})
	return found
}

// readsNumber tells whether a call is like lab.param("n", 8), whose result has the type of the default.
func readsNumber(call *syntax.CallExpr) bool {
	method, ok := call.Fn.(*syntax.DotExpr)
	if !ok || method.Name.Name != "param" || len(call.Args) != 2 || !isLiteral(call.Args[0]) {
		return false
	}
	literal, ok := call.Args[1].(*syntax.Literal)
	return ok && (literal.Token == syntax.INT || literal.Token == syntax.FLOAT)
}

// characters stands in for a string that is indexed or sliced, and is not all ASCII.
type characters struct {
	starlark.Value // the string
	runes          []rune
}

func (c characters) Len() int { return len(c.runes) }

func (c characters) Index(i int) starlark.Value { return starlark.String(c.runes[i]) }

func (c characters) Slice(start, end, step int) starlark.Value {
	var text strings.Builder
	for i := start; cmp.Compare(end, i) == cmp.Compare(step, 0); i += step {
		text.WriteRune(c.runes[i])
	}
	return starlark.String(text.String())
}

// decode returns the characters of a text, or nil if each is one byte.
// A loop over a long text's indexes would take quadratic time if the last few were not remembered.
func (m *Meter) decode(text starlark.String) []rune {
	const long = 64
	for i := 0; i < len(m.decoded) && len(text) >= long; i++ {
		// Comparing the characters would take as long as decoding them.
		known, _ := m.decoded[i].Value.(starlark.String)
		if len(known) == len(text) && unsafe.StringData(string(known)) == unsafe.StringData(string(text)) {
			return m.decoded[i].runes
		}
	}
	var runes []rune
	if utf8.RuneCountInString(string(text)) != len(text) {
		runes = []rune(text)
	}
	if len(text) >= long {
		// A limit that is passed here stops the thread within a few steps.
		_ = m.ChargeBytes(len(text))
		copy(m.decoded[1:], m.decoded[:])
		m.decoded[0] = characters{text, runes}
	}
	return runes
}

// octets stands in for bytes that are indexed.
type octets struct{ starlark.Bytes }

func (o octets) Index(i int) starlark.Value { return starlark.MakeInt(int(o.Bytes[i])) }

func indexed(m *Meter, x starlark.Value) (starlark.Value, error) {
	switch x := x.(type) {
	case starlark.Bytes:
		return octets{x}, nil
	case starlark.String:
		if runes := m.decode(x); runes != nil {
			return characters{x, runes}, nil
		}
	}
	return x, nil
}

func length(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) == 1 && len(kwargs) == 0 {
		x := args[0]
		if _, text := x.(starlark.String); text {
			x, _ = indexed(MeterOf(thread), x)
		}
		if count := starlark.Len(x); count >= 0 {
			return starlark.MakeInt(count), nil
		}
	}
	return original(thread, "len", args, kwargs)
}

// locate is one of the methods that look for a part of a string, within optional bounds.
func locate(text starlark.String, c methodCall) (starlark.Value, error) {
	var wanted starlark.Value
	bounds := [2]starlark.Value{starlark.None, starlark.None}
	if err := c.unpack(&wanted, &bounds[0], &bounds[1]); err != nil {
		return nil, err
	}
	x, _ := indexed(MeterOf(c.thread), text)
	whole := x.(starlark.Sliceable)
	limits := [2]int{0, whole.Len()}
	for i, bound := range bounds {
		if bound != starlark.None && starlark.AsInt(bound, &limits[i]) != nil {
			return nil, fmt.Errorf("%s: got %s, want int", c.name, bound.Type())
		}
		if limits[i] < 0 {
			limits[i] = max(limits[i]+whole.Len(), 0)
		}
	}
	start, end := limits[0], min(limits[1], whole.Len())
	if start > end {
		// Not even the empty string lies there.
		start, end, wanted = 0, 0, starlark.String(" ")
	}
	part := whole.Slice(start, end, 1).(starlark.String)
	own, _ := part.Attr(c.name)
	result, err := own.(*starlark.Builtin).CallInternal(c.thread, starlark.Tuple{wanted}, nil)
	if err != nil {
		return nil, err
	}
	if offset, err := starlark.AsInt32(result); err == nil && offset >= 0 && c.name != "count" {
		return starlark.MakeInt(start + utf8.RuneCountInString(string(part[:offset]))), nil
	}
	return result, nil
}

func isLiteral(e syntax.Expr) bool {
	_, ok := e.(*syntax.Literal)
	return ok
}
