package fft

import (
	"fabriclab/algorithms/channel"
	"fabriclab/fabric"
)

// binaryExchange transforms a signal that is dealt to the ranks in blocks, and
// leaves the result in bit-reversed order. Each stage pairs elements half a span
// apart. While that is further than a block, the pair straddles two ranks one bit apart.
func binaryExchange(r *fabric.Rank, link channel.Channel, block fabric.Buffer, w twiddles) {
	count := block.Len()
	incoming := block.Scratch(block.Size())
	mine, theirs := fabric.Elements[complex128](block), fabric.Elements[complex128](incoming)
	stage, span := 1, count*r.Size()
	for ; span > count; stage, span = stage+1, span/2 {
		r.Round("stage", stage)
		partner := r.ID ^ (span / 2 / count)
		link.Exchange(partner, block, partner, incoming)
		for i := range mine {
			if r.ID < partner {
				mine[i] += theirs[i]
			} else {
				mine[i] = (theirs[i] - mine[i]) * w.of((partner*count+i)%span, span)
			}
		}
		r.Flops(flopsPerElement * count)
	}
	for ; span > 1; stage, span = stage+1, span/2 {
		r.Round("stage", stage)
		butterflies(mine, span, w)
		r.Flops(flopsPerElement * count)
	}
}
