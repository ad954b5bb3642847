package network

import "fabriclab/engine"

// parcelStage says what a parcel does when it next fires.
type parcelStage uint8

const (
	nearing parcelStage = iota // it has left the last buffer, and is on its way to the NIC
	refused                    // it waits for the NIC
	landing                    // the NIC is storing the last bytes of its pair's last packet
)

// sequence puts one pair of nodes' packets back in order, since channels and detours let them overtake.
// It lives for as long as the pair has bytes under way.
type sequence struct {
	sent, passed, landed uint64
	tail                 engine.Time        // of the latest packet that was passed on
	early                map[uint64]*parcel // They take no room in a buffer, or they could block the one they wait for.
}

// number gives a packet its place among its pair's.
func (n *Switched) number(p *parcel) {
	ends := [2]int32{p.from, p.to}
	s := n.sequences[ends]
	if s == nil {
		s = n.sequenced.Get()
		*s = sequence{early: s.early}
		n.sequences[ends] = s
	}
	p.sequence, p.number = s, s.sent
	s.sent++
}

// serveExit takes packets from all inputs at once: the NICs are what limits a node.
func (out *output) serveExit() {
	n := out.network
	now := n.Sim.Now()
	for b := out.waiting.first; b != nil && out.refused < n.room; {
		if b.input.free > now {
			b = b.after
			continue
		}
		// Taking a packet moves only the buffers of its own input, and those go to the back.
		p, next := b.first, b.after
		for next != nil && next.input == b.input {
			next = next.after
		}
		n.pop(b)
		b.hold(now + p.busy)
		n.releases.Add(b.input.free, passage{from: b})
		n.travelling--
		n.reorder(p)
		b = next
	}
}

// reorder passes a packet on to the NIC once those before it have been.
func (n *Switched) reorder(p *parcel) {
	now, s := n.Sim.Now(), p.sequence
	p.Head, p.Tail = now, max(p.Tail, now+p.spread)
	if s == nil {
		n.pass(p)
		return
	}
	if p.number != s.passed {
		if s.early == nil {
			s.early = map[uint64]*parcel{}
		}
		s.early[p.number] = p
		return
	}
	for p != nil {
		s.passed++
		s.tail = max(s.tail, p.Tail, now)
		p.Tail = s.tail
		n.pass(p)
		if len(s.early) == 0 {
			return
		}
		p = s.early[s.passed]
		delete(s.early, s.passed)
	}
}

func (n *Switched) pass(p *parcel) {
	now := n.Sim.Now()
	if p.record != nil {
		p.record.Queued += now - p.Head
		p.record.Detour = engine.Time(len(p.route)-p.record.minimalHops) * n.Machine.HopLatency
	}
	p.Head, p.Tail = now+p.latency, p.Tail+p.latency
	p.stage = nearing
	n.deliveries.Add(p.Head, p)
}

// Fire offers the packet to its receiver.
func (p *parcel) Fire() {
	exit := p.wants
	n, before := exit.network, p.stage
	if before == landing {
		n.forget(p)
		return
	}
	if !p.flow.Deliver(p, &p.Portion) {
		if before == nearing {
			p.stage = refused
			exit.refused++
		}
		return
	}
	if s := p.sequence; s != nil && s.landed+1 == s.sent && p.Tail > n.Sim.Now() {
		// A packet that is sent now could still land first, by a shorter way.
		p.stage = landing
		n.Sim.At(p.Tail, p)
	} else {
		n.forget(p)
	}
	if before == refused {
		exit.refused--
		exit.serveExit()
	}
}

func (n *Switched) forget(p *parcel) {
	if s := p.sequence; s != nil {
		s.landed++
		if s.landed == s.sent {
			delete(n.sequences, [2]int32{p.from, p.to})
			n.sequenced.Put(s)
		}
	}
	n.packets.Put(p)
}
