package process

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"fabriclab/algorithms/program"
	"fabriclab/fabric"
	"fabriclab/internal/units"
	"fabriclab/labs/lang/native/process/wire"
	"fabriclab/labs/lang/native/timing"
)

// job is one run of a program: what its ranks share.
type job struct {
	*program.Setup
	command  Command
	sessions []*Session
	lines    lines
	lifeline *os.File
	mailbox  *mailbox
	shared   sharedFile
	spares   spares
	stage    stage
	meter    meter
	timing   timing.Timing
	watchdog watchdog
	relaying sync.Mutex
}

// processSize is what a rank's process is reckoned to take before it allocates anything.
const processSize = 4 << 20

// openMPDefaults give way to the user's own. A rank has one CPU, whatever the host has,
// and the time that a thread spent spinning would be measured as computation.
var openMPDefaults = []string{"OMP_NUM_THREADS=1", "OMP_WAIT_POLICY=passive"}

// Command is what each rank's process runs.
type Command struct {
	// Path is the executable, and Name what it is told that it is called.
	Path, Name string
	// Arguments come before the run's own, and Environment is added to lab's.
	Arguments, Environment []string
	// Sources are the program's files, as the user named them.
	Sources []string
	// RankEnvironment, if set, gives more entries for one rank.
	RankEnvironment func(rank int) []string
	// Size is what a process is reckoned to take before it allocates anything, if that is more than a C program's.
	Size int
	// Traceback is set for an interpreter. It finds the script's line in what that writes as it is stopped.
	Traceback func(text string) (file string, line int)
	// Computation decides how its computation is timed.
	Computation timing.Program
}

// Start starts a process for each rank.
func Start(setup *program.Setup, command Command, bind func(*Session) Binding) (*program.Instance, error) {
	size := max(command.Size, processSize)
	if setup.Size() > setup.MaxMemory/size {
		return nil, fmt.Errorf("each rank is a process of about %s, "+
			"so %d ranks pass the memory limit of %s, which --max-memory raises", units.Size(size), setup.Size(),
			units.Size(setup.MaxMemory))
	}
	timed, err := command.Computation.Choose(setup)
	if err != nil {
		return nil, err
	}
	mark, err := rankMark()
	if err != nil {
		return nil, err
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(theirs)
	j := &job{Setup: setup, command: command, lifeline: ours, timing: timed}
	j.lines = lines{sources: command.Sources}
	if command.Traceback == nil { // An interpreter's own lines are of no use.
		j.lines.executable = command.Path
	}
	j.watchdog.done = make(chan struct{})
	j.mailbox, err = newMailbox(min(wire.StageSize, setup.MaxMemory/stageShare))
	if err != nil {
		closeAll(ours)
		return nil, err
	}
	if !setup.Watched { // Its views may show a buffer after the job has closed.
		j.stage = stage{memory: j.mailbox.stage(), spares: map[int][][]byte{}}
	}
	j.shared.file, err = namelessFile()
	if err != nil {
		j.close()
		return nil, err
	}
	stdin := setup.Stdin
	if source, repeats := stdin.(*repeated); repeats {
		pipe, err := source.open(j.watchdog.done)
		if err != nil {
			j.close()
			return nil, err
		}
		defer closeAll(pipe)
		stdin = pipe
	}
	go j.runWatchdog()
	environment := slices.Concat(openMPDefaults, os.Environ(), command.Environment, []string{mark, "FABRIC_LAB_RANK=1"})
	processes, err := starter{j, environment, stdin, []*os.File{j.shared.file, theirs, j.mailbox.file}}.startAll()
	for id, p := range processes {
		if p != nil {
			j.sessions = append(j.sessions, newSession(j, setup.Rank(id), p, bind))
		}
	}
	if err != nil {
		j.close()
		return nil, err
	}
	main := func(r *fabric.Rank) { j.sessions[r.ID].Run() }
	return &program.Instance{Main: main, Drained: j.checkStuckThreads, Report: j.report, Close: j.close}, nil
}

func (j *job) close() {
	awaitCleanup()
	close(j.watchdog.done)
	closeAll(j.lifeline)
	for _, s := range j.sessions {
		s.process.close()
	}
	closeAll(j.mailbox, &j.shared)
}
