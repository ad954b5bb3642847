package web

import (
	"bytes"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
	"fabriclab/ui/scene"
)

// millionSteps is a run of over a million events on 1,024 ranks.
var millionSteps = scenario.Scenario{
	Program:  "allreduce/recursive-doubling",
	Topology: "torus:32x32",
	Params:   []string{"size=1KiB", "iterations=6"},
}

func large(b *testing.B) (*Server, *trace.Log) {
	s := serve(b, millionSteps, Options{})
	log := s.debugger.Cursor().Recording.Log
	if log.Len() < 1_000_000 {
		b.Fatalf("the run has only %d events", log.Len())
	}
	s.debugger.Cursor().Recording.CriticalPath()
	return s, log
}

// BenchmarkViewport times a request for a timeline 1,920 pixels wide, up to its encoded answer.
func BenchmarkViewport(b *testing.B) {
	s, log := large(b)
	for _, c := range []struct {
		name       string
		zoom, each int
	}{{"whole", 1, 22}, {"tenth", 10, 22}, {"48-ranks", 1, 1}, {"close", 50, 1}} {
		width := log.End() / engine.Time(c.zoom)
		from := (log.End() - width) / 2
		request := Request{
			Ask: "sheet",
			Viewport: scene.Viewport{
				Interval:    trace.Interval{From: from, To: from + width},
				Columns:     915,
				Rows:        48,
				RanksPerRow: c.each,
			},
		}
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if answer := (client{session: s.Session}).answer(b.Context(), request); !bytes.HasPrefix(answer, []byte(`{"sheet"`)) {
					b.Fatalf("%s", answer)
				}
			}
		})
	}
}

// BenchmarkClass times one step of the lecturer's cursor until all of 100 viewers have it, and then counts
// the states that each gets while the run plays.
func BenchmarkClass(b *testing.B) {
	const viewers = 100
	s := serve(
		b,
		scenario.Scenario{
			Program:  "allreduce/recursive-doubling",
			Topology: "torus:4x4",
			Params:   []string{"iterations=200"},
		},
		Options{},
	)
	var states atomic.Int64
	var arrivals atomic.Pointer[sync.WaitGroup]
	first := new(sync.WaitGroup)
	first.Add(viewers)
	arrivals.Store(first)
	for range viewers {
		viewer := dial(b, s.ViewURL)
		go func() {
			for seen := 0; ; states.Add(1) {
				viewer.send(Request{Ask: "watch", Seen: seen, SeenRun: min(seen, 1)})
				message, err := viewer.receive()
				if err != nil {
					return
				}
				_, state, _ := bytes.Cut(message, []byte(`"state":{"version":`))
				_, _ = fmt.Sscanf(string(state[:16]), "%d", &seen)
				if waiting := arrivals.Load(); waiting != nil {
					waiting.Done()
				}
			}
		}()
	}
	first.Wait()
	for b.Loop() {
		first.Add(viewers)
		s.debugger.Move(b.Context(), 1)
		first.Wait()
	}
	arrivals.Store(nil)
	const playing = 2 * time.Second
	before := states.Load()
	_, _ = s.debugger.Execute(b.Context(), "play 300")
	time.Sleep(playing)
	b.ReportMetric(float64(states.Load()-before)/viewers/playing.Seconds(), "states/s/viewer")
}
