package bind

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"fabriclab/internal/input"
	"fabriclab/labs/lang/starlark/dialect"
)

// Class is a type of object, or a module, whose Go value is a T. All ranks share its table.
type Class[T any] struct {
	Name string
	// Describe, if set, gives the text of an object.
	Describe func(T) string
	// CacheMethods makes each object keep the methods that it was last asked for.
	// It is for objects that belong to one rank: ranks share a constant, and may not write to it.
	CacheMethods bool
	members      map[string]member[T]
	omitted      map[string]string
}

type member[T any] struct {
	field func(T) starlark.Value
	*signature
	run func(T, *Call) starlark.Value
}

type signature struct {
	name, text string // "Comm.Send" and "Send(buf, dest, tag?)"
	spelling   string // for findings and the trace; empty to leave it to the layer
	parameters []string
	required   int
	pure       bool
}

// NewClass returns a class without members.
func NewClass[T any](name string) *Class[T] {
	return &Class[T]{Name: name, members: map[string]member[T]{}, omitted: map[string]string{}}
}

// Method adds a method, declared as "Send(buf, dest, tag?)". A nil result is None.
func (c *Class[T]) Method(declaration string, run func(T, *Call) starlark.Value) {
	name, list, _ := strings.Cut(strings.TrimSuffix(declaration, ")"), "(")
	s := &signature{name: c.Name + "." + name, text: strings.ReplaceAll(declaration, "?", "=...")}
	s.pure = slices.Contains(pure, s.name)
	switch module, _, _ := strings.Cut(c.Name, "."); module {
	case "lab", "fm":
	case "rdma", "portals":
		s.spelling = strings.TrimPrefix(c.Name, module+".") + "." + name
	default:
		s.spelling = name
	}
	for _, parameter := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		parameter, optional := strings.CutSuffix(parameter, "?")
		s.parameters = append(s.parameters, parameter)
		if !optional {
			s.required++
		}
	}
	c.members[name] = member[T]{signature: s, run: run}
}

// Action adds a method that returns None.
func (c *Class[T]) Action(declaration string, run func(T, *Call)) {
	c.Method(declaration, func(self T, call *Call) starlark.Value {
		run(self, call)
		return nil
	})
}

// Field adds an attribute.
func (c *Class[T]) Field(name string, get func(T) starlark.Value) {
	c.members[name] = member[T]{field: get}
}

// IntField adds an attribute that is a number.
func (c *Class[T]) IntField(name string, get func(T) int) {
	c.Field(name, func(self T) starlark.Value { return starlark.MakeInt(get(self)) })
}

// Constant adds an attribute that never changes.
func (c *Class[T]) Constant(name string, value starlark.Value) {
	c.Field(name, func(T) starlark.Value { return value })
}

// Omit explains some names that Python has. The reason completes "the lab leaves out ...".
func (c *Class[T]) Omit(reason string, names ...string) {
	for _, name := range names {
		c.omitted[name] = reason
	}
}

// New returns an object of the class.
func (c *Class[T]) New(value T) *Object[T] {
	o := &Object[T]{class: c, Value: value}
	if o.Truth() {
		o.key = objectsMade.Add(1) + 1 // The interpreter takes a hash of 0 for 1.
	}
	return o
}

// objectsMade gives each object a hash of its own. No script can see one, so runs may share the count.
var objectsMade atomic.Uint32

// Object is a Go value as a script sees it.
type Object[T any] struct {
	dialect.Opaque
	class *Class[T]
	Value T
	// recent saves a loop from looking up and allocating the same methods again.
	recent [2]*method[T]
	key    uint32
}

// Type implements starlark.Value.
func (o *Object[T]) Type() string { return o.class.Name }

func (o *Object[T]) String() string {
	if o.class.Describe == nil {
		return "<" + o.class.Name + ">"
	}
	return "<" + o.class.Describe(o.Value) + ">"
}

// nullable is a Go value that may stand for one of MPI's null handles, which are false and equal each other.
type nullable interface{ IsNull() bool }

// Truth implements starlark.Value.
func (o *Object[T]) Truth() starlark.Bool {
	handle, ok := any(o.Value).(nullable)
	return starlark.Bool(!ok || !handle.IsNull())
}

// Hash implements starlark.Value, so that an object can be a dict's key. It stays that key once it is null,
// though it then equals every other null handle.
func (o *Object[T]) Hash() (uint32, error) { return o.key, nil }

// CompareSameType implements starlark.Comparable.
func (o *Object[T]) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	if op != syntax.EQL && op != syntax.NEQ {
		return false, fmt.Errorf("a %s has no order", o.Type())
	}
	return (y == starlark.Value(o) || bool(!o.Truth() && !y.Truth())) == (op == syntax.EQL), nil
}

// AttrNames implements starlark.HasAttrs.
func (o *Object[T]) AttrNames() []string { return slices.Sorted(maps.Keys(o.class.members)) }

// Attr implements starlark.HasAttrs.
func (o *Object[T]) Attr(name string) (starlark.Value, error) {
	for _, m := range o.recent {
		if m != nil && m.short == name {
			return m, nil
		}
	}
	switch m := o.class.members[name]; {
	case m.field != nil:
		return m.field(o.Value), nil
	case m.run != nil:
		bound := &method[T]{self: o, signature: m.signature, run: m.run, short: name}
		if o.class.CacheMethods {
			o.recent = [2]*method[T]{bound, o.recent[0]}
		}
		return bound, nil
	}
	if reason := o.class.omitted[name]; reason != "" {
		return nil, fmt.Errorf("%s.%s: the lab leaves out %s", o.Type(), name, reason)
	}
	// Send and send are both near "sned", and the case tells which was meant.
	names := o.AttrNames()
	if name == strings.ToLower(name) {
		slices.Reverse(names)
	}
	if nearest := input.Nearest(name, names); nearest != "" {
		return nil, fmt.Errorf("%s has no .%s field or method (did you mean .%s?)", o.Type(), name, nearest)
	}
	return nil, nil
}
