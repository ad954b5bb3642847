package native

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/metrics"
	"slices"
	"strings"
	"syscall"

	"fabriclab/engine/trace"
	"fabriclab/engine/units"
	"fabriclab/labs/native/wire"
)

const (
	// outputShare is the part of the memory limit that a run may print.
	outputShare = 512
	// stepsPerCall is what a call counts for against the limit on steps.
	stepsPerCall = 10
	// runFactor is how many times the CPU limit all ranks may use between them.
	runFactor = 2
	// keptOutput is how much is shown of a stream that is too long.
	keptOutput = 64 << 10
	// deepStack is the frames at which the shim stops looking.
	deepStack = 64
	// heapInterval is the calls between looks at lab's own memory.
	heapInterval = 256
)

// meter counts what the ranks of a run use between them.
type meter struct {
	calls          int
	printed, spent int64
}

func (j *job) maxOutput() int64 { return int64(j.MaxMemory / outputShare) }

func (s *session) tally(spent int64) {
	s.meter.spent, s.spent = s.meter.spent+spent-s.spent, spent
	if s.meter.spent/(runFactor*1e6) >= int64(s.MaxCPU) {
		s.stop(s.place, fmt.Sprintf("look for a loop whose end never comes; if it is meant to take this long, raise --max-cpu, of which a run gets %d times as much", runFactor),
			"is in %s%s when the ranks together pass their limit of %d CPU seconds", s.rank.Call(), atText(s.place), runFactor*s.MaxCPU)
	}
	if s.meter.calls++; s.meter.calls > s.MaxSteps/stepsPerCall {
		s.stop(s.place, fmt.Sprintf("each call counts as %d steps, and --max-steps raises their limit", stepsPerCall),
			"is in %s%s when the run passes its limit of %d calls", s.rank.Call(), atText(s.place), s.MaxSteps/stepsPerCall)
	}
	if s.meter.calls%heapInterval == 0 {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		if metrics.Read(heap); heap[0].Value.Uint64() > uint64(max(s.MaxMemory, 1<<30)) {
			s.stop(s.place, "look for messages that are sent and never received; --max-memory raises the limit",
				"is in %s%s when the run passes its limit of %s of memory", s.rank.Call(), atText(s.place), units.Size(s.MaxMemory))
		}
	}
}

// print passes on the rank's standard output up to a length.
func (s *session) print(length int64) {
	if length <= s.printed {
		return
	}
	if s.meter.printed += length - s.printed; s.meter.printed > s.maxOutput() {
		s.stopPrinting(s.place)
	}
	s.show(length)
}

func (s *session) show(length int64) {
	if text := excerpt(s.process.stdout, s.printed, length); text != "" {
		s.printed += int64(len(text))
		s.rank.Print(text)
	}
}

func (s *session) stopPrinting(place *trace.Place) {
	s.stop(place, fmt.Sprintf("look for an endless loop that prints; the limit is 1/%d of --max-memory", outputShare),
		"is printing%s when the run passes its limit of %s of output", atText(place), units.Size(int(s.maxOutput())))
}

func (s *session) readErrors() string {
	if s.process.closed {
		return ""
	}
	return excerpt(s.process.stderr, 0, keptOutput)
}

// stop ends the whole run at a limit. The text completes "rank 0 ...".
func (s *session) stop(place *trace.Place, hint, format string, args ...any) {
	s.show(s.printed + keptOutput)
	s.Sim.Halt()
	s.rank.Fail(trace.Finding{Kind: trace.Limit, Message: fmt.Sprint("rank ", s.rank.ID, " ") + fmt.Sprintf(format, args...), Hint: hint}.At(s.rank.ID, place))
}

// lose notes that the process can no longer be heard.
func (s *session) lose(err error) {
	switch {
	case s.watch.gaveUp.Load():
		s.stop(s.place, "look for a wait on a lock, a file or a child process; --max-cpu raises the limit", "has made no call for %v, %s", s.patience(), s.lastCall())
	case errors.Is(err, wire.ErrMalformed):
		s.breakOff()
	}
	s.ending = &wire.Frame{}
}

func (s *session) breakOff() {
	s.crash(nil, "look for a write past the end of an array, or to a file descriptor that the program did not open", "has damaged the MPI library's memory or its connection to lab")
}

