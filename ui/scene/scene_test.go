package scene

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fabriclab/engine/trace"
	"fabriclab/labs/debugger"
	"fabriclab/labs/scenario"
)

func recorded(t *testing.T, s scenario.Scenario) *debugger.Recording {
	r, err := debugger.Record(s)
	if err != nil {
		t.Fatal(err)
	}
	r.Reach(t.Context(), debugger.End)
	return r
}

func TestRoundsOfAnFFTAreAButterfly(t *testing.T) {
	log := recorded(t, scenario.Scenario{Program: "fft/binary-exchange", Ranks: 16}).Log
	graph := Rounds(log)
	if len(graph.Rounds) != 4 || len(graph.Edges) != 64 {
		t.Fatalf("%d edges in %q", len(graph.Edges), graph.Rounds)
	}
	for _, edge := range graph.Edges {
		if edge.Source^edge.Target != 8>>edge.Round {
			t.Errorf("%+v does not flip its round's bit", edge)
		}
	}
	for _, pair := range Traffic(log, log.Len()).Pairs {
		if bits.OnesCount(uint(pair.Source^pair.Target)) != 1 || pair.Messages != 1 {
			t.Errorf("%+v is no exchange of a hypercube", pair)
		}
	}
}

func TestRoundsWithoutPhasesFollowCauses(t *testing.T) {
	log := recorded(t, scenario.Scenario{Program: "bcast/binomial", Ranks: 8}).Log
	for i := range log.Messages(log.Len()) {
		log.Message(trace.MessageID(i + 1)).Phase = ""
	}
	var senders [3]int
	for _, edge := range Rounds(log).Edges {
		senders[edge.Round]++
	}
	if senders != [3]int{1, 2, 4} {
		t.Errorf("the rounds have %v messages", senders)
	}
}

func TestFlightsOnlyMoveForwards(t *testing.T) {
	for _, shape := range []string{"ideal", "ring:8", "fattree:4"} {
		r := recorded(
			t,
			scenario.Scenario{
				Program:  "allreduce/recursive-doubling",
				Ranks:    8,
				Topology: shape,
				Params:   []string{"size=16KiB"},
			},
		)
		last, stretched := map[trace.MessageID]Flight{}, false
		for step := range r.Len() {
			for _, f := range Flights(r, new(r.View(step, 0))) {
				if before := last[f.ID]; f.Head.Since < before.Head.Since || f.Tail.Since < before.Tail.Since ||
					f.Tail.Link > f.Head.Link ||
					f.Head.Link >= max(len(f.Route), 1) {
					t.Fatalf("%s, step %d: %+v follows %+v", shape, step, f, before)
				}
				last[f.ID], stretched = f, stretched || f.Head != f.Tail
			}
		}
		if !stretched {
			t.Errorf("%s: no long message spreads over its route", shape)
		}
	}
}

func TestOnlyLinksThatWouldCrossANodeOrALinkAreBowed(t *testing.T) {
	for shape, want := range map[string]int{"torus:4x3": 2 * (4 + 3), "mesh:4x4": 0, "ring:8": 0, "hypercube:3": 0, "hypercube:4": 16, "fattree:4": 0} {
		bowed := 0
		for _, cable := range Lay(recorded(t, scenario.Scenario{Program: "barrier/dissemination", Topology: shape}).Topology).Cables {
			if cable.Bowed {
				bowed++
			}
		}
		if bowed != want {
			t.Errorf("%s has %d bowed links, not %d", shape, bowed, want)
		}
	}
}

