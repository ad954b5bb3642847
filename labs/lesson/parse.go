package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
)

// Format is the version of the files that this release reads.
const Format = 1

// The limits of one lesson.
const (
	MaxSize    = 256 << 10
	MaxStops   = 100
	MaxRuns    = 100
	MaxChoices = 4
	MaxPoints  = 200 // of a chart
)

// stop is a [[stop]] table. What is only understood in a run stays a Setting, for its line.
type stop struct {
	title        string
	run, against *run
	panel        Panel
	// rank and element are trace.None unless they are given.
	rank, element int
	choices       []string
	answer        int // from 1
	balances      bool
	line          int

	until, text, question, check input.Setting
	programs, vary, measure      input.Setting
}

var (
	topKeys  = []string{"format", "title", "summary", "reference"}
	fileKeys = []string{"name", "text"}
	stopKeys = []string{
		"title", "run", "until", "rank", "show", "follow", "against", "programs", "vary", "measure", "balances",
		"text", "check", "question", "choices", "answer",
	}
	runName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)
)

// Parse reads a lesson's text. It opens no file and starts no run; Check does.
func Parse(file, text string) (*Lesson, error) {
	if len(text) > MaxSize {
		return nil, input.Errorf(file, 0, "the limit for a lesson is %s", units.Size(MaxSize))
	}
	tables, err := input.Tables(file, text)
	if err != nil {
		return nil, err
	}
	l := &Lesson{Name: filepath.Base(file), file: file, texts: map[string]string{}}
	if err := l.readTop(tables[0]); err != nil {
		return nil, err
	}
	var stops []input.Table
	for _, table := range tables[1:] {
		switch name, isRun := strings.CutPrefix(table.Name, "run."); {
		case isRun:
			err = l.readRun(name, table)
		case table.Name == "file":
			err = l.readFile(table)
		case table.Name == "stop":
			stops = append(stops, table)
		default:
			err = input.Errorf(file, table.Line, "unknown table %s; a lesson has [run.NAME], [[stop]] and [[file]]",
				input.Quote(table.Name))
		}
		if err != nil {
			return nil, err
		}
	}
	if len(l.runs) == 0 || len(stops) == 0 {
		return nil, input.Errorf(file, 0, "a lesson needs a [run.NAME] and a [[stop]]")
	}
	for _, table := range stops {
		if err := l.readStop(table); err != nil {
			return nil, err
		}
	}
	if last := l.stops[len(l.stops)-1]; last.choices != nil {
		return nil, input.Errorf(file, last.line, "a question is answered by the next stop, so the last cannot ask one")
	}
	return l, nil
}

// fields returns a table's settings by key.
func (l *Lesson) fields(table input.Table, known []string, needed ...string) (map[string]input.Setting, error) {
	fields := map[string]input.Setting{}
	for _, setting := range table.Settings {
		if !slices.Contains(known, setting.Key) {
			return nil, l.errorAt(setting.Line, unknown("key", setting.Key, known))
		}
		if first, twice := fields[setting.Key]; twice {
			return nil, input.Errorf(l.file, setting.Line, "%s is already set on line %d", setting.Key, first.Line)
		}
		fields[setting.Key] = setting
	}
	for _, key := range needed {
		if strings.TrimSpace(fields[key].Value) == "" {
			return nil, input.Errorf(l.file, table.Line, "this %s needs a %s", cmp.Or(table.Name, "lesson"), key)
		}
	}
	return fields, nil
}

func (l *Lesson) readTop(table input.Table) error {
	// The version comes first, since a later format may have other keys.
	index := slices.IndexFunc(table.Settings, func(s input.Setting) bool { return s.Key == "format" })
	if index < 0 {
		return input.Errorf(l.file, 1, "a lesson starts with the line format = %d", Format)
	}
	if format := table.Settings[index]; format.Value != strconv.Itoa(Format) {
		return input.Errorf(l.file, format.Line, "this lab reads lessons of format %d, not %s", Format,
			input.Quote(format.Value))
	}
	fields, err := l.fields(table, topKeys, "title")
	l.Title, l.Summary = input.OneLine(fields["title"].Value), input.OneLine(fields["summary"].Value)
	l.Reference = input.OneLine(fields["reference"].Value)
	return err
}

