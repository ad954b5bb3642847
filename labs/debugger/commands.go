package debugger

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
)

// Command is one verb of the debugger's language.
type Command struct {
	Name, Usage, Help string
	// Short is another spelling, or "".
	Short string
	run   func(request) (string, error)
}

// request is one line being carried out.
type request struct {
	*Debugger
	ctx      context.Context
	argument string
	guard    Guard
}

// Commands lists the language.
func Commands() []Command {
	return []Command{
		{
			"step",
			"step [N|call|phase]",
			"go forwards N events, or to the selected rank's next call or phase",
			"s",
			stepper(Forwards),
		},
		{"back", "back [N|call|phase]", "the same, backwards", "", stepper(Backwards)},
		{
			"next",
			"next",
			"go to the selected rank's next call",
			"n",
			func(r request) (string, error) { return r.own(Forwards, trace.Call) },
		},
		{
			"previous",
			"previous",
			"go to the selected rank's previous call",
			"prev",
			func(r request) (string, error) { return r.own(Backwards, trace.Call) },
		},
		{"continue", "continue", "run forwards to a breakpoint, a finding or the end", "c", runner(Forwards)},
		{"reverse", "reverse", "run backwards to a breakpoint, a finding or the start", "r", runner(Backwards)},
		{"goto", "goto TIME|STEP|start|end|finding", "jump to a time such as 5us, or to a step", "g", request.jump},
		{"find", "find TEXT", "go to the next event whose sentence has the text", "", finder(Forwards)},
		{"rfind", "rfind TEXT", "the same, backwards", "", finder(Backwards)},
		{"play", "play [SPEED]", "step on at SPEED events a second", "", request.startPlaying},
		{"pause", "pause", "stop playing, or stop a long command", "", request.stopAll},
		{"speed", "speed N", "set the events a second of play", "", request.changeSpeed},
		{"rank", "rank R", "select a rank", "", request.selectRank},
		{"break", "break [CONDITION]", "set a breakpoint, or list them", "b", request.addBreakpoint},
		{"delete", "delete [N]", "remove breakpoint N, or all", "d", request.deleteBreakpoint},
		{"where", "where", "show the selected rank's line, stack and locals", "bt", request.where},
		{
			"why",
			"why [STEP]", "say what the selected rank waits for, and follow the event's causes back", "", request.why,
		},
		{"cause", "cause", "go back to the event that this one waited for", "", request.cause},
		{"show", "show [GAUGE]", "show the selected rank's gauges, or those whose name has the text", "", request.show},
		{"follow", "follow ELEMENT|off", "follow an element of a distributed array", "", request.follow},
		{
			"set",
			"set NAME=VALUE...",
			"rerun with another parameter, program, machine, figure, topology, ranks or seed",
			"",
			request.set,
		},
		{"reload", "reload", "read the program's file again and rerun", "", request.reload},
		{"explore", "explore", "try the other legal orders, and rerun in one that fails", "", request.explore},
		{
			"compare",
			"compare", "set this run's time beside the run's before the last set or reload", "", request.compare,
		},
		{"view", "view", "print the whole View as one line of JSON", "", request.printView},
		{"help", "help [COMMAND]", "list the commands, or explain one", "h", request.help},
	}
}

// Execute runs one line of the language, and returns what it has to say.
func (d *Debugger) Execute(ctx context.Context, line string) (string, error) {
	return d.ExecuteGuarded(ctx, line, nil)
}

// ExecuteGuarded is Execute for a caller whose `set` must pass a guard.
func (d *Debugger) ExecuteGuarded(ctx context.Context, line string, guard Guard) (string, error) {
	verb, argument, _ := strings.Cut(input.OneLine(line), " ")
	if verb == "" || verb[0] == '#' {
		return "", nil
	}
	command, err := findCommand(verb)
	if err != nil {
		return "", err
	}
	if argument != "" && command.Usage == command.Name {
		return "", fmt.Errorf("%s takes nothing after it", command.Name)
	}
	if _, operand, _ := strings.Cut(command.Usage, " "); argument == "" && operand != "" && operand[0] != '[' {
		return "", fmt.Errorf("%s needs more: %s", command.Name, command.Usage)
	}
	return command.run(request{d, ctx, argument, guard})
}

// Remark trims a command's answer for a screen, which already shows the position and that a run was restarted.
func (d *Debugger) Remark(said string) string {
	if strings.HasPrefix(said, restarted) {
		return RerunRemark
	}
	// What is indented under the position belongs to it, as the causes in `why` do.
	if rest, found := strings.CutPrefix(said, d.Cursor().Position()); found && !strings.HasPrefix(rest, "\n ") {
		return strings.TrimSpace(rest)
	}
	return said
}

func findCommand(verb string) (Command, error) {
	var names []string
	for _, command := range Commands() {
		names = append(names, command.Name)
		if strings.EqualFold(command.Name, verb) || strings.EqualFold(command.Short, verb) {
			return command, nil
		}
	}
	if input.Nearest(verb, names) == "" {
		return Command{}, fmt.Errorf("unknown command %s; `help` lists them", input.Quote(verb))
	}
	return Command{}, input.Unknown("command", verb, names)
}

func (r request) position() (string, error) { return r.Cursor().Position(), nil }

// unless says why a search left the cursor where it was.
func (r request) unless(found bool, lack string) (string, error) {
	if found {
		return r.position()
	}
	return fmt.Sprintf("%s; still at step %d", lack, r.Cursor().Step), nil
}

