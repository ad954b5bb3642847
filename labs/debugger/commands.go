package debugger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"fabriclab/engine/input"
	"fabriclab/engine/trace"
	"fabriclab/engine/units"
)

// Command is one verb of the debugger's language.
type Command struct {
	Name, Usage, Help string
	run               func(d *Debugger, ctx context.Context, argument string) (string, error)
}

// Commands lists the language.
func Commands() []Command {
	return []Command{
		{"step", "step [N]", "go N events forwards", func(d *Debugger, ctx context.Context, n string) (string, error) { return d.move(ctx, n, 1) }},
		{"back", "back [N]", "go N events backwards", func(d *Debugger, ctx context.Context, n string) (string, error) { return d.move(ctx, n, -1) }},
		{"goto", "goto TIME|STEP|start|end", "jump to a time such as 5us, or to a step", (*Debugger).jump},
		{"rank", "rank R", "select a rank", (*Debugger).selectRank},
		{"view", "view", "print the whole View as one line of JSON", (*Debugger).printView},
	}
}

// Execute runs one line of the language, and returns what it has to say.
func (d *Debugger) Execute(ctx context.Context, line string) (string, error) {
	verb, argument, _ := strings.Cut(strings.Join(strings.Fields(line), " "), " ")
	if verb == "" || verb[0] == '#' {
		return "", nil
	}
	var names []string
	for _, command := range Commands() {
		if names = append(names, command.Name); strings.EqualFold(command.Name, verb) {
			return command.run(d, ctx, argument)
		}
	}
	return "", input.Unknown("command", verb, names)
}

func (d *Debugger) position() string {
	c := d.Cursor()
	text := "step 0 at 0ns: the start"
	if c.Step > 0 {
		c.Recording.Read(func(log *trace.Log) {
			text = fmt.Sprintf("step %d at %v: %s", c.Step, log.TimeOf(c.Step), log.Sentence(log.Event(c.Step)))
		})
	}
	return text
}

func (d *Debugger) move(ctx context.Context, count string, direction int) (string, error) {
	steps := 1
	if count != "" {
		var err error
		if steps, err = units.ParseCount(count); err != nil {
			return "", err
		}
	}
	d.Move(ctx, direction*steps)
	return d.position(), nil
}

func (d *Debugger) jump(ctx context.Context, target string) (string, error) {
	step, notStep := units.ParseCount(target)
	switch {
	case target == "":
		return "", errors.New("goto needs a time such as 5us, a step, start or end")
	case strings.EqualFold(target, "start"):
		d.Seek(ctx, 0)
	case strings.EqualFold(target, "end"):
		d.Seek(ctx, End)
	case notStep == nil:
		d.Seek(ctx, trace.Step(min(step, int(End))))
	default:
		t, err := units.ParseTime(target)
		if err != nil {
			return "", err
		}
		d.SeekTime(ctx, t)
	}
	return d.position(), nil
}

func (d *Debugger) selectRank(_ context.Context, number string) (string, error) {
	rank, err := units.ParseCount(number)
	if err == nil {
		err = d.Select(rank)
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("rank %d is selected", rank), nil
}

func (d *Debugger) printView(context.Context, string) (string, error) {
	line, err := json.Marshal(d.View())
	return string(line), err
}
