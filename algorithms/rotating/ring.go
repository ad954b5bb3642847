// Package rotating passes messages through rings of buffers that one rank writes
// in another's memory by RDMA. All that can be is prepared before the computation,
// so a message costs two descriptor posts and a poll, with no matching.
package rotating

import (
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/rdma"
)

// Link is one rank's end of the rings between it and a peer. Message i, counted
// from 0, uses slot i mod K.
type Link struct {
	Shape
	rank *fabric.Rank
	nic  *rdma.Endpoint
	peer int

	outgoing []sourceSlot
	incoming []targetSlot
	// acknowledgement is the word where the peer says how many messages it has read.
	acknowledgement fabric.Buffer
	acknowledge     *rdma.Prepared

	sent, acknowledged int // of the outgoing ring
	received, returned int // of the incoming ring
	out, in            *observer
}

// sourceSlot holds a message until the peer has read it.
type sourceSlot struct {
	data fabric.Buffer
	// header is the flag's value, and an acknowledgement that rides along.
	header               []int64
	writeData, writeFlag *rdma.Prepared
}

// targetSlot is where the peer writes.
type targetSlot struct{ data, flag fabric.Buffer }

// Send copies a message into the next slot, and has the NIC write it to the peer.
func (l *Link) Send(message fabric.Buffer) {
	if l.sent-l.acknowledged >= l.Slots && l.Fault != NoAcknowledgement {
		l.awaitFreeSlot()
	}
	l.rank.Enter("ring.Send", l.peer, trace.None, message.Size())
	slot := &l.outgoing[l.sent%l.Slots]
	l.sent++
	l.out.filled(l.sent)
	slot.writeData.Source = slot.data.Slice(0, message.Size())
	l.rank.Copy(slot.writeData.Source, message)
	if message.Joined() {
		slot.writeData.Source = withOrigins(slot.data, message)
	}
	slot.header[0], slot.header[1] = l.flagFor(l.sent), int64(l.received)
	l.returned = l.received

	// Writes land in order, so a flag that follows its data vouches for it.
	if l.Fault == FlagFirst {
		slot.writeFlag.Post()
		slot.writeData.Post()
	} else {
		slot.writeData.Post()
		slot.writeFlag.Post()
	}
}

// withOrigins labels the copy of a message as the message is, so that a trace can follow an array's elements.
func withOrigins(copied, message fabric.Buffer) fabric.Buffer {
	var segments []fabric.Segment
	at := 0
	for piece := range message.Pieces {
		segments = append(segments, fabric.Segment{Buffer: copied.Slice(at, at+piece.Size()), Origin: piece.Origin})
		at += piece.Size()
	}
	return fabric.Join(message.Type, segments)
}

// flagFor returns the flag that announces the nth message. A sequence number
// differs from the last lap's, so nobody has to clear it.
func (l *Link) flagFor(n int) int64 {
	if l.Fault == StaleFlag {
		return 1
	}
	return int64(n)
}

func (l *Link) awaitFreeSlot() {
	// The peer may be waiting here too, for the slots that this rank has not returned.
	if l.returned < l.received {
		l.returnSlots()
	}
	_, count := l.nic.Await(rdma.Flag{
		Word: l.acknowledgement, Until: rdma.AtLeast, Value: int64(l.sent - l.Slots + 1), Why: (*slotWait)(l),
	})
	l.acknowledged = int(count)
}

// Recv polls the next slot's flag, and copies its message out.
func (l *Link) Recv(message fabric.Buffer) {
	slot := &l.incoming[l.received%l.Slots]
	l.nic.Await(rdma.Flag{Word: slot.flag, Until: rdma.AtLeast, Value: l.flagFor(l.received + 1), Why: (*flagWait)(l)})
	l.acknowledged = int(l.nic.Peek(l.acknowledgement))
	data := slot.data.Slice(0, message.Size())
	l.in.reading(l.received + 1)
	data.Touch(false)
	l.rank.Copy(message, data)
	l.received++
	l.in.read(l.received)
	if l.received-l.returned >= l.Batch && l.Fault != NoAcknowledgement {
		l.returnSlots()
	}
}

// returnSlots frees every slot that has been read, with one cumulative acknowledgement.
func (l *Link) returnSlots() {
	l.returned = l.received
	l.acknowledge.Value = int64(l.received)
	l.acknowledge.Post()
}
