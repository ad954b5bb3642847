package native

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// patienceStep is how often lab looks up from waiting for a rank.
const patienceStep = 200 * time.Millisecond

// process is a rank's process. Its output goes to files that have no name, so
// that it never waits for lab, and each call can tell how much came before it.
type process struct {
	cmd            *exec.Cmd
	channel        *channel
	reader         *bufio.Reader
	stdout, stderr *os.File
	closed         bool
}

func startProcess(cmd *exec.Cmd, lifeline *os.File) (*process, error) {
	p := &process{cmd: cmd}
	var theirs *os.File
	var errs [3]error
	p.channel, theirs, errs[0] = openChannel()
	p.stdout, errs[1] = namelessFile()
	p.stderr, errs[2] = namelessFile()
	err := errors.Join(errs[:]...)
	if err == nil {
		cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = p.stdout, p.stderr, []*os.File{theirs, lifeline}
		cmd.WaitDelay = patienceStep
		isolate(cmd)
		err = cmd.Start()
	}
	closeAll(theirs)
	if err != nil {
		p.close()
		return nil, err
	}
	p.reader = bufio.NewReader(p.channel)
	return p, nil
}

func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "lab-rank-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// wait gives the process some time to end by itself, then ends it and all that it has started.
func (p *process) wait(grace time.Duration) *os.ProcessState {
	if p.cmd.Process != nil && p.cmd.ProcessState == nil {
		timer := time.AfterFunc(grace, func() { killGroup(p.cmd.Process) })
		_ = p.cmd.Wait() // The state tells how it ended.
		timer.Stop()
		killGroup(p.cmd.Process)
	}
	return p.cmd.ProcessState
}

func (p *process) close() {
	if p.closed {
		return
	}
	p.closed = true
	p.wait(0)
	if closeAll(p.stdout, p.stderr); p.channel != nil {
		closeAll(p.channel)
	}
}

// closeAll is for what lab has not written to, where closing can lose nothing.
func closeAll(closers ...io.Closer) {
	for _, closer := range closers {
		_ = closer.Close()
	}
}

// excerpt returns bytes from..to of an output file, or as many as there are.
func excerpt(file *os.File, from, to int64) string {
	text, _ := io.ReadAll(io.NewSectionReader(file, from, to-from))
	return string(text)
}
