package network

import (
	"math/bits"

	"fabriclab/engine"
	"fabriclab/fabric/topology"
)

// parcel is a packet of the switched network.
type parcel struct {
	next  *parcel
	wants *output // its next link, or its exit
	// It may take the channels from firstChannel up to endChannel there.
	firstChannel, endChannel int32
	hop                      int32 // links crossed
	from, to                 int32
	bound                    *buffer // where the link that it is on leads
	route                    []int32
	classes                  []topology.Class // empty where any channel will do
	Portion
	timing
	latency  engine.Time // its message's, which is added after the last link
	flow     Flow
	sequence *sequence // nil if it may overtake
	number   uint64    // in its sequence
	stage    parcelStage
	record   *parcelRecord // nil unless the run is recorded
}

// inlet is an input: where a link, or a NIC, enters a switch. It sends one packet at a time.
type inlet struct {
	free     engine.Time
	buffers  []buffer
	occupied uint64 // a bit for each buffer that has packets
	turn     int32  // the buffer that goes first when it is next free
}

// buffer is the FIFO of one virtual channel of an input.
type buffer struct {
	first, last *parcel
	// before and after are its neighbours among the buffers that wait for its head's output.
	before, after *buffer
	input         *inlet
	feeder        *output // nil in an outlet
	outlet        *Outlet
	credits       int32 // the free places that its feeder knows of
	channel       int32
	// Its class has the channels from firstChannel up to endChannel. Only a recorded run keeps these and the rest.
	firstChannel, endChannel int32
	// starved is the time for which its feeder has been idle and without a credit for its class.
	starved, starvedSince engine.Time
}

func (b *buffer) mask() uint64 { return 1 << (b.channel & 63) }

func (b *buffer) id() BufferID {
	if b.outlet != nil {
		return BufferID{Link: NoLink, Channel: b.outlet.number}
	}
	return BufferID{Link: b.feeder.id, Channel: b.channel}
}

// arrive takes packets whose heads have reached the ends of their links.
func (n *Switched) arrive(packets []*parcel) {
	for _, p := range packets {
		n.enter(p, p.bound)
	}
}

// enter puts a packet in a buffer, and sends it on if nothing is in its way.
func (n *Switched) enter(p *parcel, b *buffer) {
	if p.hop == n.firstChoice() {
		n.choose(p)
	}
	if int(p.hop) == len(p.route) {
		p.wants = n.exit(p.to)
	} else {
		p.wants = n.link(p.route[p.hop])
		p.firstChannel, p.endChannel = 0, int32(n.channels)
		if len(p.classes) > 0 {
			p.firstChannel, p.endChannel = n.channelsOf(p.classes[p.hop])
		}
	}
	out := p.wants
	if target := out.clearWay(p, b); target != nil {
		out.start(p, b, target)
		return
	}
	p.next = nil
	out.backlog++
	b.input.occupied |= b.mask()
	if b.first != nil {
		b.last.next, b.last = p, p
	} else {
		b.first, b.last = p, p
		n.request(b)
		if bit(b.input.free <= n.Sim.Now())&bit(!out.sending) != 0 {
			out.serve()
		}
	}
	if p.record != nil && b.last == p {
		n.showWaiting(p, b)
	}
}

// request puts a buffer in line for the output that its new head wants.
func (n *Switched) request(b *buffer) {
	b.first.wants.waiting.add(b)
	if b.first.record != nil {
		b.first.record.starvedBefore = n.starvation(b.first)
	}
}

// pop takes the head out of a buffer.
func (n *Switched) pop(b *buffer) {
	p, in := b.first, b.input
	out := p.wants
	out.waiting.remove(b)
	out.backlog--
	// The output serves inputs in turn, however many channels each has.
	for rest := in.occupied &^ b.mask(); rest != 0; rest &= rest - 1 {
		if other := &in.buffers[bits.TrailingZeros64(rest)]; other.first.wants == out {
			out.waiting.remove(other)
			out.waiting.add(other)
		}
	}
	b.first = p.next
	if b.first != nil {
		n.request(b)
	} else {
		b.last = nil
		in.occupied &^= b.mask()
	}
	if p.record != nil {
		n.showLeaving(p, b)
	}
}

// hold keeps the buffer's input busy until a packet's last byte has left.
func (b *buffer) hold(until engine.Time) { b.input.free, b.input.turn = until, b.channel+1 }

// passage is a packet's way through a switch. Its output is nil if it leaves by an exit.
type passage struct {
	from *buffer
	out  *output
}

// release frees what packets have held, once their last bytes have left.
func (n *Switched) release(passages []passage) {
	for _, p := range passages {
		if out := p.out; out != nil {
			out.sending = false
			if out.waiting.first != nil {
				out.serve()
			}
		}
		n.vacate(p.from)
	}
}

// vacate frees the place and the input of a packet whose last byte has left a buffer.
func (n *Switched) vacate(b *buffer) {
	now, in := n.Sim.Now(), b.input
	if b.outlet == nil {
		n.credits.Add(now+n.Machine.HopLatency, b)
	}
	turn := int(in.turn)
	for rest := bits.RotateLeft64(in.occupied, -turn); rest != 0 && in.free <= now; rest &= rest - 1 {
		if head := in.buffers[(turn+bits.TrailingZeros64(rest))&63].first; head != nil {
			head.wants.serve()
		}
	}
	if b.outlet != nil {
		b.credits++
		b.outlet.resume()
	}
}

// credit brings a credit back to each buffer's feeder.
func (n *Switched) credit(buffers []*buffer) {
	for _, b := range buffers {
		if n.Recording {
			n.showCredit(b, +1, nil)
		}
		out := b.feeder
		b.credits++
		out.credits++
		if bit(!out.sending)&bit(out.waiting.first != nil) != 0 {
			out.serve()
		}
	}
}

// line is a list of buffers, in the order of their turns.
type line struct{ first, last *buffer }

func (l *line) add(b *buffer) {
	b.before, b.after = l.last, nil
	if l.last == nil {
		l.first = b
	} else {
		l.last.after = b
	}
	l.last = b
}

func (l *line) remove(b *buffer) {
	if b.before == nil {
		l.first = b.after
	} else {
		b.before.after = b.after
	}
	if b.after == nil {
		l.last = b.before
	} else {
		b.after.before = b.before
	}
}

// bit lets one branch stand for several tests, each of which would often be mispredicted.
func bit(holds bool) uint8 {
	if holds {
		return 1
	}
	return 0
}
