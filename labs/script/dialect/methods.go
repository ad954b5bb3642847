package dialect

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// extended is a value of one of Starlark's own types, with the methods that Python adds.
type extended struct{ starlark.Value }

func (e extended) AttrNames() []string { return nil }

func (e extended) Attr(name string) (starlark.Value, error) {
	if attribute := extensions[name](e.Value, name); attribute != nil {
		return attribute, nil
	}
	if own, ok := e.Value.(starlark.HasAttrs); ok {
		return own.Attr(name)
	}
	return nil, nil
}

// extension returns an attribute of a value, or nil if its type has none of the name.
type extension func(x starlark.Value, name string) starlark.Value

// method makes an extension for the values of one type.
func method[T starlark.Value](body func(x T, name string, thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error)) extension {
	return func(x starlark.Value, name string) starlark.Value {
		receiver, ok := x.(T)
		if !ok {
			return nil
		}
		return function(func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			return body(receiver, name, thread, args, kwargs)
		}).named(name)
	}
}

var extensions = map[string]extension{
	"format": method(func(text starlark.String, _ string, thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		result, err := formatFields(string(text), args, kwargs)
		return starlark.String(result), cmp.Or(err, MeterOf(thread).chargeText(result))
	}),
	"ljust": method(justify), "rjust": method(justify), "center": method(justify), "zfill": method(justify),
	"sort": method(reorder), "reverse": method(reorder), "extend": method(extend),
	"copy": method(func(x starlark.Iterable, name string, thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		if err := starlark.UnpackArgs(name, args, kwargs); err != nil {
			return nil, err
		}
		return overSequences(x.Type())(thread, starlark.Tuple{x}, nil)
	}),
	"replace": method(expand), "join": method(expand), "split": method(expand), "rsplit": method(expand), "splitlines": method(expand),
	"count": method(search), "index": method(search),
	"bit_length": numeric, "bit_count": numeric, "is_integer": numeric, "real": numeric, "imag": numeric, "conjugate": numeric,
}

func numeric(x starlark.Value, name string) starlark.Value {
	whole, isInt := x.(starlark.Int)
	value, isNumber := starlark.AsFloat(x)
	switch {
	case !isNumber:
	case name == "real":
		return x
	case name == "imag" && isInt:
		return starlark.MakeInt(0)
	case name == "imag":
		return starlark.Float(0)
	case name == "conjugate":
		return constant(name, x)
	case name == "is_integer":
		return constant(name, starlark.Bool(value == math.Trunc(value) && !math.IsInf(value, 0)))
	case name == "bit_length" && isInt:
		return constant(name, starlark.MakeInt(whole.BigInt().BitLen()))
	case isInt:
		ones := 0
		for _, word := range new(big.Int).Abs(whole.BigInt()).Bits() {
			ones += bits.OnesCount(uint(word))
		}
		return constant(name, starlark.MakeInt(ones))
	}
	return nil
}

func justify(text starlark.String, name string, thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	s := spec{align: map[string]string{"ljust": "<", "rjust": ">", "center": "^"}[name]}
	if err := starlark.UnpackPositionalArgs(name, args, kwargs, 1, &s.width, &s.fill); err != nil {
		return nil, err
	}
	if err := MeterOf(thread).Reserve(max(s.width, 0), len(s.fill)+1); err != nil {
		return nil, err
	}
	if name == "zfill" {
		digits, negative := strings.CutPrefix(string(text), "-")
		return starlark.String(spec{width: s.width, zero: true}.number(negative, "", digits)), nil
	}
	return starlark.String(s.pad("", string(text), "")), nil
}

// expand is one of Starlark's own methods whose result can be far larger than its string, and counts that first.
func expand(text starlark.String, name string, thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	meter, size, first := MeterOf(thread), len(text), " "
	if len(args) > 0 {
		first, _ = starlark.AsString(args[0])
	}
	switch {
	case name == "replace" && len(args) > 1:
		count := strings.Count(string(text), first)
		if len(args) > 2 {
			if most, err := starlark.AsInt32(args[2]); err == nil && most >= 0 {
				count = min(count, most)
			}
		}
		size += count * max(starlark.Len(args[1]), 0)
	case name == "join" && len(args) == 1:
		items, err := meter.Items(args[0])
		if err != nil {
			return nil, fmt.Errorf("join: %w", err)
		}
		for _, item := range items {
			size += len(text) + max(starlark.Len(item), 0)
		}
		args = starlark.Tuple{starlark.Tuple(items)}
	default:
		if err := meter.reserveItems(strings.Count(string(text), cmp.Or(first, " ")) + strings.Count(string(text), "\n")); err != nil {
			return nil, err
		}
	}
	if err := meter.reserveValue(size, 1); err != nil {
		return nil, err
	}
	own, _ := text.Attr(name)
	return own.(*starlark.Builtin).CallInternal(thread, args, kwargs)
}

func reorder(list *starlark.List, name string, thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	ordered, err := overSequences(map[string]string{"sort": "sorted", "reverse": "reversed"}[name])(thread, append(starlark.Tuple{list}, args...), kwargs)
	if err != nil {
		return nil, err
	}
	return starlark.None, replaceAll(list, slices.Collect(ordered.(*starlark.List).Elements()))
}

func extend(list *starlark.List, name string, thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var more starlark.Value
	if err := starlark.UnpackPositionalArgs(name, args, kwargs, 1, &more); err != nil {
		return nil, err
	}
	items, err := MeterOf(thread).Items(more)
	return starlark.None, cmp.Or(err, appendAll(list, items))
}

// sequence is a list or a tuple.
type sequence interface {
	starlark.Indexable
	starlark.Iterable
}

func search(items sequence, name string, thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var wanted starlark.Value
	start, end, count := 0, items.Len(), 0
	if err := cmp.Or(starlark.UnpackPositionalArgs(name, args, kwargs, 1, &wanted, &start, &end), MeterOf(thread).ChargeItems(items.Len())); err != nil {
		return nil, err
	}
	for _, bound := range []*int{&start, &end} {
		if *bound < 0 {
			*bound += items.Len()
		}
	}
	for i := max(start, 0); i < min(end, items.Len()); i++ {
		switch equal, err := starlark.Equal(items.Index(i), wanted); {
		case err != nil:
			return nil, err
		case equal && name == "index":
			return starlark.MakeInt(i), nil
		case equal:
			count++
		}
	}
	if name == "index" {
		return nil, fmt.Errorf("index: %s is not in the %s", Glimpse(wanted), items.Type())
	}
	return starlark.MakeInt(count), nil
}
