// Package tune finds, by simulation, the best algorithm for each collective, rank count and size.
package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fabriclab/algorithms/collective"
	"fabriclab/algorithms/triggered"
	"fabriclab/engine"
	"fabriclab/engine/input"
	"fabriclab/engine/units"
	"fabriclab/labs/experiment/sweep"
	"fabriclab/labs/scenario"
)

// What a tuning covers unless it is told otherwise.
const (
	DefaultRanks     = "ranks=2,3,4,6,8,12,16,24,32"
	DefaultSizes     = "size=8..1MiB"
	DefaultTolerance = 3
)

// Options say what to tune.
type Options struct {
	// Collectives are names such as "bcast", or "all".
	Collectives []string
	// Vary may replace the lists of ranks and size, as in a sweep.
	Vary []string
	// Tolerance is how many percent slower than the best a rule may be, between the sizes that were tried.
	Tolerance int
	// OpenMPI also finds the best among the algorithms that Open MPI has.
	OpenMPI bool
	sweep.Options
}

// Result is the outcome of a tuning.
type Result struct {
	Rules, OpenMPI collective.Rules
	// Runs counts the simulations, and Setting describes the machine that they ran on.
	Runs    int
	Setting string
}

// trial is one simulation: a configuration, in the form that it takes at a size.
type trial struct {
	collective.Choice
	ranks, size int
}

// tuner holds what the searches share.
type tuner struct {
	base      scenario.Scenario
	tolerance int
	times     map[trial]engine.Time
	wanted    []trial
}

// never is the time of a configuration that was not tried, or cannot run.
const never = 2 * engine.Horizon

// Run tunes collectives on a scenario's machine. Its errors are bad usage.
func Run(ctx context.Context, base scenario.Scenario, options Options) (*Result, error) {
	kinds, err := parseKinds(options.Collectives)
	if err != nil {
		return nil, err
	}
	if options.Tolerance < 1 || options.Tolerance > 100 {
		return nil, errors.New("--tolerance: give a percentage from 1 to 100")
	}
	m, err := base.BuildMachine("")
	if err != nil {
		return nil, err
	}
	ranks, sizes, err := parseLists(base, m.Topology.Nodes(), options.Vary)
	if err != nil {
		return nil, err
	}
	t := &tuner{base: base, tolerance: options.Tolerance, times: map[trial]engine.Time{}}
	var searches []*search
	for _, kind := range kinds {
		for _, count := range ranks {
			var all []collective.Choice
			for _, a := range collective.Algorithms(kind, triggered.Algorithms()) {
				all = append(all, a.Variants()...)
			}
			if searches = append(searches, t.newSearch(kind, count, sizes, all)); options.OpenMPI {
				theirs := t.newSearch(kind, count, sizes, slices.DeleteFunc(slices.Clone(all), func(c collective.Choice) bool { return !inOpenMPI(c, count) }))
				theirs.forOpenMPI, searches = true, append(searches, theirs)
			}
		}
	}
	for first := true; slices.ContainsFunc(searches, func(s *search) bool { return len(s.open) > 0 }); first = false {
		if err := t.simulate(ctx, options.Options, first); err != nil {
			return nil, err
		}
		for _, s := range searches {
			s.refine()
		}
	}
	base.Machine, base.Ranks = m.Name, 0
	result := &Result{Runs: len(t.times), Setting: strings.Join(base.Arguments()[1:], " ")}
	for _, s := range searches {
		if s.forOpenMPI {
			result.OpenMPI = append(result.OpenMPI, s.rules()...)
		} else {
			result.Rules = append(result.Rules, s.rules()...)
		}
	}
	return result, nil
}

// parseKinds returns the named collectives in the catalog's order.
func parseKinds(names []string) ([]collective.Kind, error) {
	known := []string{"all"}
	for _, kind := range collective.Kinds {
		known = append(known, string(kind))
	}
	if len(names) == 0 {
		return nil, errors.New("name the collectives to tune: " + strings.Join(known, ", "))
	}
	var chosen []string
	for _, name := range names {
		family, _, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "/")
		name, err := input.OneOf("collective", family, known)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, name)
	}
	return slices.DeleteFunc(slices.Clone(collective.Kinds), func(kind collective.Kind) bool {
		return !slices.Contains(chosen, string(kind)) && !slices.Contains(chosen, "all")
	}), nil
}

