package dialect

import (
	"errors"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Opaque is embedded by a starlark.Value that is always true, cannot be frozen and cannot be a key.
type Opaque struct{}

// Freeze implements starlark.Value.
func (Opaque) Freeze() {}

// Truth implements starlark.Value.
func (Opaque) Truth() starlark.Bool { return true }

// Hash implements starlark.Value.
func (Opaque) Hash() (uint32, error) { return 0, errors.New("this type cannot be a key") }

// helper is embedded by the values that only rewritten code sees.
type helper struct{ Opaque }

func (helper) String() string { return "helper" }
func (helper) Type() string   { return "helper" }

// filter is the $name of $name[x], which gives x or a stand-in for it, and may charge the meter.
type filter struct {
	helper
	meter *Meter
	apply func(*Meter, starlark.Value) (starlark.Value, error)
}

func (f *filter) Get(x starlark.Value) (starlark.Value, bool, error) {
	result, err := f.apply(f.meter, x)
	return result, true, err
}

// filter returns the filter or the pythonOperator of a name. All the meter's threads share it.
func (m *Meter) filter(name string) starlark.Value {
	if m.filters[name] == nil {
		if op, held, ok := parseOperator(name); ok {
			m.filters[name] = newPythonOperator(m, op, held)
		} else {
			m.filters[name] = &filter{meter: m, apply: filters[name]}
		}
	}
	return m.filters[name]
}

func isFilter(name string) bool {
	_, _, isOperator := parseOperator(name)
	return isOperator || filters[name] != nil
}

var filters = map[string]func(*Meter, starlark.Value) (starlark.Value, error){
	"$same":    func(_ *Meter, x starlark.Value) (starlark.Value, error) { return x, nil },
	"$number":  func(_ *Meter, x starlark.Value) (starlark.Value, error) { return standIn(x), nil },
	"$indexed": indexed,
	"$iterable": func(m *Meter, x starlark.Value) (starlark.Value, error) {
		switch x.(type) {
		case starlark.String, starlark.Bytes:
			items, err := m.Items(x)
			return starlark.Tuple(items), err
		}
		return x, nil
	},
	"$charged": func(m *Meter, x starlark.Value) (starlark.Value, error) { return x, m.chargeOperand(x) },
	"$stored": func(m *Meter, x starlark.Value) (starlark.Value, error) {
		if table, ok := x.(*starlark.Dict); ok && table.Len() > cachedEntries {
			return x, m.Charge(stepsPerEntry)
		}
		return x, nil
	},
	"$growing": func(m *Meter, x starlark.Value) (starlark.Value, error) { return x, m.Charge(stepsPerAppend) },
	"$extended": func(_ *Meter, x starlark.Value) (starlark.Value, error) {
		switch x.(type) {
		case starlark.String, starlark.Int, starlark.Float, starlark.Tuple, *starlark.List, *starlark.Dict, *starlark.Set:
			return extended{x}, nil
		}
		return x, nil
	},
	"$inplace": func(m *Meter, x starlark.Value) (starlark.Value, error) {
		switch x := x.(type) {
		case starlark.Int, starlark.Float:
		case starlark.String:
			return template{text: string(x), meter: m}, m.chargeOperand(x)
		case *starlark.List, *starlark.Dict:
			return &inPlace{target: x, meter: m}, nil
		case Vector:
			return x.InPlace(), nil
		}
		return x, m.chargeOperand(x)
	},
}

// iterable lets a loop run over a string or bytes.
func iterable(x starlark.Value) starlark.Value {
	var items starlark.Tuple
	switch x := x.(type) {
	case starlark.String:
		for _, character := range string(x) {
			items = append(items, starlark.String(string(character)))
		}
	case starlark.Bytes:
		for _, b := range []byte(x) {
			items = append(items, starlark.MakeInt(int(b)))
		}
	default:
		return x
	}
	return items
}

// numberOperand stands in for a bool or a float, so that an operator on it is Arithmetic.
type numberOperand struct{ starlark.Value }

func standIn(x starlark.Value) starlark.Value {
	switch x.(type) {
	case starlark.Bool, starlark.Float:
		return numberOperand{x}
	}
	return x
}

func stoodFor(x starlark.Value) starlark.Value {
	if operand, ok := x.(numberOperand); ok {
		return operand.Value
	}
	return x
}

func (n numberOperand) Binary(op syntax.Token, y starlark.Value, side starlark.Side) (starlark.Value, error) {
	if side == starlark.Right {
		return Arithmetic(op, y, n.Value)
	}
	return Arithmetic(op, n.Value, stoodFor(y))
}

// template is a string on the left of an operator, for which % formats as in Python.
type template struct {
	helper
	text  string
	meter *Meter
}

func (t template) Binary(op syntax.Token, y starlark.Value, _ starlark.Side) (starlark.Value, error) {
	y = stoodFor(y)
	if op != syntax.PERCENT {
		return t.meter.binary(op, starlark.String(t.text), y)
	}
	text, err := interpolate(t.text, y)
	if err != nil {
		return nil, err
	}
	return starlark.String(text), t.meter.chargeText(text)
}

// inPlace is a list or a dict on the left of an augmented assignment.
type inPlace struct {
	helper
	target starlark.Value
	meter  *Meter
}

func (p *inPlace) Binary(op syntax.Token, y starlark.Value, _ starlark.Side) (starlark.Value, error) {
	y = stoodFor(y)
	switch x := p.target.(type) {
	case *starlark.List:
		items, err := p.meter.Items(y)
		if op == syntax.STAR {
			y, err = p.meter.binary(op, x, y)
			if err == nil {
				items, err = slices.Collect(y.(*starlark.List).Elements()), x.Clear()
			}
		} else if op != syntax.PLUS {
			break
		}
		return x, errors.Join(err, appendAll(x, items))
	case *starlark.Dict:
		if other, ok := y.(*starlark.Dict); ok && op == syntax.PIPE {
			for _, item := range other.Items() {
				if err := x.SetKey(item[0], item[1]); err != nil {
					return nil, err
				}
			}
			return x, nil
		}
	}
	return starlark.Binary(op, p.target, y)
}

func appendAll(list *starlark.List, items []starlark.Value) error {
	for _, item := range items {
		if err := list.Append(item); err != nil {
			return err
		}
	}
	return nil
}

func replaceAll(list *starlark.List, items []starlark.Value) error {
	if err := list.Clear(); err != nil {
		return err
	}
	return appendAll(list, items)
}
