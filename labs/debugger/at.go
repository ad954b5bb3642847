package debugger

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/internal/input"
)

// VisitAt moves to where FindInTurn leads from the start of the run proper.
func (d *Debugger) VisitAt(ctx context.Context, conditions string) error {
	r := d.Cursor().Recording
	r.Reach(ctx, End)
	step, err := r.FindInTurn(ctx, conditions, r.Start())
	if err == nil {
		d.Visit(ctx, step)
	}
	return err
}

// FindInTurn seeks breakpoints' conditions, parted by semicolons, each from where the one before holds.
// "start" and "end" are those of the run proper, which must have ended.
func (r *Recording) FindInTurn(ctx context.Context, conditions string, step trace.Step) (_ trace.Step, err error) {
	for condition := range strings.SplitSeq(conditions, ";") {
		switch condition = input.OneLine(condition); strings.ToLower(condition) {
		case "":
		case "start":
			step = r.Start()
		case "end":
			step = r.Len()
		default:
			step, err = r.find(ctx, condition, step)
		}
		if err != nil {
			return 0, err
		}
	}
	return step, nil
}

// find returns the first step after another at which a breakpoint's condition holds. Without one, it says why.
func (r *Recording) find(ctx context.Context, condition string, after trace.Step) (trace.Step, error) {
	b, err := r.parseCondition(condition)
	if err != nil {
		return 0, err
	}
	to, found := Cursor{Recording: r, Step: after}.scan(ctx, End, func(log *trace.Log, step trace.Step) (stop, bool) {
		return stop{step: step}, b.holds(log, step, log.Event(step))
	})
	if found || ctx.Err() != nil {
		return to.step, ctx.Err()
	}
	if !r.holdsNowhere(ctx, End, b.holds) {
		return 0, fmt.Errorf("%s never holds after step %d, only before", input.Quote(condition), after)
	}
	return 0, errors.New(input.Quote(condition) + " never holds in this run" + r.whyUnmet(ctx, b))
}
