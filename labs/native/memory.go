package native

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/engine/units"
	"fabriclab/fabric"
	"fabriclab/labs/native/datatype"
	"fabriclab/labs/native/wire"
)

func runWords(runs []datatype.Run) (words []int64, size int) {
	words = make([]int64, 0, 2*len(runs))
	for _, run := range runs {
		words, size = append(words, int64(run.At), int64(run.Size)), size+run.Size
	}
	return words, size
}

// fetch asks the process for its memory.
func (s *session) fetch(runs []datatype.Run) []byte {
	words, size := runWords(runs)
	if size == 0 {
		return nil
	}
	s.reserve(size)
	return s.ask(wire.Read, size, nil, words...)
}

// read is fetch, unless the bytes came with the call.
func (c *call) read(runs []datatype.Run) []byte {
	for _, memory := range c.attachments {
		if len(runs) == 1 && int(memory.Words[0]) == runs[0].At && len(memory.Bytes) >= runs[0].Size {
			return memory.Bytes[:runs[0].Size]
		}
	}
	return c.fetch(runs)
}

// write takes effect before the process does anything else.
func (s *session) write(runs []datatype.Run, data []byte) {
	if words, size := runWords(runs); size > 0 {
		s.batch.Add(wire.Write, data[:size], words...)
	}
}

func (s *session) reserve(size int) {
	if size > s.MaxMemory {
		s.stop(s.place, "check the count; --max-memory raises the limit", "needs %s for its %s%s, over the limit of %s",
			units.Volume(size), s.rank.Call(), atText(s.place), units.Size(s.MaxMemory))
	}
}

// allocate returns the address of zeros in the process.
func (s *session) allocate(size int) int {
	s.reserve(size)
	return int(native.Uint64(s.ask(wire.Allocate, wordSize, nil, int64(size))))
}

// triple is a buffer, a count and a datatype as they were passed.
type triple struct{ address, count, datatype argument }

func (c *call) triple() triple { return triple{c.take(), c.take(), c.take()} }

// region is a checked buffer: the bytes that a call may read or write.
type region struct {
	argument
	runs    []datatype.Run
	size    int
	element fabric.Type
	// room is the size of the variable, or -1 if the compiler cannot tell.
	room int
}

func (c *call) committed(a argument) *typeObject {
	t := objectOf[*typeObject](c, datatypeKind, a)
	if !t.committed {
		c.refuse("call MPI_Type_commit on a datatype before it is used to communicate", "has a datatype for %s that is not committed", c.nameOf(a))
	}
	return t
}

// region checks a buffer that holds so many times its count.
func (c *call) region(t triple, times int) region {
	r := c.emptyRegion(t.address)
	c.extend(&r, 0, times*c.countOf(t.count), c.committed(t.datatype))
	return r
}

func (c *call) declaredOf(address argument) wire.Declared {
	if i := slices.Index(c.function.buffers, address.index); i >= 0 {
		return c.declared[i]
	}
	return wire.Declared{Room: -1}
}

func (c *call) emptyRegion(address argument) region {
	if address.value == inPlace {
		c.refuse("MPI_IN_PLACE stands for the send buffer of a collective, at the root if it has one; in a scatter, for the root's receive buffer",
			"has MPI_IN_PLACE for %s", c.nameOf(address))
	}
	return region{argument: address, room: int(c.declaredOf(address).Room)}
}

// extend adds count items at a byte offset.
func (c *call) extend(r *region, offset, count int, t *typeObject) {
	var err error
	first := len(r.runs)
	r.runs, err = datatype.Block{At: int(r.value) + offset, Count: count, Type: t.Type}.AppendRuns(r.runs)
	c.check(err)
	r.size, r.element = r.size+count*t.Size, t.Element
	c.reserve(r.size)
	// With MPI_BOTTOM the datatype holds the addresses.
	if len(r.runs) > first && r.runs[first].At < firstPage || r.size > 0 && r.value == 0 && t.base == t {
		c.pointerOf(r.argument)
	}
	if declared := c.declaredOf(r.argument).Type; count > 0 && declared > 0 && declared < int64(fabric.TypeCount) {
		c.checkDeclared(r.argument, fabric.Type(declared), t)
	}
}

var cNames = [fabric.TypeCount]string{
	fabric.Int16: "short", fabric.Int32: "int", fabric.Int64: "long", fabric.Uint16: "unsigned short", fabric.Uint32: "unsigned",
	fabric.Uint64: "unsigned long", fabric.Float32: "float", fabric.Float64: "double",
}

func (c *call) checkDeclared(buffer argument, declared fabric.Type, t *typeObject) {
	if t.base == nil || t.Element == declared || t.Element == fabric.Byte ||
		declared == fabric.Float32 && t.Element == fabric.Complex64 || declared == fabric.Float64 && t.Element == fabric.Complex128 {
		return
	}
	c.rank.Fail(trace.Finding{
		Kind: trace.TypeMismatch, Hint: "MPI converts nothing: give the datatype of the buffer's own C type, or MPI_BYTE with its size in bytes",
		Message: fmt.Sprintf("rank %d's %s has a buffer of %s for %s, but describes it as %s", c.rank.ID, c.function.name, cNames[declared], c.nameOf(buffer), t.base.name),
	})
}

// use is a region that a call reads or writes, and lab's copy of it.
type use struct {
	region
	data      fabric.Buffer
	receiving bool
	sorted    []datatype.Run
	span      datatype.Run
	// What follows is set while it is lent to an operation that is under way.
	call     string
	place    *trace.Place
	before   []byte
	index    int
	reported bool
}

// in returns what a region holds.
func (c *call) in(r region) fabric.Buffer { return c.load(c.use(r, false)) }

