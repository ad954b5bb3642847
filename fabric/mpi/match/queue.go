// Package match is MPI's matching queue: the oldest entry that agrees with an envelope, wildcards on either side.
package match

import (
	"math"
	"slices"
)

// Any is the wildcard source or tag.
const Any = -1

// Envelope is what a message is matched by.
type Envelope struct{ Context, Source, Tag int32 }

// Matches reports whether two envelopes agree.
func (e Envelope) Matches(other Envelope) bool {
	return e.Context == other.Context &&
		(e.Source == other.Source || e.Source == Any || other.Source == Any) &&
		(e.Tag == other.Tag || e.Tag == Any || other.Tag == Any)
}

// wildness says which fields are wildcards.
type wildness uint8

const (
	wildSource wildness = 1 << iota
	wildTag
	wildnesses
)

func (e Envelope) wildness() (w wildness) {
	if e.Source == Any {
		w |= wildSource
	}
	if e.Tag == Any {
		w |= wildTag
	}
	return w
}

// scanLimit is how many entries are tried in turn before an index is worth building.
const scanLimit = 16

// Queue holds entries in order of arrival. Most matches are near the front and
// need no index; one is built only when a search goes deep, so all stay O(1).
// The zero T is never an entry. The zero Queue is empty.
type Queue[T comparable] struct {
	slots      []slot[T]
	head, live int32
	indexes    *indexes[T]
}

type indexes[T comparable] struct {
	bySearch [wildnesses]index // by the wildness of the search
	places   map[T]int32       // the latest slot of each item, among the first placed
	placed   int32
}

type slot[T comparable] struct {
	Envelope
	item T // zero once taken
}

func (s *slot[T]) live() bool {
	var taken T
	return s.item != taken
}

// index chains together the slots that one kind of search cannot tell apart.
type index struct {
	chains map[chainKey]chain
	next   []int32
	seen   [wildnesses]bool
}

// chainKey is an envelope with the fields blanked that either side leaves open.
type chainKey struct {
	Envelope
	stored int32
}

type chain struct{ first, last int32 }

const nowhere = math.MaxInt32

// Len returns the number of entries.
func (q *Queue[T]) Len() int { return int(q.live) }

// Push adds an entry at the back.
func (q *Queue[T]) Push(e Envelope, item T) {
	if len(q.slots) == cap(q.slots) && int(q.live) < len(q.slots)/2 {
		q.compact()
	}
	q.slots = append(q.slots, slot[T]{e, item})
	q.live++
}

func (q *Queue[T]) compact() {
	kept := q.slots[:0]
	for _, s := range q.slots[q.head:] {
		if s.live() {
			kept = append(kept, s)
		}
	}
	q.slots, q.head, q.indexes = kept, 0, nil
}

// Reserve makes room for n more entries.
func (q *Queue[T]) Reserve(n int) { q.slots = slices.Grow(q.slots, n) }

// Take removes and returns the oldest entry that agrees with e, or else the zero T.
func (q *Queue[T]) Take(e Envelope) (item T) {
	if q.live == 0 {
		return item
	}
	at := q.head
	if q.slots[at].Envelope != e {
		at = q.find(e)
	}
	if at == nowhere {
		return item
	}
	item = q.slots[at].item
	q.removeAt(at)
	return item
}

// Peek is Take without the removal.
func (q *Queue[T]) Peek(e Envelope) (item T) {
	if at := q.find(e); at != nowhere {
		return q.slots[at].item
	}
	return item
}

// Remove takes out one entry, wherever it is.
func (q *Queue[T]) Remove(item T) {
	ix := q.index()
	if ix.places == nil {
		ix.places = make(map[T]int32, q.live)
	}
	for ix.placed = max(ix.placed, q.head); int(ix.placed) < len(q.slots); ix.placed++ {
		ix.places[q.slots[ix.placed].item] = ix.placed
	}
	if at, found := ix.places[item]; found && q.slots[at].item == item {
		q.removeAt(at)
	}
}

func (q *Queue[T]) index() *indexes[T] {
	if q.indexes == nil {
		q.indexes = new(indexes[T])
	}
	return q.indexes
}

// All yields the entries, oldest first.
func (q *Queue[T]) All(yield func(Envelope, T) bool) {
	for _, s := range q.slots[q.head:] {
		if s.live() && !yield(s.Envelope, s.item) {
			return
		}
	}
}

func (q *Queue[T]) removeAt(at int32) {
	q.slots[at] = slot[T]{}
	q.live--
	if q.live == 0 {
		q.slots, q.head, q.indexes = q.slots[:0], 0, nil
		return
	}
	for !q.slots[q.head].live() {
		q.head++
	}
}

func (q *Queue[T]) find(e Envelope) int32 {
	end := min(int32(len(q.slots)), q.head+scanLimit)
	for at := q.head; at < end; at++ {
		if s := &q.slots[at]; s.live() && s.Matches(e) {
			return at
		}
	}
	if int(end) == len(q.slots) {
		return nowhere
	}
	return q.lookUp(e)
}

func (q *Queue[T]) lookUp(e Envelope) int32 {
	sought := e.wildness()
	ix := q.indexFor(sought)
	oldest := int32(nowhere)
	for stored := range wildnesses {
		if !ix.seen[stored] {
			continue
		}
		key := keyOf(e, stored, sought)
		c, found := ix.chains[key]
		if !found {
			continue
		}
		first := c.first
		for first != nowhere && !q.slots[first].live() {
			first = ix.next[first]
		}
		if first == nowhere {
			delete(ix.chains, key)
		} else if first != c.first {
			ix.chains[key] = chain{first, c.last}
		}
		oldest = min(oldest, first)
	}
	return oldest
}

// indexFor returns the index for one kind of search, brought up to date.
func (q *Queue[T]) indexFor(sought wildness) *index {
	ix := &q.index().bySearch[sought]
	if ix.chains == nil {
		ix.chains = make(map[chainKey]chain, q.live)
	}
	for at := int32(len(ix.next)); int(at) < len(q.slots); at++ {
		ix.next = append(ix.next, nowhere)
		if s := &q.slots[at]; s.live() {
			key := keyOf(s.Envelope, s.wildness(), sought)
			c, found := ix.chains[key]
			if found {
				ix.next[c.last] = at
			} else {
				c.first = at
			}
			ix.chains[key], ix.seen[s.wildness()] = chain{c.first, at}, true
		}
	}
	return ix
}

func keyOf(e Envelope, stored, sought wildness) chainKey {
	if (stored|sought)&wildSource != 0 {
		e.Source = Any
	}
	if (stored|sought)&wildTag != 0 {
		e.Tag = Any
	}
	return chainKey{e, int32(stored)}
}
