package redistribute

import "testing"

// Yang and Wang's pattern loads each direction of an odd square with (n²-1)/4 messages, the four-port bound.
func TestPatternBalancesTheFourDirections(t *testing.T) {
	for _, n := range []int{3, 5, 7, 9} {
		g, loads := grid{[]int{n, n}, true, n * n}, map[[2]int]int{}
		for target := 1; target < n*n; target++ {
			path := g.path(nil, 0, target)
			parent, child := g.coordinates(path[len(path)-2]), g.coordinates(target)
			loads[[2]int{(child[0] - parent[0] + n) % n, (child[1] - parent[1] + n) % n}]++
		}
		for direction, load := range loads {
			if len(loads) != 4 || load != (n*n-1)/4 {
				t.Errorf("%dx%d: direction %v of %d carries %d", n, n, direction, len(loads), load)
			}
		}
	}
}
