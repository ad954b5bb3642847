// Package timing gives a native program's computation its simulated time.
//
// [Install] and [Flags] put a filter before the compiler's assembler, which makes the code count its own operations.
// [Inspect] reads from an executable whether all of it does. [Program.Choose] then settles a run's [Timing], which
// tells the shim what to read at each call, and gives each rank a [Timer] that turns those readings into time.
package timing

import (
	"errors"
	"fmt"

	"fabriclab/algorithms/program"
	"fabriclab/engine"
	"fabriclab/fabric"
	"fabriclab/fabric/check/poll"
)

// hostRate is the operations that the host is taken to do in a nanosecond of its CPU.
const hostRate = 8

// Timing is how one run's computation is timed. The zero value charges nothing.
type Timing struct {
	mode    program.Compute
	counter int64
	// why says why it is measured and not counted.
	why string
	// untimed is set in a run that must repeat itself whatever the compiler, the flags and the host.
	untimed bool
}

// Choose settles the timing of a run.
func (p Program) Choose(setup *program.Setup) (Timing, error) {
	t := Timing{mode: setup.Compute, counter: p.counter}
	switch {
	case t.mode == program.Counted && p.counter == 0:
		return t, errors.New("--compute counted needs a C or C++ program that lab or lab mpicc has compiled, " +
			"on x86-64 Linux; use --compute measured")
	case t.mode != program.Auto:
	case p.Declares:
		t.mode = program.Declared
	case p.counter != 0 && p.uncounted == "":
		t.mode = program.Counted
	default:
		t.mode, t.why = program.Measured, p.uncounted
	}
	if t.mode != program.Declared && (setup.Order != nil || setup.Unbuffered || setup.CheckAccesses) {
		t.mode, t.untimed = program.Declared, true
	}
	return t, nil
}

// Epoch returns the simulated date at the start of a run, in Unix seconds. The seed moves it on from New Year 2025.
func Epoch(seed uint64) int64 {
	const newYear, tenYears = 1_735_689_600, 315_532_800
	return newYear + int64(seed%tenYears)
}

// Word tells the shim what to read: 0 for nothing, -1 for the CPU's clock, or else the address of the counters.
func (t Timing) Word() int64 {
	switch t.mode {
	case program.Counted:
		return t.counter
	case program.Measured:
		return -1
	default:
		return 0
	}
}

// Report says how the computation was timed.
func (t Timing) Report(f *fabric.Fabric, report *program.Report) {
	report.Compute = t.mode
	note, rate := "", f.Machine.Get("flop_rate")
	switch {
	case t.untimed:
		note = "Computation takes no time in a replayed order, or with --check-accesses, unless the program declares it."
	case t.mode == program.Declared:
		note = "Computation is declared: it takes only the time that the program asks for."
	case f.Machine.FlopRate == 0:
		note = "Computation takes no time, because this machine's flop_rate is unlimited."
	case t.mode == program.Counted:
		note = fmt.Sprintf("Computation is counted: each instruction is an operation at %s. Counting ignores caches.", rate)
	default:
		note = "Computation is measured, so times vary from run to run: this computer's CPU time"
		if host := fmt.Sprint(hostRate, "Gflop/s"); host != rate {
			note += ", scaled from " + host + " to " + rate
		}
		note += "."
		if t.why != "" {
			note += " It is not counted because " + t.why + "."
		}
	}
	report.Notes = append(report.Notes, note)
}

// Timer charges one rank for its computation.
type Timer struct {
	Timing
	// excess is how far the latest stretches have passed what a bare loop would take, in operations.
	excess    int64
	readClock bool
}

const (
	// A loop that only waits does up to this many operations a pass. A measured one also refills the caches.
	bareCounted, bareMeasured = 256, 5000 * hostRate
	// slack is how many passes' worth may come at once, as when the host interrupts a measured one.
	slack = 100
	// untimedTick lets a program that times itself get on in an untimed run.
	untimedTick = engine.Microsecond
)

// Pay spends the time of the work that came before a call: operations if counted, and nanoseconds if measured.
func (t *Timer) Pay(r *fabric.Rank, work int64, readsClock bool) {
	if t.untimed && t.readClock && readsClock {
		poll.Between(r, untimedTick)
	}
	t.readClock = readsClock
	if work <= 0 {
		return
	}
	bare := int64(bareCounted)
	if t.mode == program.Measured {
		work, bare = work*hostRate, bareMeasured
	}
	duration := r.Fabric.Machine.FlopRate.Times(int(work))
	t.excess = max(t.excess+work-bare, 0)
	if t.excess <= slack*bare {
		poll.Between(r, duration)
		return
	}
	t.excess = 0
	r.Compute(duration)
}
