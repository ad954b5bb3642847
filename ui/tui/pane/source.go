package pane

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"fabriclab/engine/trace"
	"fabriclab/labs/debugger"
	"fabriclab/ui/tui/canvas"
)

// Source draws the selected rank's program around its present line, with its locals.
type Source struct {
	at    trace.Place // the line that the rank stood on when last drawn
	depth int         // frames out from the innermost
	code  bool        // a built-in program shows its Go, and not its pseudocode
	line  int         // the line that the user points at
	page  int
}

// Title implements Pane.
func (*Source) Title(*Scene) string { return "Source" }

// frame returns the frame to show. Before a rank's first call that is the place of the call, and not yet reached.
func (p *Source) frame(s *Scene) (frame trace.Frame, reached bool) {
	frames := s.View.Frames()
	reached = len(frames) > 0
	if line := trace.Pseudocode(frames); line != nil && !p.code {
		frame.Place = *line
	} else if line != nil {
		frame = frames[p.depth%(len(frames)-1)]
	} else if reached {
		frame = frames[p.depth%len(frames)]
	} else if first := s.Recording.FirstLine(s.Rank); first != nil {
		frame.Place = *first
	}
	if frame.Place != p.at {
		p.at, p.line = frame.Place, frame.Line
	}
	return frame, reached
}

// Flip changes between a built-in program's pseudocode and its Go.
func (p *Source) Flip() { p.code, p.depth = !p.code, 0 }

// Key implements Pane.
func (p *Source) Key(key string, s *Scene) bool {
	by, moves := map[string]int{"up": -1, "down": 1, "pgup": -p.page, "pgdown": p.page}[key]
	p.line += by
	if key == "enter" {
		p.depth++
		return true
	}
	return moves
}

// ToggleBreakpoint sets or removes a breakpoint on the line that the user points at.
func (p *Source) ToggleBreakpoint(s *Scene) {
	frame, _ := p.frame(s)
	place := trace.Place{File: frame.File, Line: p.line}
	if i := slices.IndexFunc(s.Breakpoints, func(b debugger.Breakpoint) bool { return b.On(place) }); i >= 0 {
		s.Do(fmt.Sprint("delete ", s.Breakpoints[i].ID))
	} else if place.File != "" {
		s.Do(fmt.Sprintf(`break line "%s:%d"`, filepath.Base(place.File), place.Line))
	}
}

// Draw implements Pane.
func (p *Source) Draw(a canvas.Area, s *Scene) canvas.Line {
	frame, reached := p.frame(s)
	if frame.File == "" {
		a.Lines(canvas.Paragraphs(canvas.Dim, fmt.Sprintf("Rank %d has reached no line yet.", s.Rank), a.W))
		return nil
	}
	if rows := valueRows(frame, a.W, a.H); rows != nil {
		var below canvas.Area
		a, below = a.SplitTop(a.H - len(rows))
		below.Lines(rows)
	}
	p.drawText(a, s, frame.Place, reached)
	caption := canvas.Line{}.Addf(canvas.Dim, "rank %d · %s:%d", s.Rank, filepath.Base(frame.File), frame.Line)
	frames := len(s.View.Stack)
	switch {
	case filepath.Ext(frame.File) == trace.PseudocodeExtension:
		return canvas.Styled(canvas.Accent, "v").Addf(canvas.Dim, " the Go  rank %d", s.Rank)
	case trace.Pseudocode(s.View.Stack) != nil:
		caption = append(canvas.Styled(canvas.Accent, "v").Add(canvas.Dim, " pseudocode  "), caption...)
		frames--
	}
	if frames > 1 {
		caption = caption.Addf(canvas.Dim, " · frame %d/%d (enter)", p.depth%frames+1, frames)
	}
	return caption
}

