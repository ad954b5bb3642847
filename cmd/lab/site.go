package main

import (
	"github.com/spf13/cobra"

	"fabriclab/ui/site"
)

func init() { commands = append(commands, newSite) }

func newSite() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "site DIR",
		Short: "Write the whole lab as a static site, which runs in a browser with nothing to install",
		Example: `  lab site public                  # then copy public/ to any static host
  lab site public --pack my-pack   # with your own labs`,
		Args: cobra.ExactArgs(1),
	}
	packDir := cmd.Flags().String("pack", "", "take the labs from the pack in `DIR`, without solutions or hidden checks")
	engineDir := cmd.Flags().String("engine", "",
		"the `DIR` of lab.wasm and wasm_exec.js, or a checkout to build them from (default: lab's own)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		exitOnInterrupt()
		engine := func() (site.Engine, error) { return site.FindEngine(*engineDir, version(), cmd.ErrOrStderr()) }
		if err := site.Write(args[0], *packDir, engine); err != nil {
			return err
		}
		return printText(cmd.OutOrStdout(), "The site is in "+args[0]+". Copy that folder to any static host.\n")
	}
	return cmd
}
