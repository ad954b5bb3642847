package pane

import (
	"image"
	"math"
	"slices"

	"fabriclab/fabric/topology"
	"fabriclab/labs/debugger"
	"fabriclab/ui/tui/canvas"
)

// A Braille cell has dots in two columns and four rows.
var brailleDots = [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

const noDots = '\u2800'

// sketch gathers lines of Braille dots.
type sketch map[image.Point]struct {
	dots rune
	load load
}

// line joins the middles of two cells: dotted if it is unused, and doubled if it is heavy.
func (k sketch) line(from, to image.Point, weight load) {
	dx, dy := 2*(to.X-from.X), 4*(to.Y-from.Y)
	length := max(dx, -dx, dy, -dy, 1)
	for i := 0; i <= length; i++ {
		x, y := 2*from.X+(2*dx*i+length*sign(dx))/(2*length), 4*from.Y+1+(2*dy*i+length*sign(dy))/(2*length)
		if weight > unused || i%2 == 0 {
			k.dot(x, y, weight)
		}
		if weight >= heavy && length == max(dx, -dx) {
			k.dot(x, y+1, weight)
		} else if weight >= heavy {
			k.dot(x+1, y, weight)
		}
	}
}

func (k sketch) draw(a canvas.Area) {
	for at, cell := range k {
		a.Set(at.X, at.Y, noDots+cell.dots, loadStyles[cell.load])
	}
}

func sign(n int) int { return min(max(n, -1), 1) }

func (k sketch) dot(x, y int, weight load) {
	at := image.Pt(x/2, y/4)
	cell := k[at]
	cell.dots, cell.load = cell.dots|brailleDots[y%4][x%2], max(cell.load, weight)
	k[at] = cell
}

// cubeAxes are the directions in which a hypercube's dimensions are drawn.
var cubeAxes = []topology.Point{{X: 4}, {Y: 2}, {X: 2, Y: 1}, {X: 9}, {Y: 4.5}}

func position(network topology.Topology, vertex int) (at topology.Point) {
	if network.Shape().Kind != "hypercube" {
		return network.Position(vertex)
	}
	for d, axis := range cubeAxes {
		at.X, at.Y = at.X+axis.X*float64(vertex>>d&1), at.Y+axis.Y*float64(vertex>>d&1)
	}
	return at
}

// placeVertices spreads the vertices over an area. It returns nil if their labels would touch.
func placeVertices(network topology.Topology, a canvas.Area, label int) []image.Point {
	const mostVertices = 256
	shape := network.Shape()
	if shape.Nodes+shape.Switches > mostVertices || a.W <= label || a.H == 0 {
		return nil
	}
	points := make([]topology.Point, shape.Nodes+shape.Switches)
	low, high := topology.Point{X: math.Inf(1), Y: math.Inf(1)}, topology.Point{}
	for vertex := range points {
		p := position(network, vertex)
		points[vertex] = p
		low.X, low.Y = min(low.X, p.X), min(low.Y, p.Y)
		high.X, high.Y = max(high.X, p.X), max(high.Y, p.Y)
	}
	spread := func(value, low, high float64, cells int) int {
		if high-low < 1e-6 {
			return cells / 2
		}
		return int(math.Round((value - low) / (high - low) * float64(cells)))
	}
	var places []image.Point
	for vertex, p := range points {
		at := image.Pt(spread(p.X, low.X, high.X, a.W-label), spread(p.Y, low.Y, high.Y, a.H-1))
		if vertex < shape.Nodes &&
			slices.ContainsFunc(places,
				func(o image.Point) bool { return o.Y == at.Y && max(o.X-at.X, at.X-o.X) < label }) {
			return nil
		}
		places = append(places, at)
	}
	return places
}

// drawGraph draws any fabric but a mesh or torus as points and lines, and returns its legend, or nil
// if it does not fit.
func drawGraph(a canvas.Area, s *Scene) canvas.Line {
	network := s.Recording.Topology
	shape := network.Shape()
	if shape.Kind == "mesh" || shape.Kind == "torus" {
		return nil
	}
	label := s.nodeWidth()
	a = a.Centre(min(a.W-1, max(4*a.H, (label+2)*shape.Nodes)), min(a.H, 3+2*shape.Nodes))
	places := placeVertices(network, a, label)
	// A tree says more by its shape than by its leaves' numbers.
	bare := places == nil && s.brief && shape.Kind == "fattree"
	if bare {
		label = 1
		places = placeVertices(network, a, label)
	}
	if places == nil {
		return nil
	}
	lines, packets, traffic := sketch{}, packets{}, s.traffic()
	join := func(from, to int, weight load, packet bool) {
		start, end := places[from].Add(image.Pt((label-1)/2, 0)), places[to].Add(image.Pt((label-1)/2, 0))
		// Both links of a cable must cover the same dots.
		if from < to {
			lines.line(start, end, weight)
		} else {
			lines.line(end, start, weight)
		}
		if packet {
			packets[start.Mul(3).Add(end.Mul(2)).Add(image.Pt(2, 2)).Div(5)] = arrowAlong(end.Sub(start))
		}
	}
	for id := range network.LinkCount() {
		if link, exists := network.Link(id); exists {
			join(link.From, link.To, traffic.loads[id], traffic.packets[id])
		}
	}
	if network.LinkCount() == 0 {
		for _, m := range s.View.Messages {
			if from, to := s.nodeOf(int(m.Source)), s.nodeOf(int(m.Target)); from != to {
				join(from, to, light, true)
			}
		}
	}
	lines.draw(a)
	packets.draw(a)
	nodes := s.nodeViews()
	nodes = append(nodes, make([]debugger.RankView, max(shape.Nodes-len(nodes), 0))...)
	for vertex, at := range places {
		switch {
		case vertex >= shape.Nodes:
			a.Set(at.X+(label-1)/2, at.Y, '□', canvas.Bold)
		case bare:
			state := stateMarks[nodes[vertex].State]
			if vertex == s.nodeOf(s.Rank) {
				state.style |= canvas.Reverse
			}
			a.Set(at.X, at.Y, state.glyph, state.style)
		default:
			drawNode(a, s, vertex, at, label)
		}
	}
	legend := append(stateLegend(s), packetMark.legend("packet")...)
	if shape.Switches > 0 {
		legend = append(legend, mark{'□', canvas.Bold}.legend("switch")...)
	}
	return legend
}

func arrowAlong(way image.Point) rune {
	// A cell is about twice as tall as it is wide.
	if max(way.X, -way.X) > 2*max(way.Y, -way.Y) {
		return []rune("◄►►")[sign(way.X)+1]
	}
	return []rune("▲▼▼")[sign(way.Y)+1]
}
