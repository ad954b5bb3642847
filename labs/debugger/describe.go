package debugger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
)

// ConditionHelp explains what `break` takes.
const ConditionHelp = `A condition is one or more terms, all of which must hold:
  line 7, shift.star:7    a call made on that line
  rank 3, peer 0, tag 9   numbers also take != < <= > >=
  size >= 4KiB            the bytes of a call, message or packet
  kind send               call, block, wake, work, send, hop, receive,
                          gauge, phase, print, note, finding or finish
  call Recv               a call by name
  phase round 2           the start of a phase
  link 0:x+               a packet crosses that link
  time 5us                the clock passes that time
  says "frees 1 slot"     an event whose sentence has that text
  gauge unexpected > 2    a gauge with those words in its name changes`

func (r request) help() (string, error) {
	if r.argument == "" {
		var lines []string
		for _, command := range Commands() {
			lines = append(lines, fmt.Sprintf("%-20s %s", command.Usage, command.Help))
		}
		return strings.Join(lines, "\n"), nil
	}
	command, err := findCommand(r.argument)
	if err != nil {
		return "", err
	}
	text := command.Usage + ": " + command.Help
	if command.Name == "break" {
		text += "\n" + ConditionHelp
	}
	return text, nil
}

func (r request) printView() (string, error) {
	line, err := json.Marshal(r.View())
	return string(line), err
}

func (r request) why() (string, error) {
	c := r.Cursor()
	if r.argument != "" {
		step, err := units.ParseCount(r.argument)
		if err != nil {
			return "", err
		}
		c.Step = c.Recording.Reach(r.ctx, trace.Step(min(step, int(End))))
		if int(c.Step) != step {
			return "", fmt.Errorf("there is no step %d; the last is %d", step, c.Step)
		}
	}
	return c.Recording.Why(c.Step, c.Rank).String(), nil
}

// Frames returns the selected rank's stack; where the language gives none, its line alone.
func (v View) Frames() []trace.Frame { return v.Ranks[v.Selected].Frames(v.Stack) }

// Frames returns the rank's stack, or where the language gives none, its line alone.
func (v RankView) Frames(stack []trace.Frame) []trace.Frame {
	if len(stack) == 0 && v.Place != nil {
		return []trace.Frame{{Place: *v.Place}}
	}
	return stack
}

func (r request) where() (string, error) {
	c := r.Cursor()
	view := c.Recording.View(c.Step, c.Rank)
	lines := []string{view.Ranks[c.Rank].Sentence(c.Rank)}
	for _, frame := range view.Frames() {
		lines = append(lines, strings.TrimRight(fmt.Sprintf("  %v %s", frame.Place, frame.Function), " "))
		if source := c.Recording.SourceLines(frame.File); frame.Line >= 1 && frame.Line <= len(source) {
			lines = append(lines, "    | "+strings.TrimSpace(source[frame.Line-1]))
		}
		if frame.Call != "" {
			lines = append(lines, "    "+frame.Call)
		}
		for _, local := range frame.Locals {
			lines = append(lines, "    "+local.Name+" = "+local.Value)
		}
	}
	return strings.Join(lines, "\n"), nil
}

func (r request) show() (string, error) {
	view := r.View()
	var lines, names []string
	for _, g := range view.Gauges {
		if g.Rank != view.Selected {
			continue
		}
		names = append(names, g.Name)
		if Mentions(g.Name, strings.Trim(r.argument, `"`)) {
			lines = append(lines, tellGauge(g)...)
		}
	}
	switch {
	case names == nil:
		return fmt.Sprintf("rank %d has no gauges at step %d", view.Selected, view.Step), nil
	case lines == nil:
		return fmt.Sprintf("rank %d has no gauge %s at step %d; it has: %s", view.Selected, input.Quote(r.argument),
			view.Step, strings.Join(names, ", ")), nil
	}
	return strings.Join(lines, "\n"), nil
}

func tellGauge(g trace.Reading) []string {
	title := fmt.Sprintf("%s (%s): %d", g.Name, g.Kind, g.Value)
	if g.Capacity > 0 {
		title += fmt.Sprint(" of ", g.Capacity)
	}
	if g.Kind == trace.Ring {
		title += fmt.Sprintf(", head %d, tail %d", g.Head, g.Tail)
	}
	lines := []string{title}
	for _, cell := range g.Cells {
		lines = append(lines, "  "+TellCell(g.Kind, cell))
	}
	if g.More > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", g.More))
	}
	return lines
}

