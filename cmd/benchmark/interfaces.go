//go:build unix

package main

import (
	"fmt"
	"regexp"
	"strings"
)

// growth is a run at two sizes, which take the place of %s in its arguments.
type growth struct {
	arguments    string
	small, large string
	// longReplay says that the large run is past the limit of --html.
	longReplay bool
}

var growths = []growth{
	{"gather/linear -n %s --topology torus", "400", "4000", true},
	{"bcast/binomial --topology torus:8x8 -p size=%s", "400KiB", "4000KiB", true},
	{"stream -p transport=rotating -p iterations=%s", "2000", "20000", true},
	{"stream -p transport=fm -p iterations=%s", "2000", "20000", true},
	{"redistribute/scheduled -n 16 -p length=%s", "1000000", "10000000", false},
	{"fft/transpose -n 16 -p length=%s", "524288", "4194304", false},
	{"traffic --machine slingshot -n 72 -p packets=%s", "50", "500", true},
	{"allreduce/hierarchical --machine multicore --placement random -n %s", "400", "4000", true},
	{"allreduce.c -n 16 -- %s", "20", "200", true},
}

var interfaces = []string{
	"run --json", "debug", "run --events out", "run --svg out", "run --trace out", "run --html out",
}

// debugCommands is every command's standard input. Only lab debug reads it.
const debugCommands = "goto end\nview\nback 1000\nview\nwhy\n"

// printInterfaces prints the CPU seconds of each run at both sizes, through each way of seeing it.
func (b *bench) printInterfaces(wanted *regexp.Regexp) error {
	fmt.Println("\n| Arguments | `run --json` | `debug` | `--events` | `--svg` | `--trace` | `--html` |")
	fmt.Println("|---|---|---|---|---|---|---|")
	b.once(b.labCommand(b.program("allreduce.c") + " -- 1")...) // Compiling does not count.
	for _, g := range growths {
		name := fmt.Sprintf(g.arguments, g.small+"/"+g.large)
		if !wanted.MatchString(name) {
			continue
		}
		row := "| `" + name + "` |"
		for _, command := range interfaces {
			seconds := func(size string) string {
				arguments := strings.Fields(command + " " + fmt.Sprintf(g.arguments, size))
				return fmt.Sprintf("%.2f", b.measure(append([]string{b.path("lab")}, arguments...)...).seconds)
			}
			large := "-"
			if !g.longReplay || !strings.Contains(command, "--html") {
				large = seconds(g.large)
			}
			row += fmt.Sprintf(" %s / %s |", seconds(g.small), large)
		}
		if b.failure != nil {
			return fmt.Errorf("%s: %w", name, b.failure)
		}
		fmt.Println(row)
	}
	return nil
}
