package bench

import (
	"fabriclab/algorithms/channel"
	"fabriclab/fabric"
)

// ping sends a message and waits for it to come back. Half of that is the one-way time.
func ping(r *fabric.Rank, link channel.Channel, peer int, out, back fabric.Buffer, iterations int) {
	for trip := 1; trip <= iterations; trip++ {
		r.Round("round trip", trip)
		link.Send(peer, out)
		link.Recv(peer, back)
	}
}

// pong returns each message to its sender.
func pong(r *fabric.Rank, link channel.Channel, peer int, message fabric.Buffer, iterations int) {
	for trip := 1; trip <= iterations; trip++ {
		r.Round("round trip", trip)
		link.Recv(peer, message)
		link.Send(peer, message)
	}
}
