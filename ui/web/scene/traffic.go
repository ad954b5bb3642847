package scene

import (
	"fmt"
	"slices"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/engine/units"
	"fabriclab/labs/debugger"
)

// Bounds on what one frame or answer holds.
const (
	maxFlights = 1024
	maxSharers = 12
)

// Flight is a message on its route. Head and Tail count links from the source,
// in fractions; on the ideal network the whole way counts as one link.
type Flight struct {
	ID       trace.MessageID `json:"id"`
	Source   int32           `json:"source"`
	Target   int32           `json:"target"`
	Label    string          `json:"label"`
	Protocol bool            `json:"protocol,omitempty"`
	Route    []int32         `json:"route"`
	Head     float64         `json:"head"`
	Tail     float64         `json:"tail"`
	Packets  int             `json:"packets"`
}

// Flights places the messages of a View.
func Flights(r *debugger.Recording, view *debugger.View) []Flight {
	flights := []Flight{}
	r.Read(func(log *trace.Log) {
		for _, shown := range view.Messages[:min(len(view.Messages), maxFlights)] {
			m := log.Message(shown.ID)
			flight := Flight{
				ID: shown.ID, Source: m.Source, Target: m.Target, Label: describe(m), Protocol: m.Protocol,
				Route:   r.Topology.Route([]int32{}, int(m.Source), int(m.Target)),
				Packets: 1 + max(m.Size-1, 0)/max(r.Plan.Machine.PacketSize, 1),
			}
			if len(flight.Route) == 0 {
				flight.Head = onLink(view.Time-m.Depart, m.Latency)
				flight.Tail = min(flight.Head, onLink(view.Time-log.Event(m.Sent).End, m.Latency))
			} else {
				flight.place(log, m, view, r.Plan.Machine.HopLatency)
			}
			flights = append(flights, flight)
		}
	})
	return flights
}

// onLink keeps a packet clear of both ends of its link, so that each step visibly moves it.
func onLink(elapsed, transit engine.Time) float64 {
	const least, most = 0.42, 0.68
	share := min(max(float64(elapsed)/float64(max(transit, 1)), 0), 1)
	return least + (most-least)*float64(int(share*100))/100
}

// place finds the first and the last packet. A message's packets cross each link in order.
func (f *Flight) place(log *trace.Log, m *trace.Message, view *debugger.View, hopLatency engine.Time) {
	hops, links := m.HopsBy(view.Step), len(f.Route)
	position := func(link int, hop *trace.Event) float64 {
		transit := hopLatency
		if link == links-1 {
			transit = m.Latency - engine.Time(links-1)*hopLatency
		}
		return float64(link) + onLink(view.Time-hop.At, transit)
	}
	const atTheDoor = 0.31 // just outside its node, until a packet enters the first link
	f.Head, f.Tail = atTheDoor, atTheDoor
	crossed := make([]int, links)
	for _, step := range hops {
		hop := log.Event(step)
		link := slices.Index(f.Route, hop.Unit)
		if link < 0 {
			continue
		}
		if crossed[link]++; crossed[link] == 1 {
			f.Head = position(link, hop)
		}
		if crossed[link] == f.Packets {
			f.Tail = position(link, hop)
		}
	}
}

func describe(m *trace.Message) string {
	if m.Size == 0 {
		return m.Label
	}
	return units.Volume(m.Size) + " " + m.Label
}

// Sharer is a message that has used a link.
type Sharer struct {
	Text     string     `json:"text"`
	Step     trace.Step `json:"step"`     // where it last entered the link
	Received trace.Step `json:"received"` // 0 if it has not been
}

// Sharers names the latest messages to have used a link by a step, latest first.
func Sharers(log *trace.Log, link int, step trace.Step) []Sharer {
	sharers := []Sharer{}
	var seen []trace.MessageID
	for _, use := range slices.Backward(log.LinkUses(link, step)) {
		id := log.Event(use.Step).Message
		if slices.Contains(seen, id) {
			continue
		}
		m := log.Message(id)
		text := fmt.Sprintf("%d → %d: %s", m.Source, m.Target, describe(m))
		sharers = append(sharers, Sharer{text, use.Step, m.Received})
		if seen = append(seen, id); len(seen) == maxSharers {
			break
		}
	}
	return sharers
}
