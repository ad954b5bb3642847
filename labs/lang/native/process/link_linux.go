package process

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"fabriclab/labs/lang/native/process/wire"
)

const (
	// A job is chatty once its ranks have taken chattyTurns in a row, none longer than longTurn.
	chattyTurns = 64
	longTurn    = 20 * time.Millisecond
)

// mailbox is the memory that package wire describes. One serves all ranks, since they take turns.
type mailbox struct {
	file   *os.File
	memory []byte
	turns  int    // since the last long one
	cpu    uint32 // on which lab was when it last slept
}

func memoryFile(name string) (*os.File, error) {
	descriptor, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), name), nil
}

// outputFile is in memory, since making a file on a disk takes about as long as forking a rank.
func outputFile() (*os.File, error) { return memoryFile("lab-output") }

func newMailbox(stageSize int) (*mailbox, error) {
	file, err := memoryFile("lab-mailbox")
	if err != nil {
		return nil, err
	}
	m := &mailbox{file: file}
	size := wire.MailboxSize + stageSize
	if file.Truncate(int64(size)) != nil { // `ulimit -f` covers this file too, and the stage only saves time.
		size = wire.MailboxSize
	}
	m.memory, err = mapFile(file, 0, size)
	if err := cmp.Or(err, file.Truncate(int64(size))); err != nil {
		closeAll(m)
		return nil, err
	}
	return m, nil
}

func (m *mailbox) Close() error { return cmp.Or(m.file.Close(), unix.Munmap(m.memory)) }

func (m *mailbox) stage() []byte { return m.memory[wire.MailboxSize:] }

func (m *mailbox) state() *atomic.Int64 { return (*atomic.Int64)(unsafe.Pointer(&m.memory[0])) }

// link carries a rank's turns. It keeps a chatty job's ranks on lab's own processor: they never run at once, and waking
// another processor costs more than a turn does. Such a rank has usually answered, in the mailbox, when lab next runs.
// The system calls that place it only save time, so they may fail.
type link struct {
	pid     int
	to      *os.File
	toFD    uintptr
	from    *bufio.Reader
	mailbox *mailbox
	mail    bytes.Reader

	pinned bool
	cpu    uint32
	usual  unix.CPUSet
}

func newLink(pid int, to, from *os.File, m *mailbox) io.ReadWriter {
	return &link{pid: pid, to: to, toFD: to.Fd(), from: bufio.NewReader(from), mailbox: m}
}

// inMailbox is the length that says where a batch is.
var inMailbox [wordSize]byte

// Write gives the rank its turn.
func (l *link) Write(batch []byte) (int, error) {
	l.mailbox.turns++
	if l.pinned && l.cpu != l.mailbox.cpu || !l.pinned && l.mailbox.turns > chattyTurns {
		l.follow()
	}
	l.mail.Reset(nil)
	if !l.pinned || len(batch) > wire.MailboxSize-wordSize {
		return l.to.Write(batch)
	}
	copy(l.mailbox.memory[wordSize:], batch)
	state := l.mailbox.state()
	state.Store(wire.MailboxOpen)
	// Raw calls keep Go's scheduler from waking other threads while the rank has the processor.
	_, _, errno := unix.RawSyscall(unix.SYS_WRITE, l.toFD, uintptr(unsafe.Pointer(&inMailbox)), wordSize)
	if state.Load() == wire.MailboxOpen {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
	}
	if state.Swap(wire.MailboxShut) == wire.MailboxFull {
		l.mail.Reset(l.mailbox.memory[wordSize:wire.MailboxSize])
	}
	if errno != 0 {
		return 0, errno
	}
	return len(batch), nil
}

// Read sleeps on the pipe unless the rank's batch is in the mailbox.
func (l *link) Read(into []byte) (int, error) {
	if l.mail.Size() > 0 {
		return l.mail.Read(into)
	}
	start := time.Now()
	count, err := l.from.Read(into)
	// If lab has moved to another processor, then the rank is late, and so this is when to look.
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&l.mailbox.cpu)), 0, 0)
	if time.Since(start) > longTurn {
		l.mailbox.turns = 0
		l.unpin()
	}
	return count, err
}

func (l *link) follow() {
	if !l.pinned && unix.SchedGetaffinity(l.pid, &l.usual) != nil {
		return
	}
	var here unix.CPUSet
	l.pinned, l.cpu = true, l.mailbox.cpu
	here.Set(int(l.cpu))
	_ = unix.SchedSetaffinity(l.pid, &here)
}

// unpin also frees the threads that the rank has started meanwhile.
func (l *link) unpin() {
	if !l.pinned {
		return
	}
	l.pinned = false
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", l.pid)) // It may have gone.
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = unix.SchedSetaffinity(id, &l.usual)
		}
	}
}

// cpuTime returns what a process has used, or 0 if it has gone.
func cpuTime(pid int) time.Duration {
	const scheduledTime = 2 // The identifier is as clock_getcpuclockid makes it.
	var used unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|scheduledTime), &used)
	return time.Duration(used.Nano())
}

// runnable reports whether a thread of a process is running, or would be if it had a processor.
func runnable(pid int) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid)) // The pattern is well formed.
	return slices.ContainsFunc(threads, func(path string) bool {
		stat, _ := os.ReadFile(path) // The thread may have gone.
		return bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" R"))
	})
}
