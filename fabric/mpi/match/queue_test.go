package match

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "fabriclab/internal/seeded"
)

func TestQueueAgreesWithALinearSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var queue Queue[*Envelope]
		var list, known []*Envelope
		field := rapid.SampledFrom([]int32{0, 1, 2, 3, 4, 5, 6, 7, Any})
		for range 300 {
			e := &Envelope{rapid.Int32Range(0, 2).Draw(t, "context"), field.Draw(t, "source"), field.Draw(t, "tag")}
			if rapid.Bool().Draw(t, "push") {
				queue.Push(*e, e)
				list, known = append(list, e), append(known, e)
				continue
			}
			if len(known) > 0 && rapid.Bool().Draw(t, "an earlier entry") {
				e = known[rapid.IntRange(0, len(known)-1).Draw(t, "which")]
				// Requests come from a pool, so one that has left may come back.
				if !slices.Contains(list, e) && rapid.Bool().Draw(t, "again") {
					queue.Push(*e, e)
					list = append(list, e)
				} else {
					queue.Remove(e)
					list = slices.DeleteFunc(list, func(stored *Envelope) bool { return stored == e })
				}
				continue
			}
			var want *Envelope
			if i := slices.IndexFunc(list, func(stored *Envelope) bool { return stored.Matches(*e) }); i >= 0 {
				want = list[i]
				list = slices.Delete(list, i, i+1)
			}
			if got := queue.Take(*e); got != want || queue.Len() != len(list) {
				t.Fatalf("%v takes %v, want %v", *e, got, want)
			}
		}
	})
}
