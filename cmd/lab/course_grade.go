package main

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"fabriclab/internal/input"
	"fabriclab/internal/units"
	"fabriclab/labs/course/checker"
	"fabriclab/labs/course/class"
	"fabriclab/labs/course/grading"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/course/sandbox"
	"fabriclab/labs/output"
	"fabriclab/ui/console"
)

func newCourseGrade() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grade SUBMISSIONS",
		Short: "Mark a class: a folder or zip from Canvas or Moodle, or one folder for each student",
		Example: `  lab course grade submissions --csv grades.csv --feedback feedback
  lab course grade submissions.zip --roster canvas.csv --pack mylabs --lab 2 --csv lab2.csv`,
		Args: needs("the folder or zip of submissions"),
	}
	var g grading.Grader
	open, from := graderFlags(cmd, &g), packFlag(cmd)
	gradebook := cmd.Flags().String("csv", output.Stdout, "write the gradebook to a `FILE`")
	feedback := cmd.Flags().String("feedback", "",
		"write STUDENT.txt files to a `DIR` (default: beside the gradebook, as NAME-feedback)")
	roster := cmd.Flags().String("roster", "", "a CSV `FILE` of the students, each of whom gets a row")
	reveal := cmd.Flags().Bool("reveal", false, "explain failed hidden checks in the feedback")
	trusted := cmd.Flags().Bool("trusted", false, "run students' C, C++ and Python unconfined, with all your rights")
	cmd.Flags().VarP(count(&g.Jobs), "jobs", "j", "labs to check at once (default: one for each core)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := open(*from); err != nil {
			return err
		}
		if *trusted {
			g.Trust = sandbox.Trusted
		}
		if *feedback == "" && output.IsFileName(*gradebook) {
			*feedback = strings.TrimSuffix(*gradebook, filepath.Ext(*gradebook)) + "-feedback"
		}
		handedIn, err := class.Open(args[0], *feedback)
		if err != nil {
			return err
		}
		defer handedIn.Close()
		for _, entry := range handedIn.Skipped {
			cmd.PrintErrf("Skipped %s, which is %s.\n", input.Quote(entry.Name), entry.Is)
		}
		keepToClass(cmd, &g, handedIn.Submissions)
		book := grading.Gradebook{Labs: g.Labs}
		if *roster != "" {
			book.Roster, err = class.ReadRoster(*roster)
			if err != nil {
				return err
			}
			book.Owners = book.Roster.Match(handedIn.Submissions)
		}
		if output.IsFileName(*gradebook) {
			if err := book.CheckReplaces(*gradebook); err != nil {
				return err
			}
		}
		g.Progress = console.Counter(cmd.ErrOrStderr())
		// Grading happens inside, so that a gradebook that cannot be written is refused before the wait.
		err = writeFile(cmd, cmp.Or(*gradebook, output.Stdout), func(w io.Writer) (err error) {
			book.Marks, err = g.Grade(cmd.Context(), handedIn.Submissions)
			if err != nil {
				return err
			}
			return book.Write(w)
		})
		if err != nil {
			return err
		}
		cmd.PrintErrf("Marked %s on %s.\n%s", units.Count(len(book.Marks), "submission"), units.Count(len(g.Labs), "lab"),
			grading.Summary(book.Marks))
		return writeFeedback(cmd, *feedback, book, *reveal)
	}
	return cmd
}

func writeFeedback(cmd *cobra.Command, dir string, book grading.Gradebook, reveal bool) error {
	if dir == "" {
		return nil
	}
	detail := checker.VisibleFailure
	if reveal {
		detail = checker.EveryFailure
	}
	texts := book.Feedback(detail)
	for _, marks := range book.Marks {
		file := filepath.Join(dir, marks.Student+".txt")
		if err := output.CheckReplaceable(file); err != nil {
			return err
		}
		if err := pack.Replace(file, texts[marks.Student]); err != nil {
			return err
		}
	}
	cmd.PrintErrf("Feedback is in %s.\n", dir)
	earlier := slices.DeleteFunc(class.FeedbackIn(dir), func(student string) bool { return texts[student] != "" })
	if len(earlier) > 0 {
		cmd.PrintErrf("It also holds %s from an earlier grading, such as %s.\n",
			units.Count(len(earlier), "file"), input.Quote(earlier[0]+".txt"))
	}
	return nil
}
