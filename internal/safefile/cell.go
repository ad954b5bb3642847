package safefile

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"fabriclab/internal/input"
)

// Cell returns a user's text as a CSV cell that no spreadsheet runs as a formula. A number stays a number.
func Cell(text string) string {
	text = input.Visible(text)
	if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(text)); !strings.ContainsRune("=+-@＝＋－＠", first) {
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return "'" + text
	}
	return text
}
