package grading

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/labs/course/checker"
	"fabriclab/labs/course/class"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/course/sandbox"
)

// submission is what one student handed in.
type submission struct {
	*class.Submission
	classmates classmates
}

// attempt is one copy of the work, to be marked with one student's variant.
type attempt struct {
	place
	work    sandbox.Work
	variant string
	// caveat, if set, says why that variant may be the wrong one.
	// ifFailed is a caveat that matters only below full marks.
	caveat, ifFailed string
}

// mark returns the report on the best copy of a lab's work, and that copy's fingerprint.
// The report's Caveats say what had to be chosen.
func (g Grader) mark(ctx context.Context, s submission, lab *pack.Lab) (*checker.Report, string, error) {
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		report, err := sandbox.Check(ctx, lab, s.Name, sandbox.Work{Problem: input.FileError(s.Dir, err).Error()}, g.Limits)
		return report, "", err
	}
	defer func() { _ = root.Close() }()
	places, complete := findPlaces(root.FS(), lab)
	attempts, copies := s.attempts(root.FS(), places, lab)
	if copies == 0 {
		attempts = s.attemptsAt(root.FS(), append(places, place{folder: lab.ID})[0], lab)[:1]
	}
	// Work that cannot be run here must not get 0. A lab that nobody has begun needs no tools.
	if copies > 0 {
		if err := sandbox.Ready(lab, g.Trust); err != nil {
			return nil, "", fmt.Errorf("%s: %w", lab.ID, err)
		}
	}
	best, report, err := g.best(ctx, attempts, lab)
	if err != nil {
		return nil, "", err
	}
	caveat := func(applies bool, format string, args ...any) {
		if applies {
			report.Caveats = append(report.Caveats, fmt.Sprintf(format, args...))
		}
	}
	caveat(copies > 1, "%d copies differ from the starter; the best, %s, is marked.",
		min(copies, mostCopies), best.describe(lab))
	caveat(copies == 1 && len(best.savedAs) > 0, "%s is marked, although it has been renamed.", best.describe(lab))
	caveat(!report.Passed && (!complete || copies > mostCopies),
		"only the first %d folders and %d copies were looked at.", mostFolders, mostCopies)
	caveat(copies > 0 && best.caveat != "", "%s", best.caveat)
	caveat(copies > 0 && best.ifFailed != "" && !report.Passed, "%s", best.ifFailed)
	if copies == 0 && best.caveat != "" {
		report.Notes = append(report.Notes, best.caveat)
	}
	if copies == 0 || best.work.Problem != "" {
		return report, "", nil
	}
	return report, fingerprint(best.work.Files), nil
}

// attempts returns those at the places whose work differs from the starter and from each other's, and counts these.
func (s submission) attempts(files fs.FS, places []place, lab *pack.Lab) (attempts []attempt, copies int) {
	seen := map[string]bool{}
	for _, p := range places {
		here := s.attemptsAt(files, p, lab)
		work := here[0].work
		key := fmt.Sprintf("%q %q %q", work.Files, work.Problem, here[0].variant)
		if seen[key] || slices.ContainsFunc(here, func(a attempt) bool { return isStarter(work, lab.For(a.variant)) }) {
			continue
		}
		seen[key] = true
		copies++
		if copies > mostCopies {
			break
		}
		attempts = append(attempts, here...)
	}
	return attempts, copies
}

func isStarter(work sandbox.Work, lab *pack.Lab) bool {
	return work.Problem == "" && !slices.ContainsFunc(lab.Edit, func(name string) bool {
		return strings.TrimSpace(work.Files[name]) != strings.TrimSpace(lab.Files[name])
	})
}

// attemptsAt reads the work at a place, once for each variant that may be its own.
func (s submission) attemptsAt(files fs.FS, p place, lab *pack.Lab) (attempts []attempt) {
	with := func(variant string) attempt {
		return attempt{place: p, variant: variant, work: sandbox.ReadRenamed(files, p.folder, p.savedAs, lab, variant)}
	}
	if len(lab.Variants) == 0 {
		return []attempt{with(s.Name)}
	}
	claimed, found := madeFor(files, p.folder)
	if !found {
		a := with(s.Name)
		if s.namedByPlatform() {
			a.ifFailed = fmt.Sprintf("no course.toml says whose variant this is, so it is marked with that of %q.", a.variant)
		}
		return []attempt{a}
	}
	names, sure := s.variantNames(claimed)
	for _, name := range names {
		a := with(name)
		if !sure {
			a.caveat = fmt.Sprintf("the course directory was made for %s, and handed in as %q; "+
				"it is marked with the variant of %s.",
				input.Quote(claimed), s.Name, input.Quote(name))
		}
		attempts = append(attempts, a)
	}
	return attempts
}

// best checks the attempts, and returns the first with the highest score.
func (g Grader) best(ctx context.Context, attempts []attempt, lab *pack.Lab) (attempt, *checker.Report, error) {
	var best attempt
	var report *checker.Report
	for _, a := range attempts {
		a.work.Trust = g.Trust
		next, err := sandbox.Check(ctx, lab.Sealed(a.work.Files), a.variant, a.work, g.Limits)
		if err != nil || next.Passed {
			return a, next, err
		}
		if report == nil || next.Score > report.Score {
			best, report = a, next
		}
	}
	return best, report, nil
}
