package course

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/internal/units"
	"fabriclab/labs/course/pack"
)

// Letter stands for one of a question's choices.
func Letter(choice int) string { return string(rune('a' + choice)) }

// readAnswer returns one of the choices, or a float64 in the question's unit.
func readAnswer(q pack.Question, text string) (any, error) {
	text = input.OneLine(text)
	if q.Choices != nil {
		index := slices.IndexFunc(q.Choices, func(choice string) bool { return strings.EqualFold(choice, text) })
		for i := range q.Choices {
			if index < 0 && strings.EqualFold(Letter(i), text) {
				index = i
			}
		}
		if index < 0 {
			return nil, fmt.Errorf("%s is none of the choices; answer with a letter from a to %s", input.Quote(text),
				Letter(len(q.Choices)-1))
		}
		return q.Choices[index], nil
	}
	if unit, err := units.ParseTime("1" + q.Unit); err == nil {
		time, err := units.ParseTime(units.WithDefault(text, q.Unit))
		return float64(time) / float64(unit), err
	}
	if q.Unit == "bytes" {
		size, err := units.ParseSize(strings.TrimSpace(strings.TrimSuffix(text, q.Unit)))
		return float64(size), err
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, q.Unit)), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return nil, fmt.Errorf("%s is no number such as 12 or 2.5", input.Quote(text))
	}
	return number, nil
}

func describe(q pack.Question, value any) string {
	if number, isNumber := value.(float64); isNumber {
		return strings.TrimSpace(strconv.FormatFloat(math.Round(number*100)/100, 'f', -1, 64) + " " + q.Unit)
	}
	return fmt.Sprint(value)
}

func agree(q pack.Question, given, truth any) bool {
	number, isNumber := given.(float64)
	exact, _ := truth.(float64)
	return describe(q, given) == describe(q, truth) ||
		isNumber && math.Abs(number-exact) <= math.Abs(exact)*float64(q.Within)/100
}
