package portals

import (
	"fmt"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/internal/units"
)

const (
	// tracedTriggers bounds the search from one stuck wait for its cause.
	tracedTriggers = 1024
	talliesShown   = 8
	thresholdHint  = "a threshold must be the number of events that reach the counter; " +
		"counters keep their value, so in call k it is k times the events of one call"
)

// need is a threshold that a counter has not reached. Its trigger is nil if the host waits.
type need struct {
	counter   *Counter
	threshold int
	trigger   *trigger
}

// feeder is a trigger that would add to some counter if its own need were met.
type feeder struct {
	need
	amount int
}

// diagnosis knows, for a run that has come to rest, what could still feed each counter.
type diagnosis struct {
	feeders map[*Counter][]feeder
	unmet   []need
}

func (l *layer) diagnose() *diagnosis {
	d := &l.diagnosis
	if d.feeders != nil {
		return d
	}
	d.feeders = map[*Counter][]feeder{}
	for id := range l.nics {
		for _, c := range l.nics[id].counters {
			for _, t := range c.waiting {
				unmet, amount := need{c, t.threshold, t}, t.Value
				if t.remote() {
					target := l.nics[t.Rank].portal(t.Index).counter
					amount = 1
					d.feeders[target] = append(d.feeders[target], feeder{unmet, 1})
				}
				d.feeders[t.Counter] = append(d.feeders[t.Counter], feeder{unmet, amount})
				d.unmet = append(d.unmet, unmet)
			}
		}
	}
	return d
}

// cause follows a need back to one that all armed operations together could not
// meet. If they only wait for each other, it gives the nearest that is partly met.
func (d *diagnosis) cause(start need) need {
	queue, seen := []need{start}, map[*Counter]bool{start.counter: true}
	for i := 0; i < len(queue) && i < tracedTriggers; i++ {
		reach := queue[i].counter.value
		for _, f := range d.feeders[queue[i].counter] {
			reach += f.amount
			if !seen[f.counter] {
				seen[f.counter] = true
				queue = append(queue, f.need)
			}
		}
		if reach < queue[i].threshold {
			return queue[i]
		}
	}
	if i := slices.IndexFunc(queue, func(n need) bool { return n.trigger != nil && n.counter.value > 0 }); i >= 0 {
		return queue[i]
	}
	if feeders := d.feeders[start.counter]; len(feeders) > 0 {
		return feeders[0].need
	}
	return start
}

// Describe implements fabric.Waiter.
func (c *Counter) Describe() fabric.Wait {
	n := c.nic
	wait := fabric.Wait{For: fmt.Sprintf("for counter %q to reach %d", c.Name, c.awaited), Hint: thresholdHint}
	if c.justBlocked {
		// The trace asks as the wait begins, when a search of every NIC would be wasted.
		c.justBlocked = false
		return wait
	}
	wait.Detail = "it " + c.describeValue()
	cause := n.layer.diagnose().cause(need{counter: c, threshold: c.awaited})
	if cause.trigger != nil {
		wait.Detail += "; " + cause.String()
		if place := cause.trigger.place; place != nil {
			wait.Also = &trace.RankPlace{Rank: cause.counter.nic.rank.ID, Place: *place}
		}
	}
	if owner := cause.counter.nic; owner != n {
		wait.On = []int{owner.rank.ID}
	}
	if early := cause.counter.nic.early; len(early) > 0 {
		wait.Detail += "; " + early[0].describeUnexposed()
		wait.Hint = unexposedHint
	}
	return wait
}

func (n need) String() string {
	return fmt.Sprintf("rank %d's trigger%s (%v) needs counter %q to reach %d, but that %s",
		n.counter.nic.rank.ID, check.At(n.trigger.place), &n.trigger.Op, n.counter.Name, n.threshold,
		n.counter.describeValue())
}

// describeValue gives a counter's value and who counted: "stops at 3 (2 from rank 1, 1 from rank 2)".
func (c *Counter) describeValue() string {
	if len(c.tallies) == 0 {
		return fmt.Sprintf("stops at %d, and nobody has counted", c.value)
	}
	tallies := slices.SortedFunc(slices.Values(c.tallies), func(a, b tally) int { return a.rank - b.rank })
	var parts []string
	for _, t := range tallies[:min(len(tallies), talliesShown)] {
		parts = append(parts, fmt.Sprintf("%d from rank %d", t.amount, t.rank))
	}
	if more := len(tallies) - talliesShown; more > 0 {
		parts = append(parts, "and the rest from "+units.Count(more, "other"))
	}
	return fmt.Sprintf("stops at %d (%s)", c.value, strings.Join(parts, ", "))
}

const unexposedHint = "the target must expose a portal under the index that the operation names"

func (t *transfer) describeUnexposed() string {
	return fmt.Sprintf("rank %d's %s%s is for portal %d, which rank %d never exposes",
		t.origin.rank.ID, t.costs.Label, check.At(t.place), t.Index, t.Rank)
}

// Audit implements fabric.Auditor.
func (l *layer) Audit() {
	unexposed := false
	for id := range l.nics {
		for _, t := range l.nics[id].early {
			unexposed = true
			l.Fabric.Report(trace.Finding{
				Kind:    trace.UnreceivedMessage,
				Message: t.describeUnexposed(),
				Hint:    unexposedHint,
			}.At(t.origin.rank.ID, t.place))
		}
	}
	if d := l.diagnose(); !unexposed && len(d.unmet) > 0 {
		cause := d.cause(d.unmet[0])
		l.Fabric.Report(trace.Finding{
			Kind: trace.RequestLeak, Message: "a trigger never fires: " + cause.String(),
			Hint: thresholdHint + "; cancel a trigger that is not meant to fire",
		}.At(cause.counter.nic.rank.ID, cause.trigger.place))
	}
}
