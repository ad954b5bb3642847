package input

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that the user most likely meant, or "".
func Nearest(name string, known []string) string {
	const longestName = 100
	if len(name) > longestName {
		return ""
	}
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	best, bestDistance := "", max(2, length/3)+1
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(name, lower)
		if len(name) >= 3 && strings.Contains(lower, name) {
			distance = min(distance, 2)
		}
		if distance < min(bestDistance, length) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// Unknown refuses a name, with the nearest known one or else a short list of them all.
func Unknown(what, name string, known []string) error {
	const longestList = 32 // The commands and the labs fit, which `lab list` does not show.
	refusal := fmt.Sprintf("unknown %s %s", what, Quote(name))
	switch nearest := Nearest(name, known); {
	case nearest != "":
		return fmt.Errorf("%s; did you mean %q?", refusal, nearest)
	case len(known) == 0:
		return fmt.Errorf("%s; there are none to choose from", refusal)
	case len(known) <= longestList:
		return fmt.Errorf("%s; choose from %s", refusal, strings.Join(known, ", "))
	}
	return fmt.Errorf("%s; `lab list` shows them all", refusal)
}

// OneOf returns the choice that value names, in any letter case.
func OneOf(what, value string, choices []string) (string, error) {
	for _, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(value), choice) {
			return choice, nil
		}
	}
	return "", Unknown(what, value, choices)
}

// Assignment splits NAME=VALUE.
func Assignment(text string) (name, value string, err error) {
	name, value, found := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if !found || name == "" {
		return "", "", fmt.Errorf("%s is not of the form NAME=VALUE", Quote(text))
	}
	return name, strings.TrimSpace(value), nil
}

// OneLine joins a text's words with single spaces, so that its author may break and indent it anywhere.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Quote shows the start of a user's text in a message.
func Quote(text string) string {
	const longest = 60
	if len(text) > longest {
		return fmt.Sprintf("%q...", text[:longest])
	}
	return fmt.Sprintf("%q", text)
}

// Visible spells out control characters other than newline and tab, so that a
// terminal shows a user's text and does not execute it.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			shown.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
