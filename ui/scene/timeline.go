package scene

import (
	"fabriclab/engine"
	"fabriclab/engine/trace"
)

// Viewport is the part of a timeline that a screen shows, and how finely.
type Viewport struct {
	trace.Interval
	Columns     int `json:"columns"`
	FirstRank   int `json:"first_rank"`
	Rows        int `json:"rows"`
	RanksPerRow int `json:"ranks_per_row"`
}

// Row is one rank, or the mean of several.
type Row struct {
	FirstRank int
	Ranks     int
	Lanes     [trace.LaneCount][]Bin
}

// Busiest returns a column's bin among some lanes. The first wins unless another is far busier.
func (r Row) Busiest(column int, lanes ...trace.Lane) Bin {
	bin := r.Lanes[lanes[0]][column]
	for _, lane := range lanes[1:] {
		if other := r.Lanes[lane][column]; bin.Busy < 0.5 && other.Busy > 2*bin.Busy {
			bin = other
		}
	}
	return bin
}

// Bin is one column of one lane.
type Bin struct {
	Busy   float32      // the share of the column's time, from 0 to 1
	Reason trace.Reason // what most of that was spent on
}

// Column returns where a time falls, in columns from the left edge.
func (v Viewport) Column(t engine.Time) float64 {
	return float64(t-v.From) * float64(v.Columns) / float64(max(v.To-v.From, 1))
}

// Timeline bins the spans within a viewport.
func Timeline(log *trace.Log, v Viewport) []Row {
	var rows []Row
	shares := make([][trace.ReasonCount]float32, v.Columns)
	for first := v.FirstRank; len(rows) < v.Rows && first < log.Ranks(); first += max(v.RanksPerRow, 1) {
		row := Row{FirstRank: first, Ranks: min(max(v.RanksPerRow, 1), log.Ranks()-first)}
		for lane := range trace.LaneCount {
			clear(shares)
			for rank := first; rank < first+row.Ranks; rank++ {
				v.addSpans(shares, log.SpansIn(rank, lane, v.Interval))
				if lane == trace.CPU && log.NoiseIn != nil {
					for _, noise := range log.NoiseIn(rank, v.From, v.To) {
						// Noise stretches the span that it falls in, and must outweigh it.
						spread(shares, v.Column(noise.From), v.Column(noise.To), trace.Noise, 1.001)
					}
				}
			}
			row.Lanes[lane] = bins(shares, row.Ranks)
		}
		rows = append(rows, row)
	}
	return rows
}

// addSpans is the loop that a million events go through, so it has no division,
// and no inner loop for a span that lies within one column, as nearly all do when they are many.
func (v Viewport) addSpans(shares [][trace.ReasonCount]float32, spans []trace.Span) {
	scale := v.Column(v.From + 1)
	for i := range spans {
		span := &spans[i]
		from, to := float64(span.From-v.From)*scale, float64(span.To-v.From)*scale
		if column := int(to); column < len(shares) && from >= 0 && int(from) == column {
			shares[column][span.Reason] += float32(to - from)
		} else {
			spread(shares, from, to, span.Reason, 1)
		}
	}
}

// spread shares a stretch out among the columns that it covers.
func spread(shares [][trace.ReasonCount]float32, from, to float64, reason trace.Reason, weight float32) {
	if from < 0 {
		from = 0
	}
	for column := int(from); from < to && column < len(shares); column++ {
		end := float64(column + 1)
		if to < end {
			end = to
		}
		shares[column][reason] += weight * float32(end-from)
		from = end
	}
}

func bins(shares [][trace.ReasonCount]float32, ranks int) []Bin {
	lane := make([]Bin, len(shares))
	for column := range shares {
		var bin Bin
		var most float32
		for reason, share := range &shares[column] {
			bin.Busy += share
			if share > most {
				bin.Reason, most = trace.Reason(reason), share
			}
		}
		if most > 0 {
			lane[column] = Bin{min(bin.Busy/float32(ranks), 1), bin.Reason}
		}
	}
	return lane
}
