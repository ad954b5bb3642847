package mpi

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/fabric/mpi/match"
	"fabriclab/internal/units"
)

func tagText(context, tag int32) string {
	switch {
	case isCollective(context):
		return ""
	case tag == match.Any:
		return " with any tag"
	}
	return fmt.Sprint(" with tag ", tag)
}

// wanted words a receive: "from rank 1 with tag 0".
func (q *Request) wanted() string {
	if q.peer == match.Any {
		return "from any rank" + tagText(q.envelope.Context, q.envelope.Tag)
	}
	return fmt.Sprint("from rank ", q.peer, tagText(q.envelope.Context, q.envelope.Tag))
}

// Describe implements fabric.Waiter for the requests that the rank awaits.
func (e *endpoint) Describe() fabric.Wait {
	var wait fabric.Wait
	pending := 0
	for _, q := range e.waits {
		if q.done {
			continue
		}
		pending++
		if pending == 1 {
			wait = q.describe()
			if l := e.layer.library; l != nil && l.stalled() {
				wait = q.blame(l.retell(q, wait))
			}
		} else if q.peer == match.Any || q.peer == ProcNull {
			wait.Anyone = true
		} else {
			wait.On = append(wait.On, int(q.peer))
		}
	}
	if pending > 1 {
		wait.For += ", and for " + units.Count(pending-1, "other request")
	}
	return wait
}

// blame adds the line that started a request, if the rank waits for it on another.
func (q *Request) blame(wait fabric.Wait) fabric.Wait {
	rank := q.endpoint.rank
	if q.place != nil && rank.Place() != nil && *q.place != *rank.Place() {
		wait.For += ", as started" + check.At(q.place)
		wait.Also = &trace.RankPlace{Rank: rank.ID, Place: *q.place}
	}
	return wait
}

func (q *Request) describe() fabric.Wait {
	if q.sending {
		return q.describeSend()
	}
	if q.generalized {
		return fabric.Wait{
			For:  "for a generalized request",
			Hint: "call Grequest_complete before the wait; lab takes no call from a second thread during it",
		}
	}
	if q.peer == ProcNull {
		return fabric.Wait{For: "for a nonblocking collective", Anyone: true}
	}
	wait := fabric.Wait{For: "for a message " + q.wanted(), Anyone: q.peer == match.Any}
	if !wait.Anyone {
		wait.On = []int{int(q.peer)}
	}
	if t := q.nearMiss(); t != nil {
		wait.Detail = fmt.Sprintf("a message %s, sent%s, lies unmatched", t.origin(), check.At(t.place))
		if t.envelope.Context != q.envelope.Context {
			wait.Detail += " on another communicator"
		}
		// A sender that is stuck too is shown where it waits.
		if sender := t.From.Rank(); t.place != nil && sender.Finished() {
			wait.Also = &trace.RankPlace{Rank: sender.ID, Place: *t.place}
		}
		wait.Hint = "a receive takes only a message whose source, tag and communicator all agree with it"
	}
	return wait
}

// nearMiss returns the unexpected message that differs least from a receive.
func (q *Request) nearMiss() *transfer {
	unexpected := &q.endpoint.unexpected
	otherTag, otherSource := q.envelope, q.envelope
	otherTag.Tag, otherSource.Source = match.Any, match.Any
	if t := unexpected.Peek(otherTag); t != nil {
		return t
	}
	if t := unexpected.Peek(otherSource); t != nil {
		return t
	}
	if l := q.endpoint.layer.library; l == nil || !l.stalled() || isCollective(q.envelope.Context) {
		return nil
	}
	for envelope, t := range unexpected.All {
		if !isCollective(envelope.Context) && t.From.Rank().ID == int(q.peer) {
			return t
		}
	}
	return nil
}

func (q *Request) describeSend() fabric.Wait {
	if !q.started {
		return nicWait.Describe()
	}
	l := q.endpoint.layer
	wait := fabric.Wait{
		For: fmt.Sprintf(
			"for rank %d to receive its %s%s",
			q.peer,
			units.Size(q.buffer.Size()),
			tagText(q.envelope.Context, q.envelope.Tag),
		),
		On: []int{int(q.peer)},
	}
	switch {
	case q.synchronous:
		wait.Detail = "a synchronous send waits for its receiver"
	case l.fabric.Unbuffered:
		wait.Detail = "without buffering, a send waits for its receiver"
	default:
		wait.Detail = fmt.Sprintf("above the eager limit of %s, a send waits for its receiver", units.Size(l.eagerLimit))
	}
	return wait
}

// checkFit reports a message that its receive cannot hold as it is.
func (t *transfer) checkFit(q *Request) {
	if t.size > q.buffer.Size() && !q.elastic || t.typ != q.buffer.Type && t.clashes(q) {
		t.reportMisfit(q)
	} else if t.mixed != nil || datatype.Mixed(q.buffer) != nil {
		t.checkSignatures(q)
	}
}

func (t *transfer) typeMismatch(q *Request, sent, expected fmt.Stringer) trace.Finding {
	return trace.Finding{
		Kind: trace.TypeMismatch, Hint: "MPI converts nothing: use one type on both sides",
		Message: fmt.Sprintf("rank %d sends %s%s, but rank %d receives it as %s%s",
			t.From.Rank().ID, sent, check.At(t.place), q.endpoint.rank.ID, expected, check.At(q.place)),
	}
}

func (t *transfer) report(q *Request, finding trace.Finding) {
	t.layer.fabric.Report(finding.At(q.endpoint.rank.ID, q.place).At(t.From.Rank().ID, t.place))
}

// clashes is asked when the types differ. Bytes agree with anything but a program's objects.
func (t *transfer) clashes(q *Request) bool {
	if t.typ == fabric.Object || q.elastic {
		return t.size > 0 && !isCollective(t.envelope.Context)
	}
	return t.size > 0 && datatype.Clash(t.typ, q.buffer.Type)
}

func (t *transfer) reportMisfit(q *Request) {
	sender, receiver := t.From.Rank().ID, q.endpoint.rank.ID
	finding := trace.Finding{
		Kind: trace.Truncation,
		Message: fmt.Sprintf("rank %d sends %d %s (%s)%s, but rank %d has room for %d (%s)%s",
			sender, t.size/t.typ.Size(), t.typ, units.Size(t.size), check.At(t.place),
			receiver, q.buffer.Len(), units.Size(q.buffer.Size()), check.At(q.place)),
		Hint: "make the receive's buffer at least as long as the message; Probe tells its size beforehand",
	}
	if t.typ != q.buffer.Type && t.clashes(q) {
		finding = t.typeMismatch(q, t.typ, q.buffer.Type)
		if t.typ == fabric.Object || q.elastic {
			finding.Hint = "send and recv pass objects, and Send and Recv pass buffers: use the same form on both sides"
		}
	}
	if isCollective(t.envelope.Context) {
		finding.Kind, finding.Hint = trace.CollectiveMismatch, pairHint
	}
	t.report(q, finding)
}

// Audit implements fabric.Auditor.
func (l *layer) Audit() {
	for id := range l.endpoints {
		for _, t := range l.endpoints[id].unexpected.All {
			sender := t.From.Rank().ID
			l.fabric.Report(trace.Finding{
				Kind: trace.UnreceivedMessage,
				Message: fmt.Sprintf("rank %d never receives the %s that rank %d sent it%s%s",
					id, units.Size(t.size), sender, tagText(t.envelope.Context, t.envelope.Tag), check.At(t.place)),
				Hint: "every send needs a receive with the same source, tag and communicator",
			}.At(sender, t.place).At(id, nil))
		}
	}
}
