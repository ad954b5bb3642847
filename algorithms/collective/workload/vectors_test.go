package workload_test

import (
	"slices"
	"testing"

	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
)

func TestAMoveRedrawsOnlyTheBlocksThatItChanges(t *testing.T) {
	const ranks = 16
	result, err := scenario.Scenario{Program: "alltoall/pairwise", Ranks: ranks}.Record(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	log := result.Log
	gauges := log.Gauges(0)
	received := gauges[slices.IndexFunc(gauges, func(g *trace.Gauge) bool { return g.Name == "receive buffer" })]
	kept := map[*trace.Cell]bool{}
	for step := range log.Len() + 1 {
		for cell := range received.Cells(step) {
			kept[cell] = true
		}
	}
	if last, _ := received.Read(log.Len()); len(kept) != ranks || len(last.Cells) != ranks {
		t.Errorf("the trace keeps %d cells and ends with %d, for %d blocks", len(kept), len(last.Cells), ranks)
	}
}