// parseLists returns the rank counts and the sizes to start from, in ascending order.
func parseLists(base scenario.Scenario, nodes int, vary []string) (ranks, sizes []int, err error) {
	for _, assignment := range base.Params {
		name, _, _ := input.Assignment(assignment)
		if _, err := input.OneOf("parameter for a tuning", name, []string{"iterations", "root", "root-step", "late"}); err != nil {
			return nil, nil, fmt.Errorf("-p: %w (sizes are set with --vary size=LIST)", err)
		}
	}
	lists := []string{DefaultRanks, DefaultSizes}
	if base.Ranks > 0 {
		lists[0] = fmt.Sprint("ranks=", base.Ranks)
	} else if nodes > 0 {
		lists[0] = fmt.Sprint("ranks=", nodes)
	}
	for _, text := range append(lists, vary...) {
		axis, err := sweep.ParseAxis(text, func(string) bool { return false })
		if err != nil {
			return nil, nil, err
		}
		name, err := input.OneOf("list for a tuning", axis.Name, []string{"ranks", "size"})
		if err != nil {
			return nil, nil, fmt.Errorf("--vary: %w", err)
		}
		list, parse := &sizes, units.ParseSize
		if name == "ranks" {
			list, parse = &ranks, units.ParseCount
		}
		*list = nil
		for _, value := range axis.Values {
			number, err := parse(value.Text)
			if err != nil {
				return nil, nil, fmt.Errorf("--vary %s: %w", name, err)
			}
			*list = append(*list, number)
		}
		slices.Sort(*list)
	}
	if ranks[0] == 0 {
		return nil, nil, errors.New("--vary ranks: a run needs at least 1 rank")
	}
	return ranks, sizes, nil
}

// want asks for a trial in the next wave of simulations, unless it has been asked for.
func (t *tuner) want(tr trial) {
	if _, asked := t.times[tr]; !asked {
		t.times[tr], t.wanted = never, append(t.wanted, tr)
	}
}

// simulate runs a wave. In the first, a host algorithm that fails shows that the request itself is at fault.
func (t *tuner) simulate(ctx context.Context, options sweep.Options, first bool) error {
	scenarios := make([]scenario.Scenario, len(t.wanted))
	for i, tr := range t.wanted {
		scenarios[i] = t.scenario(tr)
	}
	if tell, before := options.Progress, len(t.times)-len(t.wanted); tell != nil {
		options.Progress = func(done, total int) { tell(before+done, before+total) }
	}
	outcomes, err := sweep.Execute(ctx, scenarios, options)
	if err != nil {
		return err
	}
	for i, tr := range t.wanted {
		if outcomes[i].OK() {
			t.times[tr] = outcomes[i].Time
		} else if first && tr.Algorithm.Offload == nil {
			return fmt.Errorf("%s: %s", scenarios[i].Command("run"), outcomes[i].Failure)
		}
	}
	t.wanted = nil
	return nil
}

func (t *tuner) scenario(tr trial) scenario.Scenario {
	s, a := t.base, tr.Algorithm
	s.Program, s.Ranks, s.TimingOnly = a.Program(), tr.ranks, true
	s.Params = slices.DeleteFunc(slices.Clone(s.Params), func(assignment string) bool {
		return !a.Kind.Rooted() && strings.HasPrefix(strings.ToLower(assignment), "root")
	})
	if a.Kind != collective.KindBarrier {
		s.Params = append(s.Params, fmt.Sprint("size=", tr.size))
	}
	if a.Radix != 0 {
		s.Params = append(s.Params, fmt.Sprint("radix=", tr.Radix))
	}
	if a.Segmented {
		s.Params = append(s.Params, fmt.Sprint("segment=", tr.Segment))
	}
	return s
}
