package collective

import "fabriclab/engine"

// Network returns what the host algorithms' models take for a message's flight and
// for each of its bytes, so that an offloaded algorithm's model starts from the same.
func (w *Workload) Network() (flight engine.Time, perByte engine.Pace) {
	m := modelOf(w.Fabric)
	return m.flight, m.beta
}

// Times multiplies, stopping at the end of simulated time.
func Times(count int, each engine.Time) engine.Time { return times(count, each) }
