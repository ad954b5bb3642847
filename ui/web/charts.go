package web

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"fabriclab/algorithms"
	"fabriclab/labs/experiment/measure"
	"fabriclab/labs/experiment/sweep"
	"fabriclab/labs/scenario"
	"fabriclab/ui/report"
)

// MaxChartPoints bounds a sweep that a page starts. lab sweep takes far more.
const MaxChartPoints = 2000

// anyBuiltIn stands in where only a machine is vetted.
const anyBuiltIn = "pingpong"

// Plot is a chart, drawn by the same code as `lab sweep --svg`.
type Plot struct {
	SVG string `json:"svg"`
	// Addresses are the runs behind the chart's points, in the order that they are drawn.
	Addresses []string `json:"addresses"`
	Text      string   `json:"text"`
}

func plot(chart report.Chart, runs []scenario.Scenario, text string) *Plot {
	var picture strings.Builder
	_ = report.ChartSVG(&picture, chart) // A Builder takes every write.
	p := &Plot{SVG: picture.String(), Addresses: []string{}, Text: text}
	for _, s := range runs {
		p.Addresses = append(p.Addresses, s.Address())
	}
	return p
}

// startChart stops the chart before it, so that only one at a time takes the cores.
func (s *Session) startChart(ctx context.Context) context.Context {
	ctx, stop := context.WithCancel(ctx)
	if earlier := s.stopChart.Swap(&stop); earlier != nil {
		(*earlier)()
	}
	return ctx
}

func (c client) stopChart(ctx context.Context, _ Request) (Answer, error) {
	c.session.startChart(ctx)
	return Answer{}, nil
}

func (c client) sweep(ctx context.Context, request Request) (Answer, error) {
	s, err := c.session.guardedSweep(request)
	if err != nil {
		return Answer{}, inFormsWords(err)
	}
	if len(s.Points) > MaxChartPoints {
		return Answer{}, fmt.Errorf("a chart here has up to %d points, and this one has %d; lab sweep takes more",
			MaxChartPoints, len(s.Points))
	}
	if s.Run(c.session.startChart(ctx), sweep.Options{}) != nil {
		return Answer{}, nil
	}
	return Answer{Plot: plot(report.SweepChart(s), sweptRuns(s), report.SweepTable(s)+report.SweepFailures(s))}, nil
}

// sweptRuns lists the runs behind a sweep's chart, in the order that they are drawn.
func sweptRuns(s *sweep.Sweep) (runs []scenario.Scenario) {
	_, curves := s.Curves()
	for _, curve := range curves {
		for _, point := range curve.Points {
			runs = append(runs, point.Scenario)
		}
	}
	return runs
}

// guardedSweep vets programs and machines first, because laying a sweep out already reads their files.
func (s *Session) guardedSweep(request Request) (*sweep.Sweep, error) {
	guard := s.guard
	base, err := s.parseAddress(request.Address)
	if err != nil {
		return nil, err
	}
	var programs []string
	for _, pattern := range request.Programs {
		matching := slices.DeleteFunc(algorithms.Names(), func(name string) bool {
			matches, _ := path.Match(strings.ToLower(pattern), name)
			return !matches
		})
		if len(matching) == 0 {
			matching = []string{pattern}
		}
		programs = append(programs, matching...)
	}
	base = suitedTo(base, programs)
	var vetted []scenario.Scenario
	for _, program := range programs {
		base.Program = program
		vetted = append(vetted, base)
	}
	for _, text := range request.Vary {
		axis, _ := sweep.ParseAxis(text, func(string) bool { return false }) // New reports what is malformed.
		// Lower case and not folding, because that is how Scenario.With reads the name.
		if strings.ToLower(axis.Name) == "machine" {
			for _, value := range axis.Values {
				vetted = append(vetted, scenario.Scenario{Program: anyBuiltIn, Machine: value.Text})
			}
		}
	}
	for _, each := range vetted {
		if err := guard(each); err != nil {
			return nil, err
		}
	}
	laid, err := sweep.New(base, programs, request.Vary)
	for i := 0; err == nil && i < min(len(laid.Points), MaxChartPoints); i++ {
		err = guard(laid.Points[i].Scenario)
	}
	return laid, err
}

// suitedTo drops what the open run has for its own program, if that is not charted, and none of the others can use.
func suitedTo(base scenario.Scenario, programs []string) scenario.Scenario {
	if slices.Contains(programs, base.Program) {
		return base
	}
	base.Args, base.Order, base.Input, base.CFlags, base.Sources = nil, "", "", "", nil
	base.Params = slices.DeleteFunc(base.Params, func(assignment string) bool {
		return !slices.ContainsFunc(programs, func(name string) bool {
			program, err := algorithms.Find(name)
			if err == nil {
				_, err = program.Bind([]string{assignment})
			}
			return err == nil
		})
	})
	return base
}

func (c client) measure(ctx context.Context, request Request) (Answer, error) {
	base, err := c.session.parseAddress(request.Address)
	base.Program = anyBuiltIn
	if err == nil {
		err = c.session.guard(base)
	}
	for _, machine := range request.Machines {
		if err == nil {
			err = c.session.guard(scenario.Scenario{Program: anyBuiltIn, Machine: machine})
		}
	}
	if err != nil {
		return Answer{}, err
	}
	ctx = c.session.startChart(ctx)
	result, err := measure.Run(ctx, base, measure.Options{Layer: request.Layer, Machines: request.Machines})
	if ctx.Err() != nil {
		return Answer{}, nil
	} else if err != nil {
		return Answer{}, err
	}
	return Answer{Plot: plot(report.SignatureChart(result), measuredRuns(result), report.Measurement(result))}, nil
}

// measuredRuns is sweptRuns for a signature.
func measuredRuns(result *measure.Result) (runs []scenario.Scenario) {
	curves := result.Signature
	if len(result.Compared) > 0 {
		curves = nil
		for _, m := range result.All() {
			curves = append(curves, m.Signature[0])
		}
	}
	for _, curve := range curves {
		for _, point := range curve.Points {
			point.Scenario.TimingOnly = false // It only made measuring quick.
			runs = append(runs, point.Scenario)
		}
	}
	return runs
}
