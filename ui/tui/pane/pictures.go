package pane

import (
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/ui/tui/canvas"
)

// Pictures is the pane of a run's data: its gauges, or a picture that takes in all ranks.
type Pictures struct {
	gauges Gauges
	chosen string
}

// picture draws the gauges of some kinds, and returns a caption.
type picture struct {
	name  string
	kinds []trace.GaugeKind
	draw  func(canvas.Area, *Scene, []trace.Reading) canvas.Line
}

// pictures are in the order of how particular they are to a program.
var pictures = []picture{
	{"Choice", []trace.GaugeKind{trace.Ranking}, drawRankings},
	{"Butterfly", []trace.GaugeKind{trace.Butterfly, trace.Plot}, drawButterfly},
	{"Arrays", []trace.GaugeKind{trace.Vector, trace.Array}, drawStrips},
}

func (p picture) readings(s *Scene) (readings []trace.Reading) {
	for _, g := range s.View.Gauges {
		if slices.Contains(p.kinds, g.Kind) {
			readings = append(readings, g)
		}
	}
	return readings
}

// offered lists what the run has to show, the default first. The plain gauges have no draw function.
func offered(s *Scene) []picture {
	var all []picture
	for _, p := range pictures {
		if slices.ContainsFunc(s.View.Gauges, func(g trace.Reading) bool { return slices.Contains(p.kinds, g.Kind) }) {
			all = append(all, p)
		}
	}
	at := len(all)
	if slices.ContainsFunc(s.View.Gauges, isMechanism) {
		at = 0
	}
	return slices.Insert(all, at, picture{name: "Gauges"})
}

func isMechanism(g trace.Reading) bool {
	return g.Kind == trace.Ring || g.Kind == trace.Counter || g.Group != ""
}

// front returns the picture that is shown, and the one after it.
func (p *Pictures) front(s *Scene) (shown, next picture) {
	all := offered(s)
	i := max(slices.IndexFunc(all, func(one picture) bool { return strings.EqualFold(one.name, p.chosen) }), 0)
	return all[i], all[(i+1)%len(all)]
}

// Show brings a picture forward by its title, whenever the run has it.
func (p *Pictures) Show(title string) { p.chosen = title }

// Turn brings the next picture forward.
func (p *Pictures) Turn(s *Scene) {
	_, next := p.front(s)
	p.chosen = next.name
}

// Title implements Pane.
func (p *Pictures) Title(s *Scene) string {
	shown, _ := p.front(s)
	return shown.name
}

// Height returns the rows, at most some number, that the picture in front can put to use.
func (p *Pictures) Height(s *Scene, most int) int {
	shown, _ := p.front(s)
	rows := most
	switch ranks := len(s.View.Ranks); {
	case slices.Contains(shown.kinds, trace.Array):
		rows = 2*ranks + 1
	case slices.Contains(shown.kinds, trace.Ranking):
		rows = 0
		for _, ranking := range shown.readings(s) {
			rows += 1 + len(ranking.Cells)
		}
	case shown.draw == nil && !slices.ContainsFunc(s.View.Gauges, isMechanism):
		rows = max(3*ranks, roomyGauges)
	}
	return min(rows, most)
}

// Key implements Pane.
func (p *Pictures) Key(key string, s *Scene) bool { return p.gauges.Key(key, s) }

// Draw implements Pane.
func (p *Pictures) Draw(a canvas.Area, s *Scene) (caption canvas.Line) {
	shown, next := p.front(s)
	if next.name != shown.name {
		caption = canvas.Styled(canvas.Accent, "d").Add(canvas.Dim, " "+next.name+"  ")
	}
	if shown.draw != nil {
		return append(caption, shown.draw(a, s, shown.readings(s))...)
	}
	plain := *s
	plain.View.Gauges = slices.DeleteFunc(slices.Clone(s.View.Gauges), func(g trace.Reading) bool {
		return g.Kind.Pictured() && g.Kind != trace.Array
	})
	return append(caption, p.gauges.Draw(a, &plain)...)
}

// drawRankings draws the candidates as bars, for as many of the latest choices as fit.
func drawRankings(a canvas.Area, _ *Scene, rankings []trace.Reading) canvas.Line {
	slices.SortFunc(rankings, func(a, b trace.Reading) int { return int(b.Changed - a.Changed) })
	var lines []canvas.Line
	for i, g := range rankings {
		if i > 0 && len(lines)+1+len(g.Cells) > a.H {
			break
		}
		longest, names, times := 0.0, 0, 0
		for _, cell := range g.Cells {
			longest, names, times = max(longest, cell.Level), max(names, len(cell.Label)), max(times, len(cell.State))
		}
		names = min(names, a.W/2)
		lines = append(lines, canvas.Styled(canvas.Bold, " "+g.Name))
		for _, cell := range g.Cells {
			lead, style := "  ", canvas.Plain
			if cell.Key == g.Head {
				lead, style = "► ", canvas.Green|canvas.Bold
			}
			const leastBar = 6
			line := canvas.Line{}.Addf(style, "%s%-*.*s ", lead, names, names, cell.Label)
			line = append(line, canvas.Bar(cell.Level/max(longest, 1), max(a.W-names-times-5, leastBar), style)...)
			lines = append(lines, line.Add(style, " "+cell.State))
		}
	}
	a.Lines(lines)
	return mark{'►', canvas.Green}.legend("runs next")
}
