package race

import (
	"fmt"
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric/check"
)

// mistake identifies a flaw in two ranks' protocol. One missing acknowledgement
// lets data and flags race at several lines, and only the first is reported.
type mistake struct {
	kind      trace.FindingKind
	low, high int
}

func (s *shadow) report(bytes extent, earlier, later *Access) {
	first, second := earlier, later
	if leads(later, earlier) {
		first, second = later, earlier
	}
	finding := trace.Finding{Kind: trace.RDMARace, Hint: hint(first, second)}
	if first.Local && second.Stream == nil {
		finding.Kind = trace.BufferInUse
	}
	key := mistake{finding.Kind, min(first.Rank, second.Rank), max(first.Rank, second.Rank)}
	if s.detector.reported[key] {
		return
	}
	s.detector.reported[key] = true
	finding.Message = fmt.Sprintf(
		"%s and %s both use %s, and nothing orders them\nin this run %s came first, but only by timing",
		first, second, s.describe(bytes), earlier)
	if finding.Kind == trace.BufferInUse {
		finding.Message = fmt.Sprintf("%s uses %s while %s may be using them", second, s.describe(bytes), first)
	}
	s.detector.fabric.Report(finding.At(first.Rank, first.Place).At(second.Rank, second.Place))
}

// leads picks the access that a finding names first, whichever came first in time.
func leads(a, b *Access) bool {
	switch {
	case (a.Stream == nil) != (b.Stream == nil):
		return b.Stream == nil
	case a.Write != b.Write:
		return a.Write
	}
	return a.Place != nil && b.Place != nil && a.Place.Line < b.Place.Line
}

func hint(first, second *Access) string {
	switch {
	case first.Counted && second.Counted && first.Write && second.Write && first.Rank != second.Rank:
		return "one put overwrites the other: to sum them use an atomic, " +
			"and to keep both give each its own offset or portal"
	case first.Counted:
		return "give the earlier operation a counter, and make the later access wait for it, " +
			"with Wait or as a trigger; a buffer that every round reuses needs an acknowledgement, " +
			"or one copy for each round"
	case second.Follows != nil && second.Follows == first.Stream:
		return "wait for the read first: as in verbs without a fence, a read may see a write that is posted after it"
	case first.Local && first.Epoch:
		return "leave the buffer alone until the next Fence, Flush or Unlock completes the operation"
	case first.Local:
		return "use the buffer only after an acknowledgement that proves the operation done, " +
			"or else after waiting for its completion"
	case first.Epoch && second.Stream == nil:
		return "put a Fence between them; with locks, complete the operation and then synchronise, " +
			"or take an exclusive lock for both"
	case first.Epoch:
		return "conflicting accesses need separate epochs: put a Fence between them, use exclusive locks, " +
			"or use Accumulate with one operator"
	case second.Stream == nil:
		return "write the data before its flag, poll for the flag before reading, " +
			"and wait for an acknowledgement before writing there again; " +
			"local completion and sleeping prove nothing about the target"
	}
	return "give each rank bytes of its own, use an atomic operation, or flush the first and then tell the second rank"
}

// String names the access: "rank 0's Put at halo.c:12".
func (a *Access) String() string {
	what := a.Call
	switch {
	case what != "":
	case a.Write:
		what = "own store"
	default:
		what = "own read"
	}
	return fmt.Sprintf("rank %d's %s%s", a.Rank, what, check.At(a.Place))
}

func (s *shadow) describe(bytes extent) string {
	whole := name{text: "buffer"}
	for _, n := range slices.Backward(s.names) {
		if n.meet(bytes) == bytes {
			whole = n
			break
		}
	}
	return fmt.Sprintf("bytes %d..%d of rank %d's %s",
		bytes.from-whole.from, bytes.to-1-whole.from, s.owner.ID, whole.text)
}
