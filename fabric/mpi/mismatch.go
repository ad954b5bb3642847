package mpi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check"
)

// ledger holds the collectives of one communicator that some rank has begun and some has not.
type ledger struct {
	comm   *Comm // any rank's
	counts []int // of each rank's calls
	closed int   // rounds that all have begun
	rounds []*round
}

// round is every rank's nth collective on a communicator.
type round struct {
	ledger *ledger
	number int
	calls  []*entry // in order of arrival
	ofRoot []*entry // the root's alone, once it has come to a call ViaRoot
	// differs is the first disagreement. A rank whose call shows one goes no further.
	differs *difference
	meeting fabric.Meeting
}

type entry struct {
	rank, world     int
	name, op        string
	written         string // the name as the program spells it
	root            int
	block           shape
	sends, receives map[int]shape
	place           *trace.Place
}

// shapesOf returns the blocks that are not empty, for the peers from..to.
func shapesOf(from, to int, piece func(int) fabric.Buffer) map[int]shape {
	if piece == nil {
		return nil
	}
	shapes := map[int]shape{}
	for peer := from; peer < to; peer++ {
		if b := piece(peer); b.Size() > 0 {
			shapes[peer] = shapeOf(b)
		}
	}
	return shapes
}

// difference is a field that ranks disagree about, and how to word each one's side.
type difference struct {
	field, hint string
	tell        func(*entry) string
}

func (c *Comm) register(call *Collective) *round {
	l, from, to := c.library(), 0, c.size
	onlyRoot := call.ViaRoot && c.rank != call.Root
	if onlyRoot {
		from, to = call.Root, call.Root+1
	}
	e := &entry{
		rank:     c.rank,
		world:    c.ID,
		name:     call.Name,
		written:  c.Call(),
		root:     call.Root,
		block:    shapeOf(call.Block),
		place:    c.Place(),
		sends:    shapesOf(from, to, call.Sends),
		receives: shapesOf(from, to, call.Receives),
	}
	if call.Op != nil {
		e.op = call.Op.Name
	}
	r := l.ledger(c).next(c.rank)
	r.calls = append(r.calls, e)
	peers := r.calls
	if onlyRoot {
		peers = r.ofRoot
	} else if call.ViaRoot {
		r.ofRoot = []*entry{e}
	}
	if r.differs == nil {
		r.differs = cmp.Or(r.check(e, peers), e.checkSides(call))
	}
	switch all := len(r.calls) == c.size; {
	case all && r.differs == nil:
		r.ledger.rounds, r.ledger.closed = r.ledger.rounds[1:], r.ledger.closed+1
	case all:
		c.Fabric.Abort(r.finding())
	}
	return r
}

func (l *library) ledger(c *Comm) *ledger {
	book := l.ledgerOf[c.context]
	if book == nil {
		book = &ledger{comm: c, counts: make([]int, c.size)}
		l.ledgerOf[c.context], l.ledgers = book, append(l.ledgers, book)
	}
	return book
}

func (book *ledger) next(rank int) *round {
	index := book.counts[rank] - book.closed
	book.counts[rank]++
	if index == len(book.rounds) {
		book.rounds = append(book.rounds, &round{ledger: book, number: book.counts[rank]})
	}
	return book.rounds[index]
}

// check compares the latest call with the earlier ones, which agree among themselves,
// and its blocks with those of its peers.
func (r *round) check(e *entry, peers []*entry) *difference {
	switch first := r.calls[0]; {
	case e.name != first.name:
		return &difference{"call", "every rank of a communicator must call the same collectives in the same order",
			func(*entry) string { return "" }}
	case e.root != first.root:
		return &difference{"root", "every rank must name the same root",
			func(e *entry) string { return fmt.Sprint(" with root ", e.root) }}
	case e.op != first.op:
		return &difference{"operator", "every rank must give the same operator",
			func(e *entry) string { return " with " + cmp.Or(e.op, "no operator") }}
	case e.block.differs(first.block) != "":
		return &difference{
			e.block.differs(first.block),
			"every rank must give the same count and type; in a gather or a scatter, that of one rank's block",
			func(e *entry) string { return " with " + e.block.String() },
		}
	}
	if e.sends == nil && e.receives == nil && r.calls[0].sends == nil && r.calls[0].receives == nil {
		return nil
	}
	for _, other := range peers {
		if d := cmp.Or(checkPair(e, other), checkPair(other, e)); d != nil {
			return d
		}
	}
	return nil
}

const pairHint = "in a collective, what one rank sends must be exactly what the other expects from it"

