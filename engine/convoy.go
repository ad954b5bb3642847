package engine

// Convoy is a Belt for many small events of one kind. Those of one instant are handled by one call, in order, which
// is quicker than a Handler for each. They have no tickets of their own.
type Convoy[T any] struct {
	// latest takes the items for the time at, until it has been handled.
	latest *load[T]
	at     Time
	belt   *Belt
	handle func([]T)
	loads  Pool[load[T]]
}

// load is a convoy's items of one instant.
type load[T any] struct {
	items  []T
	convoy *Convoy[T]
}

const noLoad Time = -1

// NewConvoy returns an empty convoy, whose items go to a function when they are due.
func NewConvoy[T any](s *Sim, handle func([]T)) *Convoy[T] {
	return &Convoy[T]{at: noLoad, belt: s.NewBelt(), handle: handle}
}

// Add schedules an item.
func (c *Convoy[T]) Add(at Time, item T) {
	l := c.latest
	if at != c.at {
		l = c.newLoad(at)
	}
	l.items = append(l.items, item)
}

func (c *Convoy[T]) newLoad(at Time) *load[T] {
	l := c.loads.Get()
	l.items, l.convoy = l.items[:0], c
	if at > c.at {
		c.latest, c.at = l, at
	}
	c.belt.Add(at, l)
	return l
}

func (l *load[T]) Fire() {
	c := l.convoy
	if l == c.latest {
		c.latest, c.at = nil, noLoad
	}
	c.belt.sim.fired += int64(len(l.items) - 1)
	c.handle(l.items)
	c.loads.Put(l)
}
