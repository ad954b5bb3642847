package tui

import (
	"strings"

	"fabriclab/ui/tui/canvas"
)

func (a *app) fitsFooter(text string) bool {
	return !strings.Contains(text, "\n") && canvas.Width(text) <= a.width-12
}

func (a *app) drawFooter(area canvas.Area) {
	hints := append(a.lessonHints(), a.screen.hints()...)
	switch {
	case a.prompt != nil:
		a.prompt.draw(area)
		return
	case a.popup != nil:
		hints = []hint{{"↑↓", "scroll", ""}, {"esc", "close", "esc"}}
	case a.screen != a.home || a.home.form == nil:
		rest := area.Right(0, hint{"?", "keys", ""}.line())
		area.Sub(rest.W, 0, area.W, 1).OnClick(func() { a.press("?") })
		area = rest
	}
	if a.notice != nil {
		area.Line(1, 0, a.notice)
		return
	}
	x := 0
	for _, h := range hints {
		if width := h.line().Width(); x+width <= area.W+1 {
			if h.press != "" {
				area.Sub(x, 0, width, 1).OnClick(func() { a.press(h.press) })
			}
			area.Line(x, 0, h.line())
			x += width
		}
	}
}

func (h hint) line() canvas.Line {
	return canvas.Styled(canvas.Accent|canvas.Bold, " "+h.keys).Add(canvas.Plain, " "+h.does+" ")
}

// drawHeader draws a screen's first row.
func drawHeader(area canvas.Area, left, right canvas.Line) {
	area.Right(0, right.Add(canvas.Plain, " ")).Line(0, 0,
		append(canvas.Styled(canvas.Accent|canvas.Reverse|canvas.Bold, " Fabric Lab ").Add(canvas.Plain, " "), left...))
}

// drawBox draws a titled border, and returns what is inside. The box with the focus has its title reversed.
func drawBox(area canvas.Area, title string, focused bool) canvas.Area {
	border, heading := canvas.Dim, canvas.Bold
	if focused {
		border, heading = canvas.Accent, canvas.Accent|canvas.Reverse|canvas.Bold
	}
	inside := area.Box(border)
	area.Sub(1, 0, area.W-2, 1).Text(1, 0, " "+title+" ", heading)
	return inside
}

// drawCaption writes on a box's lower border.
func drawCaption(box canvas.Area, caption canvas.Line) {
	if len(caption) > 0 {
		last := &caption[len(caption)-1]
		last.Text = strings.TrimRight(last.Text, " ")
		box.Sub(1, box.H-1, box.W-2, 1).
			Line(1, 0, append(canvas.Styled(canvas.Plain, " "), caption...).Add(canvas.Plain, " "))
	}
}

// popup shows a longer text over the screen.
type popup struct {
	title, text string
	scroll      canvas.Scroll
	width       int
	lines       []canvas.Line // text, wrapped to width
}

func (p *popup) draw(area canvas.Area) {
	const frame = 4
	if p.width != area.W {
		p.width, p.lines = area.W, canvas.Paragraphs(canvas.Plain, p.text, area.W-frame)
	}
	width := canvas.Width(p.title) + frame
	for _, line := range p.lines[:min(len(p.lines), 1000)] {
		width = max(width, line.Width())
	}
	box := area.Centre(min(width+frame, area.W), min(len(p.lines)+2, area.H))
	box.Cover()
	p.scroll.Draw(drawBox(box, p.title, true), p.lines)
}
