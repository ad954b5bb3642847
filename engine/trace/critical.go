package trace

import (
	"slices"

	"fabriclab/engine"
)

// Path is the chain of causes that ends at some event: why it was no earlier.
type Path struct {
	Pieces []Piece // in order of time, without gaps
	Split  [ReasonCount]engine.Time
}

// Piece is a stretch of a path with one reason.
type Piece struct {
	Interval
	Reason Reason `json:"reason"`
	Step   Step   `json:"step"`
	Rank   int    `json:"rank"`
	// Message is set while the path is on its way from a message's source to Rank.
	Message MessageID `json:"message,omitempty"`
}

// CriticalPath follows causes back from an event, and accounts for all the time within the window.
func (l *Log) CriticalPath(step Step, window Interval) Path {
	var path Path
	now := window.To
	take := func(piece Piece, reason Reason, duration engine.Time) {
		if duration = min(duration, now-window.From); duration > 0 {
			piece.Interval, piece.Reason = Interval{now - duration, now}, reason
			path.Pieces = append(path.Pieces, piece)
			path.Split[reason] += duration
			now -= duration
		}
	}
	here, delay := Piece{Step: step}, NIC
	for step != 0 && now > window.From {
		e := l.Event(step)
		take(here, delay, now-max(e.End, e.At+e.Wire))
		here, delay = Piece{Step: step, Rank: int(max(e.Rank, 0))}, NIC
		if e.End == e.At {
			delay = e.Reason
		}
		inside := max(now-e.At, 0)
		wire := min(e.Wire, inside)
		noise := min(e.Noise, inside-wire)
		take(here, e.Reason, inside-wire-noise)
		take(here, Noise, noise)
		take(here, Wire, wire)
		step = e.Cause
		if e.Kind == Receive && step == l.Message(e.Message).Sent {
			m := l.Message(e.Message)
			flight := max(now-m.Depart, 0)
			latency := min(m.Latency, flight)
			wire := min(e.Lead, flight-latency)
			here.Message = e.Message
			take(here, Wire, wire)
			take(here, Queueing, flight-latency-wire)
			take(here, Latency, latency)
			// The bytes were counted in flight, so the sending NIC's span is passed over.
			here, delay = Piece{Step: step, Rank: int(m.Source)}, NIC
			step = l.Event(step).Cause
		}
	}
	take(here, delay, now)
	slices.Reverse(path.Pieces)
	return path
}
