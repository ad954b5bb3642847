package trace

// cellTree is a persistent treap of cells by key. An update copies only the paths that it
// changes, so every version of a gauge can be read at once, however many cells it has.
type cellTree struct {
	cell        *Cell
	left, right *cellTree
	size        int32
	made        Step // Only the update that made a node may change it.
}

func (t *cellTree) len() int {
	if t == nil {
		return 0
	}
	return int(t.size)
}

// priority scatters keys, which mostly come in order.
func (t *cellTree) priority() uint64 {
	const scatter = 0x9e3779b97f4a7c15
	x := uint64(t.cell.Key) * scatter
	return (x ^ x>>32) * scatter
}

func (t *cellTree) each(yield func(*Cell) bool) bool {
	return t == nil || t.left.each(yield) && yield(t.cell) && t.right.each(yield)
}

func (t *cellTree) last() *Cell {
	switch {
	case t == nil:
		return nil
	case t.right == nil:
		return t.cell
	}
	return t.right.last()
}

// edit makes the version of a tree that belongs to a step.
type edit Step

func (e edit) leaf(cell *Cell) *cellTree { return &cellTree{cell: cell, size: 1, made: Step(e)} }

func (e edit) with(t, left, right *cellTree) *cellTree {
	if t.made != Step(e) {
		if left == t.left && right == t.right {
			return t
		}
		t = e.leaf(t.cell)
	}
	t.left, t.right, t.size = left, right, int32(1+left.len()+right.len())
	return t
}

func (e edit) split(t *cellTree, key int) (below, rest *cellTree) {
	if t == nil {
		return nil, nil
	}
	if t.cell.Key < key {
		below, rest = e.split(t.right, key)
		return e.with(t, t.left, below), rest
	}
	below, rest = e.split(t.left, key)
	return below, e.with(t, rest, t.right)
}

func (e edit) join(low, high *cellTree) *cellTree {
	switch {
	case low == nil:
		return high
	case high == nil:
		return low
	case low.priority() > high.priority():
		return e.with(low, low.left, e.join(low.right, high))
	}
	return e.with(high, e.join(low, high.left), high.right)
}

func (e edit) apply(t *cellTree, u *Update) *cellTree {
	if u.Clear {
		t = nil
	}
	for _, key := range u.Remove {
		below, rest := e.split(t, key)
		_, above := e.split(rest, key+1)
		t = e.join(below, above)
	}
	for i := range u.Put {
		t = e.overwrite(t, &u.Put[i])
	}
	return t
}

func (c *Cell) end() int { return c.Key + max(c.Count, 1) }

// overwrite puts a cell in its place, trimming the runs that it partly covers.
func (e edit) overwrite(t *cellTree, cell *Cell) *cellTree {
	below, above := e.split(t, cell.end())
	if last := below.last(); last != nil && last.end() > cell.end() {
		right, covered := *last, cell.end()-last.Key
		right.Key, right.Origin, right.Count = cell.end(), right.Origin+covered, right.Count-covered
		above = e.join(e.leaf(&right), above)
	}
	below, _ = e.split(below, cell.Key)
	if last := below.last(); last != nil && last.end() > cell.Key {
		left := *last
		left.Count = cell.Key - left.Key
		below, _ = e.split(below, left.Key)
		below = e.join(below, e.leaf(&left))
	}
	return e.join(e.join(below, e.leaf(cell)), above)
}
