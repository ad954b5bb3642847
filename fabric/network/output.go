package network

import "fabriclab/engine"

// output is where packets leave a switch: onto a link, or by a node's exit.
type output struct {
	network     *Switched
	free        engine.Time
	waiting     line
	credits     int  // of all its channels
	sending     bool // until the link is released
	id, backlog int32
	refused     int32 // an exit's packets that the NIC has not been able to take in
	far         inlet
	bytes       int
	busy        engine.Time
}

// serve starts the first packet in line that can go.
func (out *output) serve() {
	if out.id == NoLink {
		out.serveExit()
		return
	}
	if out.sending || out.credits == 0 {
		return
	}
	now := out.network.Sim.Now()
	for b := out.waiting.first; b != nil; b = b.after {
		if b.input.free > now {
			continue
		}
		p := b.first
		if target := out.roomiest(p); target != nil {
			out.network.pop(b)
			out.start(p, b, target)
			return
		}
	}
}

// roomiest returns the buffer with the most credits among those that a packet may enter, or nil if none has any.
func (out *output) roomiest(p *parcel) *buffer {
	// The credits and the channel make one number, whose maximum takes no branch to mispredict.
	const channelBits, lastChannel = 8, 1<<8 - 1
	most := 0
	for channel := int(p.firstChannel); channel < int(p.endChannel); channel++ {
		most = max(most, int(out.far.buffers[channel].credits)<<channelBits|(lastChannel-channel))
	}
	if most <= lastChannel {
		return nil
	}
	return &out.far.buffers[lastChannel-most&lastChannel]
}

// clearWay returns the next buffer for a packet that can cut through a buffer without joining any line, or nil.
func (out *output) clearWay(p *parcel, b *buffer) *buffer {
	in := b.input
	busy := bit(out.sending) | bit(out.waiting.first != nil) | bit(in.occupied != 0) | bit(in.free > p.Head)
	if busy != 0 || out.id == NoLink {
		return nil
	}
	return out.roomiest(p)
}

// start sends a packet from one buffer over the link, towards another.
func (out *output) start(p *parcel, from, to *buffer) {
	n := out.network
	now := n.Sim.Now()
	if pace := n.pace(out.id); pace != p.pace {
		p.retime(pace, &p.Portion)
	}
	out.free, out.sending = now+p.busy, true
	out.bytes += p.Size
	out.busy += p.busy
	from.hold(out.free)
	if p.record != nil {
		p.flow.Record(Crossing{
			Link: out.id, Backlog: out.backlog, Offset: p.Offset, Size: p.Size, Pace: p.pace,
			Queued: now - p.Head, End: out.free,
		})
		to.firstChannel, to.endChannel = p.firstChannel, p.endChannel
		n.showCredit(to, -1, p.flow)
	}
	to.credits--
	out.credits--
	delay := n.Machine.HopLatency
	p.Head, p.Tail = now+delay, max(p.Tail, now+p.spread)+delay
	p.bound = to
	p.hop++
	n.arrivals.Add(p.Head, p)
	n.releases.Add(out.free, passage{from, out})
}