// TellCell words one entry, slot, waiter or run of elements.
func TellCell(kind trace.GaugeKind, cell trace.Cell) string {
	lead := ""
	switch kind {
	case trace.Ring:
		lead = fmt.Sprintf("slot %d:", cell.Key)
	case trace.Counter:
		lead = fmt.Sprintf("at %d:", cell.Threshold)
	case trace.Array:
		lead = fmt.Sprintf("[%d] elements %d..%d from rank %d",
			cell.Key, cell.Origin, cell.Origin+cell.Count-1, cell.Home)
		if cell.Origin < 0 {
			lead = fmt.Sprintf("[%d] %s from rank %d", cell.Key, units.Count(cell.Count, "element"), cell.Home)
		}
	case trace.Vector:
		lead = fmt.Sprintf("[%d] %s from rank %d", cell.Key, units.Size(cell.Count), cell.Home)
		if len(cell.Ranks) > 1 {
			lead = fmt.Sprintf("[%d] %s summed over %s", cell.Key, units.Size(cell.Count), fabric.RankList(cell.Ranks))
		} else if cell.Origin >= 0 {
			lead += fmt.Sprint(" for rank ", cell.Origin)
		}
	case trace.Butterfly:
		lead = fmt.Sprintf("stage %d:", cell.Key+1)
	case trace.Plot:
		lead = fmt.Sprintf("[%d] %.4g", cell.Key, cell.Level)
	case trace.Queue, trace.Ranking:
	}
	words := slices.DeleteFunc([]string{lead, cell.Label}, func(word string) bool { return word == "" })
	if cell.State != "" {
		words = append(words, "("+cell.State+")")
	}
	return strings.Join(words, " ")
}

func (r request) follow() (string, error) {
	if strings.EqualFold(r.argument, "off") {
		r.Follow(trace.None)
		return "no element is followed", nil
	}
	element, err := units.ParseCount(r.argument)
	if err == nil {
		ctx, done := r.interruptible(r.ctx)
		defer done()
		err = r.Cursor().Recording.checkElement(ctx, element)
	}
	if err != nil {
		return "", err
	}
	r.Follow(element)
	c := r.Cursor()
	return strings.Join(c.Recording.Tell(c.Recording.Journey(element, c.Step)), "\n  "), nil
}

// Outcome says how the run ended, in a few words.
func (r *Recording) Outcome() string {
	result := r.Result()
	switch {
	case result == nil:
		return "still running"
	case len(result.Findings) > 0:
		return fmt.Sprintf("%s after %v", result.Findings[0].Kind, result.Time)
	}
	return fmt.Sprintf("ok in %v, %s", result.Time, units.Count(result.Messages, "message"))
}

// Verdict sets a run's time against an earlier run's. It is "" unless both have ended without a finding.
func (r *Recording) Verdict(earlier *Recording) string {
	now, then := r.Result(), earlier.Result()
	if now == nil || then == nil || len(now.Findings)+len(then.Findings) > 0 {
		return ""
	}
	ratio := func(long, short engine.Time) float64 { return float64(long) / float64(max(short, 1)) }
	switch {
	case now.Time < then.Time:
		return fmt.Sprintf("This run is %.2f times as fast: %v less.", ratio(then.Time, now.Time), then.Time-now.Time)
	case now.Time > then.Time:
		return fmt.Sprintf("This run takes %.2f times as long: %v more.",
			ratio(now.Time, then.Time), now.Time-then.Time)
	}
	return "Both runs take the same time."
}

// Distinction names a run by the settings in which it differs from another.
func (r *Recording) Distinction(other *Recording) string {
	return cmp.Or(strings.Join(r.Differences(other), " "), r.Plan.Program.Name)
}

func (r request) compare() (string, error) {
	c := r.Cursor()
	if c.Earlier == nil {
		return "", ErrNoEarlierRun
	}
	ctx, done := r.interruptible(r.ctx)
	defer done()
	c.Recording.Request(End)
	c.Earlier.Reach(ctx, End)
	c.Recording.Reach(ctx, End)
	return strings.TrimSpace(fmt.Sprintf("earlier: %s: %s\nnow:     %s: %s\n%s",
		c.Earlier.Distinction(c.Recording), c.Earlier.Outcome(),
		c.Recording.Distinction(c.Earlier), c.Recording.Outcome(), c.Recording.Verdict(c.Earlier))), nil
}
