package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"
)

// spec is one field of Python's format mini-language.
type spec struct {
	fill, align, sign, group, verb string
	alternate, zero                bool
	width, precision               int // the precision is -1 if it is not given
}

var (
	specPattern    = regexp.MustCompile(`^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d{0,6})([,_])?(?:\.(\d{1,3}))?([a-zA-Z%])?$`)
	percentPattern = regexp.MustCompile(`%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d{0,6})(?:\.(\*|\d{0,3}))?l?(.?)`)
	fieldPattern   = regexp.MustCompile(`\{\{|\}\}|\{([^{}!:]*)(?:!([rs]))?(?::((?:[^{}]|\{\w*\})*))?\}|[{}]`)
	partPattern    = regexp.MustCompile(`^[^.\[]*|\.\w+|\[[^\]]*\]`)
)

func number(digits string, absent int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return absent
}

// formatValue is Python's format(x, text).
func formatValue(x starlark.Value, text string) (string, error) {
	if text == "" {
		return Str(x), nil
	}
	m := specPattern.FindStringSubmatch(text)
	if m == nil {
		return "", fmt.Errorf("%q is no format; one looks like >8.2f", text)
	}
	return spec{
		fill: m[1], align: m[2], sign: m[3], alternate: m[4] != "", zero: m[5] != "",
		width: number(m[6], 0), group: m[7], precision: number(m[8], -1), verb: m[9],
	}.format(x)
}

func (s spec) format(x starlark.Value) (string, error) {
	switch x := AsNumber(x).(type) {
	case starlark.Int:
		if base := map[string]int{"": 10, "d": 10, "b": 2, "o": 8, "x": 16, "X": 16}[s.verb]; base != 0 {
			prefix := ""
			if s.alternate && base != 10 {
				prefix = "0" + s.verb
			}
			digits := strings.TrimPrefix(x.BigInt().Text(base), "-")
			return s.number(x.Sign() < 0, prefix, strings.Repeat("0", max(s.precision-len(digits), 0))+digits), nil
		}
		return s.format(x.Float())
	case starlark.Float:
		if digits, ok := s.floatDigits(math.Abs(float64(x))); ok {
			return s.number(math.Signbit(float64(x)) && !math.IsNaN(float64(x)), "", digits), nil
		}
	case Complex:
		re, im := s, s
		re.width, im.width, im.sign = 0, 0, "+"
		first, err := re.format(starlark.Float(real(x)))
		second, _ := im.format(starlark.Float(imag(x)))
		return s.pad("", first+second+"j", ">"), err
	default:
		if s.verb == "" || s.verb == "s" {
			text := Str(x)
			if s.precision >= 0 {
				text = fmt.Sprintf("%.*s", s.precision, text)
			}
			return s.pad("", text, "<"), nil
		}
	}
	return "", fmt.Errorf("the format %q does not suit a %s", s.verb, x.Type())
}

