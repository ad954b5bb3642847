package network

import (
	"math"
	"math/rand/v2"

	"fabriclab/engine"
	"fabriclab/fabric/topology"
)

// Switched is the Network of input-queued switches, which pass whole packets and cut through.
//
// Each link ends in an input with one buffer for each virtual channel. A packet leaves when it is at the head of its
// buffer, its input is not sending another, its output is free, and the output has a credit: a free place in a buffer
// of the next input. A credit comes back a hop after a packet's last byte has left that place.
//
// A NIC feeds a buffer of the same size, its [Outlet], and stalls while that is full. At the far end, packets are
// put back in order and passed to the NIC, and wait in the network while the NIC has a buffer's worth to take in.
// Its messages must be [Flow]s.
type Switched struct {
	wiring
	router
	room       int32 // of a buffer
	links      [][]*output
	exits      []*output
	sequences  map[[2]int32]*sequence
	sequenced  engine.Pool[sequence]
	packets    engine.Pool[parcel]
	emissions  engine.Pool[emission]
	arrivals   *engine.Convoy[*parcel] // of packets at the ends of links
	credits    *engine.Convoy[*buffer]
	releases   *engine.Convoy[passage] // of links and inputs
	starts     *engine.Belt            // of messages
	deliveries *engine.Belt
	travelling int // packets between an outlet and an exit
	outlets    int32
	shown      int // packets that the watcher has been told of
}

func newSwitched(w wiring) *Switched {
	figures := w.Machine.Switches
	n := &Switched{
		wiring: w, room: math.MaxInt32, sequences: map[[2]int32]*sequence{},
		links: make([][]*output, (w.Topology.LinkCount()+linksPerPage-1)/linksPerPage),
		exits: make([]*output, w.Nodes),
	}
	if figures.Buffer > 0 {
		n.room = int32(min(figures.Buffer, math.MaxInt32))
	}
	n.classes = topology.ChannelsNeeded(w.Topology, figures.Detours())
	n.channels = figures.Channels
	if n.channels == 0 {
		n.channels = n.classes
	}
	n.classifier, _ = w.Topology.(topology.Classifier)
	n.looper, _ = w.Topology.(topology.Looper)
	if figures.Detours() {
		n.detourer, _ = w.Topology.(topology.Detourer)
		n.random = rand.NewPCG(w.Seed, detourStream)
	}
	n.arrivals, n.credits = engine.NewConvoy(w.Sim, n.arrive), engine.NewConvoy(w.Sim, n.credit)
	n.releases, n.starts, n.deliveries = engine.NewConvoy(w.Sim, n.release), w.Sim.NewBelt(), w.Sim.NewBelt()
	return n
}

// link returns the output that feeds a link. It is made on first use, so memory follows the links in use.
func (n *Switched) link(id int32) *output {
	if page := n.links[uint32(id)/linksPerPage]; page != nil && page[uint32(id)%linksPerPage] != nil {
		return page[uint32(id)%linksPerPage]
	}
	return n.newLink(id)
}

func (n *Switched) newLink(id int32) *output {
	page := &n.links[id/linksPerPage]
	if *page == nil {
		*page = make([]*output, linksPerPage)
	}
	out := &output{network: n, id: id, credits: int(n.room) * n.channels}
	out.far.buffers = make([]buffer, n.channels)
	for channel := range out.far.buffers {
		out.far.buffers[channel] = buffer{input: &out.far, feeder: out, channel: int32(channel), credits: n.room}
	}
	(*page)[id%linksPerPage] = out
	return out
}

// exit returns the output that leads to a node's NICs.
func (n *Switched) exit(node int32) *output {
	if n.exits[node] == nil {
		n.exits[node] = &output{network: n, id: NoLink}
	}
	return n.exits[node]
}

func (n *Switched) outputs(yield func(*output) bool) {
	for _, page := range n.links {
		for _, out := range page {
			if out != nil && !yield(out) {
				return
			}
		}
	}
}

// Load implements Network.
func (n *Switched) Load(id int) (int, engine.Time) {
	if page := n.links[id/linksPerPage]; page != nil && page[id%linksPerPage] != nil {
		return page[id%linksPerPage].bytes, page[id%linksPerPage].busy
	}
	return 0, 0
}

// ResetLoads implements Network.
func (n *Switched) ResetLoads() {
	for out := range n.outputs {
		out.bytes, out.busy = 0, 0
	}
}

// Used implements Network.
func (n *Switched) Used(yield func(id int) bool) {
	for out := range n.outputs {
		if out.bytes > 0 && !yield(int(out.id)) {
			return
		}
	}
}

// Channels returns the virtual channels that a link has, and those that would keep the routes free of deadlock.
func (n *Switched) Channels() (have, need int) { return n.channels, n.classes }

// Jam is a full buffer, and the packet at its head.
type Jam struct {
	Buffer BufferID
	Head   Message
}

// Circle is for a run that has come to rest. If packets are left, it returns their number, and buffers that
// each wait for room in the next, and the last for room in the first.
func (n *Switched) Circle() (circle []Jam, stuck int) {
	if n.travelling == 0 {
		return nil, 0
	}
	var b *buffer
	for out := range n.outputs {
		b = out.waiting.first
		if b != nil {
			break
		}
	}
	for seen := map[*buffer]int{}; ; {
		if start, again := seen[b]; again {
			return circle[start:], n.travelling
		}
		seen[b] = len(circle)
		circle = append(circle, Jam{b.id(), b.first.flow})
		b = &b.first.wants.far.buffers[b.first.firstChannel]
	}
}
