package tune

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"fabriclab/algorithms/collective"
	"fabriclab/fabric/fabrictest"
	"fabriclab/labs/scenario"
)

// symbol is the end of the name of Open MPI's function for a rule.
func symbol(rule collective.Rule, ranks, size int) string {
	name := rule.Algorithm.Program()
	if name == "bcast/scatter-allgather" && (ranks != 4 || size >= 512<<10) {
		return "scatter_allgather_ring"
	}
	return cmp.Or(map[string]string{
		"allreduce/rabenseifner": "redscat_allgather", "reduce/rabenseifner": "redscat_gather", "scatter/linear": "linear_nb",
	}[name], map[string]string{
		"linear": "basic_linear", "recursive-doubling": "recursivedoubling", "recursive-halving": "basic_recursivehalving",
		"dissemination": "bruck", "binary": "bintree", "scatter-allgather": "scatter_allgather",
	}[rule.Algorithm.Name], rule.Algorithm.Name)
}

// everyAlgorithm makes rules that give each of Open MPI's algorithms some sizes, or a barrier a rank count.
func everyAlgorithm() collective.Rules {
	var rules collective.Rules
	for _, kind := range collective.Kinds {
		for ranks := 3; ranks <= 5; ranks++ {
			var choices []collective.Choice
			for _, a := range collective.Algorithms(kind, nil) {
				if i := slices.IndexFunc(a.Variants(), func(c collective.Choice) bool { return inOpenMPI(c, ranks) }); i >= 0 {
					choices = append(choices, a.Variants()[i])
				}
			}
			if kind == collective.KindBarrier {
				choices = choices[ranks-3:][:1]
			}
			for i, choice := range choices {
				rules = append(rules, collective.Rule{Choice: choice, Ranks: ranks, From: 200 * ranks * i})
			}
		}
	}
	return rules
}

// Open MPI ignores a bad rules file without a word, so a preloaded shim reports what it really calls.
func TestOpenMPICallsTheChosenAlgorithms(t *testing.T) {
	mpicc, mpirun := fabrictest.Tool(t, "mpicc.openmpi"), fabrictest.Tool(t, "mpirun.openmpi")
	if runtime.GOOS != "linux" {
		t.Skip("the shim needs LD_PRELOAD")
	}
	command := func(name string, arguments ...string) string {
		cmd := exec.CommandContext(t.Context(), name, arguments...)
		var complaints strings.Builder
		cmd.Stderr = &complaints
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, &complaints)
		}
		return string(output)
	}
	folder := t.TempDir()
	shim, calls, file := filepath.Join(folder, "shim.so"), filepath.Join(folder, "calls"), filepath.Join(folder, "rules")
	command(mpicc, "-shared", "-fPIC", "-o", shim, "testdata/shim.c", "-ldl")
	command(mpicc, "-o", calls, "testdata/calls.c")
	tuning := tuned(t, scenario.Scenario{}, Options{Collectives: []string{"all"}, Vary: []string{"ranks=4"}, OpenMPI: true})
	for _, rules := range []collective.Rules{everyAlgorithm(), tuning.OpenMPI} {
		var text strings.Builder
		if err := cmp.Or(WriteOpenMPI(&text, rules, "a test"), os.WriteFile(file, []byte(text.String()), 0o644)); err != nil {
			t.Fatal(err)
		}
		var asked, want []string
		for _, rule := range rules {
			// Five ranks also try the rules of a neighbouring count.
			for _, ranks := range []int{rule.Ranks, 5} {
				for _, size := range []int{max(rule.From-8, 64), max(rule.From, 64), 512 << 10} {
					asked = append(asked, fmt.Sprint(rule.Algorithm.Kind, " ", ranks, " ", size))
					want = append(want, symbol(rules.For(rule.Algorithm.Kind, ranks).At(size), ranks, size))
				}
			}
		}
		got := strings.Fields(command(mpirun, append([]string{
			"-n", "5", "--oversubscribe", "--allow-run-as-root", "--timeout", "120", "-x", "LD_PRELOAD=" + shim,
			"--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "mpi_yield_when_idle", "1",
			"--mca", "coll_tuned_use_dynamic_rules", "1", "--mca", "coll_tuned_dynamic_rules_filename", file, calls,
		}, strings.Fields(strings.Join(asked, " "))...)...))
		if len(got) != len(want) {
			t.Fatalf("%d answers to %d calls", len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("%s: Open MPI called %s, want %s", asked[i], got[i], want[i])
			}
		}
	}
}
