//go:build linux || darwin

package native

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
)

const supported = true

// channel is lab's end of a rank's socket. It blocks in the kernel, since a
// trip through Go's poller would double the cost of a call.
type channel struct {
	descriptor int
	// waiting is called after each patienceStep in which the rank has sent nothing.
	waiting func() error
}

// openChannel also returns the rank's end.
func openChannel() (*channel, *os.File, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	timeout := syscall.NsecToTimeval(patienceStep.Nanoseconds())
	return &channel{descriptor: ends[0]}, os.NewFile(uintptr(ends[1]), "channel"), syscall.SetsockoptTimeval(ends[0], syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &timeout)
}

func (c *channel) Read(bytes []byte) (int, error) {
	for {
		count, err := syscall.Read(c.descriptor, bytes)
		switch {
		case count > 0:
			return count, nil
		case errors.Is(err, syscall.EAGAIN):
			if err := c.waiting(); err != nil {
				return 0, err
			}
		case !errors.Is(err, syscall.EINTR):
			return 0, io.EOF
		}
	}
}

func (c *channel) Write(bytes []byte) (int, error) {
	for rest := bytes; len(rest) > 0; {
		count, err := syscall.Write(c.descriptor, rest)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return len(bytes) - len(rest), err
		}
		rest = rest[max(count, 0):]
	}
	return len(bytes), nil
}

func (c *channel) Close() error { return syscall.Close(c.descriptor) }

// isolate gives a rank a session of its own, so that its children can be ended with it.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// killGroup may find that all have ended already.
func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// private reports whether a folder is the user's alone.
func private(folder os.FileInfo) bool {
	owner, known := folder.Sys().(*syscall.Stat_t)
	return known && int(owner.Uid) == os.Getuid() && folder.IsDir() && folder.Mode().Perm() == 0o700
}
