package redistribute

import (
	"iter"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

const element = fabric.Float64

// array is one rank's share of the array: before, after, and what it holds for others meanwhile.
type array struct {
	*plan
	rank           *fabric.Rank
	source, target fabric.Buffer
	held           map[*parcel]fabric.Buffer
	reorderCopies  int
	gauges         gauges
}

// places yields the runs of a buffer that hold a parcel. Without a layout, they follow one another.
func (a *array) places(p *parcel, in fabric.Buffer, l *layout) iter.Seq[fabric.Segment] {
	return func(yield func(fabric.Segment) bool) {
		next := 0
		a.runs(p, func(first, count int) bool {
			at := next
			if next += count; l != nil {
				at = l.offset(first)
			}
			return yield(fabric.Segment{Buffer: in.Range(at, at+count), Origin: first})
		})
	}
}

// view is some parcels as one buffer, each where it lies.
func (a *array) view(parcels []*parcel, where func(*parcel) (fabric.Buffer, *layout)) fabric.Buffer {
	f := a.rank.Fabric
	if f.TimingOnly {
		return fabric.Phantom(element, total(parcels))
	}
	parts := make([]iter.Seq[fabric.Segment], len(parcels))
	for i, p := range parcels {
		in, l := where(p)
		parts[i] = a.places(p, in, l)
		if l == nil && !f.Recording() {
			// Only a trace needs a packed parcel's origins.
			parts[i] = in.Pieces
		}
	}
	return fabric.Walk(element, total(parcels)*element.Size(), func(yield func(fabric.Segment) bool) {
		more := true
		for i := 0; more && i < len(parts); i++ {
			parts[i](func(s fabric.Segment) bool {
				more = yield(s)
				return more
			})
		}
	})
}

func (a *array) atSource(*parcel) (fabric.Buffer, *layout) { return a.source, &a.from }
func (a *array) atTarget(*parcel) (fabric.Buffer, *layout) { return a.target, &a.to }

// room returns a contiguous buffer for a parcel.
func (a *array) room(p *parcel) fabric.Buffer { return a.rank.Fabric.Alloc(element, p.count) }

func (a *array) packages(parcels []*parcel) []fabric.Buffer {
	rooms := make([]fabric.Buffer, len(parcels))
	for i, p := range parcels {
		rooms[i] = a.room(p)
	}
	return rooms
}

func (a *array) pack(p *parcel) fabric.Buffer {
	packed := a.room(p)
	a.reorder(packed, a.view([]*parcel{p}, a.atSource), "packing")
	a.showLeft(p)
	return a.view([]*parcel{p}, func(*parcel) (fabric.Buffer, *layout) { return packed, nil })
}

func (a *array) unpack(p *parcel, packed fabric.Buffer) {
	a.reorder(a.view([]*parcel{p}, a.atTarget), packed, "unpacking")
	a.showArrived(p)
}

func (a *array) reorder(to, from fabric.Buffer, text string) {
	to.CopyFrom(from)
	a.reorderCopies += from.Len()
	a.rank.Spend(a.rank.Fabric.Machine.CopyBandwidth.Times(from.Size()), trace.Copying, text)
}

// keep moves what a rank has for itself straight to its final places.
func (a *array) keep(p *parcel) {
	a.showLeft(p)
	a.rank.Copy(a.view([]*parcel{p}, a.atTarget), a.view([]*parcel{p}, a.atSource))
	a.showArrived(p)
}

// leaving is a message's contents where they lie: in the source array, or held on their way through.
func (a *array) leaving(parcels []*parcel) fabric.Buffer {
	a.showLeft(parcels...)
	return a.view(parcels, func(p *parcel) (fabric.Buffer, *layout) {
		if p.source == a.rank.ID {
			return a.atSource(p)
		}
		defer delete(a.held, p)
		return a.held[p], nil
	})
}

// landing is where a message's contents go: to their final places, or aside to be passed on.
func (a *array) landing(parcels []*parcel) fabric.Buffer {
	return a.view(parcels, func(p *parcel) (fabric.Buffer, *layout) {
		if p.target == a.rank.ID {
			return a.atTarget(p)
		}
		a.held[p] = a.room(p)
		return a.held[p], nil
	})
}
