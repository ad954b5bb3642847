package window

import (
	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// signal is an empty message of synchronisation, on which the target's NIC acts alone.
type signal struct {
	fabric.Message
	from, to  *Window
	act       func(*signal)
	contended bool // it asks for a lock
}

func (w *Window) newSignal(to *Window, label string, clock fabric.Clock, cause trace.Step, act func(*signal)) *signal {
	m := w.Comm.Fabric.Machine
	s := &signal{from: w, to: to, act: act}
	s.Message = fabric.Message{
		Costs: &fabric.Costs{Label: label, Protocol: true, Gap: m.Gap, Latency: m.Latency}, Carrier: s,
		From: w.Comm.Port(0, 0), To: to.Comm.Port(0, 0), Tag: trace.None, Step: cause, Clock: clock,
	}
	return s
}

// tell sends a signal from the program. It orders all that the rank has done before what its target does next.
func (w *Window) tell(rank int, label string, contended bool, act func(*signal)) {
	r := w.Comm.Process()
	w.endpoint.PayPosting()
	s := w.newSignal(w.peer(rank), label, r.Stamp(), r.Cause(), act)
	s.contended = contended
	s.send()
}

func (s *signal) send() { s.Send(s.from.Comm.Fabric.Sim.NewTicket()) }

// Sent implements fabric.Carrier.
func (*signal) Sent(engine.Time) {}

// Arrived implements fabric.Carrier. Only requests for a lock have an order worth exploring.
func (s *signal) Arrived() {
	if s.contended {
		s.to.layer.Arrive(s)
	} else {
		s.Deliver()
	}
}

// Ends implements reorder.Delivery.
func (s *signal) Ends() (source, target int) { return s.from.Comm.ID, s.to.Comm.ID }

// Rivals implements reorder.Delivery.
func (s *signal) Rivals(other *signal) bool {
	return s.to == other.to && (s.from.asking.exclusive || other.from.asking.exclusive)
}

// Deliver implements reorder.Delivery.
func (s *signal) Deliver() { s.act(s) }
