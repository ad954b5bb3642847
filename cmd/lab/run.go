package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
	"fabriclab/ui/report"
)

func init() { commands = append(commands, newRun) }

type runOptions struct {
	json, explain  bool
	output, events string
	exports        []string // a path for each of exports
}

// export is a file that is written from a run's whole trace.
type export struct {
	flag, help string
	write      func(io.Writer, *scenario.Result) error
}

// exports holds what each format's file registers.
var exports []export

func newRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run PROGRAM [-- ARGS]",
		Short: "Run a program and explain its time",
		Example: `  lab run pingpong -p size=4KiB
  lab run fft/binary-exchange -n 8 --topology torus:4x2 --input signal.csv --output spectrum.csv
  lab run schedule.goal --loggp L=3000,o=500 --json`,
	}
	s, options := scenarioFlags(cmd), runOptions{exports: make([]string, len(exports))}
	cmd.Flags().BoolVar(&options.json, "json", false, "print the result as JSON")
	cmd.Flags().BoolVar(&options.explain, "explain", false, "trace even a large run, for its critical path and timeline")
	cmd.Flags().StringVar(&options.output, "output", "", "write the program's result to a `FILE`")
	cmd.Flags().StringVar(&options.events, "events", "", "stream the trace to a `FILE` as JSON Lines (- is stdout)")
	for i, format := range exports {
		cmd.Flags().StringVar(&options.exports[i], format.flag, "", format.help)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		exitOnInterrupt()
		if err := takeProgram(cmd, args, s); err != nil {
			return err
		}
		s.Stdin = cmd.InOrStdin()
		return options.run(cmd, *s)
	}
	return cmd
}

func (o runOptions) files() []string { return append([]string{o.output, o.events}, o.exports...) }

func (o runOptions) run(cmd *cobra.Command, s scenario.Scenario) error {
	plan, err := s.Plan()
	switch {
	case err != nil:
		return err
	case o.output != "" && !plan.Program.Output:
		return fmt.Errorf("%s has no --output", plan.Program.Name)
	case o.output != "" && s.TimingOnly:
		return errors.New("--timing-only moves no data, so there is nothing for --output")
	}
	if err := checkOutputs(s, o.files()...); err != nil {
		return err
	}
	result, err := o.execute(cmd, plan)
	if err != nil {
		return err
	}
	if result.Output != nil {
		if err := writeFile(cmd, o.output, result.Output); err != nil {
			return err
		}
	}
	for i, format := range exports {
		if err := writeFile(cmd, o.exports[i], func(w io.Writer) error { return format.write(w, result) }); err != nil {
			return err
		}
	}
	return o.print(cmd, result)
}

func (o runOptions) execute(cmd *cobra.Command, plan *scenario.Plan) (result *scenario.Result, err error) {
	log := trace.NewStream()
	if o.explain || cmp.Or(o.exports...) != "" {
		log = trace.NewLog(plan.Ranks)
	} else if o.events == "" {
		return plan.Explain(cmd.Context(), !o.json)
	}
	if o.events == "" {
		return plan.Execute(cmd.Context(), log)
	}
	err = writeFile(cmd, o.events, func(w io.Writer) error {
		failure := report.StreamEvents(log, w)
		result, err = plan.Execute(cmd.Context(), log)
		return cmp.Or(err, failure())
	})
	return result, err
}

func (o runOptions) print(cmd *cobra.Command, result *scenario.Result) error {
	var err error
	switch {
	case o.json:
		err = printJSON(cmd.OutOrStdout(), result)
	case slices.Contains(o.files(), standardOutput):
		// The summary must not mix with a file's contents.
		err = printText(cmd.ErrOrStderr(), report.Summary(result))
	default:
		err = printText(cmd.OutOrStdout(), report.Summary(result))
	}
	if err == nil && result.Status != scenario.OK {
		return errFault
	}
	return err
}
