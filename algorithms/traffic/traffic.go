// Package traffic offers a network the standard synthetic patterns, to measure its latency and what it accepts.
package traffic

import (
	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// offer is one node's part. Time passes in slots, each as long as a packet takes on a link, and in each slot the
// node makes a packet with the probability load. A packet that the network has no room for waits at its source.
func (s *source) offer(r *fabric.Rank) {
	due := engine.Time(0)
	// > for each packet:
	for range s.packets {
		// > wait a random time, which the load sets
		due += s.idleSlots()
		r.Spend(due-r.Now(), trace.Compute, "waiting until its next packet is due")
		// > send it where the pattern says
		s.send(s.destination(s.index, s.random), due)
		due += s.slot
	}
	// > wait until my packets have arrived
	s.awaitArrivals()
}
