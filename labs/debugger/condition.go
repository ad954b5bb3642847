package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric/topology"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
)

var (
	conditionWord = regexp.MustCompile(`[<>=!]+|"[^"]*"|[^\s<>=!,&"]+`)
	// Subjects are the words that start a term.
	Subjects = []string{
		"line", "rank", "kind", "peer", "tag", "size", "link", "time", "gauge", "call", "phase", "says",
	}
	// relations says which of less, equal and greater each operator accepts.
	relations = map[string]relation{
		"=": {false, true, false}, "==": {false, true, false}, "!=": {true, false, true},
		"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
	}
)

type relation [3]bool

func (r relation) holds(a, b int) bool { return r[cmp.Compare(a, b)+1] }

// conditionParser reads terms such as "rank 1", "tag>=3" or "shift.star:7", all of which must hold.
type conditionParser struct {
	*Recording
	words []string
	Breakpoint
	latest term
}

func (r *Recording) parseCondition(text string) (Breakpoint, error) {
	p := conditionParser{
		Recording: r, words: conditionWord.FindAllString(text, -1), Breakpoint: Breakpoint{Condition: strings.TrimSpace(text)},
	}
	for len(p.words) > 0 {
		if strings.EqualFold(p.words[0], "and") {
			p.take()
			continue
		}
		var err error
		p.latest.test, err = p.term()
		if err != nil {
			return Breakpoint{}, err
		}
		p.terms = append(p.terms, p.latest)
	}
	if p.terms == nil {
		return Breakpoint{}, errors.New("a breakpoint needs a condition, such as `line 7` or `rank 1 kind send`")
	}
	return p.Breakpoint, nil
}

func (p *conditionParser) take() string {
	if len(p.words) == 0 {
		return ""
	}
	word := p.words[0]
	p.words = p.words[1:]
	return strings.Trim(word, `"`)
}

func (p *conditionParser) atOperator() bool {
	return len(p.words) > 0 && strings.ContainsAny(p.words[0][:1], "<>=!")
}

// comparison reads an optional operator and a value.
func (p *conditionParser) comparison(subject string) (operator, value string, err error) {
	operator = "="
	if p.atOperator() {
		operator = p.take()
	}
	if _, known := relations[operator]; !known {
		return "", "", fmt.Errorf("unknown comparison %s; choose from =, !=, <, <=, > and >=", input.Quote(operator))
	}
	value = p.take()
	if value == "" {
		err = fmt.Errorf("%s needs a value after it", subject)
	}
	return operator, value, err
}

// subject reads a term's first word, or works it out from a value that stands alone.
func (p *conditionParser) subject() (string, error) {
	word := strings.ToLower(p.words[0])
	_, notLine := units.ParseCount(word[strings.LastIndex(word, ":")+1:])
	_, notTime := units.ParseTime(word)
	switch {
	case slices.Contains(Subjects, word) && (len(p.words) > 1 || !slices.Contains(trace.KindNames, word)):
		p.take()
		return word, nil
	case slices.Contains(trace.KindNames, word):
		return "kind", nil
	case notLine == nil:
		return "line", nil
	case notTime == nil:
		return "time", nil
	case len(p.words) > 2 && relations[p.words[1]] != relation{} && input.Nearest(word, Subjects) == "":
		return "gauge", nil
	}
	return "", fmt.Errorf("%w (`help break` has examples)", input.Unknown("condition", p.words[0], Subjects))
}

func (p *conditionParser) term() (test, error) {
	subject, err := p.subject()
	if err != nil {
		return nil, err
	}
	p.latest = term{subject: subject}
	if subject == "gauge" {
		return p.gaugeTerm()
	}
	alone := p.terms == nil
	operator, value, err := p.comparison(subject)
	if err != nil {
		return nil, err
	}
	is := relations[operator]
	switch subject {
	case "time":
		return timeTerm(is, value, alone && len(p.words) == 0)
	case "rank", "peer", "tag", "size":
		return p.numberTerm(subject, is, value)
	}
	if is != relations["="] {
		return nil, fmt.Errorf("a %s can only be compared with =", subject)
	}
	return p.nameTerm(subject, value)
}

// timeTerm holds where the clock passes a time. Beside other terms, an inequality holds at every step that meets it.
func timeTerm(is relation, value string, alone bool) (test, error) {
	t, err := units.ParseTime(value)
	if is == relations["="] {
		is, alone = relations[">="], true
	}
	return func(log *trace.Log, step trace.Step, e *trace.Event) bool {
		return is.holds(int(e.At), int(t)) && (!alone || step == 1 || !is.holds(int(log.TimeOf(step-1)), int(t)))
	}, err
}

