package pane

import (
	"fmt"
	"image"
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/internal/units"
	"fabriclab/labs/debugger"
	"fabriclab/ui/tui/canvas"
)

// Fabric draws the network in its shape, with its links' load and the packets in flight.
type Fabric struct{}

// load is how much of the time so far a link has been busy.
type load int

const (
	unused load = iota
	light
	heavy    // at least half of the time
	jammed   // the buffer at its far end is full
	followed // by the element that is followed
)

var (
	loadStyles = [...]canvas.Style{
		unused:   canvas.Dim,
		light:    canvas.Blue,
		heavy:    canvas.Red,
		jammed:   canvas.Magenta,
		followed: canvas.Magenta | canvas.Bold,
	}
	holderMark = mark{'◆', loadStyles[followed]}
	packetMark = mark{'►', canvas.Yellow | canvas.Bold}
)

// traffic is the state of the links that have been used.
type traffic struct {
	loads   map[int]load
	packets map[int]bool
}

func (s *Scene) traffic() traffic {
	t := traffic{map[int]load{}, map[int]bool{}}
	for _, link := range s.View.Links {
		t.loads[link.ID], t.packets[link.ID] = light, link.Message != 0
		if link.Share(s.View.Time) >= 0.5 {
			t.loads[link.ID] = heavy
		}
		if link.Full {
			t.loads[link.ID] = jammed
		}
	}
	for _, m := range s.View.Messages {
		t.packets[int(m.Link)] = true
	}
	if s.Journey != nil {
		for _, leg := range s.Journey.Legs {
			for _, link := range leg.Links {
				t.loads[link] = followed
			}
		}
	}
	return t
}

// Title implements Pane.
func (Fabric) Title(*Scene) string { return "Fabric" }

// Key implements Pane.
func (Fabric) Key(string, *Scene) bool { return false }

// Draw implements Pane.
func (Fabric) Draw(a canvas.Area, s *Scene) canvas.Line {
	const leastPictureWidth, roomyHeight = 51, 16
	listWidth := 34
	if s.Recording.Topology.Shape().Kind == "dragonfly" {
		listWidth = 42 // for names such as router10:global0
	}
	picture, list := a.SplitTop(a.H - 1)
	switch {
	case a.W >= listWidth+leastPictureWidth:
		picture, list = a.SplitLeft(a.W - listWidth)
	case a.H >= roomyHeight:
		picture, list = a.SplitTop(a.H - a.H/3)
	}
	list.Lines(trafficLines(s, list.H))
	labelled := *s
	for _, labelled.brief = range []bool{false, true} {
		for _, draw := range []func(canvas.Area, *Scene) canvas.Line{drawGrid, drawCrossbar, drawDragonfly, drawGraph} {
			if legend := draw(picture, &labelled); legend != nil {
				return slices.Concat(placeLegend(s), legend, jamLegend(s))
			}
		}
	}
	return drawOverview(picture, s)
}

func stateLegend(s *Scene) canvas.Line {
	if s.Journey != nil {
		return holderMark.legend(fmt.Sprint("has element ", s.Element))
	}
	return slices.Concat(stateMarks[debugger.Running].legend("runs"), stateMarks[debugger.Waiting].legend("waits"))
}

