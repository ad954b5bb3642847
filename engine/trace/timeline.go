package trace

import (
	"sort"

	"fabriclab/engine"
)

// Viewport is the part of a timeline that a screen shows, and how finely.
type Viewport struct {
	Interval
	Columns     int `json:"columns"`
	FirstRank   int `json:"first_rank"`
	Rows        int `json:"rows"`
	RanksPerRow int `json:"ranks_per_row"`
}

// Row is one rank, or the mean of several.
type Row struct {
	FirstRank int
	Ranks     int
	Lanes     [LaneCount][]Bin
}

// Bin is one column of one lane.
type Bin struct {
	Busy   float32 // the share of the column's time, from 0 to 1
	Reason Reason  // what most of that was spent on
}

// Column returns where a time falls, in columns from the left edge.
func (v Viewport) Column(t engine.Time) float64 {
	return float64(t-v.From) * float64(v.Columns) / float64(max(v.To-v.From, 1))
}

// Timeline bins the spans within a viewport.
func (l *Log) Timeline(v Viewport) []Row {
	var rows []Row
	shares := make([][ReasonCount]float32, v.Columns)
	for first := v.FirstRank; len(rows) < v.Rows && first < len(l.ranks); first += max(v.RanksPerRow, 1) {
		row := Row{FirstRank: first, Ranks: min(max(v.RanksPerRow, 1), len(l.ranks)-first)}
		for lane := range LaneCount {
			clear(shares)
			for rank := first; rank < first+row.Ranks; rank++ {
				v.addSpans(shares, l.SpansIn(rank, lane, v.Interval))
				if lane == CPU && l.NoiseIn != nil {
					for _, noise := range l.NoiseIn(rank, v.From, v.To) {
						// Noise stretches the span that it falls in, and must outweigh it.
						v.add(shares, noise, Noise, 1.001)
					}
				}
			}
			row.Lanes[lane] = bins(shares, row.Ranks)
		}
		rows = append(rows, row)
	}
	return rows
}

// SpansIn returns the spans of a lane that may reach into an interval.
func (l *Log) SpansIn(rank int, lane Lane, in Interval) []Span {
	spans := l.ranks[rank].lanes[lane]
	spans = spans[:sort.Search(len(spans), func(i int) bool { return spans[i].From > in.To })]
	first := sort.Search(len(spans), func(i int) bool { return spans[i].From >= in.From })
	for first > 0 && spans[first-1].To > in.From {
		first--
	}
	return spans[first:]
}

func (v Viewport) addSpans(shares [][ReasonCount]float32, spans []Span) {
	// Zoomed out, nearly every span lies in the column of the one before it, and costs one addition.
	var within Interval
	var sums [ReasonCount]engine.Time
	column, scale := 0, v.Column(v.From+1)
	flush := func() {
		for reason, sum := range sums {
			shares[column][reason] += float32(float64(sum) * scale)
		}
		sums = [ReasonCount]engine.Time{}
	}
	for i := range spans {
		span := &spans[i]
		if span.From >= within.From && span.To <= within.To {
			sums[span.Reason] += span.To - span.From
			continue
		}
		v.add(shares, span.Interval, span.Reason, 1)
		if next := int(v.Column(span.To)); len(spans) > v.Columns && span.To >= v.From && next < v.Columns {
			flush()
			column, within = next, Interval{span.To, v.From + engine.Time(float64(next+1)/scale)}
		}
	}
	if within.To > 0 {
		flush()
	}
}

func (v Viewport) add(shares [][ReasonCount]float32, span Interval, reason Reason, weight float32) {
	from, to := max(v.Column(span.From), 0), min(v.Column(span.To), float64(v.Columns))
	for column := int(from); float64(column) < to; column++ {
		shares[column][reason] += weight * float32(min(to, float64(column+1))-max(from, float64(column)))
	}
}

func bins(shares [][ReasonCount]float32, ranks int) []Bin {
	lane := make([]Bin, len(shares))
	for column := range shares {
		bin, share := &lane[column], &shares[column]
		for reason := range ReasonCount {
			bin.Busy += share[reason]
			if share[reason] > share[bin.Reason] {
				bin.Reason = reason
			}
		}
		bin.Busy = min(bin.Busy/float32(ranks), 1)
	}
	return lane
}
