package binding

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"

	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/labs/lang/native/process"
)

func overlaps(a, b datatype.Run) bool { return max(a.At, b.At) < min(a.End(), b.End()) }

// checkInUse checks a use against the pending operations, and shows it to the windows that it lies in.
func (c *call) checkInUse(u *use) {
	c.guards.Conflicts(u.span.At, u.span.End(), u.receiving, func(owner *use) bool {
		// A guard covers the gaps of a derived datatype too.
		if !datatype.Overlap(owner.sorted, u.sorted) {
			return true
		}
		place := c.process.Place()
		access := mpi.AccessVerb(u.receiving) + fmt.Sprintf(" a buffer in its %s%s", c.process.Called(), process.AtText(place))
		c.world.ReportInUse(access, owner.call, owner.place)
		// A loop that makes this mistake need not be compared with all its earlier passes.
		repeated := owner.reported && owner.place == place
		owner.reported, u.reported = true, true
		return !repeated
	})
	for m := range c.mirrorsAt(u.span) {
		m.touch(u.runs, u.receiving)
	}
}

// guard gives some uses to a pending operation until they are released.
// The program's stores are not usually seen, so the contents are kept to compare.
func (c *call) guard(uses []*use) {
	for _, u := range uses {
		u.call, u.place = c.process.Called(), c.process.Place()
		u.before = u.data.Bytes()
		if u.receiving {
			u.before = c.process.Borrow(c.worthKeeping(u.size), false)
			c.readInto(u.before, datatype.Prefix(u.runs, len(u.before)))
		}
		u.guard = c.guards.Add(u, u.span.At, u.span.End(), u.receiving)
		c.process.Watch(u.span, true)
	}
}

// receiveHistory is what a rank's nonblocking receives have brought, in bytes.
type receiveHistory struct{ keptInVain, longestReceived int }

// worthKeeping returns how much of a receive's buffer to keep. Only what its message fills is compared, and programs
// post far more room than that. Once much has been kept in vain, it is a little more than the longest message so far.
func (h *receiveHistory) worthKeeping(size int) int {
	const mostInVain, least = 256 << 20, 64 << 10
	if h.keptInVain < mostInVain {
		return size
	}
	return min(size, max(least, 1<<bits.Len(uint(h.longestReceived))))
}

func (s *session) unguard(u *use) {
	if u.guard != nil {
		s.process.Watch(u.span, false)
	}
	u.guard.Lift()
	u.guard, u.call, u.place = nil, "", nil
}

// completion is a guarded use whose operation is complete, with the bytes that it got.
type completion struct {
	*use
	limit int
}

// release gives buffers back to the program: it reports those that the program has changed, and delivers what was
// received.
func (c *call) release(all []completion) {
	for rest := all; len(rest) > 0; {
		// Small buffers are read in one turn, and a large one alone, so that it is still in the cache when it is compared.
		const together = 256 << 10
		count, size := 1, rest[0].length()
		for ; count < len(rest) && size+rest[count].length() <= together; count++ {
			size += rest[count].length()
		}
		c.compare(rest[:count], size)
		rest = rest[count:]
	}
	for _, s := range all {
		c.deliver([]*use{s.use}, s.limit)
		c.unguard(s.use)
		if s.receiving {
			c.keptInVain += len(s.before) - s.length()
			c.longestReceived = max(c.longestReceived, min(s.limit, s.size))
			c.process.Return(s.before)
		}
		s.before = nil
	}
}

// length is the bytes that are compared.
func (s completion) length() int { return min(s.limit, len(s.before)) }

// compare reports the buffers that have changed, which have so many bytes between them.
func (c *call) compare(all []completion, total int) {
	var runs []datatype.Run
	for _, s := range all {
		runs = append(runs, datatype.Prefix(s.runs, s.length())...)
	}
	now := c.process.Borrow(total, false)
	defer c.process.Return(now)
	c.process.ReadInto(now, runs)
	for _, s := range all {
		size := s.length()
		// Other ranks may store into a window.
		if !s.reported && !bytes.Equal(now[:size], s.before[:size]) && !c.inWindow(s.span) {
			changed := 0
			for now[changed] == s.before[changed] {
				changed++
			}
			c.checkStrayRequest(s.use, datatype.After(slices.Clone(s.runs), changed)[0].At)
			c.world.ReportInUse(
				fmt.Sprintf("changes a buffer before its %s%s,", c.process.Called(), process.AtText(c.process.Place())), s.call,
				s.place)
		}
		now = now[size:]
	}
}
