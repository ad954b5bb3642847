package process

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"fabriclab/algorithms/program"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/labs/lang/native/process/wire"
	"fabriclab/labs/lang/native/timing"
)

// Binding gives a rank's calls their meaning.
type Binding interface {
	// Call carries out a call, with the Memory frames that came with it, and returns its result. It may keep no slice.
	// It must pass the site to Session.Enter before it does anything that the run can see.
	Call(site wire.Site, arguments []int64, attachments []wire.Frame) int64
	// Describe writes the present call with its arguments, and what has been received since it was last asked.
	// It is asked only in a watched run.
	Describe() (call string, received []trace.Variable)
	// BeforeResume is the last chance to write to the process before its program goes on.
	BeforeResume()
	// Exited is called if the process ends with status 0.
	Exited()
	// Close is called last, however the rank ends.
	Close()
}

// Session is lab's side of one rank. It runs on the rank's coroutine, and the
// process runs only while the session waits for its next batch, so a run is as
// deterministic as its program.
type Session struct {
	*job
	rank    *fabric.Rank
	binding Binding
	process *process
	batch   wire.Batch
	inbox   wire.Inbox
	timer   timing.Timer
	// ending is set once the process has said that it ends, which may be some calls ahead.
	ending *wire.Frame

	place     *trace.Place
	called    string
	function  []byte
	sentStack []byte
	stack     []trace.Frame // at the present call, once it has been asked for
	relayed   relayed
	printed   int64
	spent     int64 // CPU microseconds
	errors    string
}

func newSession(j *job, r *fabric.Rank, p *process, bind func(*Session) Binding) *Session {
	s := &Session{job: j, rank: r, process: p, timer: timing.Timer{Timing: j.timing}}
	s.binding = bind(s)
	return s
}

// Connect returns a session whose peer is not a process, but anything that speaks the protocol.
func Connect(setup *program.Setup, r *fabric.Rank, peer io.ReadWriter, bind func(*Session) Binding) *Session {
	return newSession(&job{Setup: setup}, r, &process{link: peer}, bind)
}

// Rank returns the rank that the process is.
func (s *Session) Rank() *fabric.Rank { return s.rank }

// Ending reports whether the process has said that it ends, and so answers no more questions.
func (s *Session) Ending() bool { return s.ending != nil }

// Closed reports whether the process has gone.
func (s *Session) Closed() bool { return s.process.closed }

// Place implements fabric.Source.
func (s *Session) Place() *trace.Place { return s.place }

// Run serves the process until it ends. It is the rank's main function.
func (s *Session) Run() {
	s.rank.Source = s // Only now has the rank a thread of its own.
	defer func() {
		s.relay(0)
		s.errors = s.readErrors()
		s.process.close()
		s.binding.Close()
	}()
	s.batch.Add(wire.Limits, nil, int64(s.MaxCPU), int64(s.MaxMemory), s.maxOutput(), s.stopsAtEachCall(),
		int64(s.rank.ID), int64(s.Size()))
	s.batch.Add(wire.Timing, nil, s.timing.Word(), timing.Epoch(s.Seed))
	s.resume(0)
	s.serve(false)
}

func (s *Session) resume(result int64) {
	s.binding.BeforeResume()
	s.batch.Add(wire.Resume, nil, result)
}

// ask sends a question after whatever is queued, and returns its answer, which has a known size.
func (s *Session) ask(kind wire.Kind, answerSize int, data []byte, words ...int64) []byte {
	s.batch.Add(kind, data, words...)
	answer := s.serve(true)
	if len(answer) != answerSize {
		s.FailProtocol()
	}
	return answer
}

// serve carries out the process's calls until it gives an answer, or ends.
func (s *Session) serve(asked bool) []byte {
	inbox := &s.inbox
	if asked { // The call that asks is still using the session's own, and may keep the answer.
		inbox = new(wire.Inbox)
	}
	for {
		frames, result := s.exchange(inbox), int64(0)
		for len(frames) > 0 && frames[0].Kind == wire.Call {
			length := 1
			for length < len(frames) && frames[length].Kind == wire.Memory {
				length++
			}
			result, frames = s.execute(frames[0], frames[1:length], asked), frames[length:]
		}
		switch {
		case s.ending != nil:
			s.diagnoseExit()
			return nil
		case len(frames) == 0:
			s.resume(result)
		case asked && frames[0].Kind == wire.Answer:
			return frames[0].Bytes
		default:
			s.FailProtocol()
		}
	}
}

// exchange gives the process its turn.
func (s *Session) exchange(inbox *wire.Inbox) []wire.Frame {
	if s.ending != nil {
		return nil
	}
	s.watchdog.turns.Add(1)
	s.watchdog.awaited.Store(s)
	_ = s.batch.Flush(s.process.link) // A process that has gone shows in the reading.
	frames, err := inbox.Read(s.process.link, s.MaxMemory+processSize)
	s.watchdog.awaited.Store(nil)
	if err != nil {
		s.disconnected(err)
	} else if last := frames[len(frames)-1]; last.Kind == wire.Ending {
		s.ending = &wire.Frame{Kind: wire.Ending, Words: last.Words}
	}
	return frames
}

// execute carries out a call. One that is nested in another is a part of that one's time.
func (s *Session) execute(frame wire.Frame, attachments []wire.Frame, nested bool) int64 {
	site, arguments, err := frame.Site()
	if err != nil || slices.ContainsFunc(attachments, func(m wire.Frame) bool { return len(m.Words) != 1 }) {
		s.FailProtocol()
	}
	if !nested {
		s.timer.Pay(s.rank, site.Work, string(site.Name) == "Wtime" || string(site.Name) == "clock")
	}
	return s.binding.Call(site, arguments, attachments)
}

// Enter makes a call the rank's present one: it passes on what was printed before it, and applies the limits.
func (s *Session) Enter(name string, site wire.Site) {
	s.print(site.Printed)
	s.called, s.place, s.stack = name, s.lines.of(site), nil
	s.function, s.sentStack = append(s.function[:0], site.Function...), append(s.sentStack[:0], site.Stack...)
	if s.command.Traceback != nil {
		s.rank.Spell(string(site.Spelling))
		s.called = cmp.Or(string(site.Spelling), name)
	}
	s.rank.SetCall(s.called, s.place)
	s.countUsage(site.Spent)
}

// MoveTo makes something that the program did between calls, at a code address, its present act.
func (s *Session) MoveTo(code int64, name string) {
	s.place = s.lines.innermost(code)
	s.rank.SetCall(name, s.place)
}

// AtText returns " at ring.c:9", or nothing for an unknown place.
func AtText(place *trace.Place) string {
	if place == nil {
		return ""
	}
	return fmt.Sprint(" at ", place)
}
