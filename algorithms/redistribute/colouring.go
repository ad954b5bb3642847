package redistribute

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// fewestSteps colours the edges of the bipartite graph of parcels. By König's
// theorem, as many colours suffice as the busiest rank has parcels. Larger parcels
// are coloured first, which keeps those of like size together. How ties fall
// changes the cost, so a small graph is tried in several orders.
func fewestSteps(parcels []*parcel, ranks int) [][]*parcel {
	const effort, mostTries = 20_000, 64
	random := rand.New(rand.NewPCG(0, 0))
	order := bySize(parcels, func(p *parcel) int { return p.count })
	best := colour(order, ranks)
	for range min(effort/(len(parcels)+ranks), mostTries) {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		slices.SortStableFunc(order, func(a, b *parcel) int { return b.count - a.count })
		if steps := colour(order, ranks); costOf(steps) < costOf(best) {
			best = steps
		}
	}
	return best
}

// port is a rank's sending or receiving side, with its parcel of each colour.
type port struct {
	parcels map[int]*parcel
	taken   []uint64
}

func (p *port) word(i int) uint64 {
	if i < len(p.taken) {
		return p.taken[i]
	}
	return 0
}

func (p *port) set(colour int, carried *parcel) {
	if p.parcels == nil {
		p.parcels = map[int]*parcel{}
	}
	p.taken = append(p.taken, make([]uint64, max(colour/64+1-len(p.taken), 0))...)
	p.parcels[colour] = carried
	p.taken[colour/64] |= 1 << (colour % 64)
}

func (p *port) clear(colour int) {
	delete(p.parcels, colour)
	p.taken[colour/64] &^= 1 << (colour % 64)
}

// lowestFree returns the first colour that neither port has.
func lowestFree(a, b *port) int {
	for i := 0; ; i++ {
		if free := ^(a.word(i) | b.word(i)); free != 0 {
			return 64*i + bits.TrailingZeros64(free)
		}
	}
}

func colour(parcels []*parcel, ranks int) [][]*parcel {
	senders, receivers, colours := make([]port, ranks), make([]port, ranks), 0
	for _, p := range parcels {
		sender, receiver := &senders[p.source], &receivers[p.target]
		colours = max(colours, len(sender.parcels)+1, len(receiver.parcels)+1)
		chosen := lowestFree(sender, receiver)
		if chosen >= colours {
			chosen = lowestFree(sender, sender)
			swapAlongPath(senders, receivers, receiver.parcels[chosen], chosen, lowestFree(receiver, receiver))
		}
		sender.set(chosen, p)
		receiver.set(chosen, p)
	}
	steps := make([][]*parcel, colours)
	for _, sender := range senders {
		for i, word := range sender.taken {
			for ; word != 0; word &= word - 1 {
				step := 64*i + bits.TrailingZeros64(word)
				steps[step] = append(steps[step], sender.parcels[step])
			}
		}
	}
	return steps
}

// swapAlongPath frees colour a at a parcel's receiver, by exchanging a and b on the path that alternates between them.
func swapAlongPath(senders, receivers []port, first *parcel, a, b int) {
	var path []*parcel
	for p := first; p != nil; {
		if path = append(path, p); len(path)%2 == 1 {
			p = senders[p.source].parcels[b]
		} else {
			p = receivers[p.target].parcels[a]
		}
	}
	colours := [2]int{a, b}
	for i, p := range path {
		senders[p.source].clear(colours[i%2])
		receivers[p.target].clear(colours[i%2])
	}
	for i, p := range path {
		senders[p.source].set(colours[1-i%2], p)
		receivers[p.target].set(colours[1-i%2], p)
	}
}
