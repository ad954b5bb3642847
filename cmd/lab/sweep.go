package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"fabriclab/labs/experiment/sweep"
	"fabriclab/labs/lang/native"
	"fabriclab/labs/output"
	"fabriclab/labs/scenario"
	"fabriclab/ui/console"
	"fabriclab/ui/report"
)

func init() { commands = append(commands, newSweep) }

var errJSONBesideFile = errors.New("--json and a file named - would both go to stdout; give the file a name")

type sweepOptions struct {
	vary            []string
	csv, svg, shard string
	chart           string
	json            bool
	jobs            int
}

func newSweep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep PROGRAM... --vary NAME=V1,V2,... [-- ARGS]",
		Short: "Run programs over lists of settings, on all cores, and compare them",
		Example: `  lab sweep 'allreduce/*' -n 16 --vary size=8..1MiB --svg allreduce.svg
  lab sweep 'barrier/*' --vary ranks=2..512 --vary machine=ethernet,redstorm --csv barriers.csv
  lab sweep bcast/knomial --vary radix=2..8+1 --shard 1/4 --csv part1.csv`,
	}
	s, flags := scenarioFlags(cmd), cmd.Flags()
	var o sweepOptions
	flags.StringArrayVar(&o.vary, "vary", nil,
		"ranks, machine, topology, placement, seed, a parameter or a machine key, as `NAME=LIST`; "+
			"A..B doubles, A..B+STEP adds")
	flags.StringVar(&o.csv, "csv", "", "write a row for each point to a `FILE` (- is stdout)")
	flags.StringVar(&o.svg, "svg", "", "draw the chart in a `FILE`")
	flags.StringVar(&o.chart, "chart", "",
		"what --svg draws, as a `KIND`: time or speedup (default: speedup if the ranks vary and the program computes)")
	flags.BoolVar(&o.json, "json", false, "print the points as JSON")
	flags.StringVar(&o.shard, "shard", "", "run only part `I/N` of the points, counting from 1")
	jobsFlag(cmd, &o.jobs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, s.Args = args[:dash], args[dash:]
		}
		s.Stdin = native.Repeated(cmd.InOrStdin())
		return o.run(cmd, *s, args)
	}
	return cmd
}

func jobsFlag(cmd *cobra.Command, jobs *int) {
	cmd.Flags().VarP(count(jobs), "jobs", "j", "runs at once (default: one for each core)")
}

func (o sweepOptions) run(cmd *cobra.Command, base scenario.Scenario, programs []string) error {
	if o.json && (o.csv == output.Stdout || o.svg == output.Stdout) {
		return errJSONBesideFile
	}
	s, err := sweep.New(base, programs, o.vary)
	if err != nil {
		return err
	}
	if err := s.Overridden(); err != nil {
		return err
	}
	if o.chart != "" && o.chart != "time" && (o.chart != "speedup" || s.RanksAxis() < 0) {
		return errors.New("--chart is time, or with --vary ranks may be speedup")
	}
	var sources []string
	for _, point := range s.Points {
		sources = append(sources, point.Scenario.PossibleFiles()...)
	}
	if cmd.Flags().Changed("shard") {
		err = s.Shard(o.shard)
	}
	slices.Sort(sources)
	if err := cmp.Or(err, output.Check(slices.Compact(sources), o.csv, o.svg)); err != nil {
		return err
	}
	o.simulate(cmd, s)
	started := func(p *sweep.Point) bool { return p.Status != sweep.Refused }
	if o.shard == "" && !slices.ContainsFunc(s.Points, started) {
		return errors.New(s.Points[0].Failure)
	}
	// The results are printed even if a file cannot be written.
	err = errors.Join(writeFile(cmd, o.csv, s.WriteCSV),
		writeFile(cmd, o.svg, func(w io.Writer) error { return report.ChartSVG(w, o.draw(s)) }),
		o.print(cmd, s), printText(cmd.ErrOrStderr(), report.SweepFailures(s)))
	if err == nil && len(s.Failures()) > 0 {
		return errFault
	}
	return err
}

func (o sweepOptions) draw(s *sweep.Sweep) report.Chart {
	if o.chart == "speedup" || o.chart == "" && s.Computes() {
		return report.SpeedupChart(s)
	}
	return report.SweepChart(s)
}

// simulate runs the points. Ctrl-C ends the command with those that are done on stderr, and with no file written.
func (o sweepOptions) simulate(cmd *cobra.Command, s *sweep.Sweep) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C waits for nothing.
	total := len(s.Points)
	progress, finish := console.ProgressBar(cmd.ErrOrStderr())
	err := s.Run(ctx, sweep.Options{Jobs: o.jobs, Progress: progress})
	finish()
	if err == nil {
		exitOnInterrupt()
		return
	}
	cmd.PrintErrf("Interrupted after %d of %d points.\n", len(s.Points), total)
	if len(s.Points) > 0 {
		cmd.PrintErr(report.SweepTable(s))
	}
	os.Exit(exitInterrupted)
}

func (o sweepOptions) print(cmd *cobra.Command, s *sweep.Sweep) error {
	switch {
	case o.csv == output.Stdout || o.svg == output.Stdout:
		return nil
	case o.json:
		return printJSON(cmd.OutOrStdout(), s)
	}
	return printText(cmd.OutOrStdout(), report.SweepTable(s))
}
