package grading

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"fabriclab/internal/safefile"
	"fabriclab/labs/course/checker"
	"fabriclab/labs/course/class"
	"fabriclab/labs/course/pack"
)

// Gradebook is a table with a row for each student, and a column for each lab.
type Gradebook struct {
	Labs  []*pack.Lab
	Marks []Marks
	// Roster, if set, gives the rows and their first columns. Owners holds each of its rows' submission, or nil.
	Roster *class.Roster
	Owners []*class.Submission
}

// markColumn is a lab's checks, or the part of it that is marked by hand.
type markColumn struct {
	heading string
	lab     int
	worth   float64
	byHand  bool
}

func (b Gradebook) markColumns() (columns []markColumn) {
	for i, lab := range b.Labs {
		// What is left for the hand follows from the lab's checks, so every report has the same.
		byHand := b.Marks[0].Reports[i].ByHand
		columns = append(columns, markColumn{lab.ID, i, checker.FullMarks - byHand, false})
		if byHand > 0 {
			columns = append(columns, markColumn{lab.ID + byHandEnding, i, byHand, true})
		}
	}
	return columns
}

func number(score float64) string { return strconv.FormatFloat(math.Round(100*score)/100, 'f', -1, 64) }

// Write writes the gradebook as CSV. With a roster, the platform that exported that can import it.
func (b Gradebook) Write(w io.Writer) error {
	roster, columns := b.roster(), b.markColumns()
	var added []string
	if roster.Column("student") < 0 {
		added = []string{"student"}
	}
	worth := make([]string, len(added))
	for _, column := range columns {
		added, worth = append(added, column.heading), append(worth, number(column.worth))
	}
	added, worth = append(added, "total", "problems"), append(worth, number(b.fullMarks()), "")
	// Canvas would import its other assignments' marks again, over any that have changed since.
	var keptColumns []int
	for i, heading := range roster.Header {
		if !slices.Contains(added, heading) && (roster.Identifies(i) || !roster.IsCanvas()) {
			keptColumns = append(keptColumns, i)
		}
	}
	kept := func(row []string) (cells []string) {
		for _, i := range keptColumns {
			cells = append(cells, row[i])
		}
		return cells
	}
	table := [][]string{append(kept(roster.Header), added...)}
	if roster.IsCanvas() {
		table = append(table, append(kept(namedRow(roster, "Points Possible")), worth...))
	}
	for _, e := range b.entries(roster) {
		var cells []string
		if added[0] == "student" {
			cells = []string{e.Student}
		}
		marks, total := e.markCells(roster, columns)
		fillWorksheet(roster, e.row, total/b.fullMarks())
		table = append(table, slices.Concat(kept(e.row), cells, marks, []string{number(total), e.problems()}))
	}
	for _, row := range table {
		for i := range row {
			row[i] = safefile.Cell(row[i])
		}
	}
	return csv.NewWriter(w).WriteAll(table)
}

func (b Gradebook) roster() *class.Roster { return cmp.Or(b.Roster, new(class.Roster)) }

func (b Gradebook) fullMarks() float64 { return float64(checker.FullMarks * len(b.Labs)) }

// entry is one student's marks, with the cells that the roster has.
type entry struct {
	Marks
	row []string
}

// namedRow returns a row that is empty but for its student.
func namedRow(roster *class.Roster, student string) []string {
	row := make([]string, len(roster.Header))
	if at := roster.Column("student"); at >= 0 {
		row[at] = student
	}
	return row
}

// entries lists the roster's students in its order, and then the submissions that are not on it.
func (b Gradebook) entries(roster *class.Roster) (entries []*entry) {
	unlisted := map[*class.Submission]Marks{}
	for _, marks := range b.Marks {
		unlisted[marks.Submission] = marks
	}
	for i, row := range roster.Rows {
		marks, handedIn := unlisted[b.Owners[i]]
		if !handedIn {
			marks.Submission = &class.Submission{Student: roster.Names(row)[0], Problems: []string{"no submission"}}
		}
		delete(unlisted, b.Owners[i])
		entries = append(entries, &entry{marks, slices.Clone(row)})
	}
	for _, marks := range b.Marks {
		if _, left := unlisted[marks.Submission]; left {
			entries = append(entries, &entry{marks, namedRow(roster, marks.Student)})
		}
	}
	return entries
}

// markCells returns the marks and their sum. Those given by hand come from the roster, if it is an earlier gradebook.
func (e *entry) markCells(roster *class.Roster, columns []markColumn) (cells []string, total float64) {
	for _, column := range columns {
		cell, score := "0", 0.0
		if column.byHand {
			mark := e.handMark(roster, column)
			cell, score = mark.cell, mark.score
			if mark.problem != "" {
				e.Problems = append(e.Problems, mark.problem)
			}
		} else if e.Reports != nil {
			score = e.Reports[column.lab].Score
			cell = number(score)
		}
		cells, total = append(cells, cell), total+score
	}
	return cells, total
}

// fillWorksheet gives a row of Moodle's grading worksheet its share of the assignment's marks.
func fillWorksheet(roster *class.Roster, row []string, share float64) {
	grade, most := roster.Column("Grade"), roster.Column("Maximum Grade")
	if grade < 0 || most < 0 {
		return
	}
	if full, err := strconv.ParseFloat(strings.Replace(row[most], ",", ".", 1), 64); err == nil {
		row[grade] = number(share * full)
		if strings.Contains(row[most], ",") {
			row[grade] = strings.Replace(row[grade], ".", ",", 1)
		}
	}
}

func (e *entry) problems() string {
	problems := slices.Clone(e.Problems)
	for i, report := range e.Reports {
		for _, problem := range slices.Concat([]string{report.Problem, e.work[i].identical}, report.Caveats) {
			if problem != "" {
				problems = append(problems, report.Lab+": "+problem)
			}
		}
	}
	return strings.Join(problems, " | ")
}
