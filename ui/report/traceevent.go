package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
	"fabriclab/ui/scene"
)

// traceEvent is one entry of Trace Event JSON. Its times are microseconds.
type traceEvent struct {
	Phase    string   `json:"ph"`
	Name     string   `json:"name"`
	Category string   `json:"cat,omitempty"`
	Process  int      `json:"pid"`
	Thread   int      `json:"tid,omitempty"`
	Time     float64  `json:"ts"`
	Duration *float64 `json:"dur,omitempty"`
	ID       int32    `json:"id,omitempty"`
	Binding  string   `json:"bp,omitempty"`
	Scope    string   `json:"s,omitempty"`
	Args     any      `json:"args,omitempty"`
}

// details are the arguments of a step's entry. A map would take most of an export's time.
type details struct {
	Step       trace.Step `json:"step"`
	What       string     `json:"what"`
	Source     string     `json:"source,omitempty"`
	Unfinished bool       `json:"unfinished,omitempty"`
}

// track is a named row of a process. Perfetto needs the slices of a thread to nest,
// so a track has as many threads as it ever has slices at once.
type track struct {
	process int
	name    string
}

type thread struct {
	id   int
	free int64
}

type traceWriter struct {
	encoder *json.Encoder
	out     io.Writer
	err     error
	log     *trace.Log
	tracks  map[track][]thread
	threads int
}

var laneNames = [trace.LaneCount]string{trace.CPU: "CPU", trace.Out: "NIC out", trace.In: "NIC in"}

// TraceEvents writes a recorded run as Trace Event JSON, for Perfetto. Each rank is
// a process, and one more holds the links and the critical path.
func TraceEvents(w io.Writer, result *scenario.Result) error {
	log := result.Log
	t := &traceWriter{encoder: json.NewEncoder(w), out: w, log: log, tracks: map[track][]thread{}}
	t.print(`{"displayTimeUnit":"ns","traceEvents":[` + "\n")
	t.err = t.encoder.Encode(metadata(t.fabric(), 0, "process", "name", "fabric"))
	for rank := range log.Ranks() {
		t.write(metadata(rank+1, 0, "process", "name", fmt.Sprint("rank ", rank)))
		t.write(metadata(rank+1, 0, "process", "sort_index", rank))
		t.writeProgram(rank)
	}
	for step := trace.Step(1); step <= log.Len() && t.err == nil; step++ {
		t.writeStep(step, log.Event(step))
	}
	for _, piece := range result.CriticalPath().Pieces {
		t.slice(track{t.fabric(), "critical path"}, piece.Reason.String(), piece.Interval,
			map[string]any{"rank": piece.Rank, "step": piece.Step})
	}
	t.print("]}\n")
	return t.err
}

// metadata sets a property of a process or a thread.
func metadata(process, thread int, of, property string, value any) traceEvent {
	return traceEvent{
		Phase: "M", Name: of + "_" + property, Process: process, Thread: thread, Args: map[string]any{property: value},
	}
}

func (t *traceWriter) fabric() int { return t.log.Ranks() + 1 }

func (t *traceWriter) print(text string) {
	if t.err == nil {
		_, t.err = io.WriteString(t.out, text)
	}
}

func (t *traceWriter) write(e traceEvent) {
	t.print(",")
	if t.err == nil {
		t.err = t.encoder.Encode(e)
	}
}

// wholeNanoseconds rounds as Perfetto would, but before durations are formed, so that neighbours
// cannot come to overlap.
func wholeNanoseconds(at engine.Time) int64 {
	return int64((at + engine.Nanosecond/2) / engine.Nanosecond)
}

func microseconds(ns int64) float64 { return float64(ns) / 1000 }

// thread returns one of a track's threads that is free over an interval, and takes it.
func (t *traceWriter) thread(on track, from, to int64) int {
	threads := t.tracks[on]
	i := slices.IndexFunc(threads, func(th thread) bool { return th.free <= from })
	if i < 0 {
		t.threads++
		// Thread numbers start above the processes', which Perfetto keeps in the same space.
		i, threads = len(threads), append(threads, thread{id: t.fabric() + t.threads})
		t.tracks[on] = threads
		t.write(metadata(on.process, threads[i].id, "thread", "name", on.name))
	}
	threads[i].free = to
	return threads[i].id
}

