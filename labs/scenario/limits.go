package scenario

import (
	"cmp"
	"strconv"

	"fabriclab/engine/units"
)

// Limits bound a run. Each has a flag, and zero means its default.
type Limits struct {
	Ranks  int
	Events int // of the engine
	Trace  int // recorded steps
	Steps  int // of a script's interpreter
	Memory int // bytes in the ranks' buffers
}

// DefaultLimits lie above what a course brings, and within what a laptop holds.
var DefaultLimits = Limits{Ranks: 1 << 20, Events: 1_000_000_000, Trace: 5_000_000, Steps: 500_000_000, Memory: 8 << 30}

// InForce fills in the defaults.
func (l Limits) InForce() Limits {
	d := DefaultLimits
	return Limits{cmp.Or(l.Ranks, d.Ranks), cmp.Or(l.Events, d.Events), cmp.Or(l.Trace, d.Trace), cmp.Or(l.Steps, d.Steps), cmp.Or(l.Memory, d.Memory)}
}

func (l Limits) arguments() []string {
	var arguments []string
	add := func(flag string, value, usual int, format func(int) string) {
		if value != 0 && value != usual {
			arguments = append(arguments, flag, format(value))
		}
	}
	add("--max-ranks", l.Ranks, DefaultLimits.Ranks, strconv.Itoa)
	add("--max-events", l.Events, DefaultLimits.Events, strconv.Itoa)
	add("--max-trace", l.Trace, DefaultLimits.Trace, strconv.Itoa)
	add("--max-steps", l.Steps, DefaultLimits.Steps, strconv.Itoa)
	add("--max-memory", l.Memory, DefaultLimits.Memory, units.Size)
	return arguments
}
