package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"fabriclab/algorithms/collective/catalog"
	"fabriclab/algorithms/collective/selection"
	"fabriclab/internal/units"
	"fabriclab/labs/experiment/tune"
	"fabriclab/labs/output"
	"fabriclab/ui/console"
	"fabriclab/ui/report"
)

func init() { commands = append(commands, newTune) }

func newTune() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune COLLECTIVE... --rules FILE",
		Short: "Find the best algorithm for each size and rank count, and write it as rules",
		Long: `Find the best algorithm, radix and segment for each size and rank count, and write them as rules.

COLLECTIVE is a name such as bcast, or all. Without -n, a sized topology or --vary, the lists are
` + tune.DefaultRanks + " and " + tune.DefaultSizes + ".",
		Example: `  lab tune allreduce bcast -n 16 --rules rules.toml
  lab run allreduce/auto -n 16 -p size=100KiB -p rules=rules.toml
  lab tune all --machine ethernet --vary ranks=4,8 --rules rules.toml --openmpi openmpi.rules`,
	}
	s, flags, options := scenarioFlags(cmd), cmd.Flags(), tune.Options{Tolerance: tune.DefaultTolerance}
	rules := flags.String("rules", "", "write the rules for COLLECTIVE/auto to a `FILE` (- is stdout)")
	openMPI := flags.String("openmpi", "", "write Open MPI's dynamic rules to a `FILE`")
	assume := flags.StringSlice("assume", nil,
		"let --openmpi use faster rules that need a `LIST` of promises: commutative, send-counts, same-datatype")
	flags.StringArrayVar(&options.Vary, "vary", nil,
		"the rank counts or the sizes to cover, as ranks=`LIST` or size=LIST")
	flags.Var(count(&options.Tolerance), "tolerance",
		"how many percent slower than the best a rule may be; more is quicker to find")
	// These are for a user's own program, and tune runs none.
	for name := range strings.FieldsSeq(
		"collective order input cflags python source allow compute check-accesses max-steps max-cpu") {
		flags.Lookup(name).Hidden = true
	}
	jobsFlag(cmd, &options.Jobs)
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, kind := range catalog.Kinds {
			names = append(names, string(kind))
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		exitOnInterrupt()
		if err := output.Check(s.PossibleFiles(), *rules, *openMPI); err != nil {
			return err
		}
		assumed, err := tune.ParseAssumptions(*assume)
		switch {
		case err != nil:
			return fmt.Errorf("--assume: %w", err)
		case assumed != nil && *openMPI == "":
			return errors.New("--assume is for the rules of --openmpi")
		}
		options.Assumed = assumed
		progress, finish := console.ProgressBar(cmd.ErrOrStderr())
		options.Collectives, options.OpenMPI, options.Progress = args, *openMPI != "", progress
		result, err := tune.Run(cmd.Context(), *s, options)
		finish()
		if err != nil {
			return err
		}
		for _, kind := range result.LeftOut {
			cmd.PrintErrf("Open MPI gets no rules for %s, and will choose by itself; --assume %s allows some.\n",
				kind, tune.Commutative)
		}
		comment := fmt.Sprintf("Found by lab tune in %s with %s",
			units.Count(result.Runs, "simulation"), result.Setting)
		if *rules != output.Stdout && *openMPI != output.Stdout {
			err = printText(cmd.OutOrStdout(), report.RulesTable(result.Rules)+"\n"+selection.Comment(comment)+"\n")
		}
		return errors.Join(
			err,
			writeFile(cmd, *rules, func(w io.Writer) error { return result.Rules.Write(w, comment) }),
			writeFile(cmd, *openMPI,
				func(w io.Writer) error { return tune.WriteOpenMPI(w, result.OpenMPI, assumed, comment) }),
		)
	}
	return cmd
}
