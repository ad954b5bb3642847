package fabric

import "fabriclab/engine"

// setup is the one-time work before the clock starts.
type setup struct {
	arrived int
	end     engine.Time
}

// EndSetup waits, at no cost, until every rank has called it. The run's times count from that instant.
func (r *Rank) EndSetup() {
	f := r.Fabric
	if f.setup.arrived++; f.setup.arrived == f.Size() {
		f.setup.end, f.Messages, f.Bytes = r.Now(), 0, 0
		for id := range f.ranks {
			f.ranks[id].Wake(r.cause)
		}
	}
	for f.setup.arrived < f.Size() {
		r.Block(Wait{For: "for the other ranks to finish setting up", Anyone: true})
	}
}

// SetupEnd returns the instant from which the run's times count.
func (f *Fabric) SetupEnd() engine.Time { return f.setup.end }
