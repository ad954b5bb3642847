package process

import (
	"fmt"
	"time"

	"fabriclab/engine/trace"
	"fabriclab/labs/lang/native/process/wire"
)

const (
	concurrentText = "makes MPI calls from two threads at once, which lab's MPI does not cover"
	concurrentHint = "lab provides MPI_THREAD_SERIALIZED: let one thread call at a time"
	// threadGrace is the CPU time that the other threads of stuck ranks may use before the ranks count as stuck.
	threadGrace = 2 * time.Second
)

// checkStuckThreads looks at the ranks that are still in a call when nothing more can happen. If another thread
// of one makes a call, which might have ended the wait, then the program is not known to deadlock.
func (j *job) checkStuckThreads() {
	grace := threadGrace
	for _, s := range j.sessions {
		if s.Closed() || s.Ending() {
			continue
		}
		for pid := s.process.pid; grace > 0 && runnable(pid); {
			before := cpuTime(pid)
			time.Sleep(time.Millisecond)
			grace -= max(cpuTime(pid)-before, 0)
		}
		if wouldBlock(s.process.from) {
			continue
		}
		frames, err := new(wire.Inbox).Read(s.process.from, s.MaxMemory)
		if err != nil {
			continue
		}
		if last := frames[len(frames)-1]; last.Kind == wire.Ending && len(last.Words) > 0 &&
			wire.Cause(last.Words[0]) == wire.Concurrent {
			message := fmt.Sprint("rank ", s.rank.ID, " ", concurrentText)
			finding := trace.Finding{Kind: trace.Unsupported, Message: message, Hint: concurrentHint}
			j.Report(finding.At(s.rank.ID, s.place))
			j.Sim.Halt()
			return
		}
	}
}
