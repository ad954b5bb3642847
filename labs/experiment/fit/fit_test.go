package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"fabriclab/engine"
	"fabriclab/labs/scenario"
)

const (
	latencyHeader   = "# OSU MPI Latency Test v7.4\n# Datatype: MPI_CHAR.\n# Size       Avg Latency(us)\n"
	bandwidthHeader = "# OSU MPI Bandwidth Test v7.4\n# Size      Bandwidth (MB/s)\n"
)

func rowsOf(figure func(size float64) float64) string {
	text := ""
	for size := 1; size <= 4<<20; size *= 2 {
		text += fmt.Sprintf("%-10d%18.2f\n", size, figure(float64(size)))
	}
	return text
}

// pieces is a latency with bends after 64 bytes and 16 KiB.
func pieces(shortest float64) func(float64) float64 {
	return func(size float64) float64 {
		switch {
		case size > 16<<10:
			return 4*shortest + size/12000
		case size > 64:
			return 1.5*shortest + size/4000
		}
		return shortest
	}
}

// streaming is a bandwidth with a gap of 0.25 us and a peak of 12.5 GB/s.
func streaming(size float64) float64 { return size / (0.25 + size/12500) }

var (
	network   = latencyHeader + rowsOf(pieces(2))
	node      = latencyHeader + rowsOf(pieces(0.3))
	bandwidth = bandwidthHeader + rowsOf(streaming)
)

func fitText(t *testing.T, text string) (*Result, error) {
	file := filepath.Join(t.TempDir(), "osu.txt")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Run(t.Context(), Options{Files: []string{file}})
}

