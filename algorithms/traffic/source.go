package traffic

import (
	"math/rand/v2"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// experiment is what the nodes of one run share.
type experiment struct {
	sources     []source
	destination destination
	idleScale   float64
	mostIdle    float64 // slots that just pass the end of time
	packets     int
	slot        engine.Time
	costs       fabric.Costs
	pool        engine.Pool[packet]
	meter
}

// source is one node, for which its first rank stands.
type source struct {
	*experiment
	rank          *fabric.Rank
	index         int
	random        *rand.Rand
	taken         bool // the NIC has started on the latest packet
	sent, arrived int
}

type packet struct {
	fabric.Message
	source *source
	made   engine.Time
}

// idleSlots draws the time until a slot makes a packet. The whole part of an exponential number is geometric.
func (s *source) idleSlots() engine.Time {
	return engine.Time(min(s.random.ExpFloat64()*s.idleScale, s.mostIdle)) * s.slot
}

var (
	forRoom     fabric.Waiter = fabric.Wait{For: "for the network to take its packet"}
	forArrivals fabric.Waiter = fabric.Wait{For: "for its packets to arrive"}
)

// send returns once the NIC has started on the packet.
func (s *source) send(to int, made engine.Time) {
	r, target, p := s.rank, s.sources[to].rank, s.pool.Get()
	size := r.Fabric.Machine.PacketSize
	r.Enter("Inject", target.ID, trace.None, size)
	p.Costs, p.Carrier, p.From, p.To = &s.costs, p, r.Port(0, 0), target.Port(0, 0)
	p.Size, p.Tag, p.Step = size, trace.None, r.Cause()
	p.source, p.made, s.taken = s, made, false
	p.Send(r.Ticket())
	for !s.taken {
		r.Block(forRoom)
	}
}

func (s *source) awaitArrivals() {
	s.rank.Enter("Await", trace.None, trace.None, trace.None)
	for s.arrived < s.packets {
		s.rank.Block(forArrivals)
	}
}

// Sent implements fabric.Carrier.
func (p *packet) Sent() {
	s := p.source
	s.taken = true
	s.sent++
	s.progress(s.sent, s.packets, s.rank.Now())
	s.rank.Wake(p.Step)
}

// Drains implements fabric.Carrier.
func (*packet) Drains(engine.Time) {}

// Arrived implements fabric.Carrier.
func (p *packet) Arrived() {
	s := p.source
	s.count(p.made, s.rank.Now())
	s.arrived++
	if s.arrived == s.packets {
		s.rank.Wake(p.Step)
	}
	s.pool.Put(p)
}
