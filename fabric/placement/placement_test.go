package placement_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fabriclab/fabric/fabrictest"
	"fabriclab/fabric/placement"
)

func place(t fabrictest.T, name, topology string, perNode, ranks int, seed uint64) (*placement.Placement, error) {
	spec, err := placement.Parse(name)
	if err != nil {
		return nil, err
	}
	m := fabrictest.Machine(t, "loggp", "topology="+topology, fmt.Sprint("ranks_per_node=", perNode))
	return spec.Place(m, ranks, seed)
}

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "nodes.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		rule, topology string
		want           []int
	}{
		{"block", "ring:4", []int{0, 0, 0, 1, 1}},
		{"Cyclic", "ring", []int{0, 1, 0, 1, 0}},
		{"cyclic", "ring:4", []int{0, 1, 2, 3, 0}},
	} {
		if p, err := place(t, c.rule, c.topology, 3, 5, 0); err != nil || !slices.Equal(p.List(), c.want) {
			t.Errorf("%s on %s gives %v, %v", c.rule, c.topology, p, err)
		}
	}
}

func TestNoNodeIsOverfull(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		perNode, rule := rapid.IntRange(1, 5).Draw(t, "per node"), rapid.SampledFrom(placement.Rules()).Draw(t, "rule")
		ranks, shape := rapid.IntRange(1, 6*perNode).Draw(t, "ranks"), rapid.SampledFrom([]string{"ring", "ring:6"}).Draw(t, "shape")
		p, err := place(t, rule, shape, perNode, ranks, rapid.Uint64().Draw(t, "seed"))
		if err != nil || p.Nodes() > 6 || p.Most() > perNode {
			t.Fatalf("%+v, %v", p, err)
		}
		found := 0
		for node := range p.Nodes() {
			for slot, rank := range p.RanksOn(node) {
				found++
				if p.NodeOf(rank) != node || p.Slot(rank) != slot || slot >= p.Most() {
					t.Fatalf("rank %d is number %d on node %d of %v", rank, slot, node, p.List())
				}
			}
		}
		if found != ranks {
			t.Fatalf("%d of %d ranks are on a node", found, ranks)
		}
	})
}

func TestRandomPlacementsAreEquallyLikely(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(600) {
		p, _ := place(t, "random", "ring", 1, 3, seed)
		seen[fmt.Sprint(p.List())]++
	}
	for order, count := range seen {
		if len(seen) != 6 || count < 70 || count > 130 {
			t.Errorf("%s comes %d times, among %d orders", order, count, len(seen))
		}
	}
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{
		"2\n0\n2\n", "2 0 2", "2,0,2\n", "\ufeff# mine\r\n2\r\n\r\n0 # first\r\n2", "node2\nNode0\nnode2\n", "node\n2\n0\n2\n",
		"0 2\n1 0\n2 2\n", "2\t2\n0\t2\n1\t0\n", "Node;Rank\n2;0\n0;1\n2;2\n", "\"rank\",\"node\"\n\"0\",\"2\"\n1,0\n2,2\n",
		"rank 0=node2\nrank 1=node0\nrank 2=node2\n", "0: 2\n1: 0\n2: 2\n", "2.0e+00\n0.0e+00\n2.0e+00\n",
		"sep=;\nRank to node, run 3\n\nrank;node\n0;2\n1;0\n2;2\n", "host,node,rank\nb,2,0\na,0,1\nb,2,2\n",
	} {
		if p, err := place(t, file(t, text), "ring", 2, 3, 0); err != nil || !slices.Equal(p.List(), []int{2, 0, 2}) {
			t.Errorf("%q gives %v, %v", text, p, err)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "places no ranks",
		"0\n1\n":                         "it places 2 ranks, but the run has 3",
		"0\n0\n0\n":                      "nodes.txt:3: node 0 is full",
		"0\n4\n0\n":                      "nodes.txt:2: ring:4 has no node 4",
		"0\n-1\n0\n":                     `nodes.txt:2: "-1" is not a node`,
		"rank\n0\n1\n2\n":                "no column of nodes",
		"node 1 rank 0\nnode 0 rank 1\n": `nodes.txt:1: "node1" is not a rank`,
		"0\n1 1\n":                       "nodes.txt:2: this line has 2 entries",
		"0 0\n0 1\n2 1\n":                "nodes.txt:2: rank 0 is already placed on line 1",
		"1 0\n2 1\n3 1\n":                "nodes.txt:3: there is no rank 3",
		"O\n1\n2\n3\n":                   `nodes.txt:1: "o" is not a node`,
		"0\n1.000\n2\n":                  `nodes.txt:2: "1.000" is not a node`,
		"0\nnode\n1\n2\n3\n":             `nodes.txt:2: "node" is not a node`,
		"my node list\n0\n1\n2\n":        "nodes.txt:1: a header is node",
		"rank,node,cores\n0,,1\n":        `nodes.txt:2: this line needs one entry for each of "rank, node, cores"`,
		"0\n99999999999":                 "from 0 to 4194303",
	} {
		if _, err := place(t, file(t, text), "ring:4", 2, 3, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := placement.Parse("cylic"); err == nil || !strings.Contains(err.Error(), `did you mean "cyclic"`) {
		t.Error(err)
	}
}