func mustFit(t *testing.T, text string) *Result {
	t.Helper()
	result, err := fitText(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// follows runs pingpong on the file as a user would, also between the table's sizes.
func follows(t *testing.T, machine string, want func(float64) float64, tolerance float64, set ...string) {
	t.Helper()
	for _, size := range []int{1, 50, 64, 128, 3000, 16 << 10, 32 << 10, 700_000, 4 << 20} {
		s := scenario.Scenario{
			Program: "pingpong", Machine: "fitted.toml", MachineText: machine, Set: set,
			Params: []string{fmt.Sprint("size=", size)},
		}
		result, err := s.Execute(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got := float64(result.Time) / float64(2*engine.Microsecond); math.Abs(got/want(float64(size))-1) > tolerance {
			t.Errorf("%d bytes take %.3fus, want %.3f\n%s", size, got, want(float64(size)), machine)
		}
	}
}

func TestThreePiecesAreRecovered(t *testing.T) {
	machine := mustFit(t, network).Machine
	follows(t, machine, pieces(2), 0.005)
	for _, key := range []string{`inline_limit = "64B"`, `eager_limit = "16KiB"`, `rendezvous = "handshake"`} {
		if !strings.Contains(machine, "\n"+key) {
			t.Errorf("no %s in\n%s", key, machine)
		}
	}
}

func TestNoisyTablesFitWell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shortest := range []float64{0.2, 0.9, 3, 25, 60} {
		noisy := func(size float64) float64 { return pieces(shortest)(size) * (0.96 + 0.08*random.Float64()) }
		follows(t, mustFit(t, latencyHeader+rowsOf(noisy)).Machine, pieces(shortest), 0.12)
	}
}

func TestEachPathGetsItsOwnKeys(t *testing.T) {
	machine := mustFit(t, node+bandwidth+network).Machine
	follows(t, machine, pieces(2), 0.005)
	follows(t, machine, pieces(0.3), 0.02, "ranks_per_node=2")
	if alone := mustFit(t, node).Machine; strings.Contains(alone, "\nlatency =") || !strings.Contains(alone, "\nnode_latency =") {
		t.Errorf("a table from within a node must set the node's keys alone:\n%s", alone)
	}
}

func TestBandwidthSetsTheGapAndThePeak(t *testing.T) {
	result := mustFit(t, network+bandwidth)
	follows(t, result.Machine, pieces(2), 0.005)
	points := result.Comparisons[1].Points
	for _, p := range []Point{points[0], points[len(points)-1]} {
		if want := streaming(float64(p.Size)); math.Abs(p.Simulated/want-1) > 0.03 {
			t.Errorf("%d bytes stream at %.1f MB/s, want %.1f", p.Size, p.Simulated, want)
		}
	}
}

func TestLongMessagesWithoutTimeForAHandshakeTravelAtOnce(t *testing.T) {
	straight := func(size float64) float64 { return 30 + size/110 }
	follows(t, mustFit(t, latencyHeader+rowsOf(straight)).Machine, straight, 0.005)
}

func TestAZigzagIsSaidToFitBadly(t *testing.T) {
	zigzag := func(size float64) float64 { return pieces(2)(size) * float64(1+int(math.Log2(size))%2) }
	result := mustFit(t, latencyHeader+rowsOf(zigzag))
	if result.Comparisons[0].Good || !strings.Contains(result.Machine, "cannot be fitted well") {
		t.Errorf("got\n%s", result.Machine)
	}
}

func TestPastedFormsGiveTheSameFit(t *testing.T) {
	clean := network + bandwidth
	each := func(pattern, with string) string {
		return regexp.MustCompile("(?m)"+pattern).ReplaceAllString(clean, with)
	}
	// grouped writes the tables as a spreadsheet does, with a mark between thousands.
	grouped := func(between, decimal, separator string) string {
		text := each(`^(\d+) +(\d+)\.`, "$1"+separator+"${2}D")
		for range 2 {
			text = regexp.MustCompile(`(\d)(\d{3})(T|D|`+separator+")").ReplaceAllString(text, "${1}T$2$3")
		}
		return regexp.MustCompile(`(\d)D`).ReplaceAllString(
			regexp.MustCompile(`(\d)T`).ReplaceAllString(text, "${1}"+between), "${1}"+decimal)
	}
	broadcast := "# OSU MPI Broadcast Latency Test v7.3\n# Size       Avg Latency(us)\n" + rowsOf(pieces(9))
	both := "# OSU MPI Bi-Directional Bandwidth Test v5.8\n# Size      Bandwidth (MB/s)\n" + rowsOf(math.Sqrt)
	want := mustFit(t, clean).Comparisons
	for name, text := range map[string]string{
		"prompts":          "$ srun -N 2 osu_latency\nsrun: job 7 queued\n" + network + "\n$ srun osu_bw\n" + bandwidth + "real 0m4s\n",
		"a warning inside": each(`^512 `, "1 more process has sent help message\n512 "),
		"a cold size 0":    each(`^1 +2.00`, "0 17.50\n$0"),
		"quoted in mail":   each(`^`, "> > "),
		"tagged output":    each(`^`, "[1,0]<stdout>:"),
		"labelled output":  each(`^`, "0: "),
		"more columns":     each(`(\d)$`, "$1   Pass  1.50"),
		"decimal commas":   each(`(\d)\.(\d\d)$`, "$1,$2"),
		"commas":           each(`^(\d+) +`, "$1,"),
		"1,024":            grouped(",", ".", "\t"),
		"1.024":            grouped(".", ",", ";"),
		"1 024":            grouped(" ", ",", ";"),
		"a narrow space":   grouped("\u202f", ",", "\t"),
		"Markdown":         each(`^(\d+) +(.*)`, "| $1 | $2 |"),
		"no titles":        each(`^# OSU.*\n`, ""),
		"no headers":       each(`^#.*\n`, ""),
		"other benchmarks": broadcast + network + both + bandwidth,
		"repeats":          clean + clean + latencyHeader + rowsOf(pieces(2.5)),
	} {
		if got, err := fitText(t, text); err != nil || !reflect.DeepEqual(got.Comparisons, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	for text, want := range map[string]string{
		regexp.MustCompile(`(?m)^4 .*`).ReplaceAllString(network, "4,#N/A"): "Line 6 of the table",
		network + bandwidthHeader + "1 4.0\n2 8.0\n":                        "osu.txt:27 has fewer than 4 sizes",
	} {
		if said := strings.Join(mustFit(t, text).Assumptions, "\n"); !strings.Contains(said, want) {
			t.Errorf("no %q in\n%s", want, said)
		}
	}
	if said := strings.Join(mustFit(t, network+bandwidth).Assumptions, "\n"); strings.Contains(said, "left out") {
		t.Error(said)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	var long strings.Builder
	for size := range 1000 {
		fmt.Fprintln(&long, size, 1.5)
	}
	for text, want := range map[string]string{
		"hello\n":                                    "no table from osu_latency",
		bandwidth:                                    "bandwidth alone",
		latencyHeader + "1 2.0\n2 2.0\n":             "osu.txt:1: this table has fewer than 4",
		latencyHeader + "1 2.0\n2 2.O\n":             `osu.txt:5: "2.O" is no time`,
		latencyHeader + "1 nan\n":                    `osu.txt:4: "nan" is no time`,
		latencyHeader + "1 1,234\n":                  `osu.txt:4: "1,234" could be 1.234 or 1234`,
		"# Size Latency (ms)\n1 2\n":                 "this table is in (ms)",
		"1024 5\n2048 6\n4096 7\n8192 8\n":           "either kind",
		network + latencyHeader + rowsOf(pieces(20)): "not repeats",
		latencyHeader + long.String():                "at most 64 rows",
	} {
		if _, err := fitText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzTables(f *testing.F) {
	f.Add(network + bandwidth + node)
	f.Add("Size;Latency\n1;2,1\n2;2,2\n1.024;3\n1 048 576;1 200,5\n4;n/a\n")
	f.Fuzz(func(t *testing.T, text string) {
		c := newCluster()
		if c.read("osu.txt", text, nil) != nil || c.merge() != nil {
			return
		}
		if keys := c.fitKeys(0); strings.Contains(keys, "NaN") || strings.Contains(keys, "Inf") {
			t.Fatal(keys)
		}
	})
}
