package scenario

import (
	"cmp"
	"fmt"
	"strconv"

	"fabriclab/engine/trace"
	"fabriclab/internal/heap"
	"fabriclab/internal/units"
)

// Limits bound a run. Zero means the default; All says what each one is.
type Limits struct {
	Ranks, Events, Trace, Steps, Polls, CPU, Memory int
	// Others counts the runs beside this one that each have Memory too. Their heaps cannot be told apart.
	Others int `json:"-"`
}

// Limit is one of the Limits, with the flag that sets it.
type Limit struct {
	Flag, Help string
	Value      *int
	Default    int
	Parse      func(string) (int, error)
	Format     func(int) string
}

// All lists the limits. Their defaults lie above what a course brings, and within what a laptop holds.
func (l *Limits) All() []Limit {
	count := func(flag, help string, value *int, byDefault int) Limit {
		return Limit{flag, "limit on " + help, value, byDefault, units.ParseCount, strconv.Itoa}
	}
	return []Limit{
		count("max-ranks", "ranks", &l.Ranks, 1<<20),
		count("max-events", "the engine's events", &l.Events, 1_000_000_000),
		count("max-trace", "recorded steps", &l.Trace, 5_000_000),
		count("max-steps", "a Starlark program's calls and loop passes, over all ranks", &l.Steps, 50_000_000),
		count("max-polls", "polls that find nothing", &l.Polls, 500_000),
		count("max-cpu", "the seconds that a C or Python rank computes between two calls", &l.CPU, 10),
		{"max-memory", "limit on a run's memory", &l.Memory, heap.DefaultLimit(), units.ParseSize, units.Size},
	}
}

// InForce fills in the defaults.
func (l Limits) InForce() Limits {
	for _, limit := range l.All() {
		*limit.Value = cmp.Or(*limit.Value, limit.Default)
	}
	return l
}

// watchMemory starts to count a run's memory, and returns its fabric.Options.CheckMemory.
func (l Limits) watchMemory() func() *trace.Finding {
	budget := heap.NewBudget(l.Memory * (1 + l.Others))
	return func() *trace.Finding {
		if budget.Fits(0) {
			return nil
		}
		return &trace.Finding{
			Kind: trace.Limit, Message: fmt.Sprintf("the run passes its limit of %s of memory", units.Size(l.Memory)),
			Hint: "look for messages that are sent faster than they are received, or a value that grows without end; " +
				"--max-memory raises the limit",
		}
	}
}

func (l Limits) arguments() []string {
	var arguments []string
	for _, limit := range l.All() {
		if *limit.Value != 0 && *limit.Value != limit.Default {
			arguments = append(arguments, "--"+limit.Flag, limit.Format(*limit.Value))
		}
	}
	return arguments
}
