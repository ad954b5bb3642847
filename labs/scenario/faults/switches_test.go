package faults

import (
	"strings"

	"pgregory.net/rapid"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
)

// drawSwitches never gives fewer channels than the default, so a deadlock is a fault.
func drawSwitches(t *rapid.T, s *scenario.Scenario) {
	if !rapid.Bool().Draw(t, "switches") {
		return
	}
	for _, key := range [][2]string{
		{"switch_buffer", "1 2 5 unlimited"}, {"routing", "minimal valiant adaptive"},
		{"virtual_channels", "auto 5"}, {"taper", "1 2"},
	} {
		s.Set = append(s.Set, key[0]+"="+oneOf(t, key[0], key[1]))
	}
}

func switchesKeepTheirBooks(t *rapid.T, result *scenario.Result) {
	if !result.Plan.Machine.Switches.Modelled() {
		return
	}
	packetsGoFromSourceToTarget(t, result)
	pairsArriveInOrder(t, result)
	log, size := result.Log, result.Plan.Machine.Switches.Buffer
	owners := map[int32]*trace.Buffer{}
	for _, b := range log.Buffers() {
		owners[b.Queue.ID] = b
		if left, _ := b.Queue.Value(log.Len()); left != 0 {
			t.Fatalf("%d packets are left in the %s", left, b.Queue.Name)
		}
		if b.Credits != nil {
			owners[b.Credits.ID] = b
			if credits, _ := b.Credits.Value(log.Len()); credits != size {
				t.Fatalf("the %s end at %d of %d", b.Credits.Name, credits, size)
			}
		}
	}
	spent, crossed := 0, 0
	for step, e := range events(log) {
		if e.Kind == trace.Hop {
			crossed++
		}
		b := owners[e.Unit]
		if e.Kind != trace.Change || b == nil || size == 0 {
			continue
		}
		held, _ := b.Queue.Value(step)
		credits := 0
		if b.Credits != nil {
			credits, _ = b.Credits.Value(step)
		}
		if credits < 0 || held+credits > size {
			t.Fatalf("step %d: the %s holds %d of %d, with %d credits out", step, b.Queue.Name, held, size, credits)
		}
		if strings.Contains(e.Text, "spends a credit") {
			spent++
		}
	}
	if size > 0 && spent != crossed {
		t.Fatalf("%d credits were spent on %d hops", spent, crossed)
	}
}

// packetsGoFromSourceToTarget holds each message to Kirchhoff's law, whatever ways its packets took.
func packetsGoFromSourceToTarget(t *rapid.T, result *scenario.Result) {
	log, nodeOf := result.Log, result.Plan.Placement.NodeOf
	for _, m := range log.Messages(log.Len()) {
		if result.Topology.LinkCount() == 0 {
			return
		}
		balance := map[int]int{}
		balance[nodeOf(int(m.Source))] += m.Size
		balance[nodeOf(int(m.Target))] -= m.Size
		for _, step := range m.Hops {
			link, _ := result.Topology.Link(int(log.Event(step).Unit))
			balance[link.From] -= log.Event(step).Size
			balance[link.To] += log.Event(step).Size
		}
		for vertex, bytes := range balance {
			if bytes != 0 {
				t.Fatalf("%+v leaves %d bytes at vertex %d", m, bytes, vertex)
			}
		}
	}
}

func pairsArriveInOrder(t *rapid.T, result *scenario.Result) {
	type stream struct {
		source, target, from, to, cpu int32
		label                         string
	}
	log, latest := result.Log, map[stream]engine.Time{}
	for _, m := range log.Messages(log.Len()) {
		if mayOvertake(m, result) {
			continue
		}
		key := stream{m.Source, m.Target, log.Event(m.Sent).Unit, log.Event(m.Received).Unit, 0, m.Label}
		// A GOAL rank's CPUs take their messages in side by side.
		if start := log.Event(log.Event(m.Sent).Cause); start.Kind == trace.Work {
			key.cpu = start.Unit
		}
		if m.Arrive < latest[key] {
			t.Fatalf("%+v overtakes a message that arrives at %v", m, latest[key])
		}
		latest[key] = m.Arrive
	}
}
