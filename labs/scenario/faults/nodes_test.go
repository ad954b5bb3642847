package faults

import (
	"pgregory.net/rapid"

	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
)

func drawNodes(t *rapid.T, s *scenario.Scenario) {
	s.Placement = oneOf(t, "placement", "block cyclic random")
	for _, key := range [][2]string{
		{"ranks_per_node", "2 3 4"}, {"nics", "1 2"}, {"ports", "all"}, {"node_channels", "2"},
		{"node_latency", "0 5us"}, {"node_bandwidth", "100MB/s unlimited"},
	} {
		if rapid.Bool().Draw(t, "set "+key[0]) {
			s.Set = append(s.Set, key[0]+"="+oneOf(t, key[0], key[1]))
		}
	}
}

// resource is a link, a rank's CPU, or one side of one of a node's NICs or memory channels.
type resource struct {
	kind        string
	owner, copy int
	unit        int32
}

func resourceOf(plan *scenario.Plan, e *trace.Event) resource {
	switch {
	case e.Kind == trace.Hop:
		return resource{kind: "link", unit: e.Unit}
	case e.Lane == trace.CPU:
		return resource{kind: "cpu", owner: int(e.Rank), unit: e.Unit}
	}
	copies, rank := plan.Machine.NICs, int(e.Rank)
	if e.Unit == trace.MemoryUnit {
		copies = plan.Machine.NodeChannels
	}
	return resource{e.Lane.String(), plan.Placement.NodeOf(rank), plan.Placement.Slot(rank) % copies, e.Unit}
}

// nodesKeepTheirLaws checks that memory carries just the messages within nodes, and that each pair keeps its order.
func nodesKeepTheirLaws(t *rapid.T, result *scenario.Result) {
	log, nodeOf := result.Log, result.Plan.Placement.NodeOf
	latest := map[[2]int32]trace.Message{}
	for _, m := range log.Messages(log.Len()) {
		together := nodeOf(int(m.Source)) == nodeOf(int(m.Target))
		for _, step := range []trace.Step{m.Sent, m.Received} {
			if inMemory := log.Event(step).Unit == trace.MemoryUnit; m.Source != m.Target && inMemory != together {
				t.Fatalf("%+v: within a node is %v, but through memory is %v", m, together, inMemory)
			}
		}
		if mayOvertake(m, result) || m.Source == m.Target || log.Event(m.Sent).Unit%256 > 0 {
			continue
		}
		pair := [2]int32{m.Source, m.Target}
		if before := latest[pair]; before.Label == m.Label && before.Received > m.Received && !severalCPUs(result) {
			t.Fatalf("%+v overtakes %+v", m, before)
		}
		latest[pair] = m
	}
}

// mayOvertake holds for control packets, and among switches for the bare packets of the program traffic.
func mayOvertake(m trace.Message, result *scenario.Result) bool {
	return m.Label == "clear-to-send" || m.Label == "packet" && result.Plan.Machine.Switches.Modelled()
}

func severalCPUs(result *scenario.Result) bool { return result.Plan.Program.FixedRanks }
