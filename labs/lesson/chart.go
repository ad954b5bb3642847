package lesson

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fabriclab/labs/experiment/measure"
	"fabriclab/labs/experiment/sweep"
	"fabriclab/labs/scenario"
)

// chartOf runs a stop's sweep or measurement, once. Without either it returns nil.
func (p *Player) chartOf(ctx context.Context, l *Lesson, s *stop) (*Plotted, error) {
	if s.panel != Chart || p.charts[s] != nil {
		return p.charts[s], nil
	}
	base, err := l.scenario(s.run)
	if err != nil {
		return nil, err
	}
	chart := &Plotted{Balances: s.balances}
	if s.measure.Value != "" {
		chart.Measured, err = p.measure(ctx, l, s.measure.Value)
	} else {
		chart.Sweep, err = runSweep(ctx, base, l.locateAll(s.programs.Value), list(s.vary.Value, ";"))
	}
	if err != nil {
		return nil, err
	}
	p.charts[s] = chart
	return chart, nil
}

// measure shares a measurement among the stops that show it.
func (p *Player) measure(ctx context.Context, l *Lesson, machines string) (*measure.Result, error) {
	for _, s := range l.stops {
		if s.measure.Value == machines && p.charts[s] != nil {
			return p.charts[s].Measured, nil
		}
	}
	return measure.Run(ctx, scenario.Scenario{Texts: l.texts}, measure.Options{Machines: l.locateAll(machines)})
}

func (l *Lesson) locateAll(names string) (located []string) {
	for _, name := range list(names, ",") {
		located = append(located, l.locate(name))
	}
	return located
}

func runSweep(ctx context.Context, base scenario.Scenario, programs, vary []string) (*sweep.Sweep, error) {
	if programs == nil {
		programs = []string{base.Program}
	}
	s, err := sweep.NewAtMost(MaxPoints, base, programs, vary)
	if err != nil {
		return nil, err
	}
	// The chart's subtitle tells what all its points share.
	for _, axis := range s.Axes {
		varied := func(assignment string) bool { return strings.HasPrefix(assignment, axis.Name+"=") }
		s.Base.Params = slices.DeleteFunc(slices.Clone(s.Base.Params), varied)
		s.Base.Set = slices.DeleteFunc(slices.Clone(s.Base.Set), varied)
	}
	if s.RanksAxis() >= 0 {
		s.Base.Ranks = 0
	}
	if err := s.Run(ctx, sweep.Options{}); err != nil {
		return nil, err
	}
	for _, point := range s.Points {
		if !point.OK() {
			return nil, fmt.Errorf("%s: %s", point.Scenario.Command("run"), point.Failure)
		}
	}
	return s, nil
}
