package bind

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"fabriclab/engine/input"
	"fabriclab/labs/script/dialect"
)

// What a call into a layer and each message cost, measured in passes of a plain loop.
const stepsPerCall, stepsPerMessage = 6, 8

// pure lists the calls that neither communicate nor take time.
var pure = []string{"lab.zeros", "lab.ones", "lab.full", "lab.array", "lab.arange", "lab.frombuffer", "lab.param", "Datatype.Get_size", "Comm.Get_rank", "Comm.Get_size"}

// Class is a type of object, or a module, whose Go value is a T. All ranks share its table.
type Class[T any] struct {
	Name string
	// Describe, if set, gives the text of an object.
	Describe func(T) string
	// Busy marks a class whose objects are called often and each belong to one rank, unlike constants.
	Busy    bool
	members map[string]member[T]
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
	return &Class[T]{Name: name, members: map[string]member[T]{}}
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
		if s.parameters = append(s.parameters, parameter); !optional {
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

// New returns an object of the class.
func (c *Class[T]) New(value T) *Object[T] { return &Object[T]{class: c, Value: value} }

// Object is a Go value as a script sees it.
type Object[T any] struct {
	dialect.Opaque
	class *Class[T]
	Value T
	// recent saves a loop from looking up and allocating the same methods again.
	recent [2]*method[T]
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

// Hash implements starlark.Value, so that an object can be a dict's key.
func (o *Object[T]) Hash() (uint32, error) { return 0, nil }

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
		if o.class.Busy {
			o.recent = [2]*method[T]{bound, o.recent[0]}
		}
		return bound, nil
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

type method[T any] struct {
	dialect.Opaque
	*signature
	self  *Object[T]
	run   func(T, *Call) starlark.Value
	short string
	// The thread that called it last, and that thread's rank.
	thread *starlark.Thread
	rank   *Rank
}

func (m *method[T]) Name() string   { return m.name }
func (m *method[T]) Type() string   { return "method" }
func (m *method[T]) String() string { return "<method " + m.name + ">" }

func (m *method[T]) CallInternal(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if m.thread != thread {
		m.thread, m.rank = thread, thread.Local(rankKey).(*Rank)
	}
	call := m.rank.begin(thread, m.signature)
	call.take(args, kwargs)
	return call.end(m.run(m.self.Value, call)), nil
}

func (r *Rank) begin(thread *starlark.Thread, s *signature) *Call {
	r.current = thread
	r.Spell(s.spelling)
	r.Check(r.Meter.Charge(stepsPerCall + stepsPerMessage*max(r.Fabric.Messages-r.charged, 0)))
	r.charged = r.Fabric.Messages
	if r.Forbid != nil && r.Forbid(s.name, r.Place().File) {
		r.Misuse("build it from the calls that the handout names", "%s is not allowed in this exercise", s.name)
	}
	if r.evaluating && !s.pure {
		r.Misuse("work only on the values that the operator is given", "an operator may not call %s", s.name)
	}
	if len(r.calls) == 0 {
		return &Call{Rank: r, signature: s, Thread: thread}
	}
	call := r.calls[len(r.calls)-1]
	r.calls, call.signature, call.Thread = r.calls[:len(r.calls)-1], s, thread
	return call
}

func (c *Call) end(result starlark.Value) starlark.Value {
	if !c.launched && !c.pure && c.spelling != "" {
		c.Meter.Backlog, c.backlog = c.Meter.Backlog-c.backlog, 0
	}
	c.launched = false
	clear(c.args)
	c.Spell("")
	c.Meter.Progress()
	c.current, c.calls = c.Thread, append(c.calls, c)
	if result == nil {
		return starlark.None
	}
	return result
}

// take puts the arguments in the order of the parameters.
func (c *Call) take(args starlark.Tuple, kwargs []starlark.Tuple) {
	if len(args) > len(c.parameters) {
		c.Misusef("takes at most %d arguments, but got %d", len(c.parameters), len(args))
	}
	c.args = slices.Grow(c.args[:0], len(c.parameters))[:len(c.parameters)]
	copy(c.args, args)
	for _, pair := range kwargs {
		name := string(pair[0].(starlark.String))
		i := slices.Index(c.parameters, name)
		if i < 0 {
			c.Misusef("got an %v", input.Unknown("keyword", name, c.parameters))
		} else if c.args[i] != nil {
			c.Misusef("got two values for %s", name)
		}
		c.args[i] = pair[1]
	}
	for i, arg := range c.args[:c.required] {
		if arg == nil {
			c.Misusef("needs a value for %s", c.parameters[i])
		}
	}
}
