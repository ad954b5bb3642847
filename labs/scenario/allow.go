package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/internal/input"
)

// passable are the kinds of finding that a run can go on past.
var passable = []trace.FindingKind{
	trace.BadArgument, trace.BufferInUse, trace.RDMARace, trace.RequestLeak, trace.Truncation, trace.TypeMismatch,
	trace.UnreceivedMessage,
}

// impassable says why the other kinds cannot be allowed.
var impassable = map[trace.FindingKind]string{
	trace.Deadlock:           "no rank can go on",
	trace.CollectiveMismatch: "the collective has no result to go on with",
	trace.Crash:              "the rank has ended",
	trace.ScriptError:        "the rank has ended",
	trace.Limit:              "the finding names the flag that raises it",
	trace.Unsupported:        "lab has no result for the call to go on with",
	trace.NeedsBuffering:     "it is the verdict of lab explore, and lab run does not look for it",
	trace.OrderDependent:     "it is the verdict of lab explore, and lab run does not look for it",
	trace.WrongResult:        "it is the verdict on a run's result",
}

// AllowedKinds reads the lists in Allow.
func (s Scenario) AllowedKinds() (kinds []trace.FindingKind, err error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(s.Allow, " "), ",", " ")) {
		name, err = input.OneOf("kind of finding", name,
			kindNames(slices.Concat(passable, slices.Sorted(maps.Keys(impassable)))))
		if err != nil {
			return nil, fmt.Errorf("--allow: %w", err)
		}
		if why := impassable[trace.FindingKind(name)]; why != "" {
			return nil, fmt.Errorf("--allow cannot run past %s: %s. It takes %s",
				name, why, strings.Join(kindNames(passable), ", "))
		}
		kinds = append(kinds, trace.FindingKind(name))
	}
	return kinds, nil
}

func kindNames(kinds []trace.FindingKind) (names []string) {
	for _, kind := range kinds {
		names = append(names, string(kind))
	}
	return names
}
