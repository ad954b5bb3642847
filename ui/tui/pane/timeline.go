package pane

import (
	"cmp"
	"fmt"
	"math/bits"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
	"fabriclab/ui/scene"
	"fabriclab/ui/tui/canvas"
)

// lane is one row of a rank: a name, and the parts of the node that it shows, the first foremost.
type lane struct {
	name  string
	parts []trace.Lane
}

// laneSets holds the lanes of a rank that has one, two or three rows.
var laneSets = [][]lane{
	{{"", []trace.Lane{trace.CPU, trace.Out, trace.In}}},
	{{"cpu", []trace.Lane{trace.CPU}}, {"nic", []trace.Lane{trace.Out, trace.In}}},
	{{"cpu", []trace.Lane{trace.CPU}}, {"out", []trace.Lane{trace.Out}}, {"in", []trace.Lane{trace.In}}},
}

// manyRanks is the most that a timeline starts by showing one by one.
const manyRanks = 32

// Scale is what two timelines need to line up. Each counts time from the end of its own set-up.
type Scale struct {
	Length engine.Time
	Ranks  int
}

// Timeline draws what each rank's CPU and NIC do over time.
type Timeline struct {
	Axis *Axis
	// Shared is set where two runs are compared. All ranks are then in sight, and nothing is dimmed.
	Shared *Scale

	regrouped, hidePath bool
	top, page, group    int
	origin              engine.Time // the run's time at the axis's zero
	binned              struct {
		binKey
		rows []scene.Row
	}
}

type binKey struct {
	log      *trace.Log
	length   trace.Step
	viewport scene.Viewport
}

// Title implements Pane.
func (t *Timeline) Title(*Scene) string { return "Timeline" }

// Height returns the rows, at most some number, that the timeline can put to use.
func (t *Timeline) Height(ranks, most int) int {
	const heading = 2
	return min(heading+ranks*min(max((most-heading)/ranks, 1), len(laneSets)), most)
}

// Key implements Pane.
func (t *Timeline) Key(key string, s *Scene) bool {
	rows, moves := map[string]int{"up": -1, "down": 1, "pgup": -t.page, "pgdown": t.page}[key]
	if moves {
		s.selectRank(s.Rank + rows*max(t.group, 1))
	}
	return moves
}

// Adjust takes the keys that change the timeline whichever pane has the focus.
func (t *Timeline) Adjust(key string) bool {
	switch key {
	case "a":
		t.regrouped = !t.regrouped
	case "x":
		t.hidePath = !t.hidePath
	default:
		return t.Axis.Key(key)
	}
	return true
}

// Draw implements Pane.
func (t *Timeline) Draw(a canvas.Area, s *Scene) (caption canvas.Line) {
	ranks, heading := len(s.View.Ranks), 2
	if t.Shared != nil && ranks == a.H-1 {
		heading = 1 // Every rank's own row says more than the path's.
	}
	room := max(a.H-heading, 1)
	t.group = 1
	if (ranks > manyRanks || t.Shared != nil) != t.regrouped {
		t.group = divideUp(ranks, room)
		if ranks > manyRanks && bits.OnesCount(uint(ranks)) == 1 {
			t.group = 1 << bits.Len(uint(t.group-1)) // so that rows part where the algorithms' halves do
		}
	}
	rows := divideUp(ranks, t.group)
	lanes := laneSets[min(max(room/rows, 1), len(laneSets))-1]
	t.page = room / len(lanes)
	t.top = canvas.Window(t.top, s.Rank/t.group, t.page, rows)
	number := digits(cmp.Or(t.Shared, &Scale{Ranks: ranks}).Ranks - 1)
	labels, plot := a.SplitLeft(max(number+7, 2*number+4))
	if plot.W == 0 {
		return nil
	}
	s.Recording.Read(func(log *trace.Log) {
		viewport := scene.Viewport{
			Interval:    t.stretch(s, log.End()),
			Columns:     plot.W,
			FirstRank:   t.top * t.group,
			Rows:        t.page,
			RanksPerRow: t.group,
		}
		if key := (binKey{log, log.Len(), viewport}); key != t.binned.binKey {
			t.binned.binKey, t.binned.rows = key, scene.Timeline(log, viewport)
		}
		p := t.newPainter(log, s, viewport)
		drawRuler(plot, viewport, t.origin, p.cursor)
		if heading > 1 {
			p.drawPath(labels.Row(1), plot.Row(1))
		}
		if s.Colour && len(lanes) == 1 {
			labels.Text(0, 0, "▀cpu▄nic", canvas.Dim)
		}
		for i, row := range t.binned.rows {
			for j, lane := range lanes {
				y := heading + i*len(lanes) + j
				drawLabel(labels.Row(y), s, row, lane, j == 0)
				p.drawLane(plot.Row(y), row, lane)
				a.Row(y).OnClick(func() { s.selectRank(row.FirstRank) })
			}
		}
		if _, body := plot.SplitTop(heading); t.group == 1 {
			drawMessages(body, log, s, viewport, len(lanes))
		}
		caption = p.legend(a.W - 4)
		t.listen(labels, plot, s, viewport)
	})
	if below := rows - t.top - t.page; below > 0 {
		labels.Right(heading-1+t.page*len(lanes), canvas.Line{}.Addf(canvas.Dim, "↓%d", below))
	}
	if t.top > 0 {
		labels.Right(heading, canvas.Line{}.Addf(canvas.Dim, "↑%d", t.top))
	}
	return caption
}

