package channel

import (
	"fabriclab/algorithms/rotating"
	"fabriclab/fabric"
)

type overRings struct {
	links map[int]*rotating.Link
	swaps fifo[ringSwap]
}

type ringSwap struct {
	link *rotating.Link
	in   fabric.Buffer
}

func openRings(r *fabric.Rank, peers []int, shape rotating.Shape) *overRings {
	r.Phase("setting up the rings")
	c := &overRings{links: make(map[int]*rotating.Link, len(peers))}
	for _, peer := range peers {
		c.links[peer] = rotating.Connect(r, peer, shape)
	}
	r.EndSetup()
	return c
}

func (c *overRings) Send(to int, b fabric.Buffer)   { c.links[to].Send(b) }
func (c *overRings) Recv(from int, b fabric.Buffer) { c.links[from].Recv(b) }

func (c *overRings) start(peer int, out, in fabric.Buffer) {
	link := c.links[peer]
	link.Send(out)
	c.swaps.push(ringSwap{link, in})
}

func (c *overRings) finish() {
	swap := c.swaps.pop()
	swap.link.Recv(swap.in)
}
