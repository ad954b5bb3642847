package pane

import (
	"math"
	"path"
	"slices"
	"strings"

	"fabriclab/ui/report"
	"fabriclab/ui/tui/canvas"
)

// The least room in which curves are worth drawing.
const leastPlotWidth, leastPlotHeight = 28, 7

var seriesMarks = []rune("●■▲◆▼")

// Chart draws a table of figures, and its curves beside or above it if there is room. It returns their legend.
func Chart(inside canvas.Area, chart report.Chart, table string) (legend canvas.Line) {
	var rows []canvas.Line
	width := 0
	for row := range strings.SplitSeq(strings.TrimRight(table, "\n"), "\n") {
		style := canvas.Plain
		if rows == nil {
			style = canvas.Bold
		}
		rows, width = append(rows, canvas.Styled(style, row)), max(width, canvas.Width(row))
	}
	curves, figures := canvas.Area{}, inside
	beside, above := inside.W-width-1, inside.H-len(rows)
	switch {
	case above >= 2*leastPlotHeight, beside < leastPlotWidth && above >= leastPlotHeight:
		curves, figures = inside.SplitTop(above - min(above/leastPlotHeight-1, 2))
	case beside >= leastPlotWidth:
		curves, figures = inside.SplitLeft(beside)
		curves = curves.Sub(0, 0, curves.W-2, curves.H)
	}
	figures.Centre(width, len(rows)).Lines(rows)
	if curves.W == 0 {
		return nil
	}
	return drawCurves(curves, chart)
}

// scale places an axis's values on some cells.
type scale struct {
	report.Axis
	least, most float64
	cells       int
}

func newScale(axis report.Axis, values []float64, cells int) scale {
	s := scale{axis, slices.Min(values), slices.Max(values), cells}
	s.Log = s.Log && s.least > 0
	return s
}

func (s scale) place(value float64) float64 {
	share := (value - s.least) / (s.most - s.least)
	if s.Log {
		share = math.Log(value/s.least) / math.Log(s.most/s.least)
	}
	if s.most == s.least {
		share = 0
	}
	return share * float64(s.cells-1)
}

// drawCurves returns their legend.
func drawCurves(area canvas.Area, chart report.Chart) (legend canvas.Line) {
	var xs, ys []float64
	for _, series := range chart.Series {
		for _, point := range series.Points {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
	}
	if xs == nil {
		return nil
	}
	if !chart.Y.Log {
		ys = append(ys, 0)
	}
	top, bottom := chart.Y.Format(slices.Max(ys)), chart.Y.Format(slices.Min(ys))
	labels, plot := area.SplitLeft(max(canvas.Width(top), canvas.Width(bottom)) + 1)
	plot, ruler := plot.SplitTop(plot.H - 1)
	labels.Sub(labels.W-1, 0, 1, plot.H).Fill('│', canvas.Dim)
	labels.Right(0, canvas.Styled(canvas.Dim, top+"┤"))
	labels.Right(plot.H-1, canvas.Styled(canvas.Dim, bottom+"┤"))
	across, up := newScale(chart.X, xs, plot.W), newScale(chart.Y, ys, plot.H)
	drawTicks(ruler, across)
	// A dot is half a cell wide and a quarter high.
	dotAt := func(point report.XY) (x, y float64) {
		return 2 * across.place(point.X), 4*(float64(plot.H-1)-up.place(point.Y)) + 2
	}
	for i, series := range chart.Series {
		lines := sketch{}
		for j, to := range series.Points[min(1, len(series.Points)):] {
			x, y := dotAt(series.Points[j])
			toX, toY := dotAt(to)
			for done, dots := 0.0, max(math.Abs(toX-x), math.Abs(toY-y)); done < dots; done++ {
				lines.dot(int(x+(toX-x)*done/dots), int(y+(toY-y)*done/dots), unused)
			}
		}
		for at, cell := range lines {
			plot.Set(at.X, at.Y, noDots+cell.dots, canvas.Series(i))
		}
	}
	for i, series := range chart.Series {
		mark := seriesMarks[i%len(seriesMarks)]
		for _, point := range series.Points {
			x, y := dotAt(point)
			plot.Set(int(x)/2, int(y)/4, mark, canvas.Series(i))
		}
		legend = legend.Add(canvas.Series(i), string(mark)).Add(canvas.Dim, " "+path.Base(series.Name)+"  ")
	}
	return legend.Add(canvas.Dim, "→ "+chart.X.Label)
}

// drawTicks leaves out those that would touch the one before.
func drawTicks(ruler canvas.Area, across scale) {
	free := 0
	for _, tick := range across.Ticks {
		width := canvas.Width(tick.Label)
		if x := min(max(int(across.place(tick.At))-width/2, 0), ruler.W-width); x >= free {
			free = ruler.Text(x, 0, tick.Label, canvas.Dim) + 1
		}
	}
}
