package engine

import "fabriclab/internal/units"

// Time and Pace are defined in package units, which also reads and writes them.
type (
	// Time is an instant or a duration of simulated time, in picoseconds.
	Time = units.Time
	// Pace is the time that one byte or one operation takes, in femtoseconds.
	Pace = units.Pace
)

// The units of Time.
const (
	Picosecond  = units.Picosecond
	Nanosecond  = units.Nanosecond
	Microsecond = units.Microsecond
	Millisecond = units.Millisecond
	Second      = units.Second
)

// Horizon is the end of simulated time. A run that would pass it halts.
const Horizon = units.Horizon

// Seconds converts a non-negative number of seconds, saturating just past the Horizon.
func Seconds(s float64) Time { return units.Seconds(s) }
