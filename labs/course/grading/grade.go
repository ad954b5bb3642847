// Package grading is the instructor's side: proving a pack, marking a class, and Gradescope.
//
// A Grader looks for each lab's work in a submission. Each place where it may lie, with each variant that may be the
// student's, is an attempt, and the best attempt's checker.Report goes into the student's Marks. Autograde does that
// for one submission on Gradescope. Verify tries a pack's own starters and solutions, and returns a Claim for each.
package grading

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"fabriclab/labs/course/checker"
	"fabriclab/labs/course/class"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/course/sandbox"
)

// Grader marks submissions against labs from the instructor's pack.
type Grader struct {
	Labs   []*pack.Lab
	Limits sandbox.Limits
	// Trust says how C, C++ and Python are run.
	Trust sandbox.Trust
	// Jobs is how many labs are checked at once; 0 is one for each core.
	Jobs int
	// Progress, if set, is called after each lab of each student, perhaps from several goroutines.
	Progress func(total int)
}

// Marks is one student's reports, one for each lab.
type Marks struct {
	*class.Submission
	Reports []*checker.Report
	work    []markedWork
}

// Grade marks a class's submissions.
func (g Grader) Grade(ctx context.Context, submissions []*class.Submission) ([]Marks, error) {
	all, names := make([]Marks, len(submissions)), indexNames(submissions)
	group, ctx := pool(ctx, g.Jobs)
	for i, s := range submissions {
		all[i] = Marks{s, make([]*checker.Report, len(g.Labs)), make([]markedWork, len(g.Labs))}
		for j, lab := range g.Labs {
			group.Go(func() (err error) {
				all[i].Reports[j], all[i].work[j].fingerprint, err = g.mark(ctx, submission{s, names}, lab)
				if g.Progress != nil {
					g.Progress(len(submissions) * len(g.Labs))
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	noteIdentical(all)
	return all, nil
}

func pool(ctx context.Context, jobs int) (*errgroup.Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	if jobs == 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	group.SetLimit(jobs)
	return group, ctx
}

// Total adds up the labs' scores.
func (m Marks) Total() float64 {
	hundredths := 0
	for _, report := range m.Reports {
		hundredths += int(100*report.Score + 0.5)
	}
	return float64(hundredths) / 100
}
