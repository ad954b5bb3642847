package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fabriclab/labs/scenario"
)

func noSizes(string) bool { return false }

func TestListsAndRanges(t *testing.T) {
	for text, want := range map[string]string{
		"n=8..64": "8 16 32 64", "n=0..5": "0 1 2 4 5", "n=1..7+3": "1 4 7", "n= 3, 1..4 ,": "3 1 2 4", "n=512..2KiB": "512 1024 2048",
		"n=1kB,4": "1000 4", "n=1us..3us": "1000ns 2000ns 3000ns", "n=../a.toml,1GB/s": "../a.toml 1GB/s",
		"n=0..1+0.25": "0 0.25 0.5 0.75 1", "n=0..2048+1KiB": "0 1024 2048", "n=1..3+1us": "not a step",
		"n=8..4": "runs upwards", "n=8..x": "not a range", "n=1..9+0": "not a step", "n=": "give some values", "n=1..1e9+1": "at most",
	} {
		axis, err := ParseAxis(text, noSizes)
		var texts []string
		for _, value := range axis.Values {
			texts = append(texts, value.Text)
		}
		if got := strings.Join(texts, " "); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %q and %v, want %s", text, got, err, want)
		}
	}
}

func FuzzParseAxis(f *testing.F) {
	f.Add("size=8..1MiB,3")
	f.Add("latency=0..1us+100ns")
	f.Fuzz(func(t *testing.T, text string) {
		if axis, err := ParseAxis(text, noSizes); err == nil && (len(axis.Values) == 0 || len(axis.Values) > MaxPoints) {
			t.Fatalf("%d values", len(axis.Values))
		}
	})
}

func run(t *testing.T, base scenario.Scenario, shard string, programs []string, vary ...string) *Sweep {
	t.Helper()
	s, err := New(base, programs, vary)
	if err == nil {
		err = s.Shard(shard)
	}
	if err == nil {
		err = s.Run(context.Background(), Options{Jobs: 4})
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEachPointIsItsOwnRunAndShardsMakeTheWhole(t *testing.T) {
	rows := func(shard string) []string {
		s := run(t, scenario.Scenario{Params: []string{"segment=64"}}, shard, []string{"bcast/*nomial", "gather/linear"},
			"size=8..256", "radix=2,3", "ranks=5,8")
		for _, point := range s.Points {
			if alone, err := point.Scenario.Execute(context.Background()); err != nil || alone.Time != point.Time {
				t.Fatalf("%s: the sweep has %v, and a run %v", point.Scenario.Command("run"), point.Time, alone)
			}
		}
		var text strings.Builder
		if err := s.WriteCSV(&text); err != nil {
			t.Fatal(err)
		}
		return slices.Collect(strings.Lines(text.String()))[1:]
	}
	whole, parts := rows("1/1"), []string{}
	for i := 1; i <= 5; i++ {
		parts = append(parts, rows(fmt.Sprint(i, "/5"))...)
	}
	slices.Sort(whole)
	slices.Sort(parts)
	if len(whole) != 3*6*2*2 || !slices.Equal(whole, parts) {
		t.Errorf("the whole has %d rows, and the shards %d", len(whole), len(parts))
	}
}

func TestAPointThatNeedsMoreThanItsShareOfMemoryRunsAlone(t *testing.T) {
	s := run(t, scenario.Scenario{Limits: scenario.Limits{Memory: 1 << 20}}, "1/1", []string{"bcast/binomial"},
		"size=8,16,60KiB,70KiB")
	if failed := s.Failures(); len(failed) != 1 || failed[0] != s.Points[3] ||
		!strings.Contains(failed[0].Failure, "limit of 1MiB") {
		t.Errorf("failures: %+v", failed)
	}
}

func TestCurvesFollowTheLongestAxis(t *testing.T) {
	along, curves := run(
		t,
		scenario.Scenario{},
		"1/1",
		[]string{"pingpong"},
		"machine=loggp,ethernet",
		"size=64,8,16",
		"seed=1,2",
	).Curves()
	if along != 1 || len(curves) != 4 || curves[2].Name != "pingpong, machine=ethernet, seed=1" ||
		curves[2].Points[0].Values[1].Label != "8B" {
		t.Errorf("along %d: %+v", along, curves)
	}
}

func TestACancelledSweepStopsAndKeepsThePointsThatEnded(t *testing.T) {
	s, err := New(scenario.Scenario{}, []string{"pingpong"}, []string{"size=8..1KiB"})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err = s.Run(ctx, Options{Jobs: 1, Progress: func(done, _ int) {
		if done == 3 {
			cancel()
		}
	}})
	if err == nil || len(s.Points) != 3 || len(s.Failures()) > 0 {
		t.Errorf("%v, with %d points of which %d failed", err, len(s.Points), len(s.Failures()))
	}
}

func TestARangeOfFractionsAddsUpExactly(t *testing.T) {
	axis, err := ParseAxis("load=0.1..0.4+0.1", func(string) bool { return false })
	if err != nil || len(axis.Values) != 4 || axis.Values[2] != (Value{"0.3", "0.3", 0.3}) {
		t.Errorf("got %+v, %v", axis, err)
	}
}
