package checker

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
)

// What a failure quotes is bounded, since the student's code decides how long it is.
const (
	longestText  = 1500
	longestLine  = 160
	linesShown   = 3
	printedShown = 6
)

func clip(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}

func (s *Suite) expect(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var holds starlark.Value
	var expected, got, hint string
	about := s.latest
	if err := starlark.UnpackArgs("expect", args, kwargs,
		"condition", &holds, "expected", &expected, "got", &got, "hint?", &hint, "run?", &about); err != nil {
		return nil, err
	}
	if holds.Truth() {
		return starlark.None, nil
	}
	return nil, about.failure(expected, got, hint)
}

// failure describes an expectation about a run, which may be nil.
func (r *run) failure(expected, got, hint string) *Failure {
	f := &Failure{Expected: clip(expected, longestText), Got: clip(got, longestText), Hint: clip(hint, longestText)}
	if r == nil {
		return f
	}
	replay := r.result.Plan.Scenario
	replay.Loaded, replay.MachineText, replay.Limits = nil, "", scenario.Limits{}
	replay.Stdin = nil
	f.Scenario, f.Case, f.Replay = &replay, describe(r.result.Plan), replay.Command("tui")
	if r.native != nil {
		f.Native = &Native{replay.Program, replay.CFlags, replay.Sources, r.native.input}
	}
	for rank, text := range r.result.Stdout {
		for line := range strings.Lines(text) {
			if len(f.Printed) == printedShown {
				f.Printed = append(f.Printed, "...")
				return f
			}
			f.Printed = append(f.Printed, fmt.Sprintf("rank %d: %s", rank, clip(strings.TrimSuffix(line, "\n"), longestLine)))
		}
	}
	return f
}

func describe(plan *scenario.Plan) string {
	s, parts := plan.Scenario, []string{fmt.Sprint("P = ", plan.Ranks)}
	if s.Topology != "" {
		parts = append(parts, s.Topology)
	}
	parts = append(parts, s.Params...)
	if len(s.Args) > 0 {
		parts = append(parts, clip("arguments "+strings.Join(s.Args, " "), longestLine))
	}
	order, _ := scenario.ParseOrder(s.Order)
	if order.Unbuffered {
		parts = append(parts, "without buffering")
	}
	if order.Chosen {
		parts = append(parts, "in another legal order")
	}
	return strings.Join(parts, ", ")
}

// symptoms are findings that say less than another from the same run, the least telling last.
var symptoms = []trace.FindingKind{trace.WrongResult, trace.OrderDependent, trace.NeedsBuffering}

// found turns a run's findings into a failure, which quotes the student's own lines.
func (r *run) found() *Failure {
	finding := slices.MinFunc(r.result.Findings, func(a, b trace.Finding) int {
		return slices.Index(symptoms, a.Kind) - slices.Index(symptoms, b.Kind)
	})
	expected := "a run without findings"
	if finding.Kind == trace.WrongResult {
		expected = "the result that the handout describes"
	}
	f := r.failure(expected, fmt.Sprintf("%s: %s", finding.Kind, finding.Message), finding.Hint)
	f.Kind = string(finding.Kind)
	if finding.Kind == trace.Limit {
		f.Hint = "look for a loop that never ends, or a value that keeps growing; a right solution needs a small part of this limit"
		f.Limits = r.result.Plan.Scenario.Limits
	}
	for _, at := range finding.Places {
		source, own := r.suite.Work[at.File]
		lines := strings.Split(source, "\n")
		index := slices.IndexFunc(f.Lines, func(l Line) bool { return l.File == at.File && l.Line == at.Line })
		switch {
		case index >= 0 && !slices.Contains(f.Lines[index].Ranks, at.Rank):
			f.Lines[index].Ranks = slices.Sorted(slices.Values(append(f.Lines[index].Ranks, at.Rank)))
		case index < 0 && own && len(f.Lines) < linesShown && at.Line > 0 && at.Line <= len(lines):
			f.Lines = append(f.Lines,
				Line{at.File, at.Line, []int{at.Rank}, clip(strings.TrimSpace(lines[at.Line-1]), longestLine)})
		}
	}
	return f
}

func (s *Suite) note(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var text string
	err := starlark.UnpackArgs("note", args, kwargs, "text", &text)
	s.current.Notes = append(s.current.Notes, clip(text, longestLine))
	return starlark.None, err
}

// pick chooses by the student's name, so that a mark never depends on luck or on the machine.
func (s *Suite) pick(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var name string
	var choices starlark.Indexable
	if err := starlark.UnpackArgs("pick", args, kwargs, "name", &name, "choices", &choices); err != nil {
		return nil, err
	}
	if choices.Len() == 0 {
		return nil, errors.New("pick: there is nothing to choose from")
	}
	return choices.Index(int(s.Lab.Seed(s.Student, name) % uint64(choices.Len()))), nil
}

func duration(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var value starlark.Value
	if err := starlark.UnpackArgs("duration", args, kwargs, "ns", &value); err != nil {
		return nil, err
	}
	ns, isNumber := starlark.AsFloat(value)
	if !isNumber {
		return nil, fmt.Errorf("duration: got %s, want a number", value.Type())
	}
	if t := engine.Seconds(ns / 1e9); ns >= 0 && ns < 1e14 {
		return starlark.String(t.String()), nil
	}
	return starlark.String(fmt.Sprintf("%gns", ns)), nil
}
