package catalog

import (
	"fabriclab/algorithms/pattern"
	"fabriclab/engine"
)

// job is a call as the Model sees it: p ranks, n bytes as the size parameter counts them, and radix k.
type job struct {
	*Model
	p, n, k, segment int
	// nearestLargest says that doubling sends its longest runs to the nearest ranks.
	nearestLargest bool
}

func (j job) lg() int { return pattern.Rounds(j.p, 2) }

// share is the largest of count pieces of the vector.
func (j job) share(count int) int { return (j.n + count - 1) / count }

// segments returns their size, and how many follow the first.
func (j job) segments() (size, further int) {
	if j.segment == 0 || j.segment >= j.n {
		return j.n, 0
	}
	return j.segment, (j.n - 1) / j.segment
}

// stream is the time between segments at a rank that receives one and sends it to some children.
func (j job) stream(size, children int) engine.Time {
	if j.Receive == "cpu" && children > 1 {
		// A send cannot start while the CPU takes in the next segment.
		return j.intake(size) + Times(children, j.turn(size))
	}
	return j.paced(size, Times(children, j.turn(size)), j.intake(size)+Times(children, j.SendOverhead))
}

// paced is the time between segments that take so long in the network and in a CPU. A CPU
// that is the slower falls behind, and must then copy each eager segment into place as well.
func (j job) paced(size int, network, cpu engine.Time) engine.Time {
	if cpu > network && j.Receive == "dma" && size <= j.EagerLimit {
		return cpu + j.copy(size)
	}
	return max(network, cpu)
}

// backlog estimates what a chain loses where CPUs receive. Its head sends faster than the
// others can pass segments on, and each of them takes in what has piled up before it sends.
// The pile grows steadily, so it is taken at half its final height.
func (j job) backlog(size, further int) engine.Time {
	if j.Receive != "cpu" || size > j.EagerLimit {
		return 0
	}
	return Times(max(j.p-2, 0), Times(further, j.stream(size, 1)-j.turn(size))/2)
}

// doubling is the rounds in which a run of blocks grows from one to count.
func (j job) doubling(block, count int) engine.Time {
	var total engine.Time
	for have := 1; have < count; have *= 2 {
		distance := have
		if j.nearestLargest {
			distance = count / 2 / have
		}
		total = min(total+j.at(distance).round(min(have, count-have)*block), engine.Horizon)
	}
	return total
}

// folded is the price of so many extra messages of n bytes and one reduction, if p is not a power of two.
func (j job) folded(messages int) engine.Time {
	if pattern.IsPowerOfTwo(j.p) {
		return 0
	}
	return Times(messages, j.message(j.n)) + j.reduce(j.n)
}

// halving is a reduce-scatter among the largest power of two of the ranks, and passes-1 ways back.
func (j job) halving(passes int) engine.Time {
	core := j.core()
	return Times(passes, j.doubling(j.share(core), core)) + j.reduce(j.n-j.n/core)
}

// widest returns the size of the largest full subtree under the root of a k-nomial tree of count ranks.
func (j job) widest(count int) int {
	width := 1
	for width <= (count-1)/j.k {
		width *= j.k
	}
	return width
}

// descent is the slowest way down a k-nomial tree of count ranks, where size gives the bytes for a subtree.
// It leads to the root's last full child, to a ragged one after that, or to one of its lower children.
func (j job) descent(count int, size func(subtree int) int) engine.Time {
	if count == 1 {
		return 0
	}
	width := j.widest(count)
	full, ragged, below := count/width-1, count%width, j.descent(width, size)
	var slowest engine.Time
	edge := j.edge(width)
	if full > 0 {
		slowest = Times(full-1, edge.turn(size(width))) + j.edge(full*width).message(size(width)) + below
	}
	busy := Times(full, edge.turn(size(width)))
	if ragged > 0 {
		slowest = max(slowest, busy+edge.message(size(ragged))+j.descent(ragged, size))
		busy += edge.turn(size(ragged))
	}
	if width > 1 {
		slowest = max(slowest, busy+below)
	}
	return min(slowest, engine.Horizon)
}

// ascent is the slowest way up a binomial tree, whose root takes its last child after all the others.
func (j job) ascent(count int, size func(subtree int) int, combining engine.Time) engine.Time {
	if count == 1 {
		return 0
	}
	j.k = 2
	width := j.widest(count)
	others, bytes := j.ascent(width, size, combining), size(count-width)
	last := others
	if count < 2*width {
		last = j.ascent(count-width, size, combining)
	}
	edge := j.edge(width)
	return min(max(last+edge.message(bytes)+combining, others+edge.absorb(bytes, combining)), engine.Horizon)
}

// absorb is the time between vectors at a rank that receives them one by one, and spends some time combining each.
func (j job) absorb(size int, combining engine.Time) engine.Time {
	if size > j.EagerLimit && j.handshake > 0 {
		return j.message(size) - j.SendOverhead - j.flight + combining
	}
	return max(j.Gap+j.bytes(size), j.intake(size)+combining)
}

// absorbEarly is absorb for a vector that has come before its receive, and so may have to be copied into place.
func (j job) absorbEarly(size int) engine.Time {
	if j.Receive == "dma" && size <= j.EagerLimit {
		return max(j.absorb(size, j.reduce(size)), j.intake(size)+j.copy(size)+j.reduce(size))
	}
	return j.absorb(size, j.reduce(size))
}

// oneByOne is the ring allgather and the pairwise all-to-all.
func (j job) oneByOne() engine.Time { return j.copy(j.n) + Times(j.p-1, j.at(j.p).round(j.n)) }

func (j job) blocksOf(ranks int) int { return ranks * j.n }
