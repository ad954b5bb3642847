package pane

import (
	"image"
	"math"
	"slices"

	"fabriclab/ui/tui/canvas"
)

// drawDragonfly sets the groups round an ellipse, with the global links across it. A group is a row of routers,
// joined by its local links, beside a row with a cell for each node. It returns nil if that does not fit.
func drawDragonfly(a canvas.Area, s *Scene) canvas.Line {
	network := s.Recording.Topology
	shape := network.Shape()
	if shape.Kind != "dragonfly" {
		return nil
	}
	groups := shape.Nodes / shape.Group
	routers, perRouter := shape.Switches/groups, shape.Nodes/shape.Switches
	pitch := perRouter + 1
	corners := placeGroups(a, groups, image.Pt(routers*pitch-1, 2))
	if corners == nil {
		return nil
	}
	// The routers face the middle, and the nodes face outwards.
	rows := func(group int) (routerRow, nodeRow int) {
		if y := corners[group].Y; 2*y < a.H-1 {
			return y + 1, y
		}
		return corners[group].Y, corners[group].Y + 1
	}
	place := func(router int) image.Point {
		y, _ := rows(router / routers)
		return image.Pt(corners[router/routers].X+router%routers*pitch+(perRouter-1)/2, y)
	}
	lines, traffic := sketch{}, s.traffic()
	local, full := make([]load, shape.Switches), make([]bool, shape.Switches)
	for id := range network.LinkCount() {
		link, _ := network.Link(id)
		low, high := min(link.From, link.To)-shape.Nodes, max(link.From, link.To)-shape.Nodes
		weight := traffic.loads[id]
		switch {
		case low < 0:
			full[high] = full[high] || weight == jammed
		case low/routers != high/routers:
			lines.line(place(low), place(high), weight)
		default:
			for router := low; router < high; router++ {
				local[router] = max(local[router], weight)
			}
		}
	}
	lines.draw(a)
	for router := range shape.Switches {
		at, style := place(router), canvas.Bold
		if full[router] {
			style = loadStyles[jammed]
		}
		a.Set(at.X, at.Y, '□', style)
		if (router+1)%routers != 0 {
			a.Sub(at.X+1, at.Y, perRouter, 1).Fill(acrossGlyphs[local[router]], loadStyles[local[router]])
		}
	}
	for node, view := range s.nodeViews() {
		group, state := node/shape.Group, stateMarks[view.State]
		_, y := rows(group)
		if node == s.nodeOf(s.Rank) {
			state.style |= canvas.Reverse
		}
		cell := a.Sub(corners[group].X+node%shape.Group/perRouter*pitch+node%perRouter, y, 1, 1)
		cell.Set(0, 0, state.glyph, state.style)
		if ranks := s.ranksOn(node); len(ranks) > 0 {
			cell.On(canvas.Click, func(int, int) { s.selectRank(ranks[0]) })
		}
	}
	return append(stateLegend(s), mark{'□', canvas.Bold}.legend("router")...)
}

// placeGroups returns the corners of blocks round an ellipse, or nil if they would overlap.
func placeGroups(a canvas.Area, groups int, size image.Point) []image.Point {
	room := image.Pt(min(a.W-1, 5*a.H+size.X), a.H).Sub(size)
	if room.X < 0 || room.Y < 0 {
		return nil
	}
	var corners []image.Point
	for group := range groups {
		sin, cos := math.Sincos(2 * math.Pi * float64(group) / float64(groups))
		at := image.Pt((a.W-size.X-room.X)/2+int(math.Round(float64(room.X)*(1+sin)/2)),
			int(math.Round(float64(room.Y)*(1-cos)/2)))
		if slices.ContainsFunc(corners, func(o image.Point) bool {
			return max(o.X-at.X, at.X-o.X) <= size.X && max(o.Y-at.Y, at.Y-o.Y) < size.Y
		}) {
			return nil
		}
		corners = append(corners, at)
	}
	return corners
}
