package faults

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"fabriclab/engine"
	_ "fabriclab/engine/seeded"
	"fabriclab/engine/trace"
	"fabriclab/labs/debugger"
	"fabriclab/labs/scenario"
)

func TestRandomRunsKeepTheLaws(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScenario(t)
		t.Log(s.Command("run"))
		result, err := s.Record(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if result.Status != scenario.OK {
			t.Fatalf("a correct program has findings: %+v", result.Findings)
		}
		bytesAreConserved(t, result)
		causesPrecedeEffects(t, result.Log)
		nothingIsUsedTwiceAtOnce(t, result.Log)
		criticalPathSumsToTheTime(t, result)
		watchingChangesNothing(t, s, result)
		rewindingEqualsReplaying(t, s, result.Log.Len())
	})
}

func events(log *trace.Log) func(func(trace.Step, *trace.Event) bool) {
	return func(yield func(trace.Step, *trace.Event) bool) {
		for step := trace.Step(1); step <= log.Len() && yield(step, log.Event(step)); step++ {
		}
	}
}

func bytesAreConserved(t *rapid.T, result *scenario.Result) {
	log := result.Log
	messages := log.Messages(log.Len())
	received, crossed := make([]int, len(messages)), make([]int, len(messages))
	for _, e := range events(log) {
		switch e.Kind {
		case trace.Receive:
			received[e.Message-1] += e.Size
		case trace.Hop:
			crossed[e.Message-1] += e.Size
		}
	}
	for i, m := range messages {
		hops := len(result.Topology.Route(nil, int(m.Source), int(m.Target)))
		if m.Received == 0 || received[i] != m.Size || crossed[i] != hops*m.Size {
			t.Fatalf("%+v: %d bytes arrive, and %d cross its %d links", m, received[i], crossed[i], hops)
		}
		if m.Arrive < m.Depart+m.Latency {
			t.Fatalf("%+v arrives faster than its latency", m)
		}
	}
}

func causesPrecedeEffects(t *rapid.T, log *trace.Log) {
	for step, e := range events(log) {
		if e.Cause >= step || e.At < log.TimeOf(step-1) || e.End < e.At || e.Noise < 0 {
			t.Fatalf("step %d is out of order: %+v", step, e)
		}
	}
}

func nothingIsUsedTwiceAtOnce(t *rapid.T, log *trace.Log) {
	free := map[[3]int32]engine.Time{}
	for step, e := range events(log) {
		resource := [3]int32{e.Rank, int32(e.Lane), e.Unit}
		if e.Kind == trace.Hop {
			resource = [3]int32{-1, -1, e.Unit}
		}
		if e.End == e.At {
			continue
		}
		if e.At < free[resource] {
			t.Fatalf("step %d takes %v, which is busy until %v: %+v", step, resource, free[resource], e)
		}
		free[resource] = e.End
	}
}

func criticalPathSumsToTheTime(t *rapid.T, result *scenario.Result) {
	path, reached := result.CriticalPath(), result.Setup
	for _, piece := range path.Pieces {
		if piece.From != reached {
			t.Fatalf("the critical path jumps from %v to %+v", reached, piece)
		}
		reached = piece.To
	}
	sum := engine.Time(0)
	for _, share := range path.Split {
		sum += share
	}
	if sum != result.Time || reached != result.Setup+result.Time {
		t.Fatalf("the critical path has %v, and the run %v", sum, result.Time)
	}
	m := result.Plan.Machine
	if m.Noise.Duration == 0 && path.Split[trace.Noise] > 0 || result.Topology.LinkCount() == 0 && path.Split[trace.Queueing] > 0 {
		t.Fatalf("the critical path blames what the machine lacks: %v", path.Split)
	}
}

func watchingChangesNothing(t *rapid.T, s scenario.Scenario, recorded *scenario.Result) {
	for _, s.TimingOnly = range []bool{false, true} {
		result, err := s.Execute(t.Context())
		if err != nil || !slices.Equal(result.Finish, recorded.Finish) || result.Messages != recorded.Messages || result.Bytes != recorded.Bytes {
			t.Fatalf("%s gives %+v, %v; recorded, it finishes at %v", s.Command("run"), result, err, recorded.Finish)
		}
	}
}

func rewindingEqualsReplaying(t *rapid.T, s scenario.Scenario, steps trace.Step) {
	step := trace.Step(rapid.Uint32().Draw(t, "step") * 2654435761 % uint32(steps+1))
	viewAfter := func(visited ...trace.Step) string {
		d, err := debugger.Open(s)
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close()
		for _, target := range visited {
			d.Seek(t.Context(), target)
		}
		text, _ := json.Marshal(d.View())
		return string(text)
	}
	if rewound, fresh := viewAfter(debugger.End, step), viewAfter(step); rewound != fresh {
		t.Fatalf("step %d differs after rewinding:\n%s\n%s", step, rewound, fresh)
	}
}
