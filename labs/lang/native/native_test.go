package native_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric/fabrictest"
	"fabriclab/labs/lang/native"
	"fabriclab/labs/scenario"
)

func plan(t testing.TB, s scenario.Scenario) *scenario.Plan {
	t.Helper()
	fabrictest.Tool(t, "cc")
	if strings.HasSuffix(s.Program, ".cpp") {
		fabrictest.Tool(t, "c++")
	}
	p, err := s.Plan()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func execute(t testing.TB, p *scenario.Plan) *scenario.Result {
	t.Helper()
	result, err := p.Execute(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func clean(t testing.TB, p *scenario.Plan) *scenario.Result {
	t.Helper()
	result := execute(t, p)
	if len(result.Findings) > 0 {
		t.Fatalf("a correct program got %+v", result.Findings)
	}
	return result
}

func write(t testing.TB, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectOutput(t *testing.T, got, want []string) {
	t.Helper()
	for rank := range want {
		if got[rank] != want[rank] {
			t.Fatalf("rank %d of %d printed\n%s\nand should have printed\n%s", rank, len(want), got[rank], want[rank])
		}
	}
}

func command(t *testing.T, name string, arguments ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), name, arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
}

func underOpenMPI(t *testing.T, source string, ranks int) []string {
	t.Helper()
	compiler, folder := "mpicc", t.TempDir()
	if strings.HasSuffix(source, ".cpp") {
		compiler = "mpicxx"
	}
	program := filepath.Join(folder, "program")
	command(t, fabrictest.Tool(t, compiler), source, "-DOMPI_SKIP_MPICXX", "-lm", "-o", program)
	command(t, fabrictest.Tool(t, "mpirun"), "--allow-run-as-root", "--oversubscribe", "-n", strconv.Itoa(ranks),
		"sh", "-c", `exec "$0" > "$0.$OMPI_COMM_WORLD_RANK"`, program)
	outputs := make([]string, ranks)
	for rank := range outputs {
		text, err := os.ReadFile(fmt.Sprint(program, ".", rank))
		if err != nil {
			t.Fatal(err)
		}
		outputs[rank] = string(text)
	}
	return outputs
}

func TestProgramsPrintWhatTheyPrintUnderOpenMPI(t *testing.T) {
	sources, _ := filepath.Glob("testdata/correct/*")
	for i, source := range append(sources, "../../../examples/c/heat.c", "../../../examples/c/ring.c") {
		t.Run(filepath.Base(source), func(t *testing.T) {
			ranks := []int{6, 3, 4, 5}[i%4]
			p := plan(t, scenario.Scenario{Program: source, Ranks: ranks})
			got := clean(t, p).Stdout
			order := scenario.Order{Unbuffered: !strings.HasSuffix(source, "ring.c"), Chosen: true, Random: 1}
			expectOutput(t, clean(t, p.InOrder(order, nil)).Stdout, got)
			expectOutput(t, got, underOpenMPI(t, source, ranks))
		})
	}
}

func TestOutsideCases(t *testing.T) {
	for _, source := range fabrictest.Cases(t, "mpi/*.c") {
		var expected map[int][]string
		text, err := os.ReadFile(source + ".json")
		if err := cmp.Or(err, json.Unmarshal(text, &expected)); err != nil {
			t.Fatal(err)
		}
		for ranks, want := range expected {
			expectOutput(t, clean(t, plan(t, scenario.Scenario{Program: source, Ranks: ranks})).Stdout, want)
		}
	}
}

func TestEachMistakeGetsItsKindAndLineAndItsRepairNone(t *testing.T) {
	const source = "testdata/mistakes.c"
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	limits := scenario.Limits{CPU: 1, Polls: 5000, Steps: 200_000, Memory: 128 << 20}
	base := plan(t, scenario.Scenario{Program: source, Ranks: 2, Limits: limits})
	for i, line := range strings.Split(string(text), "\n") {
		note := regexp.MustCompile(`// ([\w-]+): ([\w-]+): (.*)`).FindStringSubmatch(line)
		if note == nil || note[1] == "allocation" && runtime.GOOS != "linux" {
			continue
		}
		t.Run(note[1], func(t *testing.T) {
			t.Parallel()
			p := *base
			p.Scenario.Args = []string{note[1]}
			result := execute(t, &p)
			onLine := func(at trace.RankPlace) bool { return at.Place == trace.Place{File: source, Line: i + 1} }
			// Only ELF executables tell the line of a crash or a loop.
			if f := result.Findings; len(f) != 1 || string(f[0].Kind) != note[2] ||
				!strings.Contains(f[0].Message, note[3]) ||
				runtime.GOOS == "linux" && !slices.ContainsFunc(f[0].Places, onLine) {
				t.Errorf("want one %s at line %d with %q, got %+v", note[2], i+1, note[3], f)
			}
			if strings.Contains(result.Stdout[0], "not reached") {
				t.Error("a rank printed after the call in which it is stuck")
			}
			p.Scenario.Args = append(p.Scenario.Args, "repaired")
			clean(t, &p)
		})
	}
}

func TestAnEnumIsAnIntAndAWrongSignDoesNotEndTheRun(t *testing.T) {
	source := write(t, t.TempDir(), "sign.c", `#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
  unsigned n = 7;
  enum { RED, BLUE } color = BLUE;
  MPI_Init(&argc, &argv);
  MPI_Bcast(&color, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &n, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("%u", n);
  return MPI_Finalize();
}`)
	result := execute(t, plan(t, scenario.Scenario{Program: source, Ranks: 2}))
	expectOutput(t, result.Stdout, []string{"14", "14"})
	if len(result.Findings) != 1 || result.Findings[0].Kind != trace.TypeMismatch {
		t.Errorf("got %+v", result.Findings)
	}
}

func TestInputArgumentsSourcesAndTime(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "factor.h", "#define FACTOR 2\n")
	helper := write(t, folder, "helper.c", "int twice(int n) { return 2 * n + OFFSET; }\n")
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`#include <mpi.h>
#include <stdio.h>
#include <unistd.h>
#include "factor.h"
int twice(int);
int main(int argc, char **argv) {
  int n = 0;
  MPI_Init(&argc, &argv);
  scanf("%d", &n);
  sleep(100);
  lab_compute(0.5);
  printf("%d %s %.1f\n", FACTOR * twice(n), argv[1], MPI_Wtime());
  fputs("a warning\n", stderr);
  while (MPI_Wtime() < 101) {}
  return MPI_Finalize();
}`)
	s := scenario.Scenario{
		Program: write(t, folder, "MAIN.C", text),
		Ranks:   2,
		Sources: []string{helper},
		CFlags:  "-DOFFSET=1",
		Args:    []string{"a b"},
	}
	// The input stays open, as a pipe from a program that is still running does.
	open, writer := io.Pipe()
	t.Cleanup(func() { _ = writer.Close() })
	s.Stdin = native.Repeated(io.MultiReader(strings.NewReader("20\n"), open))
	result := clean(t, plan(t, s))
	expectOutput(t, result.Stdout, []string{"82 a b 100.5\n", "2 a b 100.5\n"})
	if late := result.Time - 101*engine.Second; late < 0 || late > 5*engine.Millisecond {
		t.Errorf("waiting for the clock ended at %v", result.Time)
	}
	if got := fmt.Sprint(result.Tables); !strings.Contains(got, "[1 a warning]") {
		t.Errorf("standard error is shown as %s", got)
	}
	write(t, folder, "factor.h", "#define FACTOR 3\n")
	expectOutput(t, clean(t, plan(t, s)).Stdout, []string{"123 a b 100.5\n"})
}

func TestOutputIsShownAtTheNextCallEvenIfThatNeedsNoAnswer(t *testing.T) {
	folder := t.TempDir()
	source := write(t, folder, "prompt.c", `#include <mpi.h>
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv) {
  int size;
  MPI_Init(&argc, &argv);
  puts("working");
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  puts(access(argv[1], F_OK) ? "unseen" : "seen");
  return MPI_Finalize();
}`)
	p := plan(t, scenario.Scenario{Program: source, Ranks: 1, Args: []string{filepath.Join(folder, "shown")}})
	p.Viewer.Stdout = func(_ int, text string) { write(t, folder, "shown", text) }
	p.Viewer.Stderr = p.Viewer.Stdout
	expectOutput(t, clean(t, p).Stdout, []string{"working\nseen\n"})
}

func TestWhatDoesNotCompileIsNamed(t *testing.T) {
	fabrictest.Tool(t, "cc")
	for body, want := range map[string]string{
		"MPI_Letter m;":  "bad.c:3: lab's MPI does not have MPI_Letter",
		"MPI_Barier(0);": "the nearest name is MPI_Barrier",
		"int omp_get_thread_num(void); omp_get_thread_num();": "--cflags=-fopenmp",
		"int n = 1 +;":      "does not compile",
		"int f(void); f();": "other files with --source",
		"MPI_Send(0, 1);":   "too few arguments",
	} {
		_, err := scenario.Scenario{
			Program: write(t, t.TempDir(), "bad.c", "#include <mpi.h>\nint main(void) {\n"+body+"\n}\n"),
		}.Plan()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", body, err, want)
		}
	}
	fabrictest.Tool(t, "c++")
	classes := scenario.Scenario{
		Program: write(t, t.TempDir(), "old.cpp", "#include <openmpi/mpi.h>\nint main() { MPI::Init(); }\n"),
	}
	if _, err := classes.Plan(); err == nil || !strings.Contains(err.Error(), "call the C functions") {
		t.Errorf("the C++ classes give %v", err)
	}
	if _, err := (scenario.Scenario{Program: "heat.F90"}).Plan(); err == nil || !strings.Contains(err.Error(), "Fortran") {
		t.Errorf("Fortran gives %v", err)
	}
	t.Setenv("CC", "no-such-compiler")
	if _, err := (scenario.Scenario{Program: "testdata/mistakes.c"}).Plan(); err == nil ||
		!strings.Contains(err.Error(), "needs a compiler") {
		t.Errorf("a missing compiler gives %v", err)
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	source := write(b, b.TempDir(), "bounce.c", `#include <mpi.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  int rank, ball = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long turn = 0, turns = 2 * atol(argv[1]); turn < turns; turn++) {
    if (turn % 2 == rank) MPI_Send(&ball, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD);
    else MPI_Recv(&ball, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}`)
	p := plan(b, scenario.Scenario{Program: source, Ranks: 2, Args: []string{strconv.Itoa(b.N)}})
	b.ResetTimer()
	clean(b, p)
}

func BenchmarkStartOf256Ranks(b *testing.B) {
	p := plan(b, scenario.Scenario{Program: "../../../examples/c/ring.c", Ranks: 256})
	for b.Loop() {
		clean(b, p)
	}
}

func TestARankIsNotChargedForLabsOwnMemory(t *testing.T) {
	held := bytes.Repeat([]byte{1}, 64<<20)
	limits := scenario.Limits{CPU: 1, Memory: 48 << 20}
	p := plan(t, scenario.Scenario{Program: "testdata/mistakes.c", Ranks: 2, Limits: limits, Args: []string{"spin"}})
	if f := execute(t, p).Findings; len(f) != 1 || !strings.Contains(f[0].Message, "CPU seconds") {
		t.Errorf("want the limit of time, got %+v", f)
	}
	runtime.KeepAlive(held)
}
