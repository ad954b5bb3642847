package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"fabriclab/engine/input"
	"fabriclab/labs/debugger"
)

func init() { commands = append(commands, newDebug) }

func newDebug() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "debug PROGRAM",
		Short:   "Step a run with debugger commands from standard input",
		Example: `  printf 'step 10\nback 3\nview\n' | lab debug pingpong`,
	}
	s := scenarioFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := takeProgram(cmd, args, s); err != nil {
			return err
		}
		d, err := debugger.Open(*s)
		if err != nil {
			return err
		}
		defer d.Close()
		lines := bufio.NewScanner(input.Decode(cmd.InOrStdin()))
		for line := 1; lines.Scan(); line++ {
			said, err := d.Execute(cmd.Context(), lines.Text())
			if err != nil {
				return fmt.Errorf("line %d: %w", line, err)
			}
			if said != "" {
				if err := printText(cmd.OutOrStdout(), input.Visible(said)+"\n"); err != nil {
					return err
				}
			}
		}
		return lines.Err()
	}
	return cmd
}
