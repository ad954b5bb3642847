package redistribute

import (
	"fabriclab/fabric/mpi"
)

// bundle is the parcels that cross one link together, in one message.
type bundle struct {
	neighbour int
	parcels   []*parcel
}

// relay is a rank's part in one step of the broadcasts.
type relay struct {
	step    int
	phase   int // the latest that has started
	keeps   []*parcel
	out, in []*bundle
}

// broadcast moves every parcel one hop a step, along its source's broadcast
// pattern. All that share a link in a step travel as one message, which is read
// from and written to the arrays themselves: there is no packing pass.
func broadcast(c *mpi.Comm, a *array, relays []*relay) {
	var requests []*mpi.Request
	for _, r := range relays {
		a.announce(r)
		requests = requests[:0]
		for _, b := range r.in {
			requests = append(requests, c.Irecv(a.landing(b.parcels), b.neighbour, 0))
		}
		for _, b := range r.out {
			requests = append(requests, c.Isend(a.leaving(b.parcels), b.neighbour, 0))
		}
		for _, p := range r.keeps {
			a.keep(p)
		}
		mpi.Waitall(requests...)
		for _, b := range r.in {
			a.landed(b.parcels)
		}
	}
}
