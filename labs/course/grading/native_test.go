//go:build unix

package grading

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"fabriclab/fabric/fabrictest"
	"fabriclab/labs/course/checker"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/course/sandbox"
)

func scaffold(t *testing.T, language pack.Language) *pack.Pack {
	fabrictest.Tool(t, "cc")
	dir := t.TempDir()
	if err := pack.Scaffold(filepath.Join(dir, "1-area"), language); err != nil {
		t.Fatal(err)
	}
	return must(pack.Open(dir))
}

func TestNewLabsVerify(t *testing.T) {
	fabrictest.UsePython(t)
	for _, language := range []pack.Language{pack.C, pack.CXX, pack.Python} {
		p := scaffold(t, language)
		for _, c := range must(Grader{Labs: p.Labs, Limits: sandbox.DefaultLimits}.Verify(t.Context(), p, []string{""})) {
			if !c.Holds {
				t.Errorf("%s: %s: %s", language, c.Claim, c.Detail)
			}
		}
	}
}

func TestWorkThatCannotBeRunGetsNoMark(t *testing.T) {
	t.Setenv("CC", "no-such-compiler")
	p, dir := must(pack.Open("../..")), t.TempDir()
	g := Grader{Labs: must(p.Select([]string{"2", "13"})), Limits: sandbox.DefaultLimits}
	write(t, dir, must(p.Solution(g.Labs[0], "ada")).Files.With(g.Labs[1].Starters()).Under("ada"))
	marks := must(g.Grade(t.Context(), submissions(t, dir)))[0]
	if marks.Total() != 100 || !strings.Contains(marks.Reports[1].Problem, "needs a compiler") {
		t.Error(marks.feedback(checker.EveryFailure))
	}
	write(t, dir, must(p.Solution(g.Labs[1], "ada")).Files.Under("ada"))
	if _, err := g.Grade(t.Context(), submissions(t, dir)); err == nil || !strings.Contains(err.Error(), "needs a compiler") {
		t.Error(err)
	}
}

func TestGradescopeRunsCAsAnotherUser(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" || os.Geteuid() != 0 {
		t.Skip("needs root on Linux x86-64, as Gradescope has")
	}
	p, root := scaffold(t, pack.C), t.TempDir()
	var packed bytes.Buffer
	if err := (Grader{Labs: p.Labs, Limits: sandbox.DefaultLimits}).WriteAutograder(&packed, p, labBinary(t)); err != nil {
		t.Fatal(err)
	}
	archive := must(zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len())))
	if err := os.CopyFS(filepath.Join(root, "source"), archive); err != nil {
		t.Fatal(err)
	}
	write(t, root, pack.Files{
		"submission_metadata.json": `{"users": [{"id": 7}]}`,
		"submission/task.c": "#include <unistd.h>\n" +
			strings.Replace(must(p.Solution(p.Labs[0], "")).Files["task.c"], "return 0", "return getuid() == 0", 1),
	})
	for _, script := range []string{"setup.sh", "run_autograder"} {
		cmd := exec.Command(fabrictest.Tool(t, "bash"), filepath.Join(root, "source", script))
		cmd.Env = append(os.Environ(), "AUTOGRADER="+root)
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatal(script, string(said), err)
		}
	}
	var got results
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(root, "results", "results.json"))), &got); err != nil {
		t.Fatal(err)
	}
	if mode := must(os.Stat(filepath.Join(root, "source"))).Mode().Perm(); got.Score != 100 || mode != 0o700 {
		t.Errorf("%+v, with the pack in a folder of mode %o", got, mode)
	}
}

// BenchmarkGradeCClass marks lab 13 for 150 students, or 30 with -short.
// Every hostile one stops by itself, should a guard fail.
func BenchmarkGradeCClass(b *testing.B) {
	p, dir := must(pack.Open("../..")), b.TempDir()
	lab := must(p.Find("13"))
	solution := must(p.Solution(lab, "")).Files["speedup.c"]
	edited := func(from, to string) string { return strings.Replace(solution, from, to, 1) }
	first := func(code string) string {
		return "#include <string.h>\n#include <unistd.h>\n" + edited("  int rank, size;", code+"\n  int rank, size;")
	}
	kinds := []struct {
		count int
		text  string
		score float64
	}{
		{100, solution, 100},
		{10, edited("(r < n % size)", "(r == size - 1 ? n % size : 0)"), 87.5},
		{10, edited("1.0 / ranks) / (", "1 / ranks) / ("), 55},
		{5, lab.Files["speedup.c"], 0},
		{5, edited("free(mine);", "free(mine)"), 0},
		{5, first("for (volatile long i = 0; i < 20000000000; i++) {}"), 0},
		{5, first("*(volatile int *)0 = 1;"), 0},
		{5, first("for (int i = 0; i < 200; i++) if (fork() == 0) { sleep(3); _exit(0); }\nsystem(\"sleep 3\"); abort();"), 0},
		{5, first("for (int i = 0; i < 700; i++) memset(malloc(1 << 20), 1, 1 << 20);\nabort();"), 0},
	}
	wanted := map[string]float64{}
	for _, kind := range kinds {
		if testing.Short() {
			kind.count /= 5
		}
		for range kind.count {
			student := fmt.Sprintf("s%03d", len(wanted))
			wanted[student] = kind.score
			write(b, dir, pack.Files{student + "/speedup.c": kind.text + "\n/* " + student + " */\n"})
		}
	}
	before := childSeconds()
	for b.Loop() {
		g := Grader{Labs: []*pack.Lab{lab}, Limits: sandbox.DefaultLimits}
		for _, marks := range must(g.Grade(b.Context(), submissions(b, dir))) {
			if marks.Total() != wanted[marks.Student] {
				b.Errorf("want %g for %s", wanted[marks.Student], marks.feedback(checker.FirstFailure))
			}
		}
	}
	b.ReportMetric((childSeconds()-before)/float64(b.N), "CPU-s/op")
}

func childSeconds() float64 {
	var used syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &used))
	return float64(used.Utime.Nano()+used.Stime.Nano()) / 1e9
}
