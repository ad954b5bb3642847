package main

import "fabriclab/ui/report"

func init() {
	exports = append(exports,
		export{"svg", "draw the timeline in an SVG `FILE`", report.TimelineSVG},
		export{"trace", "write a Trace Event JSON `FILE` for Perfetto", report.TraceEvents},
	)
}