func checkPair(from, to *entry) *difference {
	sent, expected := from.sends[to.rank], to.receives[from.rank]
	field := sent.differs(expected)
	// In place, a rank has only one side of its own block.
	if field == "" || from == to && (sent.size == 0 || expected.size == 0) {
		return nil
	}
	return &difference{
		field,
		pairHint,
		func(e *entry) string {
			text := ""
			if e == from {
				text = fmt.Sprintf(", sending %s to rank %d,", sent, to.world)
			}
			if e == to {
				text = strings.TrimSuffix(text, ",") + fmt.Sprintf(", expecting %s from rank %d,", expected, from.world)
			}
			return text
		},
	}
}

// absent returns the world ranks that have not begun the round, in ascending order.
func (r *round) absent() []int {
	var absent []int
	for rank, count := range r.ledger.counts {
		if count < r.number {
			absent = append(absent, r.ledger.comm.WorldRank(rank))
		}
	}
	slices.Sort(absent)
	return absent
}

// reportMismatch ends a run in which ranks disagree about a collective, or one has finished without it.
func (l *library) reportMismatch() {
	for _, book := range l.ledgers {
		for _, r := range book.rounds {
			if r.differs != nil || !l.fabric.Failed() && slices.ContainsFunc(r.absent(), l.finished) {
				l.fabric.Abort(r.finding())
				return
			}
		}
	}
}

func (l *library) finished(id int) bool { return l.fabric.Rank(id).Finished() }

func (r *round) String() string {
	return fmt.Sprintf("collective number %d on %s", r.number, r.ledger.comm.Name())
}

// sidesTold bounds the different calls that a finding spells out.
const sidesTold = 8

func (r *round) finding() trace.Finding {
	var finished, failed, late []int
	for _, id := range r.absent() {
		switch rank := r.ledger.comm.Fabric.Rank(id); {
		case rank.Failed():
			failed = append(failed, id)
		case rank.Finished():
			finished = append(finished, id)
		default:
			late = append(late, id)
		}
	}
	finding := trace.Finding{Kind: trace.CollectiveMismatch}
	var lines []string
	tell := func(*entry) string { return "" }
	if d := r.differs; d != nil {
		finding.Hint, tell = d.hint, d.tell
		lines = append(lines, fmt.Sprintf("the ranks disagree about the %s of %s", d.field, r))
	} else {
		finding.Hint = "every rank of a communicator must call each collective: move it out of any branch that depends on the rank"
		lines = append(lines, fmt.Sprintf("%s is skipped by %s", r.calls[0].written, fabric.RankList(finished)))
		lines = append(lines, fmt.Sprintf("it is %s", r))
	}
	for i, side := range r.sides(tell) {
		for _, id := range side.ranks {
			finding = finding.At(id, side.place)
		}
		if i < sidesTold {
			lines = append(lines, fabric.RankList(side.ranks)+": "+side.text+check.At(side.place))
		}
	}
	if finished != nil {
		finding.Ranks = append(finding.Ranks, finished...)
		lines = append(lines, fabric.RankList(finished)+": finished without it")
	}
	if failed != nil {
		lines = append(lines, fabric.RankList(failed)+": stopped by another finding")
	}
	if late != nil {
		lines = append(lines, fabric.RankList(late)+": not there yet")
	}
	finding.Message = strings.Join(lines, "\n")
	return finding
}

// side is the ranks that make one call alike.
type side struct {
	text  string
	place *trace.Place
	ranks []int
}

// sides puts the fewest first, since they are the likeliest to be wrong.
func (r *round) sides(tell func(*entry) string) []*side {
	var sides []*side
	known := map[string]*side{}
	for _, e := range slices.SortedFunc(slices.Values(r.calls), func(a, b *entry) int { return a.world - b.world }) {
		text := e.written + tell(e)
		s := known[text+check.At(e.place)]
		if s == nil {
			s = &side{text: text, place: e.place}
			known[text+check.At(e.place)], sides = s, append(sides, s)
		}
		s.ranks = append(s.ranks, e.world)
	}
	slices.SortStableFunc(sides, func(a, b *side) int { return len(a.ranks) - len(b.ranks) })
	return sides
}

// explain retells a wait for one of a collective's messages as a wait for the ranks that have not joined it.
func (r *round) explain(wait fabric.Wait) fabric.Wait {
	absent := r.absent()
	if absent == nil {
		return wait
	}
	needed := slices.DeleteFunc(slices.Clone(wait.On), func(id int) bool {
		_, missing := slices.BinarySearch(absent, id)
		return !missing
	})
	if len(needed) == 0 {
		needed = absent
	}
	return fabric.Wait{
		For:  fmt.Sprintf("for %s to join %s", fabric.RankList(absent), r),
		On:   needed,
		Hint: "any collective may wait for all its ranks, so none of them may need something that another does only after it",
	}
}
