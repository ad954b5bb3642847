package workload

import (
	"fmt"
	"math/bits"

	"fabriclab/algorithms/collective"
	"fabriclab/algorithms/collective/catalog"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/internal/units"
)

// vectors draws one rank's buffers in gauges. It knows no algorithm: it marks a call's input, and follows the
// lineage of the bytes. Nil vectors do nothing.
type vectors struct {
	w      *Workload
	rank   *fabric.Rank
	gauges map[string]*fabric.Gauge
	// hasScratch says that the present call has made scratch space. Any more only holds messages.
	hasScratch bool
}

const scratchName = "scratch"

// showsVectors reports whether somebody watches, and there is data to follow.
func (w *Workload) showsVectors() bool {
	return w.Recording() && !w.TimingOnly && w.Kind != catalog.Barrier && w.Size() <= fabric.MaxLineageRanks
}

func newVectors(w *Workload, r *fabric.Rank) *vectors {
	if !w.showsVectors() {
		return nil
	}
	return &vectors{w: w, rank: r, gauges: map[string]*fabric.Gauge{}}
}

// allocTraced makes a buffer that is not drawn, but through which data may pass.
func (w *Workload) allocTraced(t fabric.Type, count int) fabric.Buffer {
	b := w.Alloc(t, count)
	if w.showsVectors() {
		b.Trace()
	}
	return b
}

// begin shows a call's input, and empties the rest.
func (v *vectors) begin(call *collective.Call) {
	if v == nil {
		return
	}
	var data []fabric.Stretch
	if v.w.Kind != catalog.Bcast || v.rank.ID == call.Root {
		data = v.own(call.Data.Size(), 1)
	}
	blocks := 1
	if personalized(v.w.Kind) {
		blocks = v.w.Size()
	}
	v.hasScratch = false
	v.start("vector", call.Data, data)
	v.start("send buffer", call.Send, v.own(call.Send.Size(), blocks))
	v.start(scratchName, fabric.Buffer{}, nil)
	v.start("receive buffer", call.Recv, nil)
}

// own cuts the rank's data into blocks, each labelled with its number.
func (v *vectors) own(size, blocks int) []fabric.Stretch {
	stretches, each := make([]fabric.Stretch, blocks), size/blocks
	for i := range stretches {
		stretches[i] = fabric.Stretch{From: i * each, To: (i + 1) * each, Ranks: 1 << v.rank.ID, Label: i}
	}
	return stretches
}

// start draws a buffer from now on.
func (v *vectors) start(name string, b fabric.Buffer, input []fabric.Stretch) {
	id := v.rank.ID
	if b.Size() == 0 {
		if gauge := v.gauges[name]; gauge != nil {
			gauge.Update(v.rank.Cause(), trace.Update{Clear: true}, "Rank %d is done with its %s.", id, name)
		}
		return
	}
	if v.gauges[name] == nil {
		v.gauges[name] = v.rank.Declare(trace.GaugeInfo{Name: name, Kind: trace.Vector})
	}
	gauge, lineage := v.gauges[name], b.Trace()
	var drawn []fabric.Stretch
	lineage.Changed = func(move fabric.Move, brought []fabric.Stretch) {
		// The trace keeps every cell that it is given, so it gets only those that differ.
		update := trace.Update{Value: b.Size(), Clear: drawn == nil, Put: v.cells(notIn(drawn, lineage.Stretches))}
		for _, gone := range notIn(lineage.Stretches, drawn) {
			update.Remove = append(update.Remove, gone.From)
		}
		drawn = lineage.Stretches
		gauge.UpdateAtLine(update, "Rank %d %s.", id, v.tell(move, brought, name))
	}
	lineage.Spawned = func(scratch fabric.Buffer) {
		// A reduction's scratch space holds only what is about to be added.
		if !v.hasScratch && !v.w.Kind.Reduces() {
			v.hasScratch = true
			v.start(scratchName, scratch, nil)
		}
	}
	b.Mark(input)
}

// notIn returns the stretches that some others lack. Both are in order.
func notIn(others, stretches []fabric.Stretch) (lacked []fabric.Stretch) {
	for _, s := range stretches {
		for len(others) > 0 && others[0].From < s.From {
			others = others[1:]
		}
		if len(others) == 0 || others[0] != s {
			lacked = append(lacked, s)
		}
	}
	return lacked
}

func (v *vectors) cells(stretches []fabric.Stretch) []trace.Cell {
	cells := make([]trace.Cell, len(stretches))
	for i, s := range stretches {
		cell := trace.Cell{Key: s.From, Count: s.To - s.From, Origin: trace.None, Home: bits.TrailingZeros64(s.Ranks)}
		if personalized(v.w.Kind) {
			cell.Origin = s.Label
		}
		if v.w.Kind.Reduces() {
			cell.Ranks = ranksIn(s.Ranks)
		}
		cells[i] = cell
	}
	return cells
}

func ranksIn(set uint64) (ranks []int) {
	for ; set != 0; set &= set - 1 {
		ranks = append(ranks, bits.TrailingZeros64(set))
	}
	return ranks
}

// tell completes "Rank 0 ...".
func (v *vectors) tell(move fabric.Move, brought []fabric.Stretch, name string) string {
	size, ranks := 0, uint64(0)
	for _, s := range brought {
		size, ranks = size+s.To-s.From, ranks|s.Ranks
	}
	if size == 0 {
		return "starts with an empty " + name
	}
	what := fmt.Sprint(units.Size(size), " from ", fabric.RankList(ranksIn(ranks)))
	if v.w.Kind.Reduces() && bits.OnesCount64(ranks) > 1 {
		what = fmt.Sprint(units.Size(size), ", summed over ", fabric.RankList(ranksIn(ranks)), ",")
	}
	switch move {
	case fabric.Marked:
		return fmt.Sprintf("starts with %s of its own in its %s", units.Size(size), name)
	case fabric.Copied:
		return fmt.Sprintf("copies %s into its %s", what, name)
	case fabric.Combined:
		return fmt.Sprintf("adds %s to its %s", what, name)
	default:
		return fmt.Sprintf("now has %s in its %s", what, name)
	}
}
