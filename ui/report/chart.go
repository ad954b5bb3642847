package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"fabriclab/engine"
)

// Chart is a line chart of quantities that are not negative.
type Chart struct {
	Title, Subtitle string
	X, Y            Axis
	Series          []Series
	// ModelName names the dashed lines, if they are no analytic model.
	ModelName string
}

// Axis is one of a chart's scales.
type Axis struct {
	Label string
	// Log spaces values by their ratios. Zero is then drawn a step below the least other value.
	Log bool
	// Ticks are where to put labels, of which crowded ones are left out. Without any, round numbers are chosen.
	Ticks []Tick
	// Format labels those round numbers, if plain digits will not do.
	Format func(float64) string
}

// Tick is a labelled value on an axis.
type Tick struct {
	At    float64
	Label string
}

// Series is one line. Its Model, if it has one, is drawn dashed in the same colour.
type Series struct {
	Name          string
	Points, Model []XY
}

// XY is a point of a series. Its Note shows when the pointer rests on it.
type XY struct {
	X, Y float64
	Note string
}

// TimeAxis is an axis whose values are engine.Times.
func TimeAxis(label string, log bool) Axis {
	return Axis{Label: label, Log: log, Format: asTime}
}

func asTime(picoseconds float64) string { return engine.Time(picoseconds).String() }

// Okabe and Ito's colours and two of Tol's, made for colour-blind readers.
// Shapes repeat with another period, so 45 series differ.
var (
	seriesColours = []string{
		"#0072b2",
		"#d55e00",
		"#009e73",
		"#cc79a7",
		"#e69f00",
		"#56b4e9",
		"#000000",
		"#882255",
		"#999933",
	}
	seriesMarks = []string{
		"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
		"m-3-3h6v6h-6z",
		"m0-4.5l4 7.5h-8z",
		"m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
		"m0 4.5l4-7.5h-8z",
	}
)

// The plot's place in the picture.
const (
	plotLeft, plotTop     = 84.0, 60.0
	plotWidth, plotHeight = 620.0, 380.0
	plotRight, plotBottom = plotLeft + plotWidth, plotTop + plotHeight
	legendLeft, legendRow = plotRight + 24, 20.0
	letterWidth           = 7.0
)

