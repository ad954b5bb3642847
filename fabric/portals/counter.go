package portals

import (
	"fmt"
	"slices"
	"sort"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check/poll"
	"fabriclab/fabric/check/race"
)

// Counter is a counting event: a number in the NIC, and the operations that wait for it to grow.
type Counter struct {
	Name string

	nic         *NIC
	value       int
	polled      int        // the value that Value last gave
	waiting     []*trigger // by threshold, then by posting
	tallies     []tally
	known       race.Pile // covers all that has counted
	awaited     int       // the threshold of the host's wait
	blocked     bool
	justBlocked bool // the trace has yet to ask what the host waits for
	freed       bool
	// countsOwn says that the rank's own operations have counted, and proved how far the host knows that it has come.
	countsOwn bool
	proved    int
	gauge     *counterGauge
}

// tally is what one rank has added to a counter since it was last set.
type tally struct{ rank, amount int }

type counterGauge struct {
	*fabric.Gauge
	keys int
}

// hostKey is the cell of the host's own wait.
const hostKey = 0

// NewCounter allocates a counter that starts at zero. Without a name it gets a number.
func (n *NIC) NewCounter(name string) *Counter {
	r := n.rank
	r.Enter("Counter", trace.None, trace.None, trace.None)
	if limit := r.Fabric.Machine.Portals.Counters; len(n.counters) >= limit {
		n.fail(trace.Limit,
			"reuse counters with growing thresholds, free them, or raise the limit with --set portals_counters=N",
			"needs more than the %d counters that a NIC holds", limit)
	}
	if name == "" {
		name = fmt.Sprint("c", len(n.counters))
	}
	c := &Counter{Name: name, nic: n}
	n.counters = append(n.counters, c)
	if r.Fabric.Recording() {
		c.gauge = &counterGauge{Gauge: r.Declare(trace.GaugeInfo{Name: name, Kind: trace.Counter})}
		c.gauge.Update(r.Cause(), trace.Update{}, "Rank %d's NIC starts counter %q at 0.", r.ID, name)
	}
	return c
}

func (n *NIC) checkCounter(c *Counter) {
	if c != nil && c.freed {
		n.fail(trace.BadArgument, "free a counter only after its last use",
			"uses counter %q, which has been freed", c.Name)
	}
}

func (c *Counter) enter(call string) *fabric.Rank {
	c.nic.rank.Enter(call, trace.None, trace.None, trace.None)
	c.nic.checkCounter(c)
	return c.nic.rank
}

// Increment adds to the counter from the host.
func (c *Counter) Increment(amount int) { c.nic.Do(Op{Kind: Increment, Counter: c, Value: amount}) }

// Set replaces the counter's value from the host. A count that came just before is lost.
func (c *Counter) Set(value int) { c.nic.Do(Op{Kind: Set, Counter: c, Value: value}) }

// Value reads the counter, at the cost of one poll.
func (c *Counter) Value() int {
	r := c.enter("Value")
	poll.Once(r, func() bool { return c.value != c.polled }, (*polledCounter)(c))
	c.look()
	c.polled = c.read(0)
	c.known.All().Acquire(r)
	return c.value
}

// polledCounter is a counter that its host reads again and again.
type polledCounter Counter

// Describe implements fabric.Waiter.
func (c *polledCounter) Describe() fabric.Wait {
	return fabric.Wait{
		For:    fmt.Sprintf("for counter %q to change", c.Name),
		Detail: "it " + (*Counter)(c).describeValue(),
		Hint:   thresholdHint,
	}
}

// Wait blocks until the counter has reached a threshold, and returns its value.
func (c *Counter) Wait(threshold int) int {
	r := c.enter("Wait")
	for reached := false; !reached; reached = c.value >= threshold {
		if c.value < threshold {
			c.block(threshold)
		}
		c.look()
	}
	c.known.All().Acquire(r)
	value := c.read(threshold)
	r.Poll()
	return value
}

