package trace

import (
	"iter"

	"fabriclab/engine"
)

const messageBlock = 64

type landing struct {
	count int
	last  Step
}

type linkIndex struct{ uses []LinkUse }

// LinkUse is one Hop with its link's totals up to and including it.
type LinkUse struct {
	Step  Step
	Bytes int
	Busy  engine.Time
}

// AddMessage records a message with its Send event.
func (l *Log) AddMessage(m Message, send Event) (MessageID, Step) {
	l.Lock()
	defer l.Unlock()
	l.sent++
	send.Message = l.sent
	m.Sent = l.add(&send)
	if l.keep {
		if phase := Latest(l.ranks[m.Source].phases); phase != 0 {
			m.Phase = l.Event(phase).Text
		}
		if len(l.messages)%messageBlock == 0 {
			l.landed = append(l.landed, landing{})
		}
		l.messages = append(l.messages, m)
	}
	return l.sent, m.Sent
}

func (l *Log) indexArrival(step Step, e *Event) {
	m := l.Message(e.Message)
	m.Received, m.Arrive = step, e.At+e.Wire
	block := &l.landed[(e.Message-1)/messageBlock]
	block.count++
	block.last = step
}

func (l *Log) indexHop(step Step, e *Event) {
	link := l.links[e.Unit]
	use := LinkUse{step, e.Size, e.End - e.At}
	if link == nil {
		link = new(linkIndex)
		l.links[e.Unit] = link
		l.busy = append(l.busy, e.Unit)
	} else {
		previous := link.uses[len(link.uses)-1]
		use.Bytes += previous.Bytes
		use.Busy += previous.Busy
	}
	link.uses = append(link.uses, use)
	m := l.Message(e.Message)
	m.Hops = append(m.Hops, step)
}

// Message returns a recorded message.
func (l *Log) Message(id MessageID) *Message { return &l.messages[id-1] }

// Messages returns those sent up to a step. The one at index i has ID i+1.
func (l *Log) Messages(step Step) []Message {
	return l.messages[:countUpTo(l.messages, step, func(m *Message) Step { return m.Sent })]
}

// HopsBy returns the message's Hop events up to a step.
func (m *Message) HopsBy(step Step) []Step { return upTo(m.Hops, step) }

// InFlight yields the messages sent by step to and not yet received at step from.
// With from equal to to, those are the ones in flight at that step.
func (l *Log) InFlight(from, to Step) iter.Seq2[MessageID, *Message] {
	return func(yield func(MessageID, *Message) bool) {
		sent := l.Messages(to)
		for i := 0; i < len(sent); i++ {
			if block := l.landed[i/messageBlock]; block.count == messageBlock && block.last <= from {
				i += messageBlock - 1
				continue
			}
			if m := &sent[i]; (m.Received == 0 || m.Received > from) && !yield(MessageID(i+1), m) {
				return
			}
		}
	}
}

// LinkUses returns a link's Hop events up to a step.
func (l *Log) LinkUses(link int, step Step) []LinkUse {
	index := l.links[int32(link)]
	if index == nil {
		return nil
	}
	return index.uses[:countUpTo(index.uses, step, func(u *LinkUse) Step { return u.Step })]
}

// UsedLinks yields each link that was used by a step, with its latest use, in order of first use.
func (l *Log) UsedLinks(step Step) iter.Seq2[int, LinkUse] {
	return func(yield func(int, LinkUse) bool) {
		for _, link := range l.busy {
			uses := l.LinkUses(int(link), step)
			if len(uses) == 0 || !yield(int(link), uses[len(uses)-1]) {
				return
			}
		}
	}
}

// Carrying returns the messages up to a step that carried an element of a distributed array.
func (l *Log) Carrying(element int, step Step) []MessageID {
	var carriers []MessageID
	for i, m := range l.Messages(step) {
		for _, origin := range m.Origins {
			if origin.Has(element) {
				carriers = append(carriers, MessageID(i+1))
				break
			}
		}
	}
	return carriers
}
