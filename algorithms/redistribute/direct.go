package redistribute

import (
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// direct packs a message for each target, sends them all at once, and unpacks what comes.
func direct(c *mpi.Comm, a *array, outgoing, incoming []*parcel) {
	a.makeRoomToPack()
	requests, inbox := make([]*mpi.Request, 0, len(incoming)+len(outgoing)), make([]fabric.Buffer, len(incoming))
	for i, p := range incoming {
		inbox[i] = a.room(p.count)
		requests = append(requests, c.Irecv(inbox[i], p.source, 0))
	}
	c.Phase("packing and sending")
	for _, p := range outgoing {
		if p.target == c.Rank() {
			a.keep(p)
		} else {
			requests = append(requests, c.Isend(a.pack(p), p.target, 0))
		}
	}
	mpi.Waitall(requests...)
	c.Phase("unpacking")
	for i, p := range incoming {
		a.unpack(p, inbox[i])
	}
}

func planDirect(p *plan, ranks int) strategy {
	outgoing, incoming := make([][]*parcel, ranks), make([][]*parcel, ranks)
	// Each rank starts with the targets after itself, so that they do not all begin on rank 0.
	for _, later := range []bool{true, false} {
		for _, parcel := range p.parcels {
			if parcel.target > parcel.source == later {
				outgoing[parcel.source] = append(outgoing[parcel.source], parcel)
			}
			if later && parcel.source != parcel.target {
				incoming[parcel.target] = append(incoming[parcel.target], parcel)
			}
		}
	}
	return strategy{
		main:   func(c *mpi.Comm, a *array) { direct(c, a, outgoing[c.Rank()], incoming[c.Rank()]) },
		phases: [][]*parcel{p.parcels}, steps: min(len(p.parcels), 1), cost: largest(p.parcels),
	}
}