func (way Direction) comparative() string {
	if way == Backwards {
		return "earlier"
	}
	return "later"
}

func stepper(way Direction) func(request) (string, error) {
	return func(r request) (string, error) {
		steps, err := units.ParseCount(r.argument)
		switch word := strings.ToLower(r.argument); {
		case word == "call":
			return r.own(way, trace.Call)
		case word == "phase":
			return r.own(way, trace.Phase)
		case word == "":
			steps = 1
		case err != nil:
			return "", err
		}
		r.Move(r.ctx, int(way)*steps)
		return r.position()
	}
}

func (r request) own(way Direction, kind trace.Kind) (string, error) {
	return r.unless(r.seekOwn(r.ctx, way, kind),
		fmt.Sprintf("rank %d has no %s %v", r.Cursor().Rank, way.comparative(), kind))
}

func runner(way Direction) func(request) (string, error) {
	return func(r request) (string, error) {
		r.Continue(r.ctx, way)
		if c := r.Cursor(); c.AtEnd() {
			return c.Position() + "\nthe run has ended: " +
				c.Recording.Outcome() + r.unmetWarnings(r.Breakpoints()), nil
		}
		return r.position()
	}
}

func finder(way Direction) func(request) (string, error) {
	return func(r request) (string, error) {
		found := r.SeekNext(r.ctx, way,
			func(log *trace.Log, e *trace.Event) bool { return Mentions(log.Sentence(e), r.argument) })
		return r.unless(found, fmt.Sprintf("no %s event mentions %s", way.comparative(), input.Quote(r.argument)))
	}
}

func (r request) jump() (string, error) {
	step, notStep := units.ParseCount(r.argument)
	switch target := strings.ToLower(r.argument); {
	case target == "start":
		r.Seek(r.ctx, 0)
	case target == "end":
		r.Seek(r.ctx, End)
	case target == "finding":
		return r.unless(r.SeekFinding(r.ctx), "the run has no finding")
	case notStep == nil:
		r.Seek(r.ctx, trace.Step(min(step, int(End))))
	default:
		t, err := units.ParseTime(r.argument)
		if err != nil {
			return "", fmt.Errorf("goto takes a step, start, end, finding or a time: %w", err)
		}
		r.SeekTime(r.ctx, t)
	}
	return r.position()
}

func (r request) cause() (string, error) {
	return r.unless(r.SeekCause(r.ctx), "this event waited for nothing")
}

// withNumber acts on a numeric argument, and says so in a format that takes the number.
func (r request) withNumber(act func(int) error, format string) (string, error) {
	number, err := units.ParseCount(r.argument)
	if err == nil {
		err = act(number)
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf(format, number), nil
}

func (r request) selectRank() (string, error) { return r.withNumber(r.Select, "rank %d is selected") }

func (r request) changeSpeed() (string, error) {
	return r.withNumber(r.SetSpeed, "the speed is %d a second")
}

func (r request) startPlaying() (string, error) {
	if r.argument != "" {
		if _, err := r.changeSpeed(); err != nil {
			return "", err
		}
	}
	r.Play()
	return Playing + units.Count(r.Cursor().Speed, "event") + " a second", nil
}

func (r request) stopAll() (string, error) {
	r.Interrupt()
	return r.position()
}

func (r request) addBreakpoint() (string, error) {
	listed := r.Breakpoints()
	if r.argument != "" {
		b, err := r.Break(r.argument)
		if err != nil {
			return "", err
		}
		listed = []Breakpoint{b}
	}
	if len(listed) == 0 {
		return "there are no breakpoints", nil
	}
	var lines []string
	for _, b := range listed {
		lines = append(lines, fmt.Sprintf("breakpoint %d: %s", b.ID, b.Condition))
	}
	return strings.Join(lines, "\n") + r.unmetWarnings(listed), nil
}

func (r request) deleteBreakpoint() (string, error) {
	if r.argument != "" && !strings.EqualFold(r.argument, "all") {
		return r.withNumber(r.Delete, "deleted breakpoint %d")
	}
	count := 0
	r.update(func(*Cursor) { count, r.breakpoints = len(r.breakpoints), nil })
	return "deleted " + units.Count(count, "breakpoint"), nil
}

// assignmentStart finds each NAME= of a line, so that a value may hold spaces.
var assignmentStart = regexp.MustCompile(` ([\w.-]+ ?=)`)

func (r request) set() (string, error) {
	return r.rerun(r.Set(strings.Split(assignmentStart.ReplaceAllString(r.argument, "\n$1"), "\n"), r.guard))
}

func (r request) reload() (string, error) { return r.rerun(r.Reload()) }

func (r request) rerun(err error) (string, error) {
	if err != nil {
		return "", err
	}
	return restarted + strings.TrimPrefix(r.Scenario().Command("run"), "lab run "), nil
}

// The first words of the answer to a command that replaces the run, and to one that starts play.
const (
	restarted = "now at the start of: "
	Playing   = "playing at "
)

// RerunRemark is the Remark on a command that has replaced the run.
const RerunRemark = "Rerun. C compares it with the run before."

// ErrNoEarlierRun is the refusal to compare before any rerun.
var ErrNoEarlierRun = errors.New("there is no earlier run; `set NAME=VALUE` reruns and keeps this one")
