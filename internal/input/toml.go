package input

import (
	"errors"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Table is one table of a TOML file. The file's top level is the table named "".
type Table struct {
	Name     string
	Line     int
	Settings []Setting
}

// Setting is a key with its value as text, so that units are parsed in one place.
type Setting struct {
	Key, Value string
	Line       int
}

// Tables reads a TOML file of plain values, in order and with line numbers.
// Names and keys come in lower case.
func Tables(file, text string) ([]Table, error) {
	if err := CheckTOMLNames(file, text); err != nil {
		return nil, err
	}
	if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil {
		return nil, TOMLError(file, text, err)
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	tables := []Table{{}}
	line, counted := 1, 0
	for parser.NextExpression() {
		expression := parser.Expression()
		var parts []string
		for keys := expression.Key(); keys.Next(); {
			parts = append(parts, strings.ToLower(string(keys.Node().Data)))
			offset := int(keys.Node().Raw.Offset)
			line, counted = line+strings.Count(text[counted:offset], "\n"), offset
		}
		name := strings.Join(parts, ".")
		if expression.Kind != unstable.KeyValue {
			tables = append(tables, Table{Name: name, Line: line})
			continue
		}
		value := expression.Value()
		if value.Kind == unstable.Array || value.Kind == unstable.InlineTable {
			return nil, Errorf(file, line, "%s takes a single value", name)
		}
		table := &tables[len(tables)-1]
		table.Settings = append(table.Settings, Setting{name, string(value.Data), line})
	}
	return tables, nil
}

// maxTOMLNames bounds the different names in a file, since the decoder compares each with all the earlier ones.
const maxTOMLNames = 1024

// CheckTOMLNames refuses a file with too many different keys and tables. It leaves any other mistake to the decoder.
func CheckTOMLNames(file, text string) error {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	names := map[string]bool{}
	for parser.NextExpression() {
		for keys := parser.Expression().Key(); keys.Next(); {
			names[string(keys.Node().Data)] = true
		}
		if len(names) > maxTOMLNames {
			return Errorf(file, 0, "it has more than the limit of %d different keys and tables", maxTOMLNames)
		}
	}
	return nil
}

// TOMLError gives a decoding error its line, and the usual remedy.
func TOMLError(file, text string, err error) error {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return Errorf(file, 0, "%s", message)
	}
	line, _ := located.Position()
	if lines := strings.Split(text, "\n"); line <= len(lines) {
		key, value, err := Assignment(lines[line-1])
		value, _, _ = strings.Cut(value, "#")
		value = strings.TrimSpace(value)
		space := strings.IndexFunc(lines[line-1], isOddSpace)
		switch {
		case strings.HasPrefix(lines[line-1], "```"):
			message = "this line is a Markdown fence, as text pasted from a page has; delete it"
		case space >= 0 && !strings.Contains(lines[line-1][:space], `"`):
			message = "this line has a non-breaking or other special space, as text pasted from a page does; type a plain one"
		case err == nil && value != "" && toml.Unmarshal([]byte("key="+value), new(map[string]any)) != nil:
			bare := strings.Trim(value, `"'“”‘’`)
			message = "TOML wants text and quantities in straight quotes: " + key + " = " + Quote(bare)
		}
	}
	return Errorf(file, line, "%s", message)
}

func isOddSpace(r rune) bool { return r != ' ' && unicode.Is(unicode.Zs, r) }