// ChartSVG draws a chart.
func ChartSVG(w io.Writer, chart Chart) error {
	var xs, ys []float64
	modelLegend := cmp.Or(chart.ModelName, "analytic model")
	longest, modelled := len(modelLegend), false
	for _, series := range chart.Series {
		for _, point := range slices.Concat(series.Points, series.Model) {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
		longest, modelled = max(longest, utf8.RuneCountInString(series.Name)), modelled || len(series.Model) > 0
	}
	x, y := newRuler(chart.X, xs, plotLeft+12, plotRight-12), newRuler(chart.Y, ys, plotBottom, plotTop)
	s := newSVG(legendLeft+48+letterWidth*float64(longest),
		max(plotBottom+56, plotTop+legendRow*float64(len(chart.Series)+2)), chart.Title)
	s.add(`<text x="%g" y="26" font-size="16" font-weight="bold" fill="%s">%s</text>`, plotLeft, svgInk,
		xmlText(chart.Title))
	s.text(plotLeft, 44, "start", svgMuted, chart.Subtitle)
	drawAxes(s, x, y)
	for i, series := range chart.Series {
		colour, mark := seriesColours[i%len(seriesColours)], seriesMarks[i%len(seriesMarks)]
		drawLine(s, x, y, series.Model, colour, `stroke-dasharray="5 4" stroke-width="1.2" opacity="0.8"`)
		drawLine(s, x, y, series.Points, colour, `stroke-width="2"`)
		for _, point := range series.Points {
			s.add(`<path d="M%.1f %.1f%s" fill="%s"><title>%s</title></path>`, x.place(point.X), y.place(point.Y), mark,
				colour, xmlText(series.Name+"\n"+point.Note))
		}
		row := plotTop + legendRow*(float64(i)+0.5)
		s.add(`<path d="M%g %gh26" stroke="%s" stroke-width="2"/><path d="M%g %[2]g%[5]s" fill="%[3]s"/>`, legendLeft,
			row, colour, legendLeft+13, mark)
		s.text(legendLeft+34, row+4, "start", svgInk, series.Name)
	}
	if row := plotTop + legendRow*(float64(len(chart.Series))+1); modelled {
		s.add(`<path d="M%g %gh26" stroke="%s" stroke-dasharray="5 4"/>`, legendLeft, row, svgMuted)
		s.text(legendLeft+34, row+4, "start", svgMuted, modelLegend)
	}
	return s.finish(w)
}

func drawLine(s *svg, x, y ruler, points []XY, colour, style string) {
	if len(points) < 2 {
		return
	}
	var path strings.Builder
	for _, point := range points {
		fmt.Fprintf(&path, "%.1f,%.1f ", x.place(point.X), y.place(point.Y))
	}
	s.add(`<polyline points="%s" fill="none" stroke="%s" stroke-linejoin="round" %s/>`, path.String(), colour, style)
}

func drawAxes(s *svg, x, y ruler) {
	free, half := math.Inf(-1), 0.0
	for _, tick := range x.Ticks {
		half = max(half, letterWidth*float64(utf8.RuneCountInString(tick.Label))/2)
	}
	for _, tick := range x.Ticks {
		if at := x.place(tick.At); at-half >= free {
			s.add(`<path d="M%.1f %gV%g" stroke="%s"/>`, at, plotTop, plotBottom, svgRule)
			s.text(at, plotBottom+18, "middle", svgMuted, tick.Label)
			free = at + half + letterWidth
		}
	}
	free = math.Inf(1)
	for _, tick := range y.Ticks {
		if at := y.place(tick.At); at <= free {
			s.add(`<path d="M%g %.1fH%g" stroke="%s"/>`, plotLeft, at, plotRight, svgRule)
			s.text(plotLeft-8, at+4, "end", svgMuted, tick.Label)
			free = at - 16
		}
	}
	s.add(`<path d="M%g %gV%gH%g" fill="none" stroke="%s"/>`, plotLeft, plotTop, plotBottom, plotRight, svgMuted)
	s.text(plotLeft+plotWidth/2, plotBottom+42, "middle", svgInk, x.Label)
	s.add(`<text transform="translate(18 %g) rotate(-90)" text-anchor="middle" fill="%s">%s</text>`,
		plotTop+plotHeight/2, svgInk, xmlText(y.Label))
}

// ruler maps an axis's values, from low to high, to the picture's coordinates, from start to end.
type ruler struct {
	Axis
	low, high, start, end float64
}

func newRuler(axis Axis, values []float64, start, end float64) ruler {
	r := ruler{Axis: axis, start: start, end: end}
	for _, tick := range axis.Ticks {
		values = append(values, tick.At)
	}
	positive := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= 0 })
	if len(positive) == 0 {
		r.Log, positive = false, []float64{1}
	}
	r.low, r.high = slices.Min(positive), slices.Max(positive)
	if len(positive) < len(values) {
		r.low /= 2
	}
	if !r.Log {
		r.low = 0
	}
	if axis.Ticks == nil {
		r.roundOff()
	}
	r.Ticks = slices.SortedFunc(slices.Values(r.Ticks), func(a, b Tick) int { return cmp.Compare(a.At, b.At) })
	return r
}

// roundOff widens the range to round numbers, and makes those the ticks.
func (r *ruler) roundOff() {
	var marks []float64
	if r.Log {
		next := func(mark float64) float64 { return roundStep(1.5 * mark) }
		mark := roundStep(r.low / 2.5)
		if r.high > 1000*r.low {
			next, mark = func(mark float64) float64 { return 10 * mark }, math.Pow(10, math.Floor(math.Log10(r.low)))
		}
		for marks = []float64{mark}; mark < r.high; marks = append(marks, mark) {
			mark = next(mark)
		}
	} else {
		step := roundStep(r.high / 6)
		for i := range int(math.Ceil(r.high/step)) + 1 {
			marks = append(marks, float64(i)*step)
		}
	}
	r.low, r.high = marks[0], marks[len(marks)-1]
	for _, mark := range marks {
		label := strconv.FormatFloat(mark, 'g', 6, 64)
		if r.Format != nil {
			label = r.Format(mark)
		}
		r.Ticks = append(r.Ticks, Tick{mark, label})
	}
}

func (r ruler) place(value float64) float64 {
	share := 0.5
	switch {
	case r.high == r.low:
	case r.Log:
		share = math.Log(max(value, r.low)/r.low) / math.Log(r.high/r.low)
	default:
		share = (value - r.low) / (r.high - r.low)
	}
	return r.start + share*(r.end-r.start)
}
