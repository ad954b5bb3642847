package grading

import (
	"fmt"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/labs/course/checker"
)

// Feedback returns the text that each student with a submission gets back, by name. Its total is the gradebook's.
func (b Gradebook) Feedback(detail checker.Detail) map[string]string {
	texts, roster, columns := map[string]string{}, b.roster(), b.markColumns()
	for _, e := range b.entries(roster) {
		if e.Reports == nil {
			continue
		}
		var given []handMark
		for _, column := range columns {
			if !column.byHand {
				continue
			}
			if mark := e.handMark(roster, column); mark.cell != "" && mark.problem == "" {
				given = append(given, mark)
			}
		}
		texts[e.Student] = e.feedback(detail, given...)
	}
	return texts
}

func (m Marks) feedback(detail checker.Detail, given ...handMark) string {
	total, byHand := m.Total(), ""
	for _, mark := range given {
		total += mark.score
		byHand += fmt.Sprintf("%s: %s of %g\n", mark.heading, mark.cell, mark.worth)
	}
	parts := []string{
		fmt.Sprintf("%s: %s of %d\n%s", input.Visible(m.Student), number(total), checker.FullMarks*len(m.Reports), byHand),
	}
	for _, report := range m.Reports {
		parts = append(parts, report.Text(detail))
	}
	return strings.Join(parts, "\n")
}
