package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric/machine"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
	"fabriclab/labs/debugger"
	"fabriclab/labs/scenario"
)

// eventPrefix starts the figures of the stop's own event.
const eventPrefix = "event"

var (
	braces     = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}|[{}]`)
	arithmetic = regexp.MustCompile(`^(.+) ([-+*/]) (.+)$`)
	claim      = regexp.MustCompile(`^([^<>=]+)([<>=])([^<>=]+)$`)
)

// figure is a value from a run. Its amount is NaN if it is only words.
type figure struct {
	text   string
	amount float64
	isTime bool
}

func timeFigure(t engine.Time) figure { return figure{t.String(), float64(t), true} }

// numberFigure keeps a decimal only where it says much.
func numberFigure[N int | int32 | float64](number N) figure {
	amount, decimals := float64(number), 0
	if math.Abs(amount) < 10 && amount != math.Trunc(amount) {
		decimals = 1
		if math.Abs(amount) < 1.2 {
			decimals = 2
		}
	}
	return figure{text: strconv.FormatFloat(amount, 'f', decimals, 64), amount: amount}
}

// textFigure reads a setting or a constant.
func textFigure(text string) figure {
	if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(number, 0) {
		return figure{text: text, amount: number}
	}
	if t, err := units.ParseTime(text); err == nil {
		return timeFigure(t)
	}
	if bytes, err := units.ParseSize(text); err == nil {
		return figure{text: text, amount: float64(bytes)}
	}
	return figure{text: text, amount: math.NaN()}
}

// moment is a stop in its run, which has ended.
type moment struct {
	recording *debugger.Recording
	// before is the step of the stop before, in the same run.
	step, before trace.Step
	rank         int
	chart        *Plotted
	// resultOf runs another of the lesson's runs.
	resultOf func(name string) (*scenario.Result, error)
}

// fill puts the value of each {figure} in a text.
func (m moment) fill(text string) (filled string, err error) {
	filled = braces.ReplaceAllStringFunc(input.OneLine(text), func(found string) string {
		switch found {
		case "{{", "}}":
			return found[:1]
		case "{", "}":
			err = cmp.Or(err, fmt.Errorf("a %s has no partner; write it twice to show one", found))
			return ""
		}
		f, wrong := m.evaluate(input.OneLine(found[1 : len(found)-1]))
		if wrong != nil && err == nil {
			err = fmt.Errorf("%s: %w", input.Quote(found), wrong)
		}
		return f.text
	})
	return filled, err
}

// verify fails unless each claim holds, such as "time < mpi.time".
func (m moment) verify(claims string) error {
	for _, text := range list(claims, ";") {
		parts := claim.FindStringSubmatch(text)
		if parts == nil {
			return fmt.Errorf("%s is no comparison with <, = or >", input.Quote(text))
		}
		left, right, err := m.operands(parts[1], parts[3])
		if err != nil {
			return err
		}
		if left.isTime != right.isTime {
			return fmt.Errorf("%s compares a time with a number", input.Quote(text))
		}
		if parts[2][0] != "<=>"[cmp.Compare(left.amount, right.amount)+1] {
			return fmt.Errorf("%s does not hold: the sides are %s and %s", input.Quote(text), left.text, right.text)
		}
	}
	return nil
}

func (m moment) operands(leftText, rightText string) (left, right figure, err error) {
	left, err = m.evaluate(input.OneLine(leftText))
	if err != nil {
		return left, right, err
	}
	right, err = m.evaluate(input.OneLine(rightText))
	for _, side := range []figure{left, right} {
		if err == nil && math.IsNaN(side.amount) {
			err = fmt.Errorf("%s is no number or time", input.Quote(side.text))
		}
	}
	return left, right, err
}

// evaluate takes a figure, or two with an operator between them.
func (m moment) evaluate(text string) (figure, error) {
	parts := arithmetic.FindStringSubmatch(text)
	if parts == nil {
		return m.lookUp(text)
	}
	if arithmetic.MatchString(parts[1]) {
		return figure{}, errors.New("a figure has at most one of +, -, * and /")
	}
	a, b, err := m.operands(parts[1], parts[3])
	if err != nil {
		return figure{}, err
	}
	amount, isTime, sound := a.amount+b.amount, a.isTime, a.isTime == b.isTime
	switch parts[2] {
	case "-":
		amount = a.amount - b.amount
	case "*":
		amount, isTime, sound = a.amount*b.amount, a.isTime || b.isTime, !a.isTime || !b.isTime
	case "/":
		amount, isTime, sound = a.amount/b.amount, a.isTime && !b.isTime, b.amount != 0 && (a.isTime || !b.isTime)
	}
	switch {
	case !sound || isTime && math.Abs(amount) > float64(engine.Horizon):
		return figure{}, fmt.Errorf("%s %s %s has no meaning", a.text, parts[2], b.text)
	case isTime:
		return timeFigure(engine.Time(math.Round(amount))), nil
	}
	return numberFigure(amount), nil
}

func (m moment) lookUp(text string) (figure, error) {
	if constant := textFigure(text); !math.IsNaN(constant.amount) {
		return constant, nil
	}
	switch word, argument, _ := strings.Cut(text, " "); word {
	case "gauge":
		return m.gauge(argument)
	case "path":
		return m.path(argument)
	}
	own := m.ownFigures()
	if f, found := own[text]; found {
		return f, nil
	}
	result := m.recording.Result()
	if name, rest, named := strings.Cut(text, "."); named && name != eventPrefix {
		var err error
		result, err = m.resultOf(name)
		if err != nil {
			return figure{}, err
		}
		text, own = rest, map[string]figure{}
	}
	maps.Copy(own, figuresOf(result))
	if f, found := own[text]; found {
		return f, nil
	}
	if strings.ContainsAny(text, " +*/–−×") {
		return figure{}, errors.New("an operator is a plain +, -, * or /, with a space on each side")
	}
	return figure{}, unknown("figure", text, slices.Sorted(maps.Keys(own)))
}

// figuresOf lists what any run that has ended can give.
func figuresOf(result *scenario.Result) map[string]figure {
	plan, figures := result.Plan, map[string]figure{}
	for _, key := range machine.Keys() {
		figures[key.Name] = textFigure(plan.Machine.Get(key.Name))
	}
	for _, value := range plan.Params {
		figures[value.Name] = textFigure(value.Text)
	}
	for name, value := range result.Metrics {
		figures[name] = numberFigure(value)
		if strings.HasSuffix(name, "_ns") {
			figures[name] = timeFigure(engine.Time(math.Round(value * float64(engine.Nanosecond))))
		}
	}
	figures["time"], figures["setup"] = timeFigure(result.Time), timeFigure(result.Setup)
	figures["messages"], figures["ranks"] = numberFigure(result.Messages), numberFigure(plan.Ranks)
	figures["bytes"] = figure{text: units.Volume(result.Bytes), amount: float64(result.Bytes)}
	return figures
}

// ownFigures lists what only the stop itself can give.
func (m moment) ownFigures() map[string]figure {
	figures := map[string]figure{}
	m.recording.Read(func(log *trace.Log) {
		figures["now"] = timeFigure(log.TimeOf(m.step) - m.recording.Setup())
		figures["since"] = timeFigure(log.TimeOf(m.step) - log.TimeOf(m.before))
		if m.step == 0 {
			return
		}
		e := log.Event(m.step)
		figures["event.span"] = timeFigure(max(e.End-e.At, 0))
		for name, value := range map[string]int32{"event.rank": e.Rank, "event.peer": e.Peer} {
			if value != trace.None {
				figures[name] = numberFigure(value)
			}
		}
		if e.Size != trace.None {
			figures["event.size"] = figure{text: units.Size(e.Size), amount: float64(e.Size)}
		}
	})
	if m.chart != nil && m.chart.Measured != nil && m.chart.Measured.Across != nil {
		figures["across"] = textFigure(m.chart.Measured.Across.String())
	}
	return figures
}

func (m moment) gauge(name string) (f figure, err error) {
	m.recording.Read(func(log *trace.Log) {
		var names []string
		for _, gauge := range log.Gauges(m.rank) {
			if name != "" && debugger.Mentions(gauge.Name, name) {
				value, _ := gauge.Value(m.step)
				f = numberFigure(value)
				return
			}
			names = append(names, gauge.Name)
		}
		err = unknown(fmt.Sprint("gauge of rank ", m.rank), name, names)
	})
	return f, err
}

func (m moment) path(reason string) (figure, error) {
	var names []string
	for r := range trace.ReasonCount {
		names = append(names, r.String())
	}
	reason, err := input.OneOf("cause", reason, names)
	if err != nil {
		return figure{}, err
	}
	return timeFigure(m.recording.CriticalPath().Split[slices.Index(names, reason)]), nil
}
