package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"fabriclab/internal/input"
	"fabriclab/internal/units"
	"fabriclab/labs/course"
	"fabriclab/labs/course/checker"
	"fabriclab/labs/course/pack"
)

// CourseMade tells what making or updating a course directory did.
func CourseMade(c *course.Course, changes course.Changes) string {
	text := fmt.Sprintf("%s holds %s. Wrote %s, and overwrote no work.\n",
		c.Dir, units.Count(len(c.Pack.Labs), "lab"), units.Count(changes.Written, "file"))
	for _, name := range changes.Removed {
		text += "Removed " + name + ", which the pack no longer has.\n"
	}
	for _, name := range changes.Kept {
		text += "Kept " + name + ", which has been edited here, although the pack has changed or dropped it.\n"
	}
	if len(c.Others) > 0 {
		text += fmt.Sprintf("`lab course init --lab all` adds %s.\n", units.Count(len(c.Others), "more lab"))
	}
	if next := c.Next(); next != nil {
		text += fmt.Sprintf("Next: go into %s, read %s, and run `lab course check --watch`.\n", c.Folder(next),
			pack.Handout)
	}
	return text
}

// CourseStatus lists the labs with their progress.
func CourseStatus(c *course.Course, list []course.Status) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, status := range list {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%3g/%d\t%s\n", status.ID, status.Title, status.Score, checker.FullMarks,
			status.State)
	}
	_ = table.Flush() // A Builder cannot fail.
	return text.String() + "\n" + whatNext(c, c.Here)
}

// Hints gives those of a lab's hints that have been asked for.
func Hints(lab *pack.Lab, shown []string) string {
	text := lab.ID + ": " + lab.Title + "\n\n"
	for i, hint := range shown {
		text += fmt.Sprintf("Hint %d of %d\n%s\n\n", i+1, len(lab.Hints), hint)
	}
	if len(shown) < len(lab.Hints) {
		text += "Run this again for the next hint.\n"
	} else {
		text += "There are no more hints. A failed check's Watch command shows what your program does.\n"
	}
	return text
}

// Checks explains the first lab that fails, and gives any others a line each.
func Checks(c *course.Course, first *pack.Lab, reports []*checker.Report, detail checker.Detail) string {
	failed := slices.IndexFunc(reports, func(r *checker.Report) bool { return !r.Passed })
	var text strings.Builder
	if len(reports) > 1 {
		for _, report := range reports {
			fmt.Fprintln(&text, report.Headline())
		}
		text.WriteString("\n")
	}
	if failed >= 0 {
		text.WriteString(reports[failed].Text(detail))
		if lab, err := c.Find(reports[failed].Lab); err == nil && len(lab.Hints) > 0 {
			fmt.Fprintf(&text, "\nStuck? `lab course hint %s` gives a hint.\n", lab.ID)
		}
		return input.Visible(text.String())
	}
	if len(reports) == 1 {
		fmt.Fprintln(&text, reports[0].Text(detail))
	}
	return input.Visible(text.String() + whatNext(c, first))
}

func whatNext(c *course.Course, from *pack.Lab) string {
	next := c.NextFrom(from)
	switch {
	case next.Lab == nil:
		return "Every lab is done.\n"
	case next.State != course.NotStarted:
		return fmt.Sprintf("Next: %s is %s; run `lab course check %s`.\n", next.ID, next.State, next.ID)
	}
	handout := filepath.Join(c.Folder(next.Lab), pack.Handout)
	return fmt.Sprintf("Next: read %s, edit %s, and run `lab course check %s`.\n", handout,
		strings.Join(next.Lab.Edit, " and "), next.ID)
}