func (s spec) floatDigits(x float64) (string, bool) {
	precision, verb := s.precision, strings.ToLower(s.verb)
	if precision < 0 {
		precision = 6
	}
	switch {
	case !strings.Contains("efg%", verb):
		return "", false
	case math.IsInf(x, 0) || math.IsNaN(x) || verb == "" && s.precision < 0:
		return floatText(x, true), true
	case verb == "%":
		return strconv.FormatFloat(100*x, 'f', precision, 64) + "%", true
	case verb == "e" || verb == "f":
		return strconv.FormatFloat(x, verb[0], precision, 64), true
	}
	precision = max(precision, 1)
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', precision-1, 64), "e")
	// Without a verb, a whole number keeps a ".0", which takes one of the digits.
	power, suffix := number(exponent, 0), "e"+exponent
	if power >= -4 && power < precision-1+len(verb) {
		digits, suffix = strconv.FormatFloat(x, 'f', precision-1-power, 64), ""
	}
	if strings.Contains(digits, ".") && !s.alternate {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if verb == "" && suffix == "" && !strings.Contains(digits, ".") {
		suffix = ".0"
	}
	return digits + suffix, true
}

func (s spec) number(negative bool, prefix, digits string) string {
	if s.verb != strings.ToLower(s.verb) {
		digits = strings.ToUpper(digits)
	}
	if s.group != "" {
		for at := strings.IndexAny(digits+".", ".e%") - 3; at > 0; at -= 3 {
			digits = digits[:at] + s.group + digits[at:]
		}
	}
	sign := strings.Trim(s.sign, "-")
	if negative {
		sign = "-"
	}
	if s.zero {
		s.fill, s.align = cmp.Or(s.fill, "0"), cmp.Or(s.align, "=")
	}
	return s.pad(sign+prefix, digits, ">")
}

func (s spec) pad(prefix, text, usualAlign string) string {
	missing := max(s.width-utf8.RuneCountInString(prefix+text), 0)
	fill := func(count int) string { return strings.Repeat(cmp.Or(s.fill, " "), count) }
	switch cmp.Or(s.align, usualAlign) {
	case "<":
		return prefix + text + fill(missing)
	case "^":
		return fill(missing/2) + prefix + text + fill(missing-missing/2)
	case "=":
		return prefix + fill(missing) + text
	}
	return fill(missing) + prefix + text
}

// substitute replaces each match by what replace makes of its groups.
func substitute(pattern *regexp.Regexp, text string, replace func(groups []string) (string, error)) (string, error) {
	var failure error
	text = pattern.ReplaceAllStringFunc(text, func(match string) string {
		replacement, err := replace(pattern.FindStringSubmatch(match))
		failure = cmp.Or(failure, err)
		return replacement
	})
	return text, failure
}

// interpolate is Python's text % operand.
func interpolate(text string, operand starlark.Value) (string, error) {
	args, isTuple := operand.(starlark.Tuple)
	if !isTuple {
		args = starlark.Tuple{operand}
	}
	table, _ := operand.(*starlark.Dict)
	used := 0
	next := func() starlark.Value {
		if used++; used > len(args) {
			return starlark.MakeInt(0)
		}
		return args[used-1]
	}
	text, err := substitute(percentPattern, text, func(m []string) (string, error) {
		if m[0] == "%%" {
			return "%", nil
		}
		for _, i := range []int{3, 4} {
			if m[i] == "*" {
				m[i] = strconv.Itoa(min(max(number(next().String(), 0), 0), math.MaxInt16))
			}
		}
		if m[1] == "" || table == nil {
			return percentField(next(), m[2], m[3], m[4], m[5])
		}
		x, found, _ := table.Get(starlark.String(m[1]))
		if !found {
			return "", fmt.Errorf("key %q not in dict", m[1])
		}
		return percentField(x, m[2], m[3], m[4], m[5])
	})
	if used != len(args) && (table == nil || used > 1) {
		return "", fmt.Errorf("the format has room for %d values, but got %d", used, len(args))
	}
	return text, err
}

func percentField(x starlark.Value, flags, width, precision, verb string) (string, error) {
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	s := spec{width: number(width, 0), precision: number(precision, -1), verb: verb, alternate: has("#"), align: ">"}
	if has("-") {
		s.align = "<"
	} else if has("0") {
		s.zero, s.align = true, "="
	}
	if has("+") {
		s.sign = "+"
	} else if has(" ") {
		s.sign = " "
	}
	switch verb {
	case "":
		return "", errors.New("the format ends in %; write %% for a percent sign")
	case "s":
		x = starlark.String(Str(x))
	case "r":
		x, s.verb = starlark.String(Repr(x)), "s"
	case "c":
		if code, err := starlark.AsInt32(x); err == nil {
			x = starlark.String(string(rune(code)))
		}
		s.verb = "s"
	case "d", "i", "u":
		if whole, err := starlark.NumberToInt(x); err == nil {
			x = whole
		}
		s.verb = "d"
	}
	return s.format(x)
}

// formatFields is Python's text.format(*args, **kwargs).
func formatFields(text string, args starlark.Tuple, kwargs []starlark.Tuple) (string, error) {
	automatic := 0
	lookUp := func(name string) (starlark.Value, error) {
		if name == "" {
			name = strconv.Itoa(automatic)
			automatic++
		}
		if index := number(name, -1); index >= 0 && index < len(args) {
			return args[index], nil
		}
		for _, pair := range kwargs {
			if pair[0] == starlark.String(name) {
				return pair[1], nil
			}
		}
		return nil, fmt.Errorf("format: there is no value for {%s}", name)
	}
	var field func(m []string) (string, error)
	field = func(m []string) (string, error) {
		switch m[0] {
		case "{{", "}}":
			return m[0][:1], nil
		case "{", "}":
			return "", fmt.Errorf("format: a single %[1]s; write %[1]s%[1]s for a brace", m[0])
		}
		parts := append(partPattern.FindAllString(m[1], -1), "")
		x, err := lookUp(parts[0])
		for i := 1; i < len(parts)-1 && err == nil; i++ {
			x, err = selectPart(x, parts[i])
		}
		layout, failure := substitute(fieldPattern, m[3], field)
		switch err = cmp.Or(err, failure); {
		case err != nil:
			return "", err
		case m[2] == "r":
			x = starlark.String(Repr(x))
		case m[2] == "s":
			x = starlark.String(Str(x))
		}
		return formatValue(x, layout)
	}
	return substitute(fieldPattern, text, field)
}

// selectPart follows the ".name" or "[key]" of a field.
func selectPart(x starlark.Value, part string) (starlark.Value, error) {
	var found starlark.Value
	key := strings.Trim(part, ".[]")
	index := number(key, -1)
	if dict, ok := x.(*starlark.Dict); ok && index >= 0 {
		found, _, _ = dict.Get(starlark.MakeInt(index))
	} else if ok {
		found, _, _ = dict.Get(starlark.String(key))
	} else if list, ok := x.(starlark.Indexable); ok && index >= 0 && index < list.Len() {
		found = list.Index(index)
	} else if object, ok := x.(starlark.HasAttrs); ok {
		found, _ = object.Attr(key)
	}
	if found == nil || found == starlark.None && x.Type() == "dict" {
		return nil, fmt.Errorf("format: this %s has no %s", x.Type(), part)
	}
	return found, nil
}
