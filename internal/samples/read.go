// Package samples reads the columns of numbers that users bring as --input.
//
// ReadReal and ReadComplex scan a file into a table of rows, find its separator and its columns, and give each cell
// to an input.Numbers. What could be read in two ways, such as 1,234, is refused with its row.
package samples

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"fabriclab/internal/input"
)

// MaxRows bounds a file of samples.
const MaxRows = 1 << 25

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
	t, err := readTable(path)
	if err != nil {
		return nil, err
	}
	separator, err := findSeparator(path, t.header, t.rows)
	if err != nil {
		return nil, err
	}
	realColumn, imagColumn, err := findColumns(path, t.header, separator)
	if err != nil {
		return nil, err
	}
	samples, numbers := make([]complex128, len(t.rows)), input.Numbers{File: path}
	headings, widest := len(split(nil, t.header.text, separator)), 1
	var cells []string
	for i, r := range t.rows {
		cells = split(cells[:0], r.text, separator)
		widest = max(widest, len(cells))
		if realColumn+imagColumn <= 1 && len(cells) > mostColumns && headings <= mostColumns {
			return nil, input.Errorf(path, r.line, "%d columns, but a sample has at most %d", len(cells), mostColumns)
		}
		re, err := readCell(&numbers, r.line, cells, realColumn)
		im := 0.0
		if err == nil && imagColumn >= 0 && imagColumn < len(cells) {
			im, err = readCell(&numbers, r.line, cells, imagColumn)
		}
		if err == nil && im != 0 && mostColumns == 1 {
			err = input.Errorf(path, r.line, "two numbers, but a row holds one value")
		}
		if err != nil {
			return nil, err
		}
		samples[i] = complex(re, im)
	}
	if err := cmp.Or(t.checkGaps(path, widest), numbers.CheckMarks()); err != nil {
		return nil, err
	}
	return samples, nil
}

func readCell(numbers *input.Numbers, line int, cells []string, column int) (float64, error) {
	if column >= len(cells) || cells[column] == "" {
		return 0, input.Errorf(numbers.File, line, "column %d is empty", column+1)
	}
	return numbers.Read(line, cells[column])
}

var (
	integerPair = regexp.MustCompile(`^[-+]?\d+(,\d+([eE][-+]?\d+)?)?$`)
	// No one writes a whole number as 05 or -0, or with a negative exponent.
	onlyDecimal = regexp.MustCompile(`,0\d|^-0,|[eE]-`)
	nonzeroPart = regexp.MustCompile(`,(0*[1-9]|\d+[eE])`)
)

// findSeparator returns what parts the columns. With any other than a comma, a comma marks decimals.
func findSeparator(path string, header row, rows []row) (rune, error) {
	for _, separator := range ";\t|" {
		if strings.ContainsRune(rows[0].text, separator) {
			return separator, nil
		}
	}
	headings := split(nil, header.text, ',')
	if len(headings) > 1 && !strings.Contains(header.text, ";") && role(headings[0])+role(headings[1]) != "" {
		return ',', nil
	}
	if words := strings.Fields(header.text); len(words) > 1 && role(words[0]) != "" && role(words[1]) != "" {
		return ' ', nil
	}
	if role(header.text) == "real" && !strings.Contains(strings.TrimSpace(header.text), " ") {
		if strings.Contains(header.text, ",") {
			return ',', nil // Empty columns follow the only one.
		}
		return ';', nil
	}
	if r, found := thousandsOrPair(rows); found {
		return 0, ambiguousPair(path, r, "its thousands set apart")
	}
	if len(strings.Fields(strings.NewReplacer(", ", ",", " ,", ",").Replace(rows[0].text))) > 1 {
		return ' ', nil
	}
	// What is left is one column with decimal commas, or two columns of whole numbers.
	var pair row
	decimal := role(header.text) != ""
	for _, r := range rows {
		switch {
		case !integerPair.MatchString(r.text):
			return ',', nil
		case pair.line == 0 && nonzeroPart.MatchString(r.text): // Either reading of "3,0" is 3.
			pair = r
		}
		decimal = decimal || onlyDecimal.MatchString(r.text)
	}
	switch {
	case decimal:
		return ';', nil
	case pair.line != 0:
		return 0, ambiguousPair(path, pair, "a decimal comma")
	}
	return ',', nil
}

var thousands = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}(( \d{3})+([.,]\d+)?|(,\d{3})+\.\d+)$`)

// thousandsOrPair finds a row such as "1 234" or "1,234.5", if no row shows that the file has two columns.
func thousandsOrPair(rows []row) (first row, found bool) {
	for _, r := range rows {
		switch {
		case !strings.ContainsAny(r.text, ", "):
		case thousands.MatchString(r.text):
			first = cmp.Or(first, r)
		case !integerPair.MatchString(r.text):
			return row{}, false
		}
	}
	return first, first.line != 0
}

func ambiguousPair(path string, r row, mark string) error {
	return input.Errorf(path, r.line, "%s could be one number with %s, or a real and an imaginary part; "+
		"add the header real, or head both columns real and imag, to say which", input.Quote(r.text), mark)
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
	case columns["real"] >= 0 && (columns["imag"] >= 0 || columns["axis"] >= 0 || headings[0] == "" ||
		!strings.HasPrefix(strings.ToLower(headings[columns["real"]]), "re")):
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
