package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"fabriclab/labs/lesson"
	"fabriclab/ui/report"
	"fabriclab/ui/tui"
)

func init() { commands = append(commands, newLearn) }

func newLearn() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn [LESSON|FILE]",
		Short: "Take a guided lesson",
		Example: `  lab learn debugger
  lab learn triggered --web
  lab learn my-lesson.toml > handout.md    # also checks every stop`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: lesson.Names,
	}
	// The list takes reading every lesson, which no other command should wait for.
	help := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long = "Take a guided lesson, in the terminal or the browser. In a pipe, print all of it with its answers.\n\n" +
			report.Lessons()
		help(cmd, args)
	})
	stop := 1
	cmd.Flags().Var(count(&stop), "stop", "the stop to start at")
	theme := themeFlag(cmd)
	inBrowser := cmd.Flags().Bool("web", false, "take it in the browser")
	options, noOpen := serverFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*inBrowser && (*noOpen || cmd.Flags().Changed("addr")) {
			return errors.New("--addr and --no-open need --web")
		}
		watched := *inBrowser || hasScreen()
		switch {
		case len(args) > 0:
		case *inBrowser:
			args = lesson.Names[:1]
		case watched:
			return tui.Run(cmd.Context(), nil, cmp.Or(*theme, usualTheme()))
		default:
			return printText(cmd.OutOrStdout(), report.Lessons())
		}
		l, err := lesson.Load(args[0])
		if err != nil {
			return err
		}
		// A mistake in a file is found now, and not in front of a class.
		if !watched || !l.IsBuiltIn() {
			cards, err := lesson.Check(cmd.Context(), l)
			if err != nil {
				return err
			}
			if !watched {
				return printText(cmd.OutOrStdout(), report.Transcript(cards))
			}
		}
		player, err := lesson.Start(cmd.Context(), l, stop)
		if err != nil {
			return err
		}
		defer player.Debugger().Close()
		if *inBrowser {
			options.Player = player
			return serveUntilInterrupted(cmd, player.Debugger(), *options, !*noOpen)
		}
		return tui.Learn(cmd.Context(), player, cmp.Or(*theme, usualTheme()))
	}
	return cmd
}