// valueRows returns a frame's call and locals. Neither crowds out the other, and together they take up to half a pane.
func valueRows(frame trace.Frame, width, height int) []canvas.Line {
	var call, locals canvas.Line
	var callRows, localRows []canvas.Line
	room := height / 3
	if frame.Call != "" {
		call, room = canvas.Styled(canvas.Bold, frame.Call+"  "), height/2
		callRows = call.Wrap(width)
	}
	for _, local := range frame.Locals {
		locals = locals.Add(canvas.Accent, local.Name).Add(canvas.Dim, "=").Add(canvas.Plain, local.Value+"  ")
	}
	switch {
	case call == nil && locals == nil:
		return nil
	case height < 8:
		return []canvas.Line{append(call, locals...)}
	case locals != nil:
		localRows = locals.Wrap(width)
	}
	callRows = callRows[:min(len(callRows), max(room-len(localRows), room/2))]
	rule := canvas.Styled(canvas.Dim, strings.Repeat("┄", width))
	return slices.Concat([]canvas.Line{rule}, callRows, localRows[:min(len(localRows), room-len(callRows))])
}

func (p *Source) drawText(a canvas.Area, s *Scene, at trace.Place, reached bool) {
	text := s.Recording.SourceLines(at.File)
	p.line, p.page = max(min(p.line, len(text)), 1), a.H
	gutter := digits(len(text))
	// Pseudocode is read as sentences, so it wraps.
	rowsOf := func(line int) []canvas.Line {
		row := highlight(text[line-1], filepath.Ext(at.File))
		if filepath.Ext(at.File) == trace.PseudocodeExtension {
			return row.Wrap(a.W - gutter - 3)
		}
		return []canvas.Line{row}
	}
	below := 0
	for line := p.line; line <= len(text) && below < (a.H+1)/2; line++ {
		below += len(rowsOf(line))
	}
	first := p.line
	for used := below; first > 1 && used+len(rowsOf(first-1)) <= a.H; first-- {
		used += len(rowsOf(first - 1))
	}
	for y, line := 0, first; y < a.H && line <= len(text); line++ {
		place, rows := trace.Place{File: at.File, Line: line}, rowsOf(line)
		if slices.ContainsFunc(s.Breakpoints, func(b debugger.Breakpoint) bool { return b.On(place) }) {
			a.Set(0, y, '●', canvas.Red)
		}
		number := canvas.Dim
		if place.Line == p.line {
			number = canvas.Accent | canvas.Reverse
		}
		a.Text(1, y, fmt.Sprintf("%*d", gutter, place.Line), number)
		a.Sub(gutter+3, y, a.W, len(rows)).Lines(rows)
		if reached && place == at {
			a.Set(gutter+1, y, '►', canvas.Accent)
			a.Sub(gutter+1, y, a.W, len(rows)).Restyle(canvas.Accent | canvas.Bold)
		}
		a.Sub(0, y, gutter+2, 1).OnClick(func() { p.ToggleBreakpoint(s) })
		a.Row(y).OnClick(func() { p.line = place.Line })
		y += len(rows)
	}
	a.OnWheel(func(turn int) { p.line += 2 * turn })
}

// syntaxOf matches a comment, a string or a keyword, each in a group of its own.
func syntaxOf(comment, keywords string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(
			`(` + comment + `)|("(?:[^"\\]|\\.)*")|\b(if|else|for|while|return|break|continue|` + keywords + `)\b`)
	})
}

var (
	pythonSyntax     = syntaxOf(`#.*`, `def|elif|in|and|or|not|load|import|from|class|with`)
	pseudocodeSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(#.*)|(".*")|^ *(if|else|for|repeat|unless|until|when|once)\b`)
	})
	bracesSyntax = syntaxOf(`//.*|/\*.*`, `func|range|switch|case|requires|irequires`)
)

func highlight(text, extension string) (line canvas.Line) {
	const longest = 1000
	text = strings.ReplaceAll(text[:min(len(text), longest)], "\t", "  ")
	syntax, done := bracesSyntax, 0
	if strings.EqualFold(extension, ".star") || strings.EqualFold(extension, ".py") {
		syntax = pythonSyntax
	} else if extension == trace.PseudocodeExtension {
		syntax = pseudocodeSyntax
	}
	for _, match := range syntax().FindAllStringSubmatchIndex(text, -1) {
		for i, style := range []canvas.Style{canvas.Dim, canvas.Green, canvas.Magenta} {
			if match[2+2*i] >= 0 {
				line, done = line.Add(canvas.Plain, text[done:match[0]]).Add(style, text[match[0]:match[1]]), match[1]
			}
		}
	}
	return line.Add(canvas.Plain, text[done:])
}
