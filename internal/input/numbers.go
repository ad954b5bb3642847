package input

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	// These set thousands apart beyond doubt.
	commaGroups = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d{3})+\.\d*|(,\d{3}){2,})$`)
	pointGroups = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})$`)
	spaceGroups = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([\p{Zs}'’]\d{3})+([.,]\d*)?$`)
	groupSpace  = regexp.MustCompile(`[\p{Zs}'’]`)
)

// Numbers reads a file's cells as spreadsheets of any country write them.
// It takes the mark in 1,234 or 1.234 as decimal, and CheckMarks says if it may.
type Numbers struct {
	File string
	// ambiguousComma and ambiguousPoint are the first cells of those two forms.
	ambiguousComma, ambiguousPoint numberAt
	// decimalComma and decimalPoint say that a cell has such a mark beyond doubt.
	decimalComma, decimalPoint bool
}

type numberAt struct {
	text string
	line int
}

// Read returns the finite number in a cell.
func (n *Numbers) Read(line int, cell string) (float64, error) {
	text := strings.Replace(cell, "−", "-", 1)
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err == nil {
		n.noteMark(numberAt{text, line})
	} else {
		value, err = strconv.ParseFloat(n.ungroup(text), 64)
	}
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, Errorf(n.File, line, "%s is not a finite number", Quote(cell))
	}
	return value, nil
}

// ungroup takes out the marks between thousands, and makes a decimal comma a point.
func (n *Numbers) ungroup(text string) string {
	switch {
	case commaGroups.MatchString(text):
		n.decimalPoint = true
		return strings.ReplaceAll(text, ",", "")
	case pointGroups.MatchString(text):
		n.decimalComma = true
		return strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	case spaceGroups.MatchString(text):
		n.decimalComma = n.decimalComma || strings.Contains(text, ",")
		return strings.Replace(groupSpace.ReplaceAllString(text, ""), ",", ".", 1)
	}
	return text
}

func (n *Numbers) noteMark(cell numberAt) {
	digits := strings.TrimLeft(cell.text, "+-")
	at := strings.IndexAny(digits, ",.")
	if at < 0 {
		return
	}
	ambiguous := 1 <= at && at <= 3 && digits[0] != '0' && len(digits) == at+4 && !strings.ContainsAny(digits, "eE")
	switch comma := digits[at] == ','; {
	case comma && ambiguous:
		n.ambiguousComma = cmp.Or(n.ambiguousComma, cell)
	case comma:
		n.decimalComma = true
	case ambiguous:
		n.ambiguousPoint = cmp.Or(n.ambiguousPoint, cell)
	default:
		n.decimalPoint = true
	}
}

// CheckMarks refuses 1,234 unless the file has decimal commas alone, and 1.234 if it has any.
func (n *Numbers) CheckMarks() error {
	var cell numberAt
	if !n.decimalComma || n.decimalPoint {
		cell = n.ambiguousComma
	}
	if n.decimalComma {
		cell = cmp.Or(cell, n.ambiguousPoint)
	}
	if cell.line == 0 {
		return nil
	}
	decimal := strings.Replace(cell.text, ",", ".", 1)
	return Errorf(n.File, cell.line,
		"%s could be %s or %s; save the numbers with decimal points, and nothing between thousands",
		Quote(cell.text), decimal, strings.Replace(decimal, ".", "", 1))
}
