// Package native runs unmodified C and C++ MPI programs, one process per rank.
// A shim in each forwards its calls to the MPI layer that every other language uses.
package native

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fabriclab/algorithms/program"
	"fabriclab/engine/input"
	"fabriclab/engine/units"
	"fabriclab/fabric"
)

// Options are what a program is compiled with, besides its own file.
type Options struct {
	Flags   string
	Sources []string
}

var cxxExtensions = []string{".cc", ".cpp", ".cxx"}

// Handles reports whether a file is named as C or C++.
func Handles(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".c" || slices.Contains(cxxExtensions, extension)
}

// Load compiles a program, or finds it in the cache.
func Load(path string, options Options) (*program.Program, error) {
	if !supported {
		return nil, errors.New("a C program runs only on Linux and macOS; on Windows, use lab inside WSL, or write the program in Starlark")
	}
	sources := append([]string{path}, options.Sources...)
	executable, err := compile(sources, strings.Fields(options.Flags))
	if err != nil {
		return nil, err
	}
	return &program.Program{
		Name: path, Summary: "a C program", Ranks: 4, User: true, Once: true,
		Prepare: func(setup *program.Setup) (*program.Instance, error) { return start(setup, executable, sources) },
	}, nil
}

// job is one run of a program: what its ranks share.
type job struct {
	*program.Setup
	sessions []*session
	lines    lines
	lifeline *os.File
	mailbox  *mailbox
	meter    meter
	watch    watch
}

// processSize is what a rank's process is reckoned to take before it allocates anything.
const processSize = 4 << 20

func start(setup *program.Setup, executable string, sources []string) (*program.Instance, error) {
	if setup.Size() > setup.MaxMemory/processSize {
		return nil, fmt.Errorf("each rank of a C program is a process of about %s, so %d ranks pass the memory limit of %s, which --max-memory raises",
			units.Size(processSize), setup.Size(), units.Size(setup.MaxMemory))
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(theirs)
	j := &job{Setup: setup, lines: lines{executable: executable, sources: sources}, lifeline: ours}
	j.watch.done = make(chan struct{})
	if j.mailbox, err = newMailbox(); err != nil {
		closeAll(ours)
		return nil, err
	}
	stdin := setup.Stdin
	if source, repeats := stdin.(*repeated); repeats {
		pipe, err := source.open(j.watch.done)
		if err != nil {
			j.close()
			return nil, err
		}
		defer closeAll(pipe)
		stdin = pipe
	}
	go j.oversee()
	for id := range setup.Size() {
		cmd := exec.Command(executable, setup.Args...)
		cmd.Args[0] = strings.TrimSuffix(sources[0], filepath.Ext(sources[0]))
		if id == 0 {
			cmd.Stdin = stdin
		}
		p, err := startProcess(cmd, theirs, j.mailbox)
		if err != nil {
			j.close()
			return nil, fmt.Errorf("cannot start the process of rank %d: %w", id, err)
		}
		j.sessions = append(j.sessions, newSession(j, setup.Rank(id), p))
	}
	return &program.Instance{Main: func(r *fabric.Rank) { j.sessions[r.ID].run() }, Report: j.report, Close: j.close}, nil
}

func (j *job) close() {
	close(j.watch.done)
	closeAll(j.lifeline)
	for _, s := range j.sessions {
		s.process.close()
	}
	closeAll(j.mailbox)
}

// errorLinesShown bounds the table of what the ranks wrote to standard error.
const errorLinesShown = 200

func (j *job) report(report *program.Report) {
	rows := [][]string{{"rank", "text"}}
	for id, s := range j.sessions {
		for line := range strings.Lines(cmp.Or(s.errors, s.readErrors())) {
			rows = append(rows, []string{strconv.Itoa(id), input.Visible(strings.TrimRight(line, "\r\n"))})
		}
	}
	if more := len(rows) - 1 - errorLinesShown; more > 0 {
		rows = append(rows[:1+errorLinesShown], []string{"", "and " + units.Count(more, "more line")})
	}
	if len(rows) > 1 {
		report.Tables = append(report.Tables, program.Table{Title: "Standard error", Rows: rows})
	}
}
