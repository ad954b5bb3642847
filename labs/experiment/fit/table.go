package fit

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"fabriclab/internal/input"
)

// The limits of a table. OSU doubles its sizes, so a real one has about 24 rows.
const (
	mostRows    = 64
	leastRows   = 4
	mostTables  = 256
	largestSize = 1 << 30
)

// Kind is what a table measures.
type Kind string

// The kinds of table. Any other benchmark's is passed over.
const (
	Latency   Kind = "latency"   // half a round trip, in microseconds
	Bandwidth Kind = "bandwidth" // MB/s, for a window of messages
	other     Kind = "other"
)

type row struct {
	size  int
	value float64
}

// table is one run of an OSU benchmark, in rising order of size.
type table struct {
	kind Kind // "" until a title, a header or the figures tell
	file string
	line int
	rows []row
	// damaged is the first line that starts like a row and is none, or 0.
	damaged int
}

var (
	// What mail, Markdown, srun --label and mpirun --tag-output put before a line.
	decoration = regexp.MustCompile(`^[\s>|]*(\[[\d,]+\](<stdout>:)?|\d+:\s)?`)
	title      = regexp.MustCompile(`(?i)^[#"\s]*OSU\s+(.*?)\s*\bTest\b`)
	ourTitle   = regexp.MustCompile(`(?i)^MPI(?:-\w+)?\s+(latency|bandwidth)$`)
	header     = regexp.MustCompile(`(?i)^[#"\s]*size\b.*?(latency|bandwidth)`)
	otherUnit  = regexp.MustCompile(`(?i)\((ns|ms|s|[GK]i?B/s|MiB/s|[GM]b(ps|it/s))\)`)
	separator  = regexp.MustCompile(`,?[\s\x{a0};|"]+,?"?`)
	numeric    = regexp.MustCompile(`(?i)^([-+.]?\d|-?nan$|-?inf$)`)
	// A size is whole, so any mark before three digits sets its thousands apart.
	groupedSize = regexp.MustCompile(`^[1-9]\d{0,2}([.,'’]\d{3})+$`)
	nonDigit    = regexp.MustCompile(`\D`)
	// Where other marks part the columns, a space may set thousands apart too.
	spacedNumber = regexp.MustCompile(`\b\d{1,3}(\p{Zs}\d{3})+\b`)
)

// readTables finds the tables of osu_latency and osu_bw among whatever else was pasted. Some may be too short.
func readTables(file, text string) ([]*table, error) {
	var all []*table
	current, numbers := &table{}, &input.Numbers{File: file}
	begin := func(kind Kind, line int) {
		current = &table{kind: kind, file: file, line: line}
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line[len(decoration.FindString(line)):])
		if name := title.FindStringSubmatch(line); name != nil {
			begin(kindOf(ourTitle.FindStringSubmatch(name[1])), number)
			continue
		}
		if columns := header.FindStringSubmatch(line); columns != nil {
			if current.kind == "" || current.rows != nil {
				begin(kindOf(columns), number)
			}
			if unit := otherUnit.FindString(line); unit != "" && current.kind != other {
				return nil, input.Errorf(file, number, "this table is in %s, but OSU's are in us or MB/s", unit)
			}
			continue
		}
		size, value, isRow := splitRow(line)
		if !isRow && strings.IndexFunc(line, unicode.IsDigit) == 0 {
			current.damaged = cmp.Or(current.damaged, number)
		}
		if !isRow || current.kind == other {
			continue
		}
		if current.line == 0 || current.rows != nil && size <= current.last().size {
			begin("", number)
		}
		if current.rows == nil {
			all = append(all, current)
		}
		if len(all) > mostTables {
			return nil, input.Errorf(file, number, "a file may have at most %d tables", mostTables)
		}
		if err := current.add(size, value, number, numbers); err != nil {
			return nil, err
		}
	}
	return all, numbers.CheckMarks()
}

func kindOf(match []string) Kind {
	if match == nil {
		return other
	}
	return Kind(strings.ToLower(match[1]))
}

// splitRow returns the first two columns of a line, if they look like a size and a figure.
func splitRow(line string) (size int, value string, isRow bool) {
	if strings.ContainsAny(line, "\t;|\"") {
		line = spacedNumber.ReplaceAllStringFunc(line, func(groups string) string {
			return nonDigit.ReplaceAllString(groups, "'")
		})
	}
	fields := separator.Split(strings.Trim(line, `" `), 3)
	if len(fields) == 1 {
		fields = strings.SplitN(fields[0], ",", 3)
	}
	digits := strings.TrimSuffix(fields[0], ".0")
	if groupedSize.MatchString(digits) {
		digits = nonDigit.ReplaceAllString(digits, "")
	}
	size, err := strconv.Atoi(digits)
	if err != nil || size < 0 || len(fields) < 2 || !numeric.MatchString(fields[1]) {
		return 0, "", false
	}
	return size, fields[1], true
}

func (t *table) last() row { return t.rows[len(t.rows)-1] }

func (t *table) add(size int, text string, line int, numbers *input.Numbers) error {
	const least, most = 1e-4, 1e9
	value, err := numbers.Read(line, text)
	switch {
	case size == 0:
		// This row is often an outlier, from before the network is warm.
	case err != nil || value < 0 || value > most:
		return input.Errorf(t.file, line, "%s is no time or rate", input.Quote(text))
	case size > largestSize:
		return input.Errorf(t.file, line, "a size may be at most 1GiB")
	case len(t.rows) == mostRows:
		return input.Errorf(t.file, line, "a table may have at most %d rows", mostRows)
	case value < least:
		// A slow network's bandwidth for a byte is printed as 0.00.
		value = 0
	}
	t.rows = append(t.rows, row{size, value})
	return nil
}

// usable keeps the tables that have enough rows to fit, and notes what is left out. It says why if there are none.
func (c *cluster) usable(file string, all []*table) ([]*table, error) {
	var kept []*table
	var short *table
	for _, t := range all {
		t.dropEmptyRows()
		switch {
		case len(t.rows) >= leastRows:
			kept = append(kept, t)
			if t.damaged != 0 {
				c.assume("Line %d of the table at %v is not a size and a figure, so it is left out.", t.damaged, t)
			}
		case t.kind != "":
			c.assume("The table at %v has fewer than %d sizes, so it is left out.", t, leastRows)
			short = t
		}
	}
	switch {
	case kept != nil:
		return kept, nil
	case short != nil:
		return nil, input.Errorf(file, short.line, "this table has fewer than %d sizes above 0", leastRows)
	}
	return nil, input.Errorf(file, 0, "there is no table from osu_latency or osu_bw, with a size and then a figure "+
		"in each row; other benchmarks' cannot be fitted")
}

func (t *table) dropEmptyRows() {
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return r.size == 0 || r.value == 0 })
}

// guessKind tells a table without a header by its shape: for short messages, latency is flat and bandwidth doubles.
func (t *table) guessKind() error {
	const short = 256
	first, later := t.rows[0], t.rows[leastRows-1]
	if later.size > short {
		return input.Errorf(t.file, t.line, `this table could be of either kind; put "# Size Latency (us)" `+
			`or "# Size Bandwidth (MB/s)" above it`)
	}
	t.kind = Latency
	if 2*later.value/first.value > float64(later.size)/float64(first.size) {
		t.kind = Bandwidth
	}
	return nil
}
