package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"weak"

	"fabriclab/engine/trace"
	"fabriclab/labs/debugger"
	"fabriclab/labs/scenario"
)

// arrive moves the debugger to a stop, by index, and works out its card.
func (p *Player) arrive(ctx context.Context, l *Lesson, index int) (*Card, error) {
	s := l.stops[index]
	m := moment{resultOf: func(name string) (*scenario.Result, error) { return p.resultOf(ctx, l, name) }}
	var err error
	m.chart, err = p.chartOf(ctx, l, s)
	if err != nil {
		return nil, l.errorAt(max(s.vary.Line, s.measure.Line), err)
	}
	m.recording, err = p.open(ctx, l, s)
	if err != nil {
		return nil, err
	}
	m.before, m.step, err = l.find(ctx, m.recording, index)
	if err != nil {
		return nil, err
	}
	if err := p.move(ctx, s, m.step); err != nil {
		return nil, l.errorAt(s.line, err)
	}
	m.rank = p.debugger.Cursor().Rank
	if err := m.verify(s.check.Value); err != nil {
		return nil, l.errorAt(s.check.Line, err)
	}
	card := &Card{
		Lesson: l, Stop: index + 1, Title: s.title, Panel: s.panel, Choices: s.choices, Chart: m.chart,
		Chosen: p.chosen[s], recording: weak.Make(m.recording), step: m.step,
		position: debugger.Cursor{Recording: m.recording, Step: m.step}.Position(),
		command:  m.recording.Plan.Scenario.Command("tui"),
	}
	if index > 0 {
		card.Verdict, card.Mistaken = l.stops[index-1].verdict(p.chosen[l.stops[index-1]])
	}
	card.Text, err = m.fill(s.text.Value)
	if err != nil {
		return nil, l.errorAt(s.text.Line, err)
	}
	card.Question, err = m.fill(s.question.Value)
	if err != nil {
		return nil, l.errorAt(s.question.Line, err)
	}
	return card, nil
}

// open makes the stop's run the debugger's, with the one that it is compared against before it, and ends both.
func (p *Player) open(ctx context.Context, l *Lesson, s *stop) (*debugger.Recording, error) {
	d, runs := p.debugger, []*run{s.run}
	if s.against != nil {
		runs = []*run{s.against, s.run}
	}
	c := d.Cursor()
	if !l.isRecorded(s.run, c.Recording) || s.against != nil && !l.isRecorded(s.against, c.Earlier) {
		for _, r := range runs {
			wanted, err := l.scenario(r)
			if err != nil {
				return nil, err
			}
			if err := d.Replace(wanted, nil); err != nil {
				return nil, l.errorAt(r.line, err)
			}
		}
		if s.against == nil {
			d.ForgetEarlier()
		}
	}
	c = d.Cursor()
	if s.against != nil && c.Earlier != nil {
		c.Earlier.Reach(ctx, debugger.End)
	}
	c.Recording.Reach(ctx, debugger.End)
	if c.Recording.Result() == nil {
		return nil, cmp.Or(ctx.Err(), errors.New("the lesson's run was replaced before it had ended"))
	}
	return c.Recording, l.checkEnding(s.run, c.Recording.Result())
}

func (l *Lesson) isRecorded(r *run, in *debugger.Recording) bool {
	wanted, err := l.scenario(r)
	return err == nil && in != nil && reflect.DeepEqual(wanted, in.Plan.Scenario)
}

// checkEnding refuses a run with a finding, whose time would mean nothing, unless a stop goes to that finding.
func (l *Lesson) checkEnding(r *run, result *scenario.Result) error {
	if len(result.Findings) == 0 {
		return nil
	}
	for _, s := range l.stops {
		if s.run == r && strings.Contains(strings.ToLower(s.until.Value), "finding") {
			return nil
		}
	}
	finding := result.Findings[0]
	return l.errorAt(r.line, fmt.Errorf(`this run has a finding, and no stop with until = "finding": %s: %s`,
		finding.Kind, finding.Message))
}

// find returns a stop's step, and that of the stop before. Stops that follow each other in one run each search on
// from the last.
func (l *Lesson) find(ctx context.Context, r *debugger.Recording, index int) (before, step trace.Step, err error) {
	first := index
	for first > 0 && l.stops[first-1].run == l.stops[index].run {
		first--
	}
	if l.stops[first].until.Value == "" {
		step = r.Start()
	}
	for _, s := range l.stops[first : index+1] {
		before = step
		if s.until.Value == "" && s.panel == Compare {
			step = r.Len()
		}
		step, err = r.FindInTurn(ctx, s.until.Value, step)
		if err != nil {
			return 0, 0, l.errorAt(s.until.Line, err)
		}
	}
	return before, step, nil
}

func (p *Player) move(ctx context.Context, s *stop, step trace.Step) error {
	d := p.debugger
	// A step that is no rank's leaves the selection alone.
	if err := d.Select(0); err != nil {
		return err
	}
	d.Visit(ctx, step)
	if s.rank != trace.None {
		if err := d.Select(s.rank); err != nil {
			return err
		}
	}
	if s.element == trace.None {
		d.Follow(trace.None)
		return nil
	}
	_, err := d.Execute(ctx, fmt.Sprint("follow ", s.element))
	return err
}

func (p *Player) resultOf(ctx context.Context, l *Lesson, name string) (*scenario.Result, error) {
	r, err := l.findRun(name)
	if err != nil || p.results[r] != nil {
		return p.results[r], err
	}
	s, err := l.scenario(r)
	if err != nil {
		return nil, err
	}
	result, err := s.Execute(ctx)
	if err != nil {
		return nil, l.errorAt(r.line, err)
	}
	if err := l.checkEnding(r, result); err != nil {
		return nil, err
	}
	// The rest would keep the run's data in memory.
	result.Output = nil
	p.results[r] = result
	return result, nil
}
