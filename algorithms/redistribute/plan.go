package redistribute

import (
	"cmp"
	"errors"
	"slices"
)

// plan says who sends what to whom. The pattern repeats every lcm(Pr, Qs)
// elements, so it is worked out for one period, and block by block.
type plan struct {
	from, to layout
	length   int
	period   int // or the whole length, if that is shorter
	modulus  int // gcd(Pr, Qs)
	parcels  []*parcel
}

// parcel is all that one source has for one target.
type parcel struct {
	source, target int
	// class is (source·r − target·s) mod gcd(Pr, Qs). It alone decides perPeriod.
	class     int
	perPeriod int
	count     int
	pieces    []piece // in the first period, ascending
}

// piece is count elements in a row, times times, each a stride after the last.
type piece struct{ first, count, stride, times int }

var errPlanTooLarge = errors.New("the plan of who sends what would pass the memory limit, which --max-memory raises")

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func newPlan(from, to layout, length, mostPieces int) (*plan, error) {
	p := &plan{from: from, to: to, length: length, period: length, modulus: gcd(from.cycle(), to.cycle())}
	if cycles := from.cycle() / p.modulus; cycles <= length/to.cycle() {
		p.period = cycles * to.cycle()
	}
	coarse, fine := from, to
	if to.block > from.block {
		coarse, fine = to, from
	}
	parcels := map[[2]int]*parcel{}
	for first := 0; first < p.period; first += coarse.block {
		for _, part := range fine.cut(first, min(first+coarse.block, p.period)) {
			if mostPieces--; mostPieces < 0 {
				return nil, errPlanTooLarge
			}
			p.add(parcels, part)
		}
	}
	slices.SortFunc(p.parcels, func(a, b *parcel) int { return cmp.Or(a.source-b.source, a.target-b.target) })
	return p, nil
}

// cut splits the elements first..end by their owners: a ragged head, a strided piece for each rank, a ragged tail.
func (l layout) cut(first, end int) []piece {
	var pieces []piece
	if ragged := first % l.block; ragged != 0 {
		head := min(l.block-ragged, end-first)
		pieces, first = append(pieces, piece{first, head, l.cycle(), 1}), first+head
	}
	blocks := (end - first) / l.block
	for i := range min(blocks, l.ranks) {
		pieces = append(pieces, piece{first + i*l.block, l.block, l.cycle(), (blocks - i + l.ranks - 1) / l.ranks})
	}
	if tail := first + blocks*l.block; tail < end {
		pieces = append(pieces, piece{tail, end - tail, l.cycle(), 1})
	}
	return pieces
}

func (p *plan) add(parcels map[[2]int]*parcel, part piece) {
	source, target := p.from.owner(part.first), p.to.owner(part.first)
	found := parcels[[2]int{source, target}]
	if found == nil {
		class := (source*p.from.block - target*p.to.block) % p.modulus
		found = &parcel{source: source, target: target, class: (class + p.modulus) % p.modulus}
		parcels[[2]int{source, target}], p.parcels = found, append(p.parcels, found)
	}
	found.pieces = append(found.pieces, part)
	found.perPeriod += part.count * part.times
	found.count += p.length/p.period*part.count*part.times + part.below(p.length%p.period)
}

// below counts the piece's elements that come before end.
func (c piece) below(end int) int {
	reach := max(end-c.first, 0)
	whole := min(reach/c.stride, c.times)
	if whole == c.times {
		return whole * c.count
	}
	return whole*c.count + min(reach%c.stride, c.count)
}

// runs yields a parcel's elements in ascending order, as the first and the count of each run.
func (p *plan) runs(of *parcel, yield func(first, count int) bool) {
	for base := 0; base < p.length; base += p.period {
		for _, part := range of.pieces {
			for first, times := base+part.first, part.times; times > 0; first, times = first+part.stride, times-1 {
				if first >= p.length || !yield(first, min(part.count, p.length-first)) {
					return
				}
			}
		}
	}
}

// largest returns the most elements in any of some parcels.
func largest(parcels []*parcel) int {
	most := 0
	for _, p := range parcels {
		most = max(most, p.count)
	}
	return most
}

// bySize orders parcels from the largest, and keeps each class together.
func bySize(parcels []*parcel, size func(*parcel) int) []*parcel {
	return slices.SortedStableFunc(slices.Values(parcels), func(a, b *parcel) int {
		return cmp.Or(size(b)-size(a), a.class-b.class)
	})
}
