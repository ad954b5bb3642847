package race

import (
	"slices"

	"fabriclab/fabric"
)

// pageSize keeps the marks that one small access must look through few.
const pageSize = 512

// Detector watches the memory of one run.
type Detector struct {
	fabric   *fabric.Fabric
	reported map[mistake]bool
	streams  int
}

// For returns the run's detector, or nil if the run is not checked.
func For(f *fabric.Fabric) *Detector {
	if !f.Checked {
		return nil
	}
	return fabric.Layer(f, func(f *fabric.Fabric) *Detector {
		f.TrackOrder()
		return &Detector{fabric: f, reported: map[mistake]bool{}}
	})
}

// shadow remembers, for each byte of an allocation, the accesses that a later one could still race with.
type shadow struct {
	detector *Detector
	owner    *fabric.Rank
	pages    map[int][]mark
	names    []name
	latest   *Access // the CPU's, which a loop over elements uses again
	crowded  bool    // some page has had a crowd
}

// extent is the bytes from..to of an allocation, without to.
type extent struct{ from, to int }

func (e extent) meet(other extent) extent {
	return extent{max(e.from, other.from), min(e.to, other.to)}
}

func (e extent) empty() bool { return e.from >= e.to }

type mark struct {
	extent
	access *Access
}

type name struct {
	extent
	text string
}

// shadowOf returns the shadow of a contiguous buffer's allocation, which is nil if it has none yet.
func shadowOf(b fabric.Buffer) (*shadow, extent) {
	memory, offset := b.Memory()
	bytes := extent{offset, offset + b.Size()}
	if memory == nil {
		return nil, bytes
	}
	return fabric.WatcherOf[*shadow](memory), bytes
}

func (d *Detector) watch(owner *fabric.Rank, b fabric.Buffer) (*shadow, extent) {
	s, bytes := shadowOf(b)
	if memory, _ := b.Memory(); s == nil && memory != nil {
		s = &shadow{detector: d, owner: owner, pages: map[int][]mark{}}
		memory.Watchers = append(memory.Watchers, s)
	}
	return s, bytes
}

// Watch starts watching a rank's own use of a buffer.
func (d *Detector) Watch(owner *fabric.Rank, b fabric.Buffer) {
	for piece := range b.Pieces {
		d.watch(owner, piece.Buffer)
	}
}

// Expose is Watch for memory that findings call by a name, and whose bytes they count from its start.
func (d *Detector) Expose(owner *fabric.Rank, b fabric.Buffer, text string) {
	if s, bytes := d.watch(owner, b); s != nil && !slices.Contains(s.names, name{bytes, text}) {
		s.names = append(s.names, name{bytes, text})
	}
}

// Record checks a NIC's access to a rank's buffer against the earlier ones, and remembers it.
func (d *Detector) Record(owner *fabric.Rank, b fabric.Buffer, a *Access) {
	for piece := range b.Pieces {
		if s, bytes := d.watch(owner, piece.Buffer); s != nil && !bytes.empty() {
			s.record(bytes, a, a.Clock)
		}
	}
}

// Writers returns the NIC accesses that gave a buffer its present contents.
func Writers(b fabric.Buffer) []*Access {
	var writers []*Access
	for piece := range b.Pieces {
		s, bytes := shadowOf(piece.Buffer)
		for page := bytes.from / pageSize; s != nil && page*pageSize < bytes.to; page++ {
			for _, m := range s.pages[page] {
				switch a := m.access; {
				case !a.Write || a.Stream == nil || a.Local || m.meet(bytes).empty():
				case a.crowd != nil:
					writers = append(writers, a.crowd.summarize())
				default:
					writers = append(writers, a)
				}
			}
		}
	}
	return writers
}

// Touched implements fabric.Watcher.
func (s *shadow) Touched(offset, size int, write bool) {
	r := s.owner
	clock, place := r.Clock(), r.Locate()
	if a := s.latest; a == nil || a.Write != write || a.tick != clock.Tick(r.ID) || a.Place != place {
		s.latest = &Access{Rank: r.ID, Place: place, Write: write, tick: clock.Tick(r.ID)}
	}
	s.record(extent{offset, offset + size}, s.latest, clock)
}

func (s *shadow) record(bytes extent, a *Access, clock fabric.Clock) {
	var clash mark
	for page := bytes.from / pageSize; page*pageSize < bytes.to; page++ {
		marks, added := s.pages[page], mark{bytes.meet(extent{page * pageSize, (page + 1) * pageSize}), a}
		if s.crowded {
			marks = disband(marks, added)
		}
		marks = overlay(marks, added, clock, &clash)
		if a.Stream != nil {
			marks = s.gather(marks)
		}
		s.pages[page] = marks
	}
	if clash.access != nil {
		s.report(clash.extent, clash.access, a)
	}
}

// overlay adds a mark to a page, drops what it makes redundant, and notes the first access that it races with.
func overlay(marks []mark, added mark, clock fabric.Clock, clash *mark) []mark {
	a, bytes := added.access, added.extent
	kept := marks[:0]
	var tails []mark
	for _, old := range marks {
		shared := old.meet(bytes)
		switch {
		case old.access == a && shared.from <= shared.to:
			added.extent = extent{min(added.from, old.from), max(added.to, old.to)}
			continue
		case shared.empty(), old.access.crowd != nil:
		case a.Atomic && old.access.Stream != a.Stream && !old.access.conflicts(a):
			// Keeping one mark for each rank is cheaper than asking each whether it is over.
		case !old.access.precedes(a, clock):
			if old.access.conflicts(a) {
				clash.note(mark{shared, old.access})
			}
			// A stream's newer operation outlasts its older one, so an unsynchronised loop cannot fill the page.
			if old.access.Stream != a.Stream || !a.replaces(old.access) {
				break
			}
			fallthrough
		case a.replaces(old.access):
			if shared.to < old.to {
				tails = append(tails, mark{extent{shared.to, old.to}, old.access})
			}
			old.to = shared.from
		}
		if !old.empty() {
			kept = append(kept, old)
		}
	}
	return append(append(kept, tails...), added)
}

// note keeps the first access that it is given, and as many adjoining bytes of it as follow.
func (m *mark) note(clash mark) {
	if m.access == nil {
		*m = clash
	} else if m.access == clash.access && m.to == clash.from {
		m.to = clash.to
	}
}