func (c *Counter) block(threshold int) {
	r := c.nic.rank
	if c.gauge != nil {
		c.gauge.Update(r.Cause(), trace.Update{Value: c.value, Put: []trace.Cell{
			{Key: hostKey, Label: "the host", State: "waiting", Threshold: threshold},
		}}, "Rank %d's counter %q stands at %d, and the host needs %d.", r.ID, c.Name, c.value, threshold)
	}
	for c.value < threshold {
		c.awaited, c.blocked, c.justBlocked = threshold, true, r.Fabric.Recording()
		r.Block(c)
	}
	c.blocked = false
	if c.gauge != nil {
		c.gauge.Update(r.Cause(), trace.Update{Value: c.value, Remove: []int{hostKey}},
			"Rank %d sees counter %q at %d.", r.ID, c.Name, c.value)
	}
}

// Cancel drops every operation that waits on the counter, and leaves its value alone.
func (c *Counter) Cancel() {
	c.enter("Cancel")
	c.cancel()
}

func (c *Counter) cancel() {
	n := c.nic
	n.command("cancelling triggered operations")
	c.look()
	if c.gauge != nil && len(c.waiting) > 0 {
		c.gauge.Update(n.rank.Cause(), trace.Update{Value: c.value, Clear: true},
			"Rank %d cancels all that waits on counter %q.", n.rank.ID, c.Name)
	}
	n.armed -= len(c.waiting)
	c.waiting = nil
}

// Free is Cancel, and gives the counter back to the NIC.
func (c *Counter) Free() {
	c.enter("Free")
	c.cancel()
	c.freed = true
	c.nic.counters = slices.DeleteFunc(c.nic.counters, func(other *Counter) bool { return other == c })
}

// arm makes an operation wait for its threshold.
func (c *Counter) arm(t *trigger) {
	n := c.nic
	n.armed++
	at := sort.Search(len(c.waiting), func(i int) bool { return c.waiting[i].threshold > t.threshold })
	c.waiting = slices.Insert(c.waiting, at, t)
	if g := c.gauge; g != nil {
		g.keys++
		t.key = int32(g.keys)
		g.Update(t.step, trace.Update{Value: c.value, Put: []trace.Cell{
			{Key: g.keys, Label: t.String(), State: "armed", Threshold: t.threshold},
		}}, "Rank %d arms a trigger: when counter %q reaches %d, %v.", n.rank.ID, c.Name, t.threshold, &t.Op)
	}
}

// add counts on behalf of a rank. A nil counter counts nothing.
func (c *Counter) add(amount, rank int, known race.Knowledge, cause trace.Step) {
	if c == nil {
		return
	}
	i := slices.IndexFunc(c.tallies, func(t tally) bool { return t.rank == rank })
	if i < 0 {
		i, c.tallies = len(c.tallies), append(c.tallies, tally{rank: rank})
	}
	c.tallies[i].amount += amount
	c.value += amount
	if c.gauge != nil {
		cause = c.gauge.Update(cause, trace.Update{Value: c.value},
			"Rank %d's counter %q goes to %d, counting for rank %d.", c.nic.rank.ID, c.Name, c.value, rank)
	}
	c.release(known, cause)
}

func (c *Counter) set(value int, known race.Knowledge, cause trace.Step) {
	c.value, c.proved, c.tallies = value, value, c.tallies[:0]
	if c.gauge != nil {
		cause = c.gauge.Update(cause, trace.Update{Value: value}, "Rank %d's counter %q is set to %d.",
			c.nic.rank.ID, c.Name, value)
	}
	c.release(known, cause)
}

// release starts all that the counter's new value allows.
func (c *Counter) release(known race.Knowledge, cause trace.Step) {
	n := c.nic
	c.known.Add(known)
	due := 0
	for ; due < len(c.waiting) && c.waiting[due].threshold <= c.value; due++ {
		t := c.waiting[due]
		t.step = cause
		if c.gauge != nil {
			t.step = c.gauge.Update(cause, trace.Update{Value: c.value, Remove: []int{int(t.key)}},
				"Counter %q has reached %d, so rank %d's NIC fires its trigger: %v.",
				c.Name, t.threshold, n.rank.ID, &t.Op)
		}
		t.known = t.known.Merge(c.known.All())
		t.schedule()
	}
	n.armed -= due
	if due == len(c.waiting) {
		c.waiting = c.waiting[:0]
	} else {
		c.waiting = c.waiting[due:]
	}
	if due > 0 && n.stalled || c.blocked && c.value >= c.awaited {
		n.stalled = false
		n.rank.Wake(cause)
	}
}
