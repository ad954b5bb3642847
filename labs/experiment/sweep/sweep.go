// Package sweep runs the cross product of programs and settings on all cores.
//
// New lays out a Sweep, which has a Point for each program at each combination of its Axis values. Run gives every
// Point an Outcome. Rows, Curves and WriteCSV then arrange the same points as a table, a chart and a file.
package sweep

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fabriclab/algorithms"
	"fabriclab/algorithms/program"
	"fabriclab/fabric/machine"
	"fabriclab/internal/input"
	"fabriclab/labs/scenario"
)

// MaxPoints bounds a sweep, so that a mistyped range is refused before it fills the memory.
const MaxPoints = 200_000

func tooMany(most int) error { return fmt.Errorf("this sweep may have at most %d points", most) }

// Sweep is every program with every combination of the axes' values.
type Sweep struct {
	Programs []string `json:"programs"`
	Axes     []Axis   `json:"axes"`
	// Points run through the programs fastest, and through the first axis slowest. A shard has only some.
	Points []*Point `json:"points"`
	// Base holds what all points share.
	Base scenario.Scenario `json:"-"`
}

// Point is one run of a sweep.
type Point struct {
	Scenario scenario.Scenario `json:"scenario"`
	Values   []Value           `json:"values"` // one for each axis
	Outcome
	// Scaling is set in a sweep over ranks.
	*Scaling
	baseline    *Point
	row, column int
}

// New lays out a sweep over programs, which may be globs, and --vary lists. Its errors are bad usage.
// A parameter goes to those programs that have it.
func New(base scenario.Scenario, patterns, vary []string) (*Sweep, error) {
	return NewAtMost(MaxPoints, base, patterns, vary)
}

// NewAtMost is New with a lower limit on the points.
func NewAtMost(most int, base scenario.Scenario, patterns, vary []string) (*Sweep, error) {
	s := &Sweep{Base: base}
	var err error
	s.Programs, err = match(patterns)
	if err != nil {
		return nil, err
	}
	var starts []scenario.Scenario
	for _, name := range s.Programs {
		start := base
		start.Program, start.Loaded = name, nil
		start.Loaded, err = start.Load()
		if err != nil {
			return nil, err
		}
		starts = append(starts, start)
	}
	if err := shareParams(starts); err != nil {
		return nil, err
	}
	rows := 1
	for _, text := range vary {
		axis, err := s.parseAxis(text, starts)
		if err != nil {
			return nil, err
		}
		s.Axes, rows = append(s.Axes, axis), rows*len(axis.Values)
		if rows*len(starts) > most {
			return nil, tooMany(most)
		}
		if err := checkValues(axis, starts); err != nil {
			return nil, err
		}
	}
	for row := range rows {
		values := s.combination(row)
		for column, start := range starts {
			for i, axis := range s.Axes {
				// A program without the parameter is the same at all its values.
				if varied, err := start.With(axis.Name, values[i].Text); err == nil {
					start = varied
				}
			}
			start.Loaded = nil
			s.Points = append(s.Points, &Point{Scenario: start, Values: values, row: row, column: column})
		}
	}
	s.findBaselines()
	return s, nil
}

func (s *Sweep) combination(row int) []Value {
	values := make([]Value, len(s.Axes))
	for i, axis := range slices.Backward(s.Axes) {
		values[i], row = axis.Values[row%len(axis.Values)], row/len(axis.Values)
	}
	return values
}

// match expands globs over the catalog, or else over files.
func match(patterns []string) ([]string, error) {
	var names []string
	for _, pattern := range patterns {
		found := slices.DeleteFunc(algorithms.Names(), func(name string) bool {
			matches, _ := path.Match(strings.ToLower(pattern), name)
			return !matches
		})
		if len(found) == 0 {
			found, _ = filepath.Glob(pattern)
		}
		if len(found) == 0 && strings.ContainsAny(pattern, "*?") {
			return nil, fmt.Errorf("no program or file matches %s; `lab list` shows the programs", input.Quote(pattern))
		}
		if len(found) == 0 {
			found = []string{pattern}
		}
		for _, name := range found {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return nil, errors.New("a sweep needs programs: names from `lab list`, globs such as 'bcast/*', or files")
	}
	return names, nil
}

func takes(p *program.Program, name string) bool {
	_, declared := p.Param(name)
	return declared || p.OpenParams
}

// shareParams leaves each program the -p settings that it has. Every setting must suit some program.
func shareParams(starts []scenario.Scenario) error {
	all := starts[0].Params
	for i := range starts {
		starts[i].Params = nil
	}
	for _, assignment := range all {
		name, _, _ := input.Assignment(assignment)
		checker := starts[0].Loaded
		for i, start := range starts {
			if takes(start.Loaded, name) {
				checker, starts[i].Params = start.Loaded, append(start.Params, assignment)
			}
		}
		if _, err := checker.Bind([]string{assignment}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sweep) parseAxis(text string, starts []scenario.Scenario) (Axis, error) {
	axis, err := ParseAxis(text, func(name string) bool {
		key, isKey := machine.CanonicalKey(name)
		return isKey && (key == "eager_limit" || strings.HasSuffix(key, "_size")) ||
			slices.ContainsFunc(starts, func(start scenario.Scenario) bool {
				param, _ := start.Loaded.Param(name)
				return param.Kind == program.Size
			})
	})
	switch {
	case err != nil:
		return axis, err
	case slices.ContainsFunc(s.Axes, func(other Axis) bool { return settingName(other.Name) == settingName(axis.Name) }):
		return axis, fmt.Errorf("--vary %s is given twice; put all its values in one list", axis.Name)
	case slices.Contains([]string{"program", "algorithm"}, strings.ToLower(axis.Name)):
		return axis, fmt.Errorf("--vary %s: name the programs as the sweep's arguments", axis.Name)
	}
	return axis, nil
}

func checkValues(axis Axis, starts []scenario.Scenario) error {
	takesAxis := func(start scenario.Scenario) bool { return takes(start.Loaded, axis.Name) }
	sample := starts[max(slices.IndexFunc(starts, takesAxis), 0)]
	for _, value := range axis.Values {
		if err := check(sample, axis.Name, value.Text); err != nil {
			return fmt.Errorf("--vary %s: %w", axis.Name, err)
		}
	}
	return nil
}

// check refuses a value that cannot be read. One that only some points cannot use is left for those to report.
func check(sample scenario.Scenario, name, value string) error {
	varied, err := scenario.Scenario{Loaded: sample.Loaded}.With(name, value)
	if err == nil && varied.Params != nil {
		param, _ := sample.Loaded.Param(name)
		_, err = param.Parse(value)
	} else if err == nil && varied.Ranks == 0 {
		_, err = varied.BuildMachine("")
	}
	return err
}

// Shard keeps every Nth point, starting from the Ith, for a spec "I/N".
func (s *Sweep) Shard(spec string) error {
	left, right, _ := strings.Cut(spec, "/")
	index, bad := strconv.Atoi(strings.TrimSpace(left))
	count, worse := strconv.Atoi(strings.TrimSpace(right))
	if bad != nil || worse != nil || index < 1 || index > count {
		return fmt.Errorf("--shard: %s is not I/N with I from 1 to N, such as 2/8", input.Quote(spec))
	}
	kept := []*Point{}
	for i, point := range s.Points {
		if i%count == index-1 {
			kept = append(kept, point)
		}
	}
	s.Points = kept
	return nil
}