// out returns room for what a region is to get.
func (c *call) out(r region) fabric.Buffer { return c.use(r, true).data }

// inOut is both.
func (c *call) inOut(r region) fabric.Buffer { return c.load(c.use(r, true)) }

func (c *call) newUse(r region, receiving bool) *use {
	u := &use{region: r, data: typed(r.element, r.size, nil), receiving: receiving, sorted: datatype.Sorted(r.runs), span: datatype.Span(r.runs)}
	if receiving && datatype.Repeats(u.sorted) {
		c.refuse("check the displacements, strides and counts", "would store twice into some bytes of %s", c.nameOf(r.argument))
	}
	return u
}

// use is newUse for the present call, checked against its other buffers and the operations under way.
func (c *call) use(r region, receiving bool) *use {
	u := c.newUse(r, receiving)
	for _, other := range c.uses {
		if (receiving || other.receiving) && datatype.Overlap(u.sorted, other.sorted) {
			c.world.ReportOverlap()
		}
	}
	c.claim(u)
	c.uses = append(c.uses, u)
	return u
}

func (c *call) load(u *use) fabric.Buffer {
	c.checkRoom(u, u.runs)
	copy(u.data.Bytes(), c.read(u.runs))
	return u.data
}

func (c *call) checkRoom(u *use, runs []datatype.Run) {
	// A datatype of addresses may reach from one variable into others.
	if end := datatype.Span(runs).End() - int(u.value); u.room >= 0 && len(runs) == 1 && runs[0].At == int(u.value) && end > u.room && u.element != fabric.Byte {
		c.rank.Fail(trace.Finding{
			Kind: trace.BadArgument, Hint: "a count is in elements of the datatype, not bytes; a gather's or a scatter's whole buffer holds one block for each rank",
			Message: fmt.Sprintf("rank %d's %s%s covers %d bytes of a variable that has %d", c.rank.ID, cmp.Or(u.call, c.function.name), atText(u.place), end, u.room),
		}.At(c.rank.ID, cmp.Or(u.place, c.place)))
	}
}

// whole is a limit on delivery that none reaches.
const whole = 1 << 62

// deliver stores up to limit bytes of what some uses have received.
func (c *call) deliver(uses []*use, limit int) {
	for _, u := range uses {
		if u.receiving {
			runs := datatype.Prefix(u.runs, limit)
			c.checkRoom(u, runs)
			c.write(runs, u.data.Bytes())
		}
	}
}

// loans are the uses that operations under way hold, and a run that covers them all.
type loans struct {
	uses []*use
	hull datatype.Run
}

func (s *session) loansOf(u *use) *loans {
	if u.receiving {
		return &s.receiving
	}
	return &s.sending
}

func meet(a, b datatype.Run) bool { return max(a.At, b.At) < min(a.End(), b.End()) }

// claim checks a use against the operations under way, and shows it to the windows that it lies in.
func (c *call) claim(u *use) {
	verb := "reads"
	if u.receiving {
		verb = "writes"
		c.checkLoans(&c.sending, u, verb)
	}
	c.checkLoans(&c.receiving, u, verb)
	for _, m := range c.mirrors {
		m.touch(u)
	}
}

func (c *call) checkLoans(l *loans, u *use, verb string) {
	if !meet(l.hull, u.span) {
		return
	}
	for _, lent := range l.uses {
		if meet(lent.span, u.span) && datatype.Overlap(lent.sorted, u.sorted) {
			c.world.ReportInUse(fmt.Sprintf("%s a buffer in its %s%s", verb, c.function.name, atText(c.place)), lent.call, lent.place)
			lent.reported, u.reported = true, true
		}
	}
}

// lend keeps the program's hands off some uses until they are settled. Its stores cannot be seen, so their contents are kept to compare.
func (c *call) lend(uses []*use) {
	for _, u := range uses {
		u.call, u.place = c.function.name, c.place
		if u.receiving {
			u.before = c.read(datatype.Prefix(u.runs, u.watched()))
		} else {
			u.before = bytes.Clone(u.data.Bytes())
		}
		l := c.loansOf(u)
		if len(l.uses) == 0 {
			l.hull = u.span
		}
		u.index, l.uses, l.hull = len(l.uses), append(l.uses, u), datatype.Span([]datatype.Run{l.hull, u.span})
	}
}

// watched leaves out what lies beyond the variable, where a receive's count is generous.
func (u *use) watched() int {
	if u.room >= 0 && len(u.runs) == 1 {
		return min(u.size, u.room)
	}
	return u.size
}

func (s *session) endLoan(u *use) {
	l := s.loansOf(u)
	last := l.uses[len(l.uses)-1]
	l.uses[u.index], last.index = last, u.index
	l.uses, u.call, u.place = l.uses[:len(l.uses)-1], "", nil
}

// settlement is a lent use whose operation is complete, with the bytes that it got.
type settlement struct {
	*use
	limit int
}

// settle ends loans: it reports those that the program has changed, and delivers what was received.
func (c *call) settle(all []settlement) {
	var runs []datatype.Run
	for _, s := range all {
		runs = append(runs, datatype.Prefix(s.runs, min(s.limit, len(s.before)))...)
	}
	now := c.fetch(runs)
	for _, s := range all {
		size := min(s.limit, len(s.before))
		// Other ranks may store into a window.
		exposed := slices.ContainsFunc(c.mirrors, func(m *mirror) bool { return meet(m.Run, s.span) })
		if !s.reported && !exposed && !bytes.Equal(now[:size], s.before[:size]) {
			c.world.ReportInUse(fmt.Sprintf("changes a buffer before its %s%s,", c.function.name, atText(c.place)), s.call, s.place)
		}
		now = now[size:]
		c.deliver([]*use{s.use}, s.limit)
		c.endLoan(s.use)
	}
}
