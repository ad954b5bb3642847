package main

import (
	"flag"
	"fmt"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in the transcripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"lab": main}) }

// TestTranscripts runs the real command line through each file in testdata.
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Condition: condition,
	})
}

// condition adds `[race]`, which holds under the race detector.
func condition(name string) (bool, error) {
	if name != "race" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	build, _ := debug.ReadBuildInfo()
	return slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}), nil
}

// exits runs a command and wants one exit status: `exits 2 lab run nothing`.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	switch err := ts.Exec(args[1], args[2:]...).(type) { //nolint:errorlint // Exec does not wrap.
	case nil:
	case *exec.ExitError:
		got = err.ExitCode()
	default:
		ts.Fatalf("%v", err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
