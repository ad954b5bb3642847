package scene

import (
	"fmt"
	"regexp"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Prose is a node of a handout: text, or an element from a fixed list. It is a tree
// and not HTML, so that nothing in a handout can become a script.
type Prose struct {
	Tag      string  `json:"tag,omitempty"`
	Text     string  `json:"text,omitempty"`
	Href     string  `json:"href,omitempty"`
	Start    int     `json:"start,omitempty"`
	Children []Prose `json:"children,omitempty"`
}

var (
	plainTags = map[ast.NodeKind]string{
		ast.KindDocument:      "div",
		ast.KindParagraph:     "p",
		ast.KindListItem:      "li",
		ast.KindBlockquote:    "blockquote",
		ast.KindThematicBreak: "hr",
		ast.KindCodeSpan:      "code",
		table.KindTable:       "table",
		table.KindTableHeader: "thead",
		table.KindTableRow:    "tr",
		table.KindTableCell:   "td",
	}
	webLink = regexp.MustCompile(`^https?://`)
)

// ReadMarkdown parses a handout. Any HTML in it stays text.
func ReadMarkdown(markdown string) Prose {
	source := []byte(markdown)
	return prose(ParseMarkdown(source), source)
}

// ParseMarkdown reads the dialect of handouts and lessons, which has tables.
func ParseMarkdown(source []byte) ast.Node {
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
}

// Words returns a text as it is read: with its escapes resolved, and a space for the end of its line.
func Words(node *ast.Text, source []byte) string {
	words := node.Value(source)
	if !node.IsRaw() {
		words = util.ResolveNumericReferences(util.ResolveEntityNames(util.UnescapePunctuations(words)))
	}
	if node.SoftLineBreak() || node.HardLineBreak() {
		return string(words) + " "
	}
	return string(words)
}

func prose(node ast.Node, source []byte) Prose {
	element := Prose{Tag: "span"}
	if tag, plain := plainTags[node.Kind()]; plain {
		element.Tag = tag
	}
	switch node := node.(type) {
	case *ast.Text:
		return Prose{Text: Words(node, source)}
	case *ast.RawHTML:
		return Prose{Text: string(node.Segments.Value(source))}
	case *ast.AutoLink:
		return Prose{Text: string(node.URL(source))}
	case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.HTMLBlock:
		return Prose{Tag: "pre", Text: string(node.Lines().Value(source))}
	case *ast.Heading:
		element.Tag = fmt.Sprint("h", node.Level)
	case *ast.Emphasis:
		element.Tag = [...]string{1: "em", 2: "strong"}[node.Level]
	case *ast.List:
		element.Tag = "ul"
		if node.IsOrdered() {
			element.Tag, element.Start = "ol", node.Start
		}
	case *ast.Link:
		if webLink.Match(node.Destination) {
			element.Tag, element.Href = "a", string(node.Destination)
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		element.Children = append(element.Children, prose(child, source))
	}
	return element
}