func TestMarkupInAHandoutStaysText(t *testing.T) {
	var flat func(Prose) string
	flat = func(p Prose) string {
		text := p.Href + p.Text
		for _, child := range p.Children {
			text += flat(child)
		}
		if p.Tag == "" {
			return text
		}
		return p.Tag + "(" + text + ")"
	}
	got := flat(
		ReadMarkdown("# T\n\n<b>x</b> [a](javascript:f) [b](https://example.org/) `a\\*` \\* &lt;\n\n<script>f</script>\n"),
	)
	if want := "div(h1(T)p(<b>x</b> span(a) a(https://example.org/b) code(a\\*) * <)pre(<script>f</script>\n))"; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestHistoryHoldsWhatTheServerWouldSendAtEveryStep(t *testing.T) {
	failing := filepath.Join(t.TempDir(), "failing.star")
	text := "comm = MPI.COMM_WORLD\nfor i in range(25):\n  print(i)\ncomm.barrier()\nif comm.rank == 0:\n  fail('here')\ncomm.recv()\n"
	if err := os.WriteFile(failing, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, s := range []scenario.Scenario{
		{Program: "alltoall/linear", Ranks: 4, Topology: "ring:4", Params: []string{"size=9KiB"}},
		{Program: "redistribute/broadcast", Ranks: 4, Topology: "torus:2x2"},
		{Program: "stream", Topology: "ideal", Params: []string{"transport=fm", "iterations=4"}},
		{Program: "stream", Params: []string{"transport=rotating", "iterations=2"}},
		{Program: failing, Ranks: 3},
	} {
		r, lists := recorded(t, s), map[string][]Entry{}
		_ = History(r, func(e Entry) error { lists[e.List] = append(lists[e.List], e); return nil })
		for step := range r.Len() + 1 {
			state := At(debugger.Cursor{Recording: r, Step: step, Rank: 1, Element: trace.None}, nil)
			view := state.View
			links := listAt[debugger.LinkView](lists["links"], step)
			for i, link := range view.Links {
				if link.Message != 0 && i < len(links) && links[i].Busy <= link.Busy {
					links[i].Busy = link.Busy
				}
			}
			gauges := []trace.Reading{}
			for _, outline := range listAt[GaugeOutline](lists["gauges"], step) {
				outline.Cells = []trace.Cell{}
				for _, cell := range listAt[*trace.Cell](lists[outline.List], step) {
					outline.Cells = append(outline.Cells, *cell)
				}
				gauges = append(gauges, outline.Reading)
			}
			same := func(name string, got, want any) {
				a, _ := json.Marshal(got)
				if b, _ := json.Marshal(want); !slices.Equal(a, b) {
					t.Fatalf("%s, step %d, %s:\n got %s\nwant %s", s.Program, step, name, a, b)
				}
			}
			same("links", links, view.Links)
			same("gauges", gauges, view.Gauges)
			same("stack", listAt[any](lists["stack 1"], step), []any{view.Stack})
			for name, want := range map[string]any{
				"events": view.Events, "ranks": view.Ranks, "output": view.Output, "findings": view.Findings,
				"flights": state.Flights, "pairs": Traffic(r.Log, step).Pairs,
			} {
				same(name, listAt[any](lists[name], step), want)
			}
			for _, link := range links {
				listed := listAt[Sharer](lists[fmt.Sprint("queued ", link.ID)], step)
				for _, passed := range listAt[Sharer](lists[fmt.Sprint("sharers ", link.ID)], step) {
					if !slices.ContainsFunc(listed, func(s Sharer) bool { return s.ID == passed.ID }) {
						listed = append(listed, passed)
					}
				}
				sharers, more := Sharers(r.Log, link.ID, step)
				same("sharers", listed[:min(len(listed), MaxSharers)], sharers)
				same("more sharers", len(listed) > MaxSharers, more)
			}
		}
	}
}

func listAt[T any](entries []Entry, step trace.Step) []T {
	list := []T{}
	for _, e := range entries {
		if e.From <= step && step < e.Until {
			list = append(list, e.Value.(T))
		}
	}
	return list
}

func TestAStateHoldsTheStartsOfLongArrays(t *testing.T) {
	r := recorded(t, scenario.Scenario{Program: "redistribute/direct", Ranks: 8, Params: []string{"length=8000"}})
	whole, cells := r.View(r.Len(), 0).Gauges, 0
	for i, gauge := range At(debugger.Cursor{Recording: r, Step: r.Len(), Element: trace.None}, nil).View.Gauges {
		if len(gauge.Cells)+gauge.More != len(whole[i].Cells)+whole[i].More {
			t.Errorf("%s has %d cells and %d more", gauge.Name, len(gauge.Cells), gauge.More)
		}
		cells += len(gauge.Cells)
	}
	if cells != maxArrayCells {
		t.Errorf("the state has %d cells", cells)
	}
}
