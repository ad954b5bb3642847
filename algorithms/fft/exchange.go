package fft

import "fabriclab/fabric"

// binaryExchange transforms a signal that is dealt to the ranks in blocks, and
// leaves the result in bit-reversed order. Each stage pairs elements half a span
// apart. While that is further than a block, the pair straddles two ranks one bit apart.
func binaryExchange(r *fabric.Rank, p *part) {
	count := p.block.Len()
	outgoing, incoming := p.outgoing(r.ID*count, 1), p.block.Scratch(p.block.Size())
	span := count * r.Size()
	for ; span > count; span /= 2 {
		r.Round("stage", p.nextStage())
		partner := r.ID ^ (span / 2 / count)
		for first, end := range p.link.Exchange(partner, outgoing, incoming, p.grain) {
			mine, theirs := elements(p.block.Range(first, end)), elements(incoming.Range(first, end))
			if r.ID < partner {
				upperHalves(mine, theirs)
			} else {
				lowerHalves(mine, theirs, p.twiddles.from(span, (partner*count+first)%span))
			}
			r.Flops(flopsPerElement * (end - first))
			p.showPiece(first, end)
		}
	}
	localStages(r, p, span)
}

// localStages does the stages from a span down, whose pairs all lie within the block.
func localStages(r *fabric.Rank, p *part, span int) {
	for ; span > 1; span /= 2 {
		r.Round("stage", p.nextStage())
		butterflies(elements(p.block), span, p.twiddles.from(span, 0), 1)
		r.Flops(flopsPerElement * p.block.Len())
		p.showStage()
	}
}

// partners lists the ranks one bit away.
func partners(r *fabric.Rank) (ranks []int) {
	for bit := r.Size() / 2; bit > 0; bit /= 2 {
		ranks = append(ranks, r.ID^bit)
	}
	return ranks
}
