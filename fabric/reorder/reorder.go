// Package reorder lets exploration pick the order of one-sided deliveries.
// Those of one pair of ranks keep their order; those of different senders have none.
package reorder

import (
	"slices"

	"fabriclab/fabric"
)

// Delivery is an operation that has reached its target's NIC.
type Delivery[T any] interface {
	Ends() (source, target int)
	// Rivals reports whether the target could tell which of two deliveries came first.
	Rivals(other T) bool
	Deliver()
}

// Hold keeps deliveries back until nothing else can happen, so that a late sender can go first.
type Hold[T Delivery[T]] struct {
	Fabric *fabric.Fabric
	held   []T
}

// Arrive delivers at once, unless the run is being explored.
func (h *Hold[T]) Arrive(d T) {
	if h.Fabric.Order == nil {
		d.Deliver()
		return
	}
	h.held = append(h.held, d)
}

// Idle implements fabric.Idler. It delivers the oldest, or else a rival and all that its sender sent before it.
func (h *Hold[T]) Idle() bool {
	if len(h.held) == 0 {
		return false
	}
	source, target := h.held[0].Ends()
	sources, positions := []int{source}, []int{0}
	for i, d := range h.held {
		if from, to := d.Ends(); to == target && !slices.Contains(sources, from) && d.Rivals(h.held[0]) {
			sources, positions = append(sources, from), append(positions, i)
		}
	}
	chosen := h.Fabric.Choose(fabric.Choice{Kind: "delivery", Rank: target, Options: sources})
	var due []T
	kept := h.held[:0]
	for i, d := range h.held {
		if from, to := d.Ends(); i <= positions[chosen] && from == sources[chosen] && to == target {
			due = append(due, d)
		} else {
			kept = append(kept, d)
		}
	}
	h.held = kept
	for _, d := range due {
		d.Deliver()
	}
	return true
}
