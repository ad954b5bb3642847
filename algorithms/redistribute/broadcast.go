package redistribute

import (
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// bundle is the parcels that cross one link together, in one message.
type bundle struct {
	neighbour int
	parcels   []*parcel
	// elements is all that it carries, and passing those that the receiver will send on.
	elements, passing int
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
	// What comes in one step leaves in the next, so two spaces serve in turn.
	spaces := [2]fabric.Buffer{fabric.Phantom(element, 0), fabric.Phantom(element, 0)}
	for i, r := range relays {
		a.announce(r)
		if needed := r.passing(); spaces[i%2].Len() < needed {
			spaces[i%2] = a.rank.Fabric.Alloc(element, needed)
		}
		requests, a.spare = requests[:0], spaces[i%2]
		for _, b := range r.in {
			requests = append(requests, c.Irecv(a.landing(b, a.room(b.passing)), b.neighbour, 0))
		}
		for _, b := range r.out {
			requests = append(requests, c.Isend(a.leaving(b), b.neighbour, 0))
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

func (r *relay) passing() (elements int) {
	for _, b := range r.in {
		elements += b.passing
	}
	return elements
}

// leaving is a message's contents where they lie: in the source array, or held on their way through.
func (a *array) leaving(b *bundle) fabric.Buffer {
	a.showLeft(b.parcels...)
	return a.view(b.elements, func(yield func(fabric.Segment) bool) {
		for i, more := 0, true; more && i < len(b.parcels); i++ {
			if p := b.parcels[i]; p.source == a.rank.ID {
				more = a.inArray(p, a.source, a.from, yield)
			} else {
				more = a.inRoom(p, p.held, yield)
			}
		}
	})
}

// landing is where a message's contents go: to their final places, or into a room to be passed on.
// It is walked when the message is delivered, and notes then where each parcel is held.
func (a *array) landing(b *bundle, room fabric.Buffer) fabric.Buffer {
	return a.view(b.elements, func(yield func(fabric.Segment) bool) {
		for i, at, more := 0, 0, true; more && i < len(b.parcels); i++ {
			if p := b.parcels[i]; p.target == a.rank.ID {
				more = a.inArray(p, a.target, a.to, yield)
			} else {
				p.held, at = room.Range(at, at+p.count), at+p.count
				more = yield(fabric.Segment{Buffer: p.held, Origin: trace.None})
			}
		}
	})
}
