package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"

	"fabriclab/ui/scene"
	"fabriclab/ui/tui/canvas"
)

// markdown is the source of a handout.
type markdown []byte

func (m markdown) lines(width int) []canvas.Line {
	return m.blocks(scene.ParseMarkdown(m), width)
}

// line is for a text of one paragraph.
func (m markdown) line(style canvas.Style) canvas.Line {
	paragraph := scene.ParseMarkdown(m).FirstChild()
	if paragraph == nil || paragraph.Kind() != ast.KindParagraph {
		return canvas.Styled(style, string(m))
	}
	return m.inline(paragraph, style)
}

func (m markdown) blocks(parent ast.Node, width int) (lines []canvas.Line) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if lines != nil && parent.Kind() != ast.KindListItem {
			lines = append(lines, nil)
		}
		lines = append(lines, m.block(node, max(width, 10))...)
	}
	return lines
}

func (m markdown) block(node ast.Node, width int) (lines []canvas.Line) {
	switch node := node.(type) {
	case *ast.Heading:
		return m.inline(node, canvas.Accent|canvas.Bold).Wrap(width)
	case *ast.FencedCodeBlock:
		// Wrapping would scramble a diagram.
		for row := range strings.Lines(string(node.Lines().Value(m))) {
			lines = append(lines, canvas.Styled(canvas.Green, row))
		}
		return lines
	case *ast.CodeBlock, *ast.HTMLBlock:
		return indented("  ", canvas.Paragraphs(canvas.Green, string(node.Lines().Value(m)), width-2))
	case *ast.Blockquote:
		return indented("│ ", m.blocks(node, width-2))
	case *ast.List:
		for item, number := node.FirstChild(), node.Start; item != nil; item, number = item.NextSibling(), number+1 {
			bullet := "• "
			if node.IsOrdered() {
				bullet = fmt.Sprint(number, ". ")
			}
			lines = append(lines, indented(bullet, m.blocks(item, width-canvas.Width(bullet)))...)
		}
		return lines
	case *table.Table:
		return m.table(node, width)
	}
	return m.inline(node, canvas.Plain).Wrap(width)
}

func indented(lead string, lines []canvas.Line) []canvas.Line {
	for i, line := range lines {
		lines[i], lead = append(canvas.Styled(canvas.Dim, lead), line...), canvas.Pad("", canvas.Width(lead))
	}
	return lines
}

// table narrows its widest columns until it fits, and wraps their cells.
func (m markdown) table(node *table.Table, width int) (lines []canvas.Line) {
	const gap = 2
	var rows [][]canvas.Line
	widths := make([]int, len(node.Alignments))
	for row, style := node.FirstChild(), canvas.Bold; row != nil; row, style = row.NextSibling(), canvas.Plain {
		var cells []canvas.Line
		for cell := row.FirstChild(); cell != nil && len(cells) < len(widths); cell = cell.NextSibling() {
			line := m.inline(cell, style)
			widths[len(cells)], cells = max(widths[len(cells)], min(line.Width(), width)), append(cells, line)
		}
		rows = append(rows, cells)
	}
	excess := gap*(len(widths)-1) - width
	for _, w := range widths {
		excess += w
	}
	for range excess {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for _, cells := range rows {
		first, x := len(lines), 0
		for column, cell := range cells {
			for y, part := range cell.Wrap(widths[column]) {
				if first+y == len(lines) {
					lines = append(lines, nil)
				}
				lines[first+y] = append(lines[first+y].Add(canvas.Plain, canvas.Pad("", x-lines[first+y].Width())),
					part...)
			}
			x += widths[column] + gap
		}
	}
	return lines
}

func (m markdown) inline(parent ast.Node, style canvas.Style) (line canvas.Line) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			line = line.Add(style, strings.ReplaceAll(scene.Words(node, m), "\n", " "))
		case *ast.CodeSpan:
			line = append(line, m.inline(node, canvas.Green)...)
		case *ast.AutoLink:
			line = line.Add(style|canvas.Underline, string(node.URL(m)))
		case *ast.RawHTML:
			line = line.Add(style, string(node.Segments.Value(m)))
		default:
			line = append(line, m.inline(node, style|canvas.Bold)...)
		}
	}
	return line
}
