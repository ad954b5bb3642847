package process

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// process is a rank's process. Its output goes to files that have no name, so
// that it never waits for lab, and each call can tell how much came before it.
type process struct {
	pid int
	// reap waits for it to end. It is nil unless it is running.
	reap func() exit
	exit exit
	// Two pipes take half the time of one socket, whose every read also wakes the writer.
	to, from                *os.File
	theirInput, theirOutput *os.File // until it has started
	link                    io.ReadWriter
	stdout, stderr          *os.File
	closed                  bool
}

// exit is how a process has ended.
type exit struct{ syscall.WaitStatus }

func waitFor(cmd *exec.Cmd) exit {
	_ = cmd.Wait() // The state tells how it ended.
	if cmd.ProcessState == nil {
		return exit{}
	}
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	return exit{status}
}

// newProcess returns the files of a process that is yet to start.
func newProcess() (*process, error) {
	p := &process{}
	var errs [4]error
	p.theirInput, p.to, errs[0] = blockingPipe()
	p.from, p.theirOutput, errs[1] = blockingPipe()
	p.stdout, errs[2] = outputFile()
	p.stderr, errs[3] = outputFile()
	if err := cmp.Or(errs[:]...); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *process) started(pid int, m *mailbox, reap func() exit) {
	closeAll(p.theirInput, p.theirOutput)
	p.pid, p.reap, p.link = pid, reap, newLink(pid, p.to, p.from, m)
}

func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "lab-rank-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

func (p *process) running() bool { return p.reap != nil }

// wait waits for the process to end, and then ends all that it has started.
func (p *process) wait() exit {
	if p.running() {
		p.exit, p.reap = p.reap(), nil
		killGroup(p.pid)
	}
	return p.exit
}

func (p *process) close() {
	if p.closed {
		return
	}
	p.closed = true
	if p.running() {
		killGroup(p.pid)
	}
	p.wait()
	closeAll(p.to, p.from, p.theirInput, p.theirOutput, p.stdout, p.stderr)
}

// closeAll is for pipes and for files that lab only reads, where closing can lose nothing.
func closeAll(closers ...io.Closer) {
	for _, closer := range closers {
		_ = closer.Close()
	}
}

// readRange returns bytes from..to of an output file, or as many as there are.
func readRange(file *os.File, from, to int64) string {
	text, _ := io.ReadAll(io.NewSectionReader(file, from, to-from))
	return string(text)
}
