package process

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// parent is a copy of the program that forks some ranks before any of the program's own code has run.
// shim/fork.c is its side. It first tells their process IDs. Then, for each ID that lab sends, it waits for that
// rank and tells its status. It waits for none unasked, so an ID that lab holds is never another process's.
type parent struct {
	cmd      *exec.Cmd
	to, from *os.File
	children int
}

// firstFree is the first descriptor after a rank's standard streams, its pipes and the common files.
const firstFree = 8

// canFork says whether this system's ranks may be forked.
const canFork = true

// inherited has copies of the files that lab was given, as by a shell's <(...), in their places from firstFree on.
// A rank gets them, so a parent must have the ranks' own files after them.
var inherited = sync.OnceValue(func() (files []*os.File) {
	syscall.ForkLock.Lock() // Meanwhile all of lab's own files close on exec.
	defer syscall.ForkLock.Unlock()
	open, _ := os.ReadDir("/dev/fd") // Without it no name leads to them either.
	for _, entry := range open {
		number, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFD, 0); err != nil || flags != 0 || number < firstFree {
			continue
		}
		if copied, err := unix.FcntlInt(uintptr(number), unix.F_DUPFD_CLOEXEC, 0); err == nil {
			files = append(files, make([]*os.File, max(number-firstFree+1-len(files), 0))...)
			files[number-firstFree] = os.NewFile(uintptr(copied), "inherited")
		}
	}
	return files
})

// fork starts all of some processes, or none of them.
func (s starter) fork(family []*process) {
	theirInput, to, inputErr := blockingPipe()
	from, theirOutput, outputErr := blockingPipe()
	cmd := s.newCommand(theirInput, theirOutput)
	cmd.Env = append(cmd.Env, fmt.Sprintf("FABRIC_LAB_FORKS=%d %d", len(family), firstFree+len(inherited())))
	// Each rank would else look up the libraries' own references. But dlopen would then refuse what it usually takes.
	if !s.command.Computation.OpensLibraries {
		cmd.Env = append([]string{"LD_BIND_NOW=lab"}, cmd.Env...)
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, inherited()...)
	for _, p := range family {
		cmd.ExtraFiles = append(cmd.ExtraFiles, p.stdout, p.stderr, p.theirInput, p.theirOutput)
	}
	err := cmp.Or(inputErr, outputErr)
	if err == nil {
		err = cmd.Start()
	}
	closeAll(theirInput, theirOutput)
	if err != nil {
		closeAll(to, from)
		return
	}
	parent, pids := &parent{cmd, to, from, len(family)}, make([]int32, len(family))
	giveUp := time.AfterFunc(s.silenceLimit(), func() { _ = cmd.Process.Kill() })
	defer giveUp.Stop()
	if binary.Read(from, binary.NativeEndian, pids) != nil {
		parent.close()
		return
	}
	for i, p := range family {
		p.started(int(pids[i]), s.mailbox, func() exit { return parent.waitFor(pids[i]) })
	}
}

func (p *parent) waitFor(pid int32) exit {
	status := int32(syscall.SIGKILL) // Only a signal can have ended the parent, and it was likely meant for all.
	if binary.Write(p.to, binary.NativeEndian, pid) == nil {
		_ = binary.Read(p.from, binary.NativeEndian, &status)
	}
	p.children--
	if p.children == 0 {
		p.close()
	}
	return exit{syscall.WaitStatus(status)}
}

func (p *parent) close() {
	closeAll(p.to, p.from)
	_ = p.cmd.Wait() // It ends with its input.
}
