package pane

import (
	"slices"
	"testing"

	"fabriclab/ui/tui/canvas"
)

func TestEachLanguageHasItsOwnComments(t *testing.T) {
	for extension, comment := range map[string]string{".py": "# half", ".star": "# half", ".c": "// 2 # half"} {
		if line := highlight("n // 2 # half", extension); !slices.Contains(line, canvas.Span{Text: comment, Style: canvas.Dim}) {
			t.Errorf("in %s: %v", extension, line)
		}
	}
}
