package engine

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestBeltsFireEachEventAtItsTimeAndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sim := NewSim()
		ways := []func(Time, Handler){sim.At, sim.NewBelt().Add, sim.NewBelt().Add, sim.NewBelt().Add}
		var scheduled, fired [4][]key
		var schedule func(depth int)
		schedule = func(depth int) {
			for _, way := range rapid.SliceOfN(rapid.IntRange(0, 3), 0, 12/depth).Draw(t, "ways") {
				// The last belt's events are out of order, as the queue's are.
				delay := Time(3 * (way - 1))
				if way%3 == 0 {
					delay = Time(rapid.IntRange(0, 6).Draw(t, "delay"))
				}
				ways[way](sim.Now()+delay, handlerFunc(func() {
					fired[way] = append(fired[way], key{sim.Now(), sim.Current()})
					if depth < 3 {
						schedule(depth + 1)
					}
				}))
				scheduled[way] = append(scheduled[way], key{sim.Now() + delay, sim.issued})
			}
		}
		schedule(1)
		for before := sim.Now(); sim.Advance(1); before = sim.Now() {
			if sim.Now() < before {
				t.Fatalf("time went back from %v to %v", before, sim.Now())
			}
		}
		byTicket := func(a, b key) int { return cmp.Compare(a.ticket, b.ticket) }
		slices.SortFunc(fired[3], byTicket)
		for way := range 3 {
			slices.SortStableFunc(scheduled[way], func(a, b key) int { return cmp.Compare(a.at, b.at) })
		}
		for way := range ways {
			if !slices.Equal(fired[way], scheduled[way]) {
				t.Fatalf("way %d fired %v, want %v", way, fired[way], scheduled[way])
			}
		}
	})
}

func TestAConvoyHandlesEachItemOnceAtItsTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sim, added, handled := NewSim(), 0, 0
		var convoy *Convoy[Time]
		add := func() {
			for _, delay := range rapid.SliceOfN(rapid.IntRange(0, 3), 0, max(8-added/8, 0)).Draw(t, "delays") {
				convoy.Add(sim.Now()+Time(delay), sim.Now()+Time(delay))
				added++
			}
		}
		convoy = NewConvoy(sim, func(items []Time) {
			for _, due := range items {
				if due != sim.Now() {
					t.Fatalf("an item for %v is handled at %v", due, sim.Now())
				}
				handled++
				add()
			}
		})
		add()
		sim.Advance(1 << 20)
		if handled != added || sim.Fired() < int64(added) {
			t.Fatalf("%d items were added, %d handled and %d counted", added, handled, sim.Fired())
		}
	})
}
