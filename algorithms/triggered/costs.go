package triggered

import (
	"fabriclab/algorithms/collective"
	"fabriclab/algorithms/pattern"
	"fabriclab/engine"
)

// The models price each message as if it were alone on the network, and assume that arming keeps ahead of firing.

func (j job) treeBarrier(int) engine.Time {
	return j.command + times(j.rounds, 2*j.alpha+times(j.radix-2, j.gap))
}

func (j job) disseminationBarrier(int) engine.Time {
	return 2*j.command + times(j.rounds, j.alpha+times(j.radix-2, j.gap))
}

func (j job) recursiveDoublingBarrier(int) engine.Time {
	return 2*j.command + times(j.foldedRounds(), j.alpha)
}

func (j job) bcast(size int) engine.Time {
	if size <= j.segment {
		return 2*j.command + times(j.rounds, j.alpha+times(j.radix-2, j.gap)+times(j.radix-1, j.beta.Times(size)))
	}
	// A segment takes a notice, a get and its reply, and a rank serves its children in turn.
	children, levels := min(j.radix, j.ranks-1), 0
	for tree, rank := pattern.Kary(j.ranks, 0, j.radix), j.ranks-1; rank > 0; rank = tree.Parent(rank) {
		levels++
	}
	segment := times(children, j.beta.Times(j.segment)+2*j.gap)
	return 2*j.command + times(levels, 3*j.alpha) + times(j.segments(size)+levels-1, segment)
}

func (j job) allreduce(size int) engine.Time {
	round := times(j.segments(size), j.alpha+j.trigger) + j.beta.Times(size) + j.gamma.Times(size)
	return 2*j.command + times(j.foldedRounds(), round)
}

func (j job) segments(size int) int { return max((size+j.segment-1)/j.segment, 1) }

// foldedRounds counts the steps before and after the core's rounds too.
func (j job) foldedRounds() int {
	if pattern.NewFold(j.ranks).Extra > 0 {
		return j.rounds + 1
	}
	return j.rounds
}

var times = collective.Times