func (s *session) lastCall() string {
	if s.rank.Call() == "" {
		return "before its first MPI call"
	}
	return "after its " + s.rank.Call() + atText(s.place)
}

// crash ends the rank. The place is where it was, if that is known beyond its last call.
func (s *session) crash(place *trace.Place, hint, format string, args ...any) {
	finding := trace.Finding{
		Kind: trace.Crash, Hint: hint,
		Message: fmt.Sprintf("rank %d %s%s, %s", s.rank.ID, fmt.Sprintf(format, args...), atText(place), s.lastCall()),
	}
	if errors := strings.TrimSpace(s.readErrors()); errors != "" {
		finding.Message += "\nits last words: " + errors[strings.LastIndexByte(errors, '\n')+1:]
	}
	s.rank.Fail(finding.At(s.rank.ID, place).At(s.rank.ID, s.place))
}

// conclude diagnoses a process that has ended. It returns only if all is well.
func (s *session) conclude() {
	cause, detail, stack := wire.Exited, int64(0), []int64(nil)
	if words := s.ending.Words; len(words) >= 2 {
		cause, detail, stack = wire.Cause(words[0]), words[1], words[2:]
	}
	state := s.process.wait(s.patience())
	var place *trace.Place
	if len(stack) > 0 {
		place = s.lines.innermost(stack...)
	}
	s.checkLimits(cause, cmp.Or(place, s.place), cause == wire.Signalled && syscall.Signal(detail) == syscall.SIGSEGV && recursive(stack))
	if info, err := s.process.stdout.Stat(); err == nil {
		s.print(info.Size())
	}
	switch {
	case cause == wire.BadAddress:
		s.world.Refuse("pass the address of memory that is large enough for the count, and still allocated", "reaches memory that the program does not own")
	case cause == wire.Concurrent:
		s.crash(place, "lab provides MPI_THREAD_SERIALIZED: let one thread call at a time", "makes MPI calls from two threads at once")
	case cause == wire.Signalled:
		s.crash(place, signalHint(syscall.Signal(detail)), "dies of a signal (%v)", syscall.Signal(detail))
	case state == nil || !state.Exited():
		s.crash(nil, "something outside the program ended it, perhaps for want of memory", "is ended (%v)", state)
	case state.ExitCode() != 0:
		s.crash(nil, "a status other than 0 says that the program failed; what it printed may say why", "exits with status %d", state.ExitCode())
	case s.stage == running:
		s.crash(nil, "every rank must call MPI_Finalize, on every path out of the program", "leaves without MPI_Finalize")
	}
}

// recursive reports whether a stack is as deep as the shim looks, and keeps returning to one address.
func recursive(stack []int64) bool {
	return len(stack) >= deepStack && slices.Contains(stack[:len(stack)-1], stack[len(stack)-1])
}

func (s *session) checkLimits(cause wire.Cause, place *trace.Place, overflowed bool) {
	switch {
	case overflowed:
		s.stop(place, "look for a recursion without an end; `ulimit -s` raises the limit", "overflows its stack%s, %s", atText(place), s.lastCall())
	case cause == wire.OutOfTime:
		s.stop(place, "look for an endless loop; if it is meant to take this long, raise the limit with --max-cpu",
			"is still computing%s, %s: it has passed its limit of %d CPU seconds between calls", atText(place), s.lastCall(), s.MaxCPU)
	case cause == wire.OutOfMemory:
		s.stop(place, "look for an allocation in an endless loop; --max-memory raises the limit",
			"passes its limit of %s of memory%s, %s", units.Size(s.MaxMemory), atText(place), s.lastCall())
	case cause == wire.OutOfOutput:
		s.stopPrinting(place)
	}
}

func signalHint(signal syscall.Signal) string {
	switch signal {
	case syscall.SIGSEGV, syscall.SIGBUS:
		return "look for a null or freed pointer, an index out of range, or a local array too large for the stack; --cflags=-fsanitize=address finds many"
	case syscall.SIGFPE:
		return "look for an integer division or remainder by zero"
	}
	return "an assertion failed, an exception was not caught, or the C library found its heap damaged"
}