func trafficLines(s *Scene, room int) []canvas.Line {
	flying := canvas.Line{}.Addf(canvas.Bold, "%d in flight", len(s.View.Messages)+s.View.MoreMessages)
	var links []debugger.LinkView
	for _, link := range s.View.Links {
		links = trace.KeepBusiest(links, link, max(room/2-1, 1), func(l debugger.LinkView) trace.Load { return l.Load })
	}
	if room < 4 {
		for _, link := range links {
			named, _ := s.Recording.Topology.Link(link.ID)
			flying = flying.Addf(canvas.Dim, " · link %s %s busy", named.Name, units.Percent(link.Share(s.View.Time)))
		}
		return []canvas.Line{flying}
	}
	lines := bufferLines(s, room/2)
	if links != nil {
		lines = append(lines, canvas.Styled(canvas.Bold, "Busiest links"))
	}
	names := linkNames(s, links, 8)
	for i, link := range links {
		share := link.Share(s.View.Time)
		line := append(canvas.Styled(canvas.Plain, names[i]), canvas.Bar(share, 5, canvas.Blue)...).
			Addf(canvas.Plain, " %4s %s", units.Percent(share), units.Volume(link.Bytes))
		if link.Backlog > 0 {
			line = line.Addf(canvas.Red, " +%dq", link.Backlog)
		}
		lines = append(lines, line)
	}
	lines = append(lines, flying)
	for _, m := range s.View.Messages[:min(len(s.View.Messages), room)] {
		line := canvas.Line{}.Addf(packetMark.style, "%d→%d ", m.Source, m.Target).Add(canvas.Plain, m.Label)
		if m.Size > 0 {
			line = line.Add(canvas.Dim, " "+units.Volume(m.Size))
		}
		lines = append(lines, line)
	}
	return lines
}

// linkNames pads the names of some links to a column of at least some width, with a space after it.
func linkNames(s *Scene, links []debugger.LinkView, width int) (names []string) {
	for _, link := range links {
		named, _ := s.Recording.Topology.Link(link.ID)
		names, width = append(names, named.Name), max(width, len(named.Name))
	}
	for i, name := range names {
		names[i] = canvas.Pad(name, width+1)
	}
	return names
}

// drawOverview gives each cell one node or a block of them, for a machine too large to label.
func drawOverview(a canvas.Area, s *Scene) canvas.Line {
	if a.W == 0 || a.H == 0 {
		return nil
	}
	shape := s.Recording.Topology.Shape()
	nodes, columns := s.nodeViews(), a.W
	if len(shape.Dims) > 1 {
		// Fold trailing dimensions into a row until the picture is about as wide as it is tall.
		columns = 1
		for _, size := range slices.Backward(shape.Dims) {
			if columns*columns*size < 2*shape.Nodes {
				columns *= size
			}
		}
	}
	rows := divideUp(len(nodes), columns)
	across, down := divideUp(columns, a.W), divideUp(rows, a.H)
	a = a.Centre(divideUp(columns, across), divideUp(rows, down))
	cellOf := func(node int) image.Point { return image.Pt(node%columns/across, node/columns/down) }
	for y := range a.H {
		for x := range a.W {
			var block []debugger.RankView
			for row := y * down; row < (y+1)*down && row*columns+x*across < len(nodes); row++ {
				first := row*columns + x*across
				state := worst(nodes[first:min(first+across, (row+1)*columns, len(nodes))])
				block = append(block, debugger.RankView{State: state})
			}
			if state := stateMarks[worst(block)]; block != nil {
				if cellOf(s.nodeOf(s.Rank)) == image.Pt(x, y) {
					state.style |= canvas.Reverse
				}
				a.Set(x, y, state.glyph, state.style)
			}
		}
	}
	for _, link := range s.View.Links {
		if link.Backlog > 0 {
			if ends, _ := s.Recording.Topology.Link(link.ID); ends.From < len(nodes) {
				a.Set(cellOf(ends.From).X, cellOf(ends.From).Y, 'q', canvas.Red)
			}
		}
	}
	if s.Journey != nil {
		for _, rank := range s.Journey.Holders {
			at := cellOf(s.nodeOf(rank))
			a.Set(at.X, at.Y, holderMark.glyph, holderMark.style)
		}
	}
	a.On(canvas.Click, func(x, y int) {
		if ranks := s.ranksOn(min(y*down*columns+x*across, len(nodes)-1)); len(ranks) > 0 {
			s.selectRank(ranks[0])
		}
	})
	return slices.Concat(canvas.Styled(canvas.Dim, units.Count(across*down, "node")+" a cell  "), stateLegend(s),
		reasonMarks[trace.Queueing].legend("queue"))
}
