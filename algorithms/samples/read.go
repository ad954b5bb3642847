// Package samples reads the columns of numbers that users bring as --input.
package samples

import (
	"bufio"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"fabriclab/engine/input"
)

// MaxRows bounds a file of samples.
const MaxRows = 1 << 25

type row struct {
	text string
	line int
}

// ReadComplex reads one sample a row: a real number, or a real and an imaginary part.
func ReadComplex(path string) ([]complex128, error) { return read(path, 2) }

// ReadReal reads one number a row.
func ReadReal(path string) ([]float64, error) {
	samples, err := read(path, 1)
	values := make([]float64, len(samples))
	for i, sample := range samples {
		values[i] = real(sample)
	}
	return values, err
}

func read(path string, mostColumns int) ([]complex128, error) {
	header, rows, err := readRows(path)
	if err != nil {
		return nil, err
	}
	separator, err := findSeparator(path, header, rows)
	if err != nil {
		return nil, err
	}
	realColumn, imagColumn, err := findColumns(path, header, separator)
	if err != nil {
		return nil, err
	}
	samples := make([]complex128, len(rows))
	var cells []string
	for i, r := range rows {
		cells = split(cells[:0], r.text, separator)
		if realColumn+imagColumn <= 1 && len(cells) > mostColumns && len(split(nil, header.text, separator)) <= mostColumns {
			return nil, input.Errorf(path, r.line, "%d columns, but a sample has at most %d", len(cells), mostColumns)
		}
		re, err := number(path, r.line, cells, realColumn)
		im := 0.0
		if err == nil && imagColumn >= 0 && imagColumn < len(cells) {
			im, err = number(path, r.line, cells, imagColumn)
		}
		if err == nil && im != 0 && mostColumns == 1 {
			err = input.Errorf(path, r.line, "two numbers, but a row holds one value")
		}
		if err != nil {
			return nil, err
		}
		samples[i] = complex(re, im)
	}
	return samples, nil
}

var (
	// A damaged first sample must be refused, and not passed over as a title.
	looksLikeData = regexp.MustCompile(`^["'\s]*[-+−]?(\d*[.,]\d|\d+([eE][-+]?\d+)?["'\s]*($|[,;|\t]| +[-+.\d]))|^\PL*\pN\PL*$|^\S+ [-+]?\d+[.,]\d+$`)
	missingValue  = regexp.MustCompile(`(?i)^["'\s]*([-+]?(nan|inf|infinity)|n/?a|null|none|[-?]|#[A-Z/0]+[!?]|#N/A)["'\s]*($|[,;|\t])`)
)

// namesColumns reports whether a line is a header of known names, after which all is data.
func namesColumns(line string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;|\t", r) }),
		func(heading string) bool {
			return role(heading) == "real" && !strings.Contains(strings.TrimSpace(heading), " ")
		})
}

