package network

import "fabriclab/engine"

// Flow is a Message on the switched network, which can hold its sender back.
type Flow interface {
	Message
	// Source returns the outlet of the NIC that sends it, and how it is to be treated.
	Source() (*Outlet, Manner)
	// Stall says that the NIC has a packet ready, and no room for it.
	Stall()
	// Drain says that the outlet has taken the message's last packet, and when its last byte leaves the NIC.
	Drain(at engine.Time)
}

// Manner is what a message is excused from.
type Manner struct {
	Urgent    bool // it goes between the packets of the NIC's other messages
	Unordered bool // it may overtake its pair's other messages
}

// Outlet is the buffer through which one NIC feeds its switch, and the messages that the NIC has started on.
type Outlet struct {
	network *Switched
	number  int32
	input   inlet
	buffer  [1]buffer
	// Only the first of the ordinary messages emits packets. Urgent ones are here only while they wait for room.
	ordinary, urgent emissions
	stalled          bool
	drained          engine.Time // when the last byte of the latest message left
}

// NewOutlet returns an outlet for a NIC to keep.
func (n *Switched) NewOutlet() *Outlet {
	o := &Outlet{network: n, number: n.outlets}
	n.outlets++
	o.buffer[0] = buffer{input: &o.input, outlet: o, credits: n.room}
	o.input.buffers = o.buffer[:]
	return o
}

// emission is a message that has packets still to leave its NIC.
type emission struct {
	flow   Flow
	outlet *Outlet
	Header
	Manner
	planned engine.Time // when its first byte would leave if the NIC never stalled
	leaves  engine.Time // the same, moved on by the stalls so far
	offset  int
	route   []int32
	next    *emission
}

type emissions struct{ first, last *emission }

func (all *emissions) add(e *emission) {
	e.next = nil
	if all.first == nil {
		all.first = e
	} else {
		all.last.next = e
	}
	all.last = e
}

// Send implements Network. It also takes a message to the sender's own node, if Loops.
func (n *Switched) Send(m Message, leaves engine.Time) int {
	e := n.emissions.Get()
	e.flow, e.Header = m.(Flow), m.Header()
	e.outlet, e.Manner = e.flow.Source()
	e.planned, e.leaves, e.offset = leaves, leaves, 0
	e.route = n.minimalRoute(e.route[:0], e.From, e.To)
	if !e.Urgent {
		e.outlet.ordinary.add(e)
	}
	if e.Urgent || e.outlet.ordinary.first == e {
		e.schedule()
	}
	return len(e.route)
}

// Loops reports whether there are links from a node to itself.
func (n *Switched) Loops() bool { return n.looper != nil }

// schedule has a message's first packet leave, behind the bytes of the message before.
func (e *emission) schedule() {
	n := e.outlet.network
	if !e.Urgent {
		e.leaves = max(e.leaves, e.outlet.drained)
	}
	n.starts.Add(max(e.leaves, n.Sim.Now()), e)
}

// Fire emits the packet that the NIC's pace has brought out, if there is room for it.
func (e *emission) Fire() {
	o := e.outlet
	switch {
	case o.buffer[0].credits > 0:
		e.emit()
	case e.Urgent:
		o.urgent.add(e)
	default:
		o.stalled = true
		e.flow.Stall()
	}
}

// resume gives a place that has come free to a packet that waits for one.
func (o *Outlet) resume() {
	if e := o.urgent.first; e != nil {
		o.urgent.first = e.next
		e.emit()
	} else if o.stalled {
		o.stalled = false
		o.ordinary.first.emit()
	}
}

func (e *emission) emit() {
	o := e.outlet
	n, now := o.network, o.network.Sim.Now()
	e.leaves = now - e.Pace.Times(e.offset)
	p := n.packets.Get()
	p.flow, p.from, p.to, p.latency = e.flow, e.From, e.To, e.Latency
	p.hop, p.classes, p.sequence = 0, p.classes[:0], nil
	p.Offset, p.Size = e.offset, min(e.Size-e.offset, n.Machine.PacketSize)
	p.Last = p.Offset+p.Size == e.Size
	p.retime(n.Machine.LinkBandwidth, &p.Portion)
	if p.Last {
		p.route, e.route = e.route, p.route
	} else {
		p.route = append(p.route[:0], e.route...)
	}
	p.Head, p.Tail = now, e.leaves+e.Pace.Times(p.Offset+Charged(p.Size))
	if !e.Unordered {
		n.number(p)
	}
	if n.Recording {
		n.startRecord(p, e)
	}
	e.offset += p.Size
	if p.Last {
		e.finish(p.Tail)
	} else {
		n.Sim.At(e.leaves+e.Pace.Times(e.offset), e)
	}
	n.travelling++
	o.buffer[0].credits--
	n.enter(p, &o.buffer[0])
}

// finish ends a message whose last byte leaves at a time, and starts the next.
func (e *emission) finish(at engine.Time) {
	o := e.outlet
	if !e.Urgent {
		o.drained, o.ordinary.first = at, e.next
		if e.next != nil {
			e.next.schedule()
		}
	}
	e.flow.Drain(at)
	o.network.emissions.Put(e)
}
