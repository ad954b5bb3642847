package placement

import (
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"fabriclab/fabric/topology"
	"fabriclab/internal/input"
)

// entry is one rank's node, and the line that gave it.
type entry struct{ node, line int32 }

// row is a line of a file that is not blank.
type row struct {
	line  int
	words []string
}

// Parse reads a rule's name, or the file of any other name. With "" it gives Block.
func Parse(text string) (Spec, error) {
	if text == "" || IsRule(text) {
		return Spec{name: strings.ToLower(text)}, nil
	}
	if _, err := os.Stat(text); err != nil && filepath.Ext(text) == "" && filepath.Base(text) == text {
		return Spec{}, input.Unknown("placement", text, Rules())
	}
	content, err := input.ReadFile(text)
	if err != nil {
		return Spec{}, err
	}
	listed, err := parseFile(text, content)
	return Spec{text, listed}, err
}

const forms = "give each rank's node, one a line or all on one line, or on each line a rank and its node"

func parseFile(file, content string) ([]entry, error) {
	rows := rowsOf(content)
	header, widths := top(rows)
	rankColumn, nodeColumn := slices.Index(header.words, "rank"), slices.Index(header.words, "node")
	switch {
	case header.words != nil && nodeColumn < 0:
		return nil, input.Errorf(file, 0, "the file has no column of nodes; %s", forms)
	case len(widths) == 0:
		return nil, input.Errorf(file, 0, "the file places no ranks; %s", forms)
	case rankColumn >= 0:
		return parsePairs(file, rows, header, rankColumn, nodeColumn)
	case len(header.words) > 1:
		return nil, input.Errorf(file, header.line, "a header is node, or has rank and node; a comment starts with #")
	case len(widths) > 1 && widths[0] == 2:
		return parsePairs(file, rows, row{header.line, []string{"rank", "node"}}, 0, 1)
	}
	var listed []entry
	for r := range rows {
		if r.line <= header.line {
			continue
		}
		if len(widths) > 1 && len(r.words) > 1 {
			return nil, input.Errorf(file, r.line, "this line has %d entries; %s", len(r.words), forms)
		}
		for _, word := range r.words {
			node, err := number(file, r.line, "node", word)
			if err != nil {
				return nil, err
			}
			listed = append(listed, entry{node, int32(r.line)})
		}
	}
	return listed, nil
}

// top returns a file's header, if it has one, and the words in each of up to two rows after it. Titles may stand
// above a header. Without one, a line that is not numbers is a mistake: passing over it could shift every rank.
func top(rows iter.Seq[row]) (header row, widths []int) {
	numbered := false
	for r := range rows {
		if !numbered && slices.ContainsFunc(r.words, isLabel) {
			header, widths = row{r.line, slices.Clone(r.words)}, nil
			continue
		}
		if len(widths) < 2 {
			widths = append(widths, len(r.words))
		}
		numbered = numbered || startsWithDigit(strings.TrimPrefix(strings.TrimPrefix(r.words[0], "rank"), "node"))
		if numbered && len(widths) == 2 {
			break
		}
	}
	return header, widths
}

// parsePairs reads the lines under a header, which have a rank in one column and its node in another.
func parsePairs(file string, rows iter.Seq[row], header row, rankColumn, nodeColumn int) ([]entry, error) {
	var ranks []int32
	var entries []entry
	for r := range rows {
		if r.line <= header.line {
			continue
		}
		if len(r.words) != len(header.words) {
			return nil, input.Errorf(file, r.line, "this line needs one entry for each of %s; a comment starts with #",
				input.Quote(strings.Join(header.words, ", ")))
		}
		rank, err := number(file, r.line, "rank", r.words[rankColumn])
		if err != nil {
			return nil, err
		}
		node, err := number(file, r.line, "node", r.words[nodeColumn])
		if err != nil {
			return nil, err
		}
		ranks, entries = append(ranks, rank), append(entries, entry{node, int32(r.line)})
	}
	listed := make([]entry, len(entries))
	for i, rank := range ranks {
		switch line := int(entries[i].line); {
		case int(rank) >= len(listed):
			return nil, input.Errorf(file, line, "there is no rank %d; the file's lines are for ranks 0..%d",
				rank, len(listed)-1)
		case listed[rank].line != 0:
			return nil, input.Errorf(file, line, "rank %d is already placed on line %d", rank, listed[rank].line)
		}
		listed[rank] = entries[i]
	}
	return listed, nil
}

// rowsOf yields each row in lower case. Its words last until the next. "rank 0" and "node 3" count as one word each.
func rowsOf(content string) iter.Seq[row] {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;:="`, r) }
	content = strings.ToLower(content)
	return func(yield func(row) bool) {
		var r row
		for text := range strings.Lines(content) {
			r.line, r.words = r.line+1, r.words[:0]
			text, _, _ = strings.Cut(text, "#")
			for word := range strings.FieldsFuncSeq(text, separates) {
				if last := len(r.words) - 1; last >= 0 && isLabel(r.words[last]) && startsWithDigit(word) {
					r.words[last] += word
				} else {
					r.words = append(r.words, word)
				}
			}
			if len(r.words) > 0 && !yield(r) {
				return
			}
		}
	}
}

func isLabel(word string) bool { return word == "rank" || word == "node" }

func startsWithDigit(word string) bool { return word != "" && '0' <= word[0] && word[0] <= '9' }

// number reads a rank or a node, which may be spelt as a processor's name is, node3, or as NumPy saves it, 3.0e+00.
func number(file string, line int, what, word string) (int32, error) {
	digits := strings.TrimSuffix(strings.TrimPrefix(word, what), ".0")
	value, err := strconv.ParseFloat(digits, 64)
	// 1.000 may be a thousand.
	ambiguous := strings.Contains(digits, ".") && !strings.Contains(digits, "e")
	if err != nil || ambiguous || value != math.Trunc(value) || value < 0 || value >= topology.MaxNodes {
		return 0, input.Errorf(file, line, "%s is not a %s, which is a whole number from 0 to %d",
			input.Quote(word), what, topology.MaxNodes-1)
	}
	return int32(value), nil
}
