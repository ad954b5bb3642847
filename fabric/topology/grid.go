package topology

import (
	"fmt"
	"math"
	"slices"
)

// grid is a ring, mesh, torus or hypercube. Each node has a link for each
// dimension and direction, so both ways round a dimension of size 2 are distinct.
type grid struct {
	shape   Shape
	wraps   bool
	strides []int
}

func newMesh(shape Shape, sizes []int) Topology  { return newGrid(shape, sizes, false) }
func newTorus(shape Shape, sizes []int) Topology { return newGrid(shape, sizes, true) }

func newHypercube(shape Shape, sizes []int) Topology {
	return newMesh(shape, slices.Repeat([]int{2}, sizes[0]))
}

func newGrid(shape Shape, dims []int, wraps bool) *grid {
	shape.Dims = dims
	g := &grid{shape: shape, wraps: wraps, strides: make([]int, len(dims))}
	stride := 1
	for d, size := range slices.Backward(shape.Dims) {
		g.strides[d] = stride
		stride *= size
	}
	return g
}

func (g *grid) Shape() Shape   { return g.shape }
func (g *grid) LinkCount() int { return g.shape.Nodes * 2 * len(g.strides) }

func (g *grid) coordinate(node, d int) int {
	return int(uint32(node) / uint32(g.strides[d]) % uint32(g.shape.Dims[d]))
}

func (g *grid) Link(link int) (Link, bool) {
	node, d := link/(2*len(g.strides)), link/2%len(g.strides)
	step, sign := 1, "+"
	if link%2 == 1 {
		step, sign = -1, "-"
	}
	size, here := g.shape.Dims[d], g.coordinate(node, d)
	there := (here + step + size) % size
	wraps := there != here+step
	if size == 1 || wraps && !g.wraps {
		return Link{}, false
	}
	axis := fmt.Sprint("d", d)
	if len(g.strides) <= 3 {
		axis = "xyz"[d : d+1]
	}
	return Link{link, fmt.Sprintf("%d:%s%s", node, axis, sign), node, node + (there-here)*g.strides[d], wraps}, true
}

func (g *grid) LinksOf(_ string, node int) (first, end int) {
	return node * 2 * len(g.strides), (node + 1) * 2 * len(g.strides)
}

func (g *grid) Directions() []Direction {
	var directions []Direction
	for d, size := range g.shape.Dims {
		forwards, backwards, count := 2*d, 2*d+1, g.shape.Nodes
		if !g.wraps {
			// No link leads out of a face.
			backwards += 2 * len(g.strides) * g.strides[d]
			count -= count / size
		}
		if size > 1 {
			directions = append(directions, Direction{forwards, count}, Direction{backwards, count})
		}
	}
	slices.SortFunc(directions, func(a, b Direction) int { return a.First - b.First })
	return directions
}

// Route corrects one dimension after another, the shorter way round, and on a tie the positive way.
func (g *grid) Route(links []int32, from, to int) []int32 {
	for d, size := range g.shape.Dims {
		here, goal := g.coordinate(from, d), g.coordinate(to, d)
		backwards := goal < here
		if g.wraps {
			backwards = 2*(goal-here) > size || backwards && 2*(here-goal) < size
		}
		// A step moves the link's number by a fixed amount, and a whole lap back at the edge.
		link, stride := 2*(from*len(g.strides)+d), 2*len(g.strides)*g.strides[d]
		step := 1
		if backwards {
			step = -1
		}
		link, stride = link+(1-step)/2, step*stride
		from += (goal - here) * g.strides[d]
		for here != goal {
			links = append(links, int32(link))
			here, link = here+step, link+stride
			if uint(here) >= uint(size) {
				here, link = here-step*size, link-stride*size
			}
		}
	}
	return links
}

// Detour goes by way of any node.
func (g *grid) Detour(links []int32, from, to int, random uint32) ([]int32, int) {
	via := int(random % uint32(g.shape.Nodes))
	links = g.Route(links, from, via)
	return g.Route(links, via, to), len(links)
}

// Classes gives each leg of a route its own, and on a torus another beyond a dateline.
func (g *grid) Classes(detours bool) int {
	classes := 1
	if g.wraps {
		classes = 2
	}
	if detours {
		classes *= 2
	}
	return classes
}

// Classify puts each dimension's dateline on the links that wrap around.
func (g *grid) Classify(classes []Class, route []int32, turn int, _ bool) []Class {
	ports := uint32(2 * len(g.strides))
	leg, crossed, previous := Class(0), Class(0), ports
	for i, link := range route {
		if i == turn {
			leg, previous = Class(g.Classes(false)), ports
		}
		if g.wraps {
			node, port := uint32(link)/ports, uint32(link)%ports
			if port != previous {
				crossed, previous = 0, port
			}
			d := int(port / 2)
			if here := g.coordinate(int(node), d); port%2 == 0 && here == g.shape.Dims[d]-1 || port%2 == 1 && here == 0 {
				crossed = 1
			}
		}
		classes = append(classes, leg+crossed)
	}
	return classes
}

// Position deals the dimensions out to X, Y and Z, so that a fourth and later ones become blocks.
func (g *grid) Position(vertex int) Point {
	if g.shape.Kind == "ring" {
		return onCircle(vertex, g.shape.Nodes)
	}
	at, extent := [3]int{}, [3]int{1, 1, 1}
	for d, size := range g.shape.Dims {
		at[d%3] = at[d%3]*size + g.coordinate(vertex, d)
		extent[d%3] *= size
	}
	return Point{centred(at[0], extent[0]), centred(at[1], extent[1]), centred(at[2], extent[2])}
}

func centred(index, count int) float64 { return (float64(index) + 0.5) / float64(count) }

func onCircle(index, count int) Point {
	const radius = 0.45
	sin, cos := math.Sincos(2 * math.Pi * float64(index) / float64(count))
	return Point{0.5 - radius*cos, 0.5 - radius*sin, 0.5}
}

// Balanced factors n into the given number of sizes, as near equal as can be, largest first.
func Balanced(n, dimensions int) []int {
	return balancedBelow(n, dimensions, n)
}

func balancedBelow(n, dimensions, limit int) []int {
	if dimensions == 1 {
		if n > limit {
			return nil
		}
		return []int{n}
	}
	for size := max(1, int(math.Pow(float64(n), 1/float64(dimensions)))); size <= min(n, limit); size++ {
		if n%size != 0 {
			continue
		}
		if rest := balancedBelow(n/size, dimensions-1, size); rest != nil {
			return append([]int{size}, rest...)
		}
	}
	return nil
}
