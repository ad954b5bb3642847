package pane

import (
	"slices"

	"fabriclab/labs/debugger"
	"fabriclab/ui/tui/canvas"
)

// bufferLines lists the switches' fullest inputs in at most so many lines, or nothing if no packet waits in one.
func bufferLines(s *Scene, room int) []canvas.Line {
	links := slices.DeleteFunc(slices.Clone(s.View.Links), func(l debugger.LinkView) bool { return l.Held == 0 })
	if len(links) == 0 {
		return nil
	}
	slices.SortStableFunc(links, func(a, b debugger.LinkView) int { return b.Held - a.Held })
	lines := []canvas.Line{canvas.Styled(canvas.Bold, "Fullest buffers")}
	links = links[:min(len(links), room-1)]
	names := linkNames(s, links, 16)
	for i, link := range links {
		line, style := canvas.Styled(canvas.Plain, names[i]), canvas.Yellow
		if link.Full {
			style = canvas.Red
		}
		if link.Room == 0 {
			lines = append(lines, line.Addf(style, "%d", link.Held))
			continue
		}
		line = append(line, canvas.Bar(float64(link.Held)/float64(link.Room), 8, style)...)
		lines = append(lines, line.Addf(canvas.Plain, " %d/%d", link.Held, link.Room))
	}
	return lines
}

func jamLegend(s *Scene) canvas.Line {
	if !slices.ContainsFunc(s.View.Links, func(l debugger.LinkView) bool { return l.Full }) {
		return nil
	}
	return mark{acrossGlyphs[jammed], loadStyles[jammed]}.legend("full")
}
