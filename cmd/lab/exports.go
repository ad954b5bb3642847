package main

import (
	"fabriclab/ui/report"
	"fabriclab/ui/web"
)

func init() {
	exports = append(exports,
		export{"svg", "draw the timeline in an SVG `FILE`", report.TimelineSVG},
		export{"trace", "write a Trace Event JSON `FILE` for Perfetto", report.TraceEvents},
		export{"html", "write an HTML `FILE` that replays the run without a server", web.Export},
	)
}
