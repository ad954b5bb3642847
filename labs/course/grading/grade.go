// Package grading is the instructor's side: proving a pack, marking a class, and Gradescope.
package grading

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"fabriclab/engine/input"
	"fabriclab/labs/course"
	"fabriclab/labs/course/checker"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/course/sandbox"
	"fabriclab/labs/safefile"
)

// Grader marks submissions against labs from the instructor's pack.
type Grader struct {
	Labs   []*pack.Lab
	Limits sandbox.Limits
	// Jobs is how many labs are checked at once; 0 is one for each core.
	Jobs int
	// Progress, if set, is called after each lab of each student, perhaps from several goroutines.
	Progress func(total int)
}

// Marks is one student's reports, one for each lab.
type Marks struct {
	Student string
	Reports []*checker.Report
}

// Submissions lists the folders in dir, each of which is named after a student.
func Submissions(dir string) (students, skipped []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, input.FileError(dir, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		switch info, err := os.Stat(filepath.Join(dir, name)); {
		case name == course.Manifest:
			return nil, nil, fmt.Errorf("%s is one course directory; grade takes a folder that holds one for each student", dir)
		case isClutter(name):
		case err == nil && info.IsDir():
			students = append(students, name)
		default:
			skipped = append(skipped, name)
		}
	}
	if len(students) == 0 {
		return nil, nil, fmt.Errorf("%s holds no folders; it needs one course directory for each student, unpacked", dir)
	}
	return students, skipped, nil
}

func isClutter(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

// Grade marks the students' folders in dir.
func (g Grader) Grade(ctx context.Context, dir string, students []string) ([]Marks, error) {
	class := make([]Marks, len(students))
	group, ctx := pool(ctx, g.Jobs)
	for i, student := range students {
		class[i] = Marks{student, make([]*checker.Report, len(g.Labs))}
		for j, lab := range g.Labs {
			group.Go(func() (err error) {
				class[i].Reports[j], err = g.mark(ctx, filepath.Join(dir, student), student, lab)
				if g.Progress != nil {
					g.Progress(len(students) * len(g.Labs))
				}
				return err
			})
		}
	}
	return class, group.Wait()
}

func pool(ctx context.Context, jobs int) (*errgroup.Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	if jobs == 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	group.SetLimit(jobs)
	return group, ctx
}

func (g Grader) mark(ctx context.Context, submission, student string, lab *pack.Lab) (*checker.Report, error) {
	folder := locate(submission, lab)
	work := sandbox.ReadWork(submission, folder, lab, student)
	if len(lab.Variants) > 0 {
		if claimed, err := madeFor(submission, path.Dir(folder)); err == nil && pack.Canonical(claimed) != pack.Canonical(student) {
			work.Notes = append(work.Notes, fmt.Sprintf("the course directory was made for %s, but is marked with the variant of %q.", input.Quote(claimed), student))
		}
	}
	return sandbox.Check(ctx, lab.Sealed(work.Files), student, work, g.Limits)
}

// madeFor returns the student that a course directory within a submission names.
func madeFor(submission, dir string) (string, error) {
	root, err := os.OpenRoot(submission)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	within, err := fs.Sub(root.FS(), dir)
	if err != nil {
		return "", err
	}
	return course.StudentOf(within, dir)
}

// locate finds a lab's folder in a submission. Students hand in the course directory, a folder
// around it, or the lab's files alone. Links are not followed.
func locate(submission string, lab *pack.Lab) string {
	const deepest, mostFolders = 3, 200
	loose := ""
	for queue, looked := []string{"."}, 0; len(queue) > 0 && looked < mostFolders; queue, looked = queue[1:], looked+1 {
		folder := queue[0]
		entries, _ := os.ReadDir(filepath.Join(submission, folder)) // What cannot be read is reported as missing.
		for _, entry := range entries {
			name := entry.Name()
			switch {
			case strings.EqualFold(name, lab.ID):
				return path.Join(folder, name)
			case loose == "" && strings.EqualFold(name, lab.Edit[0]):
				loose = folder
			case entry.IsDir() && !isClutter(name) && name != course.BackupFolder && strings.Count(folder, "/") < deepest-1:
				queue = append(queue, path.Join(folder, name))
			}
		}
	}
	if loose == "" {
		return lab.ID
	}
	return loose
}

// Total adds up the labs' scores.
func (m Marks) Total() float64 {
	hundredths := 0
	for _, report := range m.Reports {
		hundredths += int(100*report.Score + 0.5)
	}
	return float64(hundredths) / 100
}

// Feedback is the text that a student gets back.
func (m Marks) Feedback(detail checker.Detail) string {
	parts := []string{fmt.Sprintf("%s: %g of %d\n", input.Visible(m.Student), m.Total(), checker.FullMarks*len(m.Reports))}
	for _, report := range m.Reports {
		parts = append(parts, report.Text(detail))
	}
	return strings.Join(parts, "\n")
}

// WriteGradebook writes a CSV file with a row for each student and a column for each lab.
func WriteGradebook(w io.Writer, labs []*pack.Lab, class []Marks) error {
	header := []string{"student"}
	for _, lab := range labs {
		header = append(header, safefile.Cell(lab.ID))
	}
	rows := [][]string{append(header, "total", "problems")}
	number := func(score float64) string { return strconv.FormatFloat(score, 'f', -1, 64) }
	for _, marks := range class {
		row := []string{safefile.Cell(marks.Student)}
		var problems []string
		for _, report := range marks.Reports {
			if row = append(row, number(report.Score)); report.Problem != "" {
				problems = append(problems, report.Lab+": "+report.Problem)
			}
		}
		rows = append(rows, append(row, number(marks.Total()), safefile.Cell(strings.Join(problems, " | "))))
	}
	return csv.NewWriter(w).WriteAll(rows)
}
