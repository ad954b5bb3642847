package checker

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/scenario"
)

// FullMarks is what one lab is worth.
const FullMarks = 100

// Report is how one lab's checks went.
type Report struct {
	Lab    string  `json:"lab"`
	Title  string  `json:"title"`
	Passed bool    `json:"passed"`
	Score  float64 `json:"score"`
	// ByHand is the part of full marks that is left for the instructor to give.
	ByHand float64 `json:"by_hand,omitempty"`
	// Problem says why the checks could not start or finish: a missing file, or a limit.
	Problem string   `json:"problem,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Caveats are notes that the instructor must see too: which copy or variant grading chose.
	Caveats []string `json:"doubts,omitempty"`
	Checks  []Check  `json:"checks"`
}

// Check is one claim about a student's work.
type Check struct {
	Name    string   `json:"name"`
	Group   string   `json:"group"`
	Weight  int      `json:"weight"`
	Hidden  bool     `json:"hidden,omitempty"`
	Passed  bool     `json:"passed"`
	Score   float64  `json:"score"`
	Worth   float64  `json:"max_score"`
	Runs    int      `json:"runs"`
	Notes   []string `json:"notes,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Conditional makes it count only when the checks without it pass.
	Conditional bool `json:"conditional,omitempty"`
}

// Failure is the first case on which a check failed. Checks list their cases from the smallest up.
type Failure struct {
	Case     string `json:"case,omitempty"`
	Expected string `json:"expected"`
	Got      string `json:"got"`
	Hint     string `json:"hint,omitempty"`
	// Kind is that of the run's finding, if it had one.
	Kind  string `json:"kind,omitempty"`
	Lines []Line `json:"lines,omitempty"`
	// Printed is the start of what the ranks printed.
	Printed []string `json:"printed,omitempty"`
	// Scenario reproduces the failure, and Replay is the command that opens it in the debugger.
	Scenario *scenario.Scenario `json:"scenario,omitempty"`
	Replay   string             `json:"replay,omitempty"`
	// Limits are those of a run that passed one, for its replay.
	Limits scenario.Limits `json:"limits,omitzero"`
	// Native is set for a run of a C, C++ or Python program.
	Native *Native `json:"native,omitempty"`
}

// Native is what the replay of a C, C++ or Python program needs. Its paths are within the lab's folder.
type Native struct {
	Program string   `json:"program"`
	Flags   string   `json:"flags,omitempty"`
	Sources []string `json:"sources,omitempty"`
	// Input is the file that rank 0 read.
	Input string `json:"input,omitempty"`
}

func (f *Failure) Error() string { return "expected " + f.Expected + ", but " + f.Got }

// Line is a line of source that took part in a failure.
type Line struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Ranks []int  `json:"ranks"`
	Text  string `json:"text"`
}

// Mark works out the scores from which checks passed.
func (r *Report) Mark(groups []pack.Group) {
	weights, shares := map[string]int{}, map[string]float64{}
	for _, check := range r.Checks {
		weights[check.Group] += check.Weight
	}
	allShares := 0.0
	for _, group := range groups {
		if weights[group.Name] > 0 || group.ByHand {
			shares[group.Name] = float64(group.Weight)
			allShares += shares[group.Name]
		}
	}
	sound := !slices.ContainsFunc(r.Checks, func(c Check) bool { return !c.Passed && !c.Conditional })
	// Whole hundredths, rounded as a running total, add up to exactly full marks on every processor.
	var exact float64
	var given, earned int
	r.Passed = len(r.Checks) > 0
	for i := range r.Checks {
		check := &r.Checks[i]
		exact += 100 * FullMarks * shares[check.Group] * float64(check.Weight) / (allShares * float64(weights[check.Group]))
		worth := int(math.Round(exact)) - given
		given += worth
		check.Worth, check.Score = float64(worth)/100, 0
		if check.Passed && (sound || !check.Conditional) {
			check.Score = check.Worth
			earned += worth
		}
		r.Passed = r.Passed && check.Passed
	}
	r.Score, r.ByHand = float64(earned)/100, float64(100*FullMarks-given)/100
}

// Condition says when a conditional check counts.
func (r *Report) Condition() string {
	var groups []string
	for _, check := range r.Checks {
		if !check.Conditional && !slices.Contains(groups, check.Group) {
			groups = append(groups, check.Group)
		}
	}
	if len(groups) == 1 {
		return "counts once the checks of " + groups[0] + " pass"
	}
	return "counts once " + strings.Join(groups, " and ") + " pass"
}

// Relocate makes the replays work from a folder in which the lab's own folder is dir.
func (r *Report) Relocate(dir string) {
	for _, check := range r.Checks {
		check.Failure.Relocate(dir)
	}
}

// Relocate does the same for one failure, which may be nil.
func (f *Failure) Relocate(dir string) {
	if f == nil || f.Scenario == nil {
		return
	}
	f.Scenario.Limits = f.Limits
	// A C or Python program finds its data in the working directory, so its command goes there.
	f.moveFiles(".")
	local := *f.Scenario
	f.moveFiles(dir)
	switch {
	case f.Native == nil:
		f.Replay = f.Scenario.Command("tui")
		return
	case f.Native.Input == "":
		f.Replay = local.Command("tui")
	default: // Under a debugger it has no input.
		f.Replay = local.Command("run") + " < " + input.ShellWord(f.Native.Input)
	}
	if dir != "." {
		f.Replay = fmt.Sprintf("(cd %s && %s)", input.ShellWord(dir), f.Replay)
	}
}

func (f *Failure) moveFiles(dir string) {
	s := f.Scenario
	within := func(name string) string { return filepath.ToSlash(filepath.Join(dir, name)) }
	for _, name := range []*string{&s.Program, &s.Machine} {
		if isScript(*name) || filepath.Ext(*name) == ".toml" {
			*name = within(filepath.Base(*name))
		}
	}
	if f.Native != nil {
		s.Program, s.CFlags, s.Sources = within(f.Native.Program), f.Native.Flags, nil
		for _, name := range f.Native.Sources {
			s.Sources = append(s.Sources, within(name))
		}
	}
}

func isScript(name string) bool { return filepath.Ext(name) == ".star" }