// readRows returns the last line above the numbers, and the lines from there on that are not blank or comments.
func readRows(path string) (header row, rows []row, err error) {
	err = input.Stream(path, func(r io.Reader) error {
		lines := bufio.NewScanner(r)
		for line := 1; lines.Scan(); line++ {
			text := strings.TrimSpace(lines.Text())
			switch {
			case strings.Trim(text, ",;\t\" \x1a") == "" || strings.HasPrefix(strings.ToLower(text), "sep="):
			case len(rows) == MaxRows:
				return input.Errorf(path, line, "more than the limit of %d samples", MaxRows)
			case text[0] == '#' && !missingValue.MatchString(text):
			case rows == nil && !namesColumns(header.text) && !looksLikeData.MatchString(text) && !missingValue.MatchString(text):
				header = row{text, line}
			default:
				rows = append(rows, row{text, line})
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return input.Errorf(path, 0, "a line is too long; put one sample on each row")
		}
		return lines.Err()
	})
	if err == nil && rows == nil {
		err = input.Errorf(path, 0, "no samples; put one number, or a real and an imaginary part, on each row")
	}
	return header, rows, err
}

var (
	integerPair = regexp.MustCompile(`^[-+]?\d+(,\d+([eE][-+]?\d+)?)?$`)
	// No one writes a whole number as 05 or -0, or with a negative exponent.
	onlyDecimal = regexp.MustCompile(`,0\d|^-0,|[eE]-`)
	longDigits  = regexp.MustCompile(`,\d{3}`)
)

// findSeparator returns what parts the columns. With any other than a comma, a comma marks decimals.
func findSeparator(path string, header row, rows []row) (rune, error) {
	for _, separator := range ";\t|" {
		if strings.ContainsRune(rows[0].text, separator) {
			return separator, nil
		}
	}
	if headings := split(nil, header.text, ','); len(headings) > 1 && !strings.Contains(header.text, ";") && role(headings[0])+role(headings[1]) != "" {
		return ',', nil
	}
	if len(strings.Fields(strings.NewReplacer(", ", ",", " ,", ",").Replace(rows[0].text))) > 1 {
		return ' ', nil
	}
	// What is left is one column with decimal commas, or two columns of whole numbers.
	var single, pair, long row
	decimal := role(header.text) != ""
	for _, r := range rows {
		switch {
		case !integerPair.MatchString(r.text):
			return ',', nil
		case !strings.Contains(r.text, ","):
			single = r
		case longDigits.MatchString(r.text):
			pair, long = r, r
		default:
			pair = r
		}
		decimal = decimal || onlyDecimal.MatchString(r.text)
	}
	switch {
	case decimal:
		return ';', nil
	case pair.line != 0 && (single.line != 0 || long.line != 0):
		return 0, input.Errorf(path, pair.line, "%s could be one number with a decimal comma, or a real and an imaginary part; add the header real or real,imag to say which", input.Quote(pair.text))
	}
	return ',', nil
}

// role tells what a heading names: "real", "imag", "axis" or nothing known.
func role(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || len(words) > 2 {
		return ""
	}
	switch words[0] {
	case "real", "re", "value", "values", "amplitude":
		return "real"
	case "imag", "im", "imaginary":
		return "imag"
	case "t", "time", "index", "n", "k":
		return "axis"
	}
	return ""
}

// findColumns honours a header that names the parts, so that a column of times is never taken for the signal.
func findColumns(path string, header row, separator rune) (realColumn, imagColumn int, err error) {
	headings := split(nil, header.text, separator)
	columns := map[string]int{"real": -1, "imag": -1, "axis": -1}
	for i, heading := range headings {
		if columns[role(heading)] < 0 {
			columns[role(heading)] = i
		}
	}
	switch {
	case len(headings) < 2:
		return 0, 1, nil
	case columns["real"] >= 0 && (columns["imag"] >= 0 || columns["axis"] >= 0 || headings[0] == "" || !strings.HasPrefix(strings.ToLower(headings[columns["real"]]), "re")):
		return columns["real"], columns["imag"], nil
	case len(headings) == 2 && (columns["axis"] == 0 || headings[0] == ""):
		return 1, -1, nil
	case len(headings) > 2 && separator != ' ':
		return 0, 0, input.Errorf(path, header.line, "%d columns; head the ones to read real and imag", len(headings))
	}
	return 0, 1, nil
}

// split appends a row's cells, without their quotes and without empty ones at the end.
func split(cells []string, text string, separator rune) []string {
	quoted, start := false, 0
	for i, r := range text + string(separator) {
		if r == '"' {
			quoted = !quoted
		} else if r == separator && (!quoted || i == len(text)) {
			if cell := strings.Trim(strings.TrimSpace(text[start:i]), `"' `); cell != "" || separator != ' ' {
				cells = append(cells, cell)
			}
			start = i + 1
		}
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func number(path string, line int, cells []string, column int) (float64, error) {
	if column >= len(cells) || cells[column] == "" {
		return 0, input.Errorf(path, line, "column %d is empty", column+1)
	}
	text := strings.Replace(strings.Replace(cells[column], ",", ".", 1), "−", "-", 1)
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, input.Errorf(path, line, "%s is not a finite number", input.Quote(cells[column]))
	}
	return value, nil
}
