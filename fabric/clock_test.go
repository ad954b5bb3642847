package fabric

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// meetAll nests the ranks' exchanges, so that all have entered before the first leaves.
func meetAll(m *Meeting, ranks []*Rank) {
	if len(ranks) > 0 {
		ranks[0].Meet(m, func() { meetAll(m, ranks[1:]) })
	}
}

func TestClocksAgreeWithPlainVectors(t *testing.T) {
	const size = 5
	type vector [size]uint32
	type stamped struct {
		clock Clock
		want  vector
	}
	merge := func(a, b vector) vector {
		for i := range a {
			a[i] = max(a[i], b[i])
		}
		return a
	}
	rapid.Check(t, func(t *rapid.T) {
		f := &Fabric{ranks: make([]Rank, size), tracksOrder: true}
		var live [size]vector
		for id := range size {
			f.ranks[id].init(f, id)
			live[id][id] = 1
		}
		tick := func(id int) vector {
			before := live[id]
			live[id][id]++
			return before
		}
		stamps := []stamped{{f.Rank(0).Stamp(), tick(0)}}
		for range 60 {
			id, old := rapid.IntRange(0, size-1).Draw(t, "rank"), rapid.SampledFrom(stamps).Draw(t, "stamp")
			switch rapid.IntRange(0, 3).Draw(t, "act") {
			case 0:
				stamps = append(stamps, stamped{f.Rank(id).Stamp(), tick(id)})
			case 1:
				f.Rank(id).Observe(old.clock)
				live[id] = merge(live[id], old.want)
			case 2:
				other := rapid.SampledFrom(stamps).Draw(t, "other")
				stamps = append(stamps, stamped{old.clock.Merge(other.clock), merge(old.want, other.want)})
			case 3:
				var ranks []*Rank
				var known vector
				for _, member := range rapid.Permutation([]int{0, 1, 2, 3, 4}).Draw(t, "members")[id:] {
					ranks, known = append(ranks, f.Rank(member)), merge(known, tick(member))
				}
				meetAll(new(Meeting), ranks)
				for _, r := range ranks {
					live[r.ID] = merge(live[r.ID], known)
				}
			}
			all := slices.Clone(stamps)
			for id := range size {
				all = append(all, stamped{f.Rank(id).Clock(), live[id]})
			}
			for _, s := range all {
				for rank, want := range s.want {
					if got := s.clock.Tick(rank); got != want {
						t.Fatalf("rank %d's entry is %d, want %v", rank, got, s.want)
					}
				}
			}
		}
	})
}

func TestTicksAgreeWithPlainVectors(t *testing.T) {
	const size = 300
	rapid.Check(t, func(t *rapid.T) {
		tries, vectors := []*ticks{nil}, [][size]uint32{{}}
		for range 60 {
			a, b := rapid.IntRange(0, len(tries)-1).Draw(t, "a"), rapid.IntRange(0, len(tries)-1).Draw(t, "b")
			one := tick{rapid.Int32Range(0, size-1).Draw(t, "rank"), rapid.Uint32Range(0, 9).Draw(t, "count")}
			got, want := tries[a].merge(tries[b]).with(one), vectors[a]
			want[one.rank] = max(want[one.rank], one.count)
			var raised [size]uint32
			got.raise(raised[:])
			for rank := range want {
				want[rank] = max(want[rank], vectors[b][rank])
				if count := got.count(int32(rank)); count != want[rank] || raised[rank] != count {
					t.Fatalf("rank %d's entry is %d, and %d when raised, want %d", rank, count, raised[rank], want[rank])
				}
			}
			tries, vectors = append(tries, got), append(vectors, want)
		}
	})
}