// slice lasts a nanosecond at least, since an arrow needs a slice around it.
func (t *traceWriter) slice(on track, name string, span trace.Interval, args any) traceEvent {
	from := wholeNanoseconds(span.From)
	to := max(wholeNanoseconds(span.To), from+1)
	e := traceEvent{
		Phase:    "X",
		Name:     name,
		Process:  on.process,
		Thread:   t.thread(on, from, to),
		Time:     microseconds(from),
		Duration: new(microseconds(to - from)),
		Args:     args,
	}
	t.write(e)
	return e
}

func (t *traceWriter) details(step trace.Step) details {
	e := t.log.Event(step)
	args := details{Step: step, What: t.log.Sentence(e)}
	if e.Place != nil {
		args.Source = e.Place.String()
	}
	return args
}

// writeProgram gives a rank's phases, waits and noise. A wait that never ends reaches visibly past the run.
func (t *traceWriter) writeProgram(rank int) {
	log := t.log
	phases, end := log.Phases(rank, log.Len()), log.End()
	for _, wait := range scene.Waits(log, rank, 0, log.Len(), end+max(end/8, engine.Microsecond)) {
		args := t.details(wait.Step)
		if wait.Open {
			wait.Label, args.Unfinished = wait.Label+" (unfinished)", true
		}
		t.slice(track{rank + 1, "waiting"}, wait.Label, wait.Interval, args)
	}
	if last := trace.Latest(log.States(rank, log.Len())); last != 0 && log.Event(last).Kind == trace.Finish {
		end = log.TimeOf(last)
	}
	for i, step := range phases {
		span := trace.Interval{From: log.TimeOf(step), To: end}
		if i+1 < len(phases) {
			span.To = log.TimeOf(phases[i+1])
		}
		t.slice(track{rank + 1, "phase"}, log.Event(step).Text, span, t.details(step))
	}
	if log.NoiseIn != nil {
		for _, noise := range log.NoiseIn(rank, 0, end) {
			t.slice(track{rank + 1, "noise"}, "noise", noise, nil)
		}
	}
}

func (t *traceWriter) writeStep(step trace.Step, e *trace.Event) {
	process, span, at := int(e.Rank)+1, trace.Interval{From: e.At, To: e.End}, microseconds(wholeNanoseconds(e.At))
	instant := func(name string) {
		if e.Rank == trace.None {
			process = t.fabric()
		}
		t.write(
			traceEvent{
				Phase:   "i",
				Name:    name,
				Process: process,
				Thread:  t.thread(track{process, "program"}, 0, 0),
				Time:    at,
				Scope:   "t",
				Args:    t.details(step),
			},
		)
	}
	switch e.Kind {
	case trace.Work, trace.Send, trace.Receive:
		slice := t.slice(track{process, laneNames[e.Lane]}, e.Text, span, t.details(step))
		arrow := traceEvent{
			Name:     "message",
			Category: "fabric",
			Process:  process,
			Thread:   slice.Thread,
			Time:     at,
			ID:       int32(e.Message),
		}
		if e.Kind == trace.Send && t.log.Message(e.Message).Received != 0 {
			arrow.Phase = "s"
			t.write(arrow)
		} else if e.Last {
			arrow.Phase, arrow.Binding = "f", "e"
			t.write(arrow)
		}
	case trace.Hop:
		t.slice(track{t.fabric(), "link " + t.log.LinkName(int(e.Unit))}, fmt.Sprint(e.Rank, " to ", e.Peer), span,
			t.details(step))
	case trace.Change:
		if gauge := t.log.Gauge(e.Unit); !gauge.Kind.Pictured() {
			value, _ := gauge.Value(step)
			t.write(traceEvent{Phase: "C", Name: gauge.Name, Process: process, Time: at, Args: map[string]any{"value": value}})
		}
	case trace.Call:
		instant(e.Signature())
	case trace.Print, trace.Note, trace.Fault, trace.Finish:
		instant(t.log.Sentence(e))
	case trace.Block, trace.Wake, trace.Phase:
	}
}