func (p *conditionParser) numberTerm(subject string, is relation, value string) (test, error) {
	parse, field := units.ParseCount, func(e *trace.Event) int { return int(e.Rank) }
	switch subject {
	case "peer":
		field = func(e *trace.Event) int { return int(e.Peer) }
	case "tag":
		field = func(e *trace.Event) int { return int(e.Tag) }
	case "size":
		parse, field = units.ParseSize, func(e *trace.Event) int { return e.Size }
	}
	number, err := parse(value)
	if err == nil && is == relations["="] && (subject == "rank" || subject == "peer") {
		err = p.checkRank(number)
	}
	return func(_ *trace.Log, _ trace.Step, e *trace.Event) bool {
		return field(e) != trace.None && is.holds(field(e), number)
	}, err
}

func (p *conditionParser) nameTerm(subject, value string) (test, error) {
	switch subject {
	case "line":
		return p.lineTerm(value)
	case "kind":
		name, err := input.OneOf("kind of event", value, trace.KindNames)
		kind := trace.Kind(slices.Index(trace.KindNames, name))
		return func(_ *trace.Log, _ trace.Step, e *trace.Event) bool { return e.Kind == kind }, err
	case "says":
		return func(log *trace.Log, _ trace.Step, e *trace.Event) bool { return Mentions(log.Sentence(e), value) }, nil
	case "link":
		// The name is compared, since a link's number changes with the topology.
		_, err := topology.FindLink(p.Topology, value)
		return func(log *trace.Log, _ trace.Step, e *trace.Event) bool {
			return e.Kind == trace.Hop && strings.EqualFold(log.LinkName(int(e.Unit)), value)
		}, err
	}
	kind := trace.Call
	if subject == "phase" {
		kind = trace.Phase
		if len(p.words) > 0 && strings.ContainsAny(p.words[0][:1], "0123456789") {
			value += " " + p.take() // "phase round 2"
		}
	}
	p.latest.name = value
	named := p.latest
	return func(_ *trace.Log, _ trace.Step, e *trace.Event) bool { return e.Kind == kind && named.matches(e.Text) }, nil
}

func (p *conditionParser) lineTerm(value string) (test, error) {
	colon := strings.LastIndex(value, ":")
	line, err := units.ParseCount(value[colon+1:])
	wanted := trace.Place{File: value[:max(colon, 0)], Line: line}
	p.Place, p.wordsAfterLine = &wanted, len(p.words)
	return func(log *trace.Log, step trace.Step, e *trace.Event) bool {
		if e.Kind == trace.Call || e.Kind == trace.Change && e.Stack != nil {
			return e.Place != nil && names(wanted, *e.Place) || e.Stack != nil &&
				slices.ContainsFunc(*e.Stack, func(f trace.Frame) bool { return names(wanted, f.Place) })
		}
		if line := pseudocodeOf(log, step); line != nil && names(wanted, *line) {
			return true
		}
		return (e.Kind == trace.Print || e.Kind == trace.Phase) && e.Place != nil && names(wanted, *e.Place) &&
			trace.Latest(log.Lines(int(e.Rank), step)) == step
	}, err
}

// names reports whether a place as the user wrote it, with a short file name or none, matches a full one.
func names(wanted, place trace.Place) bool {
	return wanted.Line == place.Line &&
		(wanted.File == "" || strings.HasSuffix("/"+filepath.ToSlash(place.File), "/"+filepath.ToSlash(wanted.File)))
}

// gaugeTerm holds at a change of a gauge whose name contains some words, if its value then meets the comparison.
func (p *conditionParser) gaugeTerm() (test, error) {
	var words []string
	for len(p.words) > 0 && !p.atOperator() &&
		(words == nil || !slices.Contains(Subjects, p.words[0]) && p.words[0] != "and") {
		words = append(words, p.take())
	}
	name, is, bound := strings.Join(words, " "), relation{true, true, true}, 0
	if name == "" {
		return nil, errors.New("gauge needs a name, as in `gauge unexpected > 2`")
	}
	p.latest.name = name
	if p.atOperator() {
		operator, value, err := p.comparison("gauge " + name)
		if err == nil {
			bound, err = units.ParseCount(value)
		}
		is = relations[operator]
		if err != nil {
			return nil, err
		}
	}
	return func(log *trace.Log, step trace.Step, e *trace.Event) bool {
		if e.Kind != trace.Change {
			return false
		}
		value, _ := log.Gauge(e.Unit).Value(step)
		return is.holds(value, bound) && Mentions(log.Gauge(e.Unit).Name, name)
	}, nil
}

// Mentions reports whether a text contains a part, in any letter case.
func Mentions(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
