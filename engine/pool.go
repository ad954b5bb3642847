package engine

// Pool recycles values, which keeps allocation off the path of an event. Unlike
// sync.Pool it is deterministic and never drops a value. The zero value is ready.
type Pool[T any] struct {
	free []*T
	slab []T
	made int
}

// Get returns a zero value, or one just as it was given to Put.
func (p *Pool[T]) Get() *T {
	if n := len(p.free); n > 0 {
		value := p.free[n-1]
		p.free = p.free[:n-1]
		return value
	}
	if len(p.slab) == 0 {
		p.slab = make([]T, min(max(p.made, 4), 1024))
		p.made += len(p.slab)
	}
	value := &p.slab[0]
	p.slab = p.slab[1:]
	return value
}

// Made returns about the most values that have been in use at once.
func (p *Pool[T]) Made() int { return p.made }

// Put takes back a value that nothing refers to any more.
func (p *Pool[T]) Put(value *T) { p.free = append(p.free, value) }