func (l *Lesson) readFile(table input.Table) error {
	fields, err := l.fields(table, fileKeys, fileKeys...)
	if err != nil {
		return err
	}
	name := fields["name"]
	if kind := filepath.Ext(name.Value); kind != ".star" && kind != ".toml" {
		return input.Errorf(l.file, name.Line,
			"a lesson can hold a .star program or a .toml machine; put any other file beside the lesson")
	}
	if l.texts[name.Value] != "" {
		return input.Errorf(l.file, name.Line, "there is already a file %s", input.Quote(name.Value))
	}
	l.texts[name.Value] = fields["text"].Value
	return nil
}

func (l *Lesson) readStop(table input.Table) error {
	if len(l.stops) == MaxStops {
		return input.Errorf(l.file, table.Line, "the limit is %d stops", MaxStops)
	}
	fields, err := l.fields(table, stopKeys, "title", "text")
	if err != nil {
		return err
	}
	s := &stop{
		title: input.OneLine(fields["title"].Value), line: table.Line, run: l.runs[0], rank: trace.None, element: trace.None,
		until: fields["until"], text: fields["text"], question: fields["question"], check: fields["check"],
		programs: fields["programs"], vary: fields["vary"], measure: fields["measure"],
	}
	if len(l.stops) > 0 {
		s.run = l.stops[len(l.stops)-1].run
	}
	for _, setting := range table.Settings {
		if err := l.setInStop(s, setting); err != nil {
			return l.errorAt(setting.Line, fmt.Errorf("%s: %w", setting.Key, err))
		}
	}
	s.panel = cmp.Or(s.panel, Timeline)
	if err := s.checkKeys(); err != nil {
		return l.errorAt(table.Line, err)
	}
	l.stops, l.Stops = append(l.stops, s), append(l.Stops, s.title)
	return nil
}

func (l *Lesson) setInStop(s *stop, setting input.Setting) (err error) {
	switch value := setting.Value; setting.Key {
	case "run":
		s.run, err = l.findRun(value)
	case "rank":
		s.rank, err = units.ParseCount(value)
	case "follow":
		s.element, err = units.ParseCount(value)
	case "answer":
		s.answer, err = units.ParseCount(value)
	case "balances":
		s.balances, err = parseSwitch(value)
	case "choices":
		s.choices = list(value, "|")
	case "against":
		s.against, err = l.findRun(value)
		return cmp.Or(err, s.show(Compare))
	case "vary", "measure":
		return s.show(Chart)
	case "show":
		var names []string
		for _, panel := range Panels {
			names = append(names, string(panel))
		}
		value, err = input.OneOf("panel", value, names)
		return cmp.Or(err, s.show(Panel(value)))
	}
	return err
}

func (s *stop) show(panel Panel) error {
	if s.panel != "" {
		return errors.New("a stop takes only one of show, against, vary and measure")
	}
	s.panel = panel
	return nil
}

func (s *stop) checkKeys() error {
	switch asks := s.question.Value != ""; {
	case s.programs.Value != "" && s.vary.Value == "":
		return errors.New("programs are the curves of a chart, so this stop needs a vary")
	case s.panel == Chart && len(list(s.vary.Value+s.measure.Value, ";,")) == 0:
		return errors.New("this stop's chart has nothing to vary or measure")
	case s.balances && s.measure.Value == "":
		return errors.New("balances are those of a measurement, so this stop needs a measure")
	case s.against == s.run:
		return errors.New("this stop compares a run with itself; run names the one, and against the other")
	case !asks && (s.choices != nil || s.answer != 0):
		return errors.New("this stop has choices or an answer, but no question")
	case asks && (len(s.choices) < 2 || len(s.choices) > MaxChoices):
		return fmt.Errorf(`a question needs 2 to %d choices, as in choices = "faster | slower"`, MaxChoices)
	case asks && (s.answer < 1 || s.answer > len(s.choices)):
		return fmt.Errorf("a question needs an answer from 1 to %d, the number of the right choice", len(s.choices))
	}
	return nil
}

// unknown is input.Unknown for names that `lab list` does not have.
func unknown(what, name string, known []string) error {
	if nearest := input.Nearest(name, known); nearest != "" {
		return fmt.Errorf("unknown %s %s; did you mean %q?", what, input.Quote(name), nearest)
	}
	return fmt.Errorf("unknown %s %s; there are: %s", what, input.Quote(name), cmp.Or(strings.Join(known, ", "), "none"))
}

func parseSwitch(text string) (bool, error) {
	text, err := input.OneOf("value", text, []string{"true", "false"})
	return text == "true", err
}

// list splits a text at any of some separators, and drops empty items.
func list(text, separators string) (items []string) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if words := input.OneLine(item); words != "" {
			items = append(items, words)
		}
	}
	return items
}
