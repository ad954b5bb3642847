package triggered

import (
	"fmt"
	"slices"

	"fabriclab/algorithms/pattern"
	"fabriclab/fabric"
	"fabriclab/fabric/portals"
)

// A broadcast's first portal is the user's buffer. Each link has two more.
const userBuffer = 0

// link joins a rank to those that are one distance behind and ahead of it.
//
// Whatever the root, a k-nomial tree has only a few distances from parent to
// child. With a link for each, every counter and bounce buffer has one sender,
// so a new root's early message is never taken for the old root's.
type link struct {
	distance              int
	bounce                fabric.Buffer
	arrived, acknowledged *portals.Counter
	down, up              int // the portals of those counters
	arrivals, bounced     int // so far: expected from behind, and put into the bounce buffer ahead
}

type broadcast struct {
	node
	links []*link
	// fetched counts segments that are here; done counts all that must precede the host's return.
	fetched, done         *portals.Counter
	fetchedSoFar, doneDue int
}

// distances lists how far a child can be ahead of its parent, which is as far as some child of the root is.
func distances(size, radix int) []int { return pattern.Knomial(size, 0, radix).Children(nil, 0) }

func newBroadcast(n node) collectiveCall {
	b := &broadcast{node: n, fetched: n.NewCounter("fetched"), done: n.NewCounter("done")}
	for i, distance := range distances(n.Size(), n.radix) {
		l := &link{distance: distance, bounce: n.Fabric.Alloc(fabric.Byte, n.short), down: 1 + 2*i, up: 2 + 2*i}
		l.arrived = n.listen(l.down, fmt.Sprint("from rank ", b.behind(l)), l.bounce)
		l.acknowledged = n.listen(l.up, fmt.Sprint("acknowledged by rank ", b.ahead(l)), nothing)
		b.links = append(b.links, l)
	}
	return b.call
}

func (b *broadcast) call(args *arguments) {
	tree := pattern.Knomial(b.Size(), args.Root, b.radix)
	var parent *link
	if rank := tree.Parent(b.ID); rank != pattern.None {
		parent = b.between(rank, b.ID)
	}
	var children []*link
	for _, rank := range tree.Children(nil, b.ID) {
		children = append(children, b.between(b.ID, rank))
	}
	b.Expose(b.first+userBuffer, args.Data, b.done)
	if args.Data.Size() <= b.segment {
		b.pushShort(args.Data, parent, children)
	} else {
		b.pullLong(args.Data, parent, children)
	}
	b.done.Wait(b.doneDue)
}

// pushShort puts the data into each child's bounce buffer, which is there even if the child is late.
func (b *broadcast) pushShort(data fabric.Buffer, parent *link, children []*link) {
	for _, child := range children {
		if child.bounced > 0 {
			child.acknowledged.Wait(child.bounced)
		}
		child.bounced++
	}
	b.doneDue += len(children)
	if parent == nil {
		for _, child := range children {
			b.Do(counted(b.put(data, b.ahead(child), child.down), b.done))
		}
		return
	}
	parent.arrivals++
	b.doneDue++
	bounce := parent.bounce.Slice(0, data.Size())
	for _, child := range children {
		b.When(parent.arrived, parent.arrivals, counted(b.put(bounce, b.ahead(child), child.down), b.done))
	}
	b.When(parent.arrived, parent.arrivals, b.put(bounce, b.ID, userBuffer))
	// Once it is passed on and copied, the parent may fill the bounce buffer again.
	b.When(b.done, b.doneDue, b.notice(b.behind(parent), parent.up))
}

// pullLong lets each child get a segment once its parent has given notice of having it.
// One pair's gets complete in order, so a count says which segments are there.
func (b *broadcast) pullLong(data fabric.Buffer, parent *link, children []*link) {
	for offset := 0; offset < data.Size(); offset += b.segment {
		if parent != nil {
			parent.arrivals++
			b.fetchedSoFar++
			b.When(parent.arrived, parent.arrivals, portals.Op{
				Kind: portals.Get, Buffer: b.segmentAt(data, offset),
				Rank: b.behind(parent), Index: b.first + userBuffer, Offset: offset, Counter: b.fetched,
			})
		}
		for _, child := range children {
			b.When(b.fetched, b.fetchedSoFar, b.notice(b.ahead(child), child.down))
		}
		b.doneDue += len(children)
	}
	b.doneDue++
	b.When(b.fetched, b.fetchedSoFar, increment(b.done))
}

func (b *broadcast) ahead(l *link) int { return pattern.Ahead(b.ID, l.distance, b.Size()) }

func (b *broadcast) behind(l *link) int { return pattern.Behind(b.ID, l.distance, b.Size()) }

func (b *broadcast) between(parent, child int) *link {
	distance := pattern.Behind(child, parent, b.Size())
	return b.links[slices.IndexFunc(b.links, func(l *link) bool { return l.distance == distance })]
}
