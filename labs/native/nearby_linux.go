package native

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// A rank is chatty once it has taken chattyTurns in a row, none longer than longTurn. It follows lab as often.
	chattyTurns = 16
	longTurn    = 20 * time.Millisecond
)

// nearby keeps a chatty rank on the processor that lab is using. They never run at
// once, and waking another processor for each turn costs more than the turn does.
type nearby struct {
	turns  int
	pinned bool
	cpu    uint32
	usual  unix.CPUSet
}

// turn runs send, which wakes the process, and receive. The system calls only save time, so they may fail.
func (n *nearby) turn(pid int, send, receive func()) {
	if n.turns++; n.turns%chattyTurns == 0 {
		n.follow(pid)
	}
	start := time.Now()
	if send(); n.pinned {
		// The answer is then usually there without lab having slept, and so without its moving.
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
	}
	if receive(); time.Since(start) > longTurn {
		if n.pinned {
			_ = unix.SchedSetaffinity(pid, &n.usual)
		}
		n.turns, n.pinned = 0, false
	}
}

func (n *nearby) follow(pid int) {
	previous := n.cpu
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&n.cpu)), 0, 0)
	if n.pinned && n.cpu == previous || !n.pinned && unix.SchedGetaffinity(pid, &n.usual) != nil {
		return
	}
	var here unix.CPUSet
	here.Set(int(n.cpu))
	n.pinned = true
	_ = unix.SchedSetaffinity(pid, &here)
}
