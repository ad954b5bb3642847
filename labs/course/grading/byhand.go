package grading

import (
	"fmt"
	"strconv"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/internal/units"
	"fabriclab/labs/course/class"
)

// handMark is what an instructor has typed into an earlier gradebook. With a problem, it counts as 0.
type handMark struct {
	markColumn
	cell, problem string
	score         float64
}

// byHandEnding follows a lab's ID in the heading of its marks by hand.
const byHandEnding = " by hand"

func (e *entry) handMark(roster *class.Roster, column markColumn) handMark {
	mark, at := handMark{markColumn: column}, roster.Column(column.heading)
	if at < 0 || e.row[at] == "" {
		return mark
	}
	mark.cell = e.row[at]
	score, err := strconv.ParseFloat(strings.Replace(mark.cell, ",", ".", 1), 64)
	if err == nil && score >= 0 && score <= column.worth {
		mark.cell, mark.score = number(score), score
	} else {
		mark.problem = fmt.Sprintf("%s: %s is no mark from 0 to %g, and is not counted",
			column.heading, input.Quote(mark.cell), column.worth)
	}
	return mark
}

// CheckReplaces refuses to replace an earlier gradebook that has more marks by hand than the roster carries over.
func (b Gradebook) CheckReplaces(file string) error {
	earlier := class.PeekRoster(file)
	if earlier == nil {
		return nil
	}
	for _, heading := range earlier.Header {
		lab, byHand := strings.CutSuffix(heading, byHandEnding)
		if marks := filledCells(earlier, heading); byHand && marks > filledCells(b.roster(), heading) {
			return fmt.Errorf("%s holds %s by hand for %s, which would be lost; give it as --roster, and write to another file",
				file, units.Count(marks, "mark"), input.Quote(lab))
		}
	}
	return nil
}

func filledCells(roster *class.Roster, heading string) (count int) {
	at := roster.Column(heading)
	for _, row := range roster.Rows {
		if at >= 0 && row[at] != "" {
			count++
		}
	}
	return count
}
