package debugger

import (
	"cmp"
	"fmt"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/internal/units"
)

const (
	// buffersTold bounds the buffers that an Explanation names on its way to the root of the congestion.
	buffersTold = 12
	// changesWeighed bounds how far back a buffer's history is searched for what has held it up.
	changesWeighed = 256
)

// tellCongestion follows a stalled packet from buffer to buffer, down to what holds them all up.
func tellCongestion(log *trace.Log, step trace.Step, rank int) []string {
	b, packet, ahead := stalledPacket(log, step, rank)
	if b == nil {
		return nil
	}
	first := fmt.Sprintf("A packet %s waits in the %s", journey(log, packet), b.Queue.Name)
	if ahead > 0 {
		first += ", behind " + units.Count(ahead, "other")
	}
	told, seen := []string{first + "."}, map[*trace.Buffer]bool{}
	for !seen[b] {
		seen[b] = true
		start := "The first"
		if earlier := heldUpAt(log, b, step); earlier != step {
			step, start = earlier, fmt.Sprintf("Going back to %v: the first", log.TimeOf(earlier))
		}
		head := b.Head(step)
		next, root := obstacle(log, step, head)
		start += fmt.Sprintf(" in the %s, %s,", b.Queue.Name, journey(log, head))
		switch {
		case next == nil:
			return append(told, start+" "+root)
		case len(seen) <= buffersTold:
			told = append(told, fmt.Sprintf("%s has no credit for the %s, %s.", start, next.Queue.Name, holding(next, step)))
		case len(seen) == buffersTold+1:
			told = append(told, "So it goes on through more buffers.")
		}
		b = next
	}
	return append(told, fmt.Sprintf("That leads back to the %s: the buffers wait for each other in a circle.", b.Queue.Name))
}

// stalledPacket finds a waiting packet of the step's own message, if that is a rank's concern, or else the oldest
// from or to the rank. It also returns the packet's buffer, and how many are ahead of it there.
func stalledPacket(log *trace.Log, step trace.Step, rank int) (buffer *trace.Buffer, packet *trace.Packet, ahead int) {
	for _, b := range log.Buffers() {
		place := 0
		for cell := range b.Queue.Cells(step) {
			p, e := cell.Packet, log.Event(step)
			m := log.Message(p.Message)
			ours := int(m.Source) == rank || int(m.Target) == rank
			if p.Message == e.Message && (ours || int(e.Rank) == rank) {
				return b, p, place
			}
			if ours && (packet == nil || p.Message < packet.Message) {
				buffer, packet, ahead = b, p, place
			}
			place++
		}
	}
	return buffer, packet, ahead
}

// heldUpAt returns the step that best shows what holds a buffer up. A jam moves in jerks, so a buffer in it may be
// empty for a moment, or have a head with a clear way. Then the packet that blocked it before is what counts.
func heldUpAt(log *trace.Log, b *trace.Buffer, step trace.Step) trace.Step {
	head, earlier := b.Head(step), longestBlock(log, b, step)
	if earlier == step || head == nil {
		return earlier
	}
	if next, _ := obstacle(log, step, head); next != nil {
		return step
	}
	blocker := b.Head(earlier)
	if next, _ := obstacle(log, earlier, blocker); next == nil && blocker.Next == head.Next {
		return step
	}
	return earlier
}

// longestBlock returns the last moment in a buffer of the packet that has lately been first there for longest. That is
// the present head, one that it has waited behind, or one that blocked the buffer for longer than it has been gone.
func longestBlock(log *trace.Log, b *trace.Buffer, step trace.Step) trace.Step {
	now, head := log.TimeOf(step), b.Head(step)
	longest, best := engine.Time(0), step
	// The packet first is at the front until left, and the loop goes back to when it came there.
	first, left, headWaited := head, now, head != nil
	for at, changes := step, 0; changes < changesWeighed; changes++ {
		reading, _ := b.Queue.Outline(at)
		if reading.Changed == 0 {
			break
		}
		at = reading.Changed - 1
		if b.Head(at) == first {
			continue
		}
		came := log.TimeOf(reading.Changed)
		if held := left - came; first != nil && held > longest && (headWaited || held >= now-left) {
			longest = held
			if first != head {
				best = log.StepAt(left - 1)
			}
		}
		first, left, headWaited = b.Head(at), came, headWaited && holds(b, at, head)
	}
	return best
}

func holds(b *trace.Buffer, step trace.Step, p *trace.Packet) bool {
	for cell := range b.Queue.Cells(step) {
		if cell.Packet == p {
			return true
		}
	}
	return false
}

func holding(b *trace.Buffer, step trace.Step) string {
	if waiting, _ := b.Queue.Value(step); waiting > 0 {
		return "which holds " + units.Count(waiting, "packet")
	}
	return "which has only just emptied"
}

func journey(log *trace.Log, p *trace.Packet) string {
	m := log.Message(p.Message)
	return fmt.Sprintf("from rank %d to rank %d", m.Source, m.Target)
}

// obstacle returns the buffer that keeps a packet at the head of its own, or else the words for the root.
func obstacle(log *trace.Log, step trace.Step, p *trace.Packet) (next *trace.Buffer, root string) {
	if p.Next == trace.None {
		return nil, fmt.Sprintf("waits for rank %d's NIC to take in what came before. That is the root of the congestion.",
			log.Message(p.Message).Target)
	}
	link, credit := log.LinkName(int(p.Next)), false
	var emptied *trace.Buffer
	for channel := p.FirstChannel; channel < p.EndChannel; channel++ {
		b := log.Buffer(trace.BufferName{Link: p.Next, Channel: channel})
		if b == nil || b.Credits == nil {
			credit = true
			continue
		}
		credits, used := b.Credits.Value(step)
		credit = credit || credits > 0 || !used
		if next == nil && b.Head(step) != nil {
			next = b
		}
		if next == nil && emptied == nil && longestBlock(log, b, step) != step {
			emptied = b
		}
	}
	if next = cmp.Or(next, emptied); !credit && next != nil {
		return next, ""
	}
	if uses := log.LinkUses(int(p.Next), step); len(uses) > 0 {
		if hop := log.Event(uses[len(uses)-1].Step); hop.End >= log.TimeOf(step) {
			return nil, fmt.Sprintf("waits for link %s, which is busy with a packet from rank %d to rank %d. "+
				"That link is the root of the congestion.", link, hop.Rank, hop.Peer)
		}
	}
	if credit {
		return nil, fmt.Sprintf("could take link %s, but its input sends one packet at a time.", link)
	}
	return nil, fmt.Sprintf("waits for a credit that is on its way back over link %s. "+
		"The root is a buffer too small for that round trip.", link)
}

// addBuffers adds what waits at the far end of a link of the switched network.
func (v *LinkView) addBuffers(log *trace.Log, step trace.Step) {
	for channel := range log.Channels {
		b := log.Buffer(trace.BufferName{Link: int32(v.ID), Channel: int32(channel)})
		if b == nil {
			continue
		}
		held, _ := b.Queue.Value(step)
		if held == 0 {
			continue
		}
		v.Held, v.Room = v.Held+held, b.Queue.Capacity*log.Channels
		if b.Credits != nil {
			credits, _ := b.Credits.Value(step)
			v.Full = v.Full || credits == 0
		}
	}
}
