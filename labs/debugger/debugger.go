// Package debugger is a cursor over a run: step, back, seek, the View, and the
// command language. The terminal, the browser and scripts all drive this one.
package debugger

import (
	"context"
	"fmt"
	"sync"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
)

// Debugger is safe for concurrent use, so that two UIs can share it.
type Debugger struct {
	mutex   sync.Mutex
	cursor  Cursor
	changes signal
}

// Cursor is where a debugger stands.
type Cursor struct {
	Recording *Recording
	Step      trace.Step
	Rank      int
}

// Open starts a debugger at step 0 of a scenario. Its errors are bad usage.
func Open(s scenario.Scenario) (*Debugger, error) {
	recording, err := Record(s)
	if err != nil {
		return nil, err
	}
	return &Debugger{cursor: Cursor{Recording: recording}}, nil
}

// Close stops the engine.
func (d *Debugger) Close() { d.Cursor().Recording.Close() }

// Cursor returns where the debugger stands now.
func (d *Debugger) Cursor() Cursor {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.cursor
}

// Changed returns a channel that is closed at the next change. Take it before reading the state.
func (d *Debugger) Changed() <-chan struct{} { return d.changes.next() }

func (d *Debugger) update(change func(*Cursor)) {
	d.mutex.Lock()
	change(&d.cursor)
	d.mutex.Unlock()
	d.changes.raise()
}

// View returns the state at the cursor.
func (d *Debugger) View() View {
	c := d.Cursor()
	return c.Recording.View(c.Step, c.Rank)
}

// Seek moves to a step, or as near as the run goes. A cancelled context stops it where the engine has got to.
func (d *Debugger) Seek(ctx context.Context, step trace.Step) {
	recording := d.Cursor().Recording
	reached := recording.Reach(ctx, max(step, 0))
	d.update(func(c *Cursor) {
		if c.Recording == recording {
			c.Step = reached
		}
	})
}

// Move goes some steps forwards, or backwards if steps is negative.
func (d *Debugger) Move(ctx context.Context, steps int) {
	d.Seek(ctx, trace.Step(min(max(int(d.Cursor().Step)+steps, 0), int(End))))
}

// SeekTime moves to the last step that is not after t.
func (d *Debugger) SeekTime(ctx context.Context, t engine.Time) {
	const stride = 4096
	recording := d.Cursor().Recording
	for step, length := trace.Step(0), trace.Step(0); ; {
		recording.Read(func(log *trace.Log) { step, length = log.StepAt(t), log.Len() })
		if step < length || recording.Reach(ctx, length+stride) == length {
			d.Seek(ctx, step)
			return
		}
	}
}

// Select makes a rank the one whose source and gauges are shown.
func (d *Debugger) Select(rank int) error {
	if ranks := d.Cursor().Recording.Plan.Ranks; rank < 0 || rank >= ranks {
		return fmt.Errorf("there is no rank %d; ranks run 0..%d", rank, ranks-1)
	}
	d.update(func(c *Cursor) { c.Rank = rank })
	return nil
}
