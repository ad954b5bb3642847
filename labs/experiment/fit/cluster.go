package fit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"fabriclab/internal/input"
)

// sharedMemoryLatency, in microseconds, is less than any network takes.
const sharedMemoryLatency = 0.65

// repeatSpread is how many times slower than another a table may be, and still count as a repeat of it.
const repeatSpread = 1.5

// path is one way between two ranks, with its measurements.
type path struct {
	withinNode bool
	tables     map[Kind][]*table
	rows       map[Kind][]row // the tables' medians
}

func placeName(withinNode bool) string {
	if withinNode {
		return "within a node"
	}
	return "between nodes"
}

// cluster is all that was measured.
type cluster struct {
	network, node *path
	unplaced      []*table // of bandwidth, which alone does not tell its path
	assumptions   []string
}

func newCluster() *cluster {
	newPath := func(withinNode bool) *path { return &path{withinNode, map[Kind][]*table{}, map[Kind][]row{}} }
	return &cluster{network: newPath(false), node: newPath(true)}
}

func (c *cluster) assume(format string, args ...any) {
	c.assumptions = append(c.assumptions, fmt.Sprintf(format, args...))
}

func (t *table) String() string { return fmt.Sprintf("%s:%d", input.Visible(t.file), t.line) }

// shortest is the figure for the shortest messages. A median leaves out a first row that was taken cold.
func (t *table) shortest() float64 {
	return median([]float64{t.rows[0].value, t.rows[1].value, t.rows[2].value})
}

// read adds a file's tables to a path, or with nil to the one that their figures suggest.
func (c *cluster) read(file, text string, known *path) error {
	tables, err := readTables(file, text)
	if err == nil {
		tables, err = c.usable(file, tables)
	}
	if err != nil {
		return err
	}
	for _, t := range tables {
		if t.kind == "" {
			if err := t.guessKind(); err != nil {
				return err
			}
			c.assume("The table at %v has no header, and by its shape gives %s.", t, t.kind)
		}
		switch {
		case known != nil:
			known.add(t)
		case t.kind == Bandwidth:
			c.unplaced = append(c.unplaced, t)
		case t.shortest() < sharedMemoryLatency:
			c.assume("The table at %v was taken within a node, since no network takes %.2fus. "+
				"If it was not, give it as --between-nodes.", t, t.shortest())
			c.node.add(t)
		default:
			c.network.add(t)
		}
	}
	return nil
}

func (p *path) add(t *table) { p.tables[t.kind] = append(p.tables[t.kind], t) }

// measured lists the paths that have a table of latency.
func (c *cluster) measured() []*path {
	return slices.DeleteFunc([]*path{c.network, c.node}, func(p *path) bool { return p.tables[Latency] == nil })
}

// merge leaves each path with at most one set of rows of each kind.
func (c *cluster) merge() error {
	paths := c.measured()
	if len(paths) == 0 {
		return errors.New("there is no table from osu_latency, and bandwidth alone cannot be fitted")
	}
	for _, t := range c.unplaced {
		p := slices.MinFunc(paths, func(a, b *path) int { return cmp.Compare(a.distance(t), b.distance(t)) })
		if len(paths) > 1 {
			c.assume("The bandwidth at %v was taken %s, since it is nearer to that latency's.", t, placeName(p.withinNode))
		}
		p.add(t)
	}
	for _, p := range []*path{c.network, c.node} {
		if p.tables[Latency] == nil && p.tables[Bandwidth] != nil {
			return fmt.Errorf("%v gives bandwidth %s, but no table gives latency there",
				p.tables[Bandwidth][0], placeName(p.withinNode))
		}
		if err := p.checkRepeats(); err != nil {
			return err
		}
		for _, kind := range []Kind{Latency, Bandwidth} {
			if repeats := len(p.tables[kind]); repeats > 1 {
				c.assume("The %d tables of %s %s are repeats, so each size has their median.",
					repeats, kind, placeName(p.withinNode))
			}
			p.rows[kind] = medians(p.tables[kind])
			if len(p.rows[kind]) > mostRows {
				return fmt.Errorf("the tables of %s have over %d sizes between them", kind, mostRows)
			}
		}
	}
	return nil
}

// distance compares a table of bandwidth with the rate of the path's longest message. Bytes a microsecond are MB/s.
func (p *path) distance(bandwidth *table) float64 {
	longest := p.tables[Latency][0].last()
	return math.Abs(math.Log(bandwidth.last().value * longest.value / float64(longest.size)))
}

func (p *path) checkRepeats() error {
	for _, t := range p.tables[Latency] {
		first := p.tables[Latency][0]
		if ratio := t.shortest() / first.shortest(); max(ratio, 1/ratio) > repeatSpread {
			return fmt.Errorf("the tables at %v and %v start at %.2fus and %.2fus, so they are not repeats; "+
				"keep one, or give the one from within a node as --within-node", first, t, first.shortest(), t.shortest())
		}
	}
	return nil
}

func medians(tables []*table) (rows []row) {
	bySize := map[int][]float64{}
	for _, t := range tables {
		for _, r := range t.rows {
			bySize[r.size] = append(bySize[r.size], r.value)
		}
	}
	for _, size := range slices.Sorted(maps.Keys(bySize)) {
		rows = append(rows, row{size, median(bySize[size])})
	}
	return rows
}