// stretch returns the time to show. A set-up may dwarf the run, so it is in sight only while the cursor is in it.
func (t *Timeline) stretch(s *Scene, end engine.Time) trace.Interval {
	whole := trace.Interval{To: end}
	if deadlocked(s) {
		whole.To += (end - s.Recording.Setup()) / 2 // room for the waits that never end
	}
	if setup := s.Recording.Setup(); t.Shared != nil {
		t.origin, whole.To = setup, t.Shared.Length
	} else if s.View.Time >= setup {
		whole.From = setup
	}
	shown := t.Axis.Fit(whole, s.View.Time-t.origin)
	return trace.Interval{From: shown.From + t.origin, To: shown.To + t.origin}
}

func deadlocked(s *Scene) bool {
	result := s.Recording.Result()
	return result != nil && result.Status == scenario.Deadlocked
}

func (t *Timeline) listen(labels, plot canvas.Area, s *Scene, v scene.Viewport) {
	seek := func(x, _ int) { s.Do(fmt.Sprintf("goto %dps", int64(timeAt(v, float64(x)+0.5)+s.Lag))) }
	plot.On(canvas.Click, seek)
	plot.On(canvas.Drag, seek)
	plot.On(canvas.WheelUp, func(x, _ int) { t.Axis.zoom(0.75, timeAt(v, float64(x))-t.origin) })
	plot.On(canvas.WheelDown, func(x, _ int) { t.Axis.zoom(1/0.75, timeAt(v, float64(x))-t.origin) })
	labels.OnWheel(func(turn int) { s.selectRank(s.Rank + turn*t.group) })
}

func drawLabel(a canvas.Area, s *Scene, row scene.Row, lane lane, first bool) {
	if first {
		label, style := fmt.Sprintf(" %*d", digits(len(s.View.Ranks)-1), row.FirstRank), canvas.Plain
		if row.Ranks > 1 {
			label += fmt.Sprintf("-%-*d", digits(len(s.View.Ranks)-1), row.FirstRank+row.Ranks-1)
		}
		if row.FirstRank <= s.Rank && s.Rank < row.FirstRank+row.Ranks {
			label, style = "▸"+label[1:], canvas.Accent|canvas.Bold
		}
		state := stateMarks[worst(s.View.Ranks[row.FirstRank:][:row.Ranks])]
		a.Line(0, 0, append(canvas.Styled(style, label), state.span()))
	}
	if row.Ranks == 1 {
		a.Text(a.W-4, 0, lane.name, canvas.Dim)
	}
}

// Split draws a critical path's time by reason as a bar, on a scale where the full width is some time.
func Split(s *Scene, full engine.Time, width int) (bar, figures canvas.Line) {
	var sum engine.Time
	for _, part := range scene.LargestShares(*s.Path) {
		m := reasonMark(part.Reason, s.Colour)
		figures = append(figures, m.span()).Addf(canvas.Plain, " %v %v  ", part.Reason, part.Time)
		sum += part.Time
		if !s.Colour {
			m.style |= canvas.Reverse
		}
		for float64(len(bar))+0.5 < float64(sum)/float64(max(full, 1))*float64(width) {
			bar = append(bar, m.span())
		}
	}
	return bar, figures
}
