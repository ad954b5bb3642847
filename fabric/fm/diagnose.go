package fm

import (
	"fmt"
	"maps"
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
)

const noWaitingHint = "a handler must not wait: let it record what is to be done, and do that after extract returns"

// waiter explains a blocked endpoint.
type waiter Endpoint

// Describe implements fabric.Waiter.
func (w *waiter) Describe() fabric.Wait {
	switch {
	case w.wait.room:
		return fabric.Wait{For: "for room in the LANai's send queue"}
	case w.wait.credit != nil:
		return w.describeCredit(w.wait.credit.rank)
	}
	wait := fabric.Wait{
		For:    "for an FM packet",
		Anyone: true,
		Hint:   "count the messages: more are awaited than were sent",
	}
	if from := w.wait.from; w.wait.packet && from != Anyone {
		wait.For, wait.On, wait.Anyone = fmt.Sprint("for an FM packet from rank ", from), []int{from}, false
	}
	if len(w.suspended) > 0 {
		m := w.suspended[0]
		wait.Detail = fmt.Sprintf("its handler %q has %s of the %s that rank %d began",
			m.Handler, units.Size(m.arrived), units.Size(m.Size), m.Source)
		wait.Hint = "a stream's last packet leaves only when its sender ends it"
	}
	return wait
}

func (w *waiter) describeCredit(to int) fabric.Wait {
	credits, holder, unextracted := w.layer.fabric.Machine.FM.Credits, &w.layer.endpoints[to], 0
	for p := range holder.queue.all {
		if p.source.rank == w.rank {
			unextracted++
		}
	}
	wait := fabric.Wait{
		For: fmt.Sprint("for a credit from rank ", to), On: []int{to},
		Detail: fmt.Sprintf("rank %d holds its %s, with %s lying unextracted in the host queue",
			to, units.Count(credits, "credit"), units.Count(unextracted, "packet")),
		Hint: "credits come back only when the receiver extracts, " +
			"so a sender that has none must extract while it waits",
	}
	if holder.rank.Finished() {
		wait.Hint = "a receiver must keep extracting until every message for it has been handled"
	}
	if w.current != nil {
		wait.For += fmt.Sprintf(" inside handler %q, where it cannot extract", w.current.Handler)
		wait.Hint = noWaitingHint
	}
	return wait
}

// enterOutsideHandler marks a call that waits for other handlers, which never run inside one.
func (e *Endpoint) enterOutsideHandler(call string) {
	e.rank.Enter(call, trace.None, trace.None, trace.None)
	if e.current != nil {
		e.rank.Fail(trace.Finding{
			Kind: trace.Deadlock, Hint: noWaitingHint,
			Message: fmt.Sprintf("rank %d calls %s inside handler %q, "+
				"but no other handler can run until this one returns",
				e.rank.ID, call, e.current.Handler),
		})
	}
}

// refuse ends the rank with a sentence that completes "rank 0's fm.send ...".
func (e *Endpoint) refuse(hint, format string, args ...any) {
	e.rank.Fail(check.Mistake(e.rank, trace.BadArgument, hint, format, args...))
}

func (e *Endpoint) checkRank(verb string, rank int) {
	if uint(rank) >= uint(e.rank.Size()) {
		e.rank.Locate()
		e.rank.Fail(trace.Finding{
			Kind: trace.BadArgument,
			Message: fmt.Sprintf("rank %d %s rank %d through FM, but ranks run 0..%d",
				e.rank.ID, verb, rank, e.rank.Size()-1),
			Hint: "to wrap around a ring, use (rank + 1) % size",
		})
	}
}

func (e *Endpoint) refuseLength(m *Message, total int) {
	e.refuse("the pieces of a stream must add up to the size that began it",
		"makes %s of a message that was begun with %s", units.Size(total), units.Size(m.Size))
}

func (e *Endpoint) refuseHandler(m *Message) {
	unknown := "it has registered none"
	if len(e.handlers) > 0 {
		unknown = input.Unknown("handler", m.Handler, slices.Sorted(maps.Keys(e.handlers))).Error()
	}
	e.rank.Fail(trace.Finding{
		Kind: trace.BadArgument,
		Message: fmt.Sprintf("rank %d extracts a message from rank %d for handler %q: %s",
			e.rank.ID, m.Source, m.Handler, unknown),
		Hint: "register each handler on the receiver before its first extract",
	}.At(e.rank.ID, e.rank.Place()).At(m.Source, m.place))
}

func (m *Message) checkRead(call string, size int) {
	e := m.target
	e.rank.Enter(call, m.Source, trace.None, size)
	if e.current != m {
		e.refuse("receive the data inside the handler, into a buffer of your own",
			"reads a message outside its handler")
	}
	if size > m.Remaining() {
		e.refuse("a handler may read no more than the message's size",
			"asks for %s, but only %s of rank %d's %s remain",
			units.Size(size), units.Size(m.Remaining()), m.Source, units.Size(m.Size))
	}
}

// Audit implements fabric.Auditor.
func (l *layer) Audit() {
	for id := range l.endpoints {
		e := &l.endpoints[id]
		for _, m := range e.open {
			l.fabric.Report(trace.Finding{
				Kind: trace.RequestLeak,
				Message: fmt.Sprintf("rank %d began a message of %s for rank %d, and never ended it",
					id, units.Size(m.Size), m.target.rank.ID),
				Hint: "a stream's last packet leaves only when its sender ends it",
			}.At(id, m.place))
		}
		if p := e.queue.first; p != nil {
			l.fabric.Report(trace.Finding{
				Kind: trace.UnreceivedMessage,
				Message: fmt.Sprintf("rank %d finished with %s unextracted, the first from rank %d for handler %q",
					id, units.Count(e.queue.length, "FM packet"), p.message.Source, p.message.Handler),
				Hint: "handlers run only inside extract: keep extracting until every message has been handled",
			}.At(p.message.Source, p.message.place).At(id, nil))
		}
	}
}
