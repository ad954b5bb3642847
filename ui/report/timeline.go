package report

import (
	"fmt"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
	"fabriclab/ui/scene"
)

// Glyphs tell reasons apart without colour.
var Glyphs = [trace.ReasonCount]rune{
	trace.Compute: '#', trace.Overhead: 'o', trace.Copying: 'c', trace.Polling: 'p', trace.Noise: '!',
	trace.NIC: '-', trace.Wire: '=', trace.Latency: '~', trace.Queueing: 'q', trace.NoCredit: 'x',
}

// writeTimeline draws a line for each rank: what its CPU does, or where that is idle, its NIC.
func writeTimeline(text *strings.Builder, result *scenario.Result) {
	const columns, rows, labelWidth = 66, 8, 13
	viewport := scene.Viewport{
		Interval:    result.Window(),
		Columns:     columns,
		Rows:        rows,
		RanksPerRow: (result.Plan.Ranks + rows - 1) / rows,
	}
	fmt.Fprintf(text, "\n%-*s0%*v\n", labelWidth, "Timeline", columns-1, result.Time)
	var used [trace.ReasonCount]bool
	for _, row := range scene.Timeline(result.Log, viewport) {
		label := fmt.Sprint("  rank ", row.FirstRank)
		if row.Ranks > 1 {
			label = fmt.Sprint("  ", row.FirstRank, "-", row.FirstRank+row.Ranks-1)
		}
		fmt.Fprintf(text, "%-*s", labelWidth, label)
		for column := range columns {
			bin := row.Busiest(column, trace.CPU, trace.Out, trace.In)
			if bin.Busy == 0 {
				text.WriteByte('.')
				continue
			}
			used[bin.Reason] = true
			text.WriteRune(Glyphs[bin.Reason])
		}
		text.WriteByte('\n')
	}
	text.WriteString(strings.Repeat(" ", labelWidth))
	for reason := range trace.ReasonCount {
		if used[reason] {
			fmt.Fprintf(text, "%c %v  ", Glyphs[reason], reason)
		}
	}
	text.WriteString(". idle\n")
}
