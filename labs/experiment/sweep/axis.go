package sweep

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"fabriclab/engine"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
)

// Axis is one thing that a sweep varies.
type Axis struct {
	Name   string  `json:"name"`
	Values []Value `json:"values"`
	// Numeric says that every value has a Number.
	Numeric bool `json:"numeric"`
}

// Value is one setting of an axis.
type Value struct {
	// Text is what a run and the CSV are given. A size is in bytes.
	Text  string `json:"text"`
	Label string `json:"label"`
	// Number is a count, bytes, picoseconds or bytes a second; on an axis that is not numeric, the value's position.
	Number float64 `json:"number"`
}

// scale is a kind of quantity that a range may run over.
type scale struct {
	parse func(string) (int, error)
	value func(int) Value
}

func (s scale) reads(text string) bool {
	_, err := s.parse(text)
	return err == nil
}

var (
	counts = scale{units.ParseCount, func(n int) Value { return Value{strconv.Itoa(n), strconv.Itoa(n), float64(n)} }}
	sizes  = scale{units.ParseSize, func(n int) Value { return Value{strconv.Itoa(n), units.Size(n), float64(n)} }}
	times  = scale{
		func(text string) (int, error) {
			t, err := units.ParseTime(text)
			return int(t), err
		},
		func(ps int) Value {
			t := engine.Time(ps)
			return Value{strconv.FormatFloat(t.Nanoseconds(), 'f', -1, 64) + "ns", t.String(), float64(ps)}
		},
	}
)

// fractions are counted in millionths, so that steps of 0.1 add up exactly.
var fractions = scale{
	func(text string) (int, error) {
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || number < 0 || number > millionths || math.IsNaN(number) {
			return 0, strconv.ErrSyntax
		}
		return int(math.Round(number * millionths)), nil
	},
	func(n int) Value {
		number := float64(n) / millionths
		text := strconv.FormatFloat(number, 'f', -1, 64)
		return Value{text, text, number}
	},
}

const millionths = 1e6

// ParseAxis reads NAME=V1,V2,... A value may be a range: A..B doubles from A and
// ends at B, and A..B+STEP adds. inBytes says whether bare numbers under a name are sizes.
func ParseAxis(text string, inBytes func(name string) bool) (Axis, error) {
	name, list, err := input.Assignment(text)
	if err != nil {
		return Axis{}, fmt.Errorf("--vary: %w", err)
	}
	axis, scales := Axis{Name: name, Numeric: true}, []scale{counts, sizes, times}
	if inBytes(name) {
		scales = []scale{sizes}
	}
	seen := map[string]bool{}
	for item := range strings.SplitSeq(list, ",") {
		values, numeric, err := expand(strings.TrimSpace(item), scales)
		if err == nil && len(axis.Values)+len(values) > MaxPoints {
			err = tooMany(MaxPoints)
		}
		if err != nil {
			return Axis{}, fmt.Errorf("--vary %s: %w", name, err)
		}
		axis.Numeric = axis.Numeric && numeric
		for _, value := range values {
			if !seen[value.Text] {
				seen[value.Text], axis.Values = true, append(axis.Values, value)
			}
		}
	}
	if len(axis.Values) == 0 {
		return Axis{}, fmt.Errorf("--vary %s: give some values, as in size=8,64 or size=8..1MiB", name)
	}
	for i := range axis.Values {
		if !axis.Numeric {
			axis.Values[i].Number = float64(i)
		}
	}
	return axis, nil
}

func expand(item string, scales []scale) (values []Value, numeric bool, err error) {
	if item == "" {
		return nil, true, nil
	}
	// A range starts with a digit, which tells it from a path such as ../slow.toml.
	if from, rest, isRange := strings.Cut(item, ".."); isRange && '0' <= item[0] && item[0] <= '9' {
		values, err = expandRange(from, rest, scales)
		return values, true, err
	}
	for _, s := range scales {
		if n, err := s.parse(item); err == nil {
			value := s.value(n)
			if strings.HasSuffix(value.Text, "ns") {
				value.Text = item
			}
			return []Value{value}, true, nil
		}
	}
	if pace, err := units.ParseBytePace(item); err == nil && pace > 0 && strings.HasSuffix(item, "/s") {
		return []Value{{item, item, pace.PerSecond()}}, true, nil
	}
	number, err := strconv.ParseFloat(item, 64)
	return []Value{{item, item, number}}, err == nil && 0 <= number && number <= units.MaxSize, nil
}

func expandRange(from, rest string, scales []scale) ([]Value, error) {
	to, stride, linear := strings.Cut(rest, "+")
	if strings.Contains(from+rest, ".") {
		scales = append(slices.Clip(scales), fractions)
	}
	scales = slices.DeleteFunc(slices.Clone(scales), func(s scale) bool { return !s.reads(from) || !s.reads(to) })
	if len(scales) == 0 {
		return nil, fmt.Errorf("%s is not a range of counts, sizes, times or fractions, such as 8..1MiB or 1..5+1",
			input.Quote(from+".."+rest))
	}
	// The step may be all that tells the kind, as in 0..1+0.25.
	s := scales[max(slices.IndexFunc(scales, func(s scale) bool { return s.reads(stride) }), 0)]
	first, _ := s.parse(from)
	last, _ := s.parse(to)
	step, err := s.parse(stride)
	switch {
	case linear && (err != nil || step == 0):
		return nil, fmt.Errorf("%s is not a step of the range's own kind, above zero", input.Quote(stride))
	case first > last:
		return nil, fmt.Errorf("a range runs upwards; write %s", input.Quote(to+".."+from))
	case linear && (last-first)/step >= MaxPoints:
		return nil, tooMany(MaxPoints)
	}
	var values []Value
	for n := first; n < last; n += step {
		values = append(values, s.value(n))
		if !linear {
			step = max(n, 1)
		}
	}
	return append(values, s.value(last)), nil
}
