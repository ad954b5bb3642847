// Package quietstart keeps Bubble Tea from querying the terminal while it initialises,
// which stalls every command for five seconds on a terminal that does not answer.
//
// It must import nothing but os: Go then initialises it long before Bubble Tea.
package quietstart

import "os"

var terminal, named = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. The package that imports Bubble Tea calls it from its init.
func Restore() {
	if named {
		_ = os.Setenv("TERM", terminal)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
