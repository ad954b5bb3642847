package binding

import (
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
)

// use is a region that a call reads or writes, and lab's copy of it.
type use struct {
	region
	data      fabric.Buffer
	memory    fabric.Memory // of data
	receiving bool
	sorted    []datatype.Run
	span      datatype.Run
	// What follows is set while a pending operation owns it.
	call     string
	place    *trace.Place
	before   []byte
	guard    *mpi.Guard[*use]
	reported bool
}

// in returns what a region holds.
func (c *call) in(r region) fabric.Buffer { return c.load(c.use(r, false)) }

// out returns room for what a region is to get.
func (c *call) out(r region) fabric.Buffer { return c.use(r, true).data }

// inOut is both.
func (c *call) inOut(r region) fabric.Buffer { return c.load(c.use(r, true)) }

func (c *call) newUse(r region, receiving bool) *use {
	u := c.spareUses.Get()
	*u = use{region: r, receiving: receiving, sorted: datatype.Sorted(r.runs), span: datatype.Span(r.runs)}
	u.data = u.memory.Wrap(fabric.Byte, c.process.Borrow(r.size, receiving && !c.sized))
	if r.item != nil {
		u.data = r.item.Describe(u.data)
	}
	if receiving && datatype.Repeats(u.sorted) {
		c.refuse("check the displacements, strides and counts", "would store twice into some bytes of %s",
			c.nameOf(r.argument))
	}
	return u
}

// use is newUse for the present call, checked against its other buffers and the operations under way.
func (c *call) use(r region, receiving bool) *use {
	u := c.newUse(r, receiving)
	for _, other := range c.uses {
		if (receiving || other.receiving) && datatype.Overlap(u.sorted, other.sorted) {
			c.world.ReportOverlap()
		}
	}
	if !c.planning {
		c.checkInUse(u)
	}
	c.uses = append(c.uses, u)
	return u
}

func (c *call) load(u *use) fabric.Buffer {
	c.readInto(u.data.Bytes(), u.runs)
	c.loaded = append(c.loaded, u)
	return u.data
}

// tradable lets one message take or replace a buffer's bytes. A small one is copied as fast.
func (c *call) tradable(b fabric.Buffer) fabric.Buffer {
	const least = 4 << 10
	memory, _ := b.Memory()
	memory.Tradable = b.Size() >= least && !c.process.Watched
	return b
}

// recycle gives up some uses whose operation is over, and the call too once it returns. A watched run may yet show them.
func (c *call) recycle(uses []*use) {
	if c.process.Watched {
		return
	}
	c.recycled = true
	for _, u := range uses {
		if u.data != (fabric.Buffer{}) { // A request may stand twice in an array.
			c.process.Return(u.data.Bytes())
			*u = use{}
			c.spareUses.Put(u)
		}
	}
}

// whole is a limit on delivery that none reaches.
const whole = 1 << 62

// deliver stores up to limit bytes of what some uses have received.
func (c *call) deliver(uses []*use, limit int) {
	for _, u := range uses {
		if u.receiving {
			c.process.Write(datatype.Prefix(u.runs, limit), u.data.Bytes())
			c.noteDelivery(u, limit)
		}
	}
}
