package dialect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"fabriclab/internal/units"
)

// function is the body of a built-in.
type function func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error)

func (f function) named(name string) *starlark.Builtin {
	return starlark.NewBuiltin(
		name,
		func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			return f(thread, args, kwargs)
		},
	)
}

// constant returns a method without parameters whose result is known already.
func constant(name string, result starlark.Value) starlark.Value {
	return function(func(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		return result, starlark.UnpackArgs(name, args, kwargs)
	}).named(name)
}

// unary returns a built-in of one argument.
func unary(name string, body func(starlark.Value) (starlark.Value, error)) function {
	return func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		var x starlark.Value
		if err := starlark.UnpackPositionalArgs(name, args, kwargs, 1, &x); err != nil {
			return nil, err
		}
		result, err := body(x)
		if text, ok := result.(starlark.String); ok && err == nil {
			if meter := MeterOf(thread); len(text) > maxText && x.Type() != "string" {
				err = meter.exceed("show a part of it", "the text of one value passed the limit of %s", units.Size(maxText))
			} else {
				err = meter.Charge(stepsPerAppend + len(text)/itemsPerStep)
			}
		}
		return result, err
	}
}

// original calls Starlark's own built-in of a name.
func original(
	thread *starlark.Thread,
	name string,
	args starlark.Tuple,
	kwargs []starlark.Tuple,
) (starlark.Value, error) {
	return starlark.Universe[name].(*starlark.Builtin).CallInternal(thread, args, kwargs)
}

var builtins = func() starlark.StringDict {
	functions := map[string]function{
		"$span":  newSpan,
		"len":    length,
		"sorted": sorted,
		"min":    extreme("min", syntax.LT),
		"max":    extreme("max", syntax.GT),
		"$repeat": func(thread *starlark.Thread, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			return MeterOf(thread).binary(syntax.STAR, args[0], args[1])
		},
		"print":      printValues,
		"fail":       fail,
		"sum":        sum,
		"round":      round,
		"pow":        pow,
		"divmod":     divmod,
		"complex":    newComplex,
		"struct":     newStruct,
		"abs":        unary("abs", Abs),
		"format":     format,
		"isinstance": isInstance,
		"map":        mapItems,
		"filter":     filterItems,
		"str":        toText("str", Str),
		"repr":       toText("repr", Repr),
	}
	for name, layout := range map[string]string{"bin": "#b", "oct": "#o", "hex": "#x"} {
		functions[name] = unary(name, func(x starlark.Value) (starlark.Value, error) {
			text, err := formatValue(x, layout)
			return starlark.String(text), err
		})
	}
	for _, name := range []string{"all", "any", "bytes", "dict", "enumerate", "list", "reversed", "set", "tuple", "zip"} {
		functions[name] = overSequences(name)
	}
	all := starlark.StringDict{
		"math":     mathModule(),
		"cmath":    complexMathModule(),
		"__name__": starlark.String("__main__"),
	}
	for name, body := range functions {
		all[name] = body.named(name)
	}
	return all
}()

// overSequences gives one of Starlark's built-ins Python's keywords and strings, and counts its work beforehand.
func overSequences(name string) function {
	return func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		if name == "bytes" && len(args) == 1 {
			switch x := args[0].(type) {
			case Memory:
				return x.Bytes(), nil
			case starlark.Int:
				if x.Sign() >= 0 {
					return MeterOf(thread).binary(syntax.STAR, starlark.Bytes("\x00"), x)
				}
			}
		}
		for i, arg := range args {
			if err := MeterOf(thread).reserveItems(starlark.Len(arg)); err != nil {
				return nil, err
			}
			if name != "bytes" {
				args[i] = iterable(arg)
			}
		}
		for i, pair := range kwargs {
			if name == "enumerate" && pair[0] == starlark.String("start") {
				return original(thread, name, append(args, pair[1]), slices.Delete(kwargs, i, i+1))
			}
		}
		return original(thread, name, args, kwargs)
	}
}

func joined(args starlark.Tuple, separator string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = Str(arg)
	}
	return strings.Join(words, separator)
}

func printValues(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	separator, end := " ", "\n"
	var flush starlark.Value
	err := starlark.UnpackArgs("print", nil, kwargs, "sep??", &separator, "end??", &end, "flush?", &flush)
	if err != nil {
		return nil, err
	}
	return starlark.None, thread.Local(threadStateKey).(*threadState).write(joined(args, separator) + end)
}

func fail(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	const longest = 2000
	separator := " "
	if err := starlark.UnpackArgs("fail", nil, kwargs, "sep?", &separator); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("fail: %.*s", longest, joined(args, separator))
}

func format(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var x starlark.Value
	var layout string
	if err := starlark.UnpackPositionalArgs("format", args, kwargs, 1, &x, &layout); err != nil {
		return nil, err
	}
	text, err := formatValue(x, layout)
	return starlark.String(text), err
}

func isInstance(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var x, kind starlark.Value
	if err := starlark.UnpackPositionalArgs("isinstance", args, kwargs, 2, &x, &kind); err != nil {
		return nil, err
	}
	kinds, several := kind.(starlark.Tuple)
	if !several {
		kinds = starlark.Tuple{kind}
	}
	for _, kind := range kinds {
		maker, ok := kind.(*starlark.Builtin)
		if !ok {
			return nil, fmt.Errorf("isinstance: got %s, want a type such as int or list", kind.Type())
		}
		if name := maker.Name(); name == x.Type() || name == AsNumber(x).Type() || name == "str" && x.Type() == "string" {
			return starlark.True, nil
		}
	}
	return starlark.False, nil
}

func mapItems(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) < 2 {
		return nil, errors.New("map: want a function and a sequence")
	}
	rows, err := overSequences("zip")(thread, args[1:], kwargs)
	if err != nil {
		return nil, err
	}
	results := slices.Collect(rows.(*starlark.List).Elements())
	for i := 0; i < len(results) && err == nil; i++ {
		results[i], err = starlark.Call(thread, args[0], results[i].(starlark.Tuple), nil)
	}
	return starlark.NewList(results), err
}

func filterItems(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var test, sequence starlark.Value
	if err := starlark.UnpackPositionalArgs("filter", args, kwargs, 2, &test, &sequence); err != nil {
		return nil, err
	}
	items, err := MeterOf(thread).Items(sequence)
	return starlark.NewList(slices.DeleteFunc(items, func(item starlark.Value) bool {
		if test != starlark.None && err == nil {
			item, err = starlark.Call(thread, test, starlark.Tuple{item}, nil)
		}
		return err != nil || !bool(item.Truth())
	})), err
}

func toText(name string, text func(starlark.Value) string) function {
	return unary(name, func(x starlark.Value) (starlark.Value, error) { return starlark.String(text(x)), nil })
}

func newStruct(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return starlarkstruct.Make(thread, nil, args, kwargs)
}
