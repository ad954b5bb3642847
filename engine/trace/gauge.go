package trace

import (
	"slices"
	"sort"
)

// GaugeKind tells a UI how to draw a gauge.
type GaugeKind string

// The kinds of gauge. All hold a value and cells that are ordered by key.
const (
	// Queue has a cell for each entry, keyed by order of arrival. Its value is their number.
	Queue GaugeKind = "queue"
	// Ring has a cell for each slot, keyed by slot number, and a head and a tail.
	Ring GaugeKind = "ring"
	// Counter has a value, and a cell for each thing that waits for a threshold.
	Counter GaugeKind = "counter"
	// Array has a cell for each run of elements, keyed by the local offset of its first.
	Array GaugeKind = "array"
)

// GaugeInfo declares a gauge.
type GaugeInfo struct {
	Name     string    `json:"name"`
	Kind     GaugeKind `json:"kind"`
	Rank     int       `json:"rank"`
	Capacity int       `json:"capacity"` // slots, elements or the largest value; 0 is unbounded
	// Group ties gauges that are drawn together, in order of declaration, such as a pipeline's stages.
	Group string `json:"group,omitempty"`
}

// Cell is one entry, slot, waiter or run of elements.
type Cell struct {
	Key       int    `json:"key"`
	Label     string `json:"label,omitempty"`
	State     string `json:"state,omitempty"` // a word or two: "free", "in flight", "unread"
	Threshold int    `json:"threshold,omitempty"`
	// An Array's run has Count elements, which are Origin, Origin+1, ... of the
	// whole array, and started on rank Home.
	Count  int `json:"count,omitempty"`
	Origin int `json:"origin"`
	Home   int `json:"home"`
}

// Update is one change of a gauge. It replaces the value, head and tail, then
// removes cells, then puts cells over whatever has their keys. The log keeps its slices.
type Update struct {
	Value, Head, Tail int
	Clear             bool
	Remove            []int
	Put               []Cell
}

// Reading is a gauge at one step.
type Reading struct {
	GaugeInfo
	Value   int    `json:"value"`
	Head    int    `json:"head"`
	Tail    int    `json:"tail"`
	Cells   []Cell `json:"cells"`
	More    int    `json:"more,omitempty"` // cells left out of a View
	Changed Step   `json:"changed"`
}

// Gauge is the history of one gauge.
type Gauge struct {
	GaugeInfo
	ID      int32
	updates []stepUpdate
	// A keyframe is taken once the changes since the last outweigh the cells, so
	// that both memory and the replay for one reading stay proportional to the work.
	keyframes []keyframe
	cells     []Cell
	changes   int
}

type stepUpdate struct {
	step Step
	Update
}

type keyframe struct {
	step    Step
	applied int
	cells   []Cell
}

// Declare adds a gauge, which is visible from its first update.
func (l *Log) Declare(info GaugeInfo) *Gauge {
	l.Lock()
	defer l.Unlock()
	g := &Gauge{GaugeInfo: info, ID: int32(len(l.gauges))}
	l.gauges = append(l.gauges, g)
	if l.keep {
		l.ranks[info.Rank].gauges = append(l.ranks[info.Rank].gauges, g)
	}
	return g
}

// AddUpdate records a change of g as the event e.
func (l *Log) AddUpdate(g *Gauge, update Update, e Event) Step {
	const leastChanges = 64
	l.Lock()
	defer l.Unlock()
	e.Kind, e.Unit, e.Rank = Change, g.ID, int32(g.Rank)
	step := l.add(&e)
	if !l.keep {
		return step
	}
	g.cells = update.apply(g.cells)
	if g.Kind == Queue {
		update.Value = len(g.cells)
	}
	g.updates = append(g.updates, stepUpdate{step, update})
	g.changes += 1 + len(update.Put) + len(update.Remove)
	if g.changes >= max(leastChanges, len(g.cells)/4) {
		g.keyframes = append(g.keyframes, keyframe{step, len(g.updates), slices.Clone(g.cells)})
		g.changes = 0
	}
	return step
}

// Gauge returns the gauge of a Change event's Unit.
func (l *Log) Gauge(id int32) *Gauge { return l.gauges[id] }

// Gauges returns a rank's gauges, among them any that are not visible yet.
func (l *Log) Gauges(rank int) []*Gauge { return l.ranks[rank].gauges }

func (g *Gauge) updatesBy(step Step) []stepUpdate {
	return g.updates[:countUpTo(g.updates, step, func(u *stepUpdate) Step { return u.step })]
}

// Value returns the gauge's value at a step, and whether it is visible by then.
func (g *Gauge) Value(step Step) (int, bool) {
	updates := g.updatesBy(step)
	if len(updates) == 0 {
		return 0, false
	}
	return updates[len(updates)-1].Value, true
}

// Read returns the gauge at a step, and whether it is visible by then.
func (g *Gauge) Read(step Step) (Reading, bool) {
	updates := g.updatesBy(step)
	if len(updates) == 0 {
		return Reading{}, false
	}
	var from keyframe
	if n := countUpTo(g.keyframes, step, func(k *keyframe) Step { return k.step }); n > 0 {
		from = g.keyframes[n-1]
	}
	cells := append([]Cell{}, from.cells...)
	for i := from.applied; i < len(updates); i++ {
		cells = updates[i].apply(cells)
	}
	last := updates[len(updates)-1]
	return Reading{GaugeInfo: g.GaugeInfo, Value: last.Value, Head: last.Head, Tail: last.Tail, Cells: cells, Changed: last.step}, true
}

func (u *Update) apply(cells []Cell) []Cell {
	if u.Clear {
		cells = cells[:0]
	}
	for _, key := range u.Remove {
		i := sort.Search(len(cells), func(i int) bool { return cells[i].Key >= key })
		if i == len(cells) || cells[i].Key != key {
			continue
		}
		// Queues mostly lose cells near their front, so close the gap from the nearer end.
		if i < len(cells)/2 {
			copy(cells[1:], cells[:i])
			cells = cells[1:]
		} else {
			cells = slices.Delete(cells, i, i+1)
		}
	}
	for _, cell := range u.Put {
		cells = overwrite(cells, cell)
	}
	return cells
}

func (c *Cell) end() int { return c.Key + max(c.Count, 1) }

// overwrite puts a cell in its place, trimming the runs that it partly covers.
func overwrite(cells []Cell, cell Cell) []Cell {
	first := sort.Search(len(cells), func(i int) bool { return cells[i].end() > cell.Key })
	past := sort.Search(len(cells), func(i int) bool { return cells[i].Key >= cell.end() })
	replacement := make([]Cell, 0, 3)
	if first < past && cells[first].Key < cell.Key {
		left := cells[first]
		left.Count = cell.Key - left.Key
		replacement = append(replacement, left)
	}
	replacement = append(replacement, cell)
	if first < past && cells[past-1].end() > cell.end() {
		right := cells[past-1]
		covered := cell.end() - right.Key
		right.Key, right.Origin, right.Count = cell.end(), right.Origin+covered, right.Count-covered
		replacement = append(replacement, right)
	}
	return slices.Replace(cells, first, past, replacement...)
}
