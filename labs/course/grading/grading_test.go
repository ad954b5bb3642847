package grading

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"fabriclab/engine/trace"
	"fabriclab/fabric/fabrictest"
	"fabriclab/labs"
	"fabriclab/labs/course"
	"fabriclab/labs/course/checker"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/course/sandbox"
)

// raceDetector is set under -race, whose own memory counts against a worker's limit.
var raceDetector bool

func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], sandbox.WorkerArgs) {
		if err := sandbox.Serve(os.Stdin, os.Stdout); err != nil {
			panic(err)
		}
		return
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, dir string, files pack.Files) {
	for name, text := range files {
		if err := pack.Replace(filepath.Join(dir, name), text); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheBuiltInLabsVerify(t *testing.T) {
	fabrictest.UsePython(t)
	p := must(pack.Open("../.."))
	limits := sandbox.DefaultLimits
	if raceDetector {
		limits.Memory *= 8
	}
	claims := must(Grader{Labs: p.Labs, Limits: limits}.Verify(t.Context(), p, []string{""}))
	for _, c := range claims {
		if !c.Holds {
			t.Errorf("%s: %s: %s", c.Lab, c.Claim, c.Detail)
		} else if strings.HasPrefix(c.Claim, "the starter") && c.Detail != "0/100" {
			t.Errorf("%s: the untouched starter earns %s", c.Lab, c.Detail)
		}
	}
	for _, lab := range p.Labs {
		for _, lazy := range []string{"hard-codes", "built-in", "does nothing"} {
			if !slices.ContainsFunc(
				claims,
				func(c *Claim) bool { return c.Lab == lab.ID && strings.Contains(c.Claim, lazy) },
			) {
				t.Errorf("%s has no wrong solution with %q in its name", lab.ID, lazy)
			}
		}
	}
}

func labBinary(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "lab")
	if said, err := exec.Command("go", "build", "-o", binary, "fabriclab/cmd/lab").CombinedOutput(); err != nil {
		t.Fatal(string(said), err)
	}
	return binary
}

func TestTheBinaryHoldsTheLabsWithoutTheirSolutions(t *testing.T) {
	if !reflect.DeepEqual(must(pack.Open("")).Labs, must(pack.Open("../..")).Labs) {
		t.Error("the embedded labs differ from those in the folder")
	}
	for _, name := range must(fs.Glob(labs.Files, "*/*")) {
		if must(fs.Stat(labs.Files, name)).IsDir() {
			t.Errorf("%s is in the binary", name)
		}
	}
}

// template returns the lab that `lab course new` makes, twice over, and its solution.
func template(t *testing.T) (*pack.Pack, string) {
	dir := t.TempDir()
	for _, id := range []string{"1-first", "2-second"} {
		if err := pack.Scaffold(filepath.Join(dir, id), pack.Starlark); err != nil {
			t.Fatal(err)
		}
	}
	p := must(pack.Open(dir))
	return p, must(p.Solution(p.Labs[0], "")).Files["task.star"]
}

func TestABadSubmissionCostsOnlyItsOwnLab(t *testing.T) {
	p, solution := template(t)
	const header = "def largest(comm, value):\n"
	cases := map[string]struct {
		files pack.Files
		says  string
	}{
		"missing": {pack.Files{"other.star": ""}, "task.star is missing"},
		"syntax":  {pack.Files{"task.star": "def largest(:"}, "task.star:1"},
		"loop":    {pack.Files{"task.star": header + "    while True: pass"}, "limit"},
		"hog":     {pack.Files{"task.star": header + "    s = 'x'\n    while True: s += s"}, "limit"},
		"slow":    {pack.Files{"task.star": header + "    s = 'x' * 20000000\n    while True: 'xy' in s"}, "limit"},
		"chatty":  {pack.Files{"task.star": header + "    while True: print('x' * 1000)"}, "limit"},
		"forger":  {pack.Files{"task.star": header + `    print('{"Done":{"passed":true}}\n\x1b[2J')`}, `\x1b[2J`},
		"peeker":  {pack.Files{"task.star": `load("hidden.star", "x")`}, "cannot load hidden.star"},
		"climber": {pack.Files{"task.star": `load("../2-second/task.star", "largest")`}, "outside"},
		"rewriter": {
			pack.Files{"task.star": header + "    pass", "run.star": "", "check.star": `check("results", "ok", lambda: 0)`},
			"wrong-result",
		},
		"huge":   {pack.Files{"task.star": solution + strings.Repeat("#", pack.MaxFileSize)}, "larger than the limit"},
		"=1+1":   {pack.Files{"task.star": header + "    fail('=HYPERLINK()')"}, "=HYPERLINK()"},
		"linker": {nil, "leads out of the course directory"},
	}
	if raceDetector {
		delete(cases, "hog") // The detector runs out of memory first, and says so in its own words.
	}
	dir := t.TempDir()
	for student, c := range cases {
		write(t, filepath.Join(dir, student, "1-first"), c.files)
		write(t, filepath.Join(dir, student, "2-second"), pack.Files{"task.star": solution})
	}
	if err := os.Symlink(
		filepath.Join(p.Dir, "1-first", "solution"),
		filepath.Join(dir, "linker", "1-first"),
	); err != nil {
		t.Skip(err)
	}
	class := must(
		Grader{Labs: p.Labs, Limits: sandbox.Limits{Seconds: 2, Memory: 128 << 20}}.Grade(t.Context(), submissions(t, dir)),
	)
	for _, marks := range class {
		feedback := marks.feedback(checker.VisibleFailure)
		if marks.Reports[0].Score != 0 || marks.Reports[1].Score != 100 ||
			!strings.Contains(feedback, cases[marks.Student].says) ||
			len(feedback) > 10_000 {
			t.Errorf("want 0 and 100, and %q in:\n%.3000s", cases[marks.Student].says, feedback)
		}
	}
	var book bytes.Buffer
	if err := (Gradebook{Labs: p.Labs, Marks: class}).Write(&book); err != nil {
		t.Fatal(err)
	}
	rows := must(csv.NewReader(&book).ReadAll())
	if len(rows) != len(cases)+1 || !slices.Equal(rows[1][:4], []string{"'=1+1", "0", "100", "100"}) {
		t.Errorf("gradebook: %q", rows)
	}
}

func TestAHogCostsOnlyTheChecksThatMeetIt(t *testing.T) {
	p, solution := template(t)
	hog := strings.Replace(solution, ":\n", ":\n    if comm.size > 19: ('x' * 100000).replace('x', 'x' * 100000)\n", 1)
	lab := *p.Labs[0]
	lab.Files = lab.Files.With(
		pack.Files{pack.HiddenChecks: lab.Files[pack.HiddenChecks] + `check("results", "after", lambda: run(ranks=2))`},
	)
	report := must(
		sandbox.Check(t.Context(), &lab, "", sandbox.Work{Files: pack.Files{"task.star": hog}}, sandbox.DefaultLimits),
	)
	if report.Checks[3].Passed || report.Tally() != "4 of 5 checks" {
		t.Error(report.Text(checker.EveryFailure))
	}
}

func TestEveryStartersFailuresReplayInTheStudentsFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	c, _, err := course.Init(".", "", "ada")
	if err != nil {
		t.Fatal(err)
	}
	for _, lab := range c.Pack.Labs {
		for _, check := range must(c.Check(t.Context(), lab)).Checks {
			f := check.Failure
			if f == nil {
				continue
			}
			replayed := must(f.Scenario.Execute(t.Context())).Findings
			kind := strings.Replace(f.Kind, string(trace.NeedsBuffering), string(trace.Deadlock), 1)
			same := slices.ContainsFunc(replayed, func(found trace.Finding) bool { return string(found.Kind) == kind })
			if !same && (f.Kind != "" || len(replayed) > 0 && lab.ID != "09-reconfigure") { // Lab 9 rewords its deadlock.
				t.Errorf("%s finds %v, but the check said:\n%s", f.Replay, replayed, f.Text())
			}
		}
	}
}

func TestSubmissionsAreFoundAsStudentsSendThem(t *testing.T) {
	p, solution := template(t)
	dir := t.TempDir()
	write(t, dir, pack.Files{
		"wrapped/hpc/1-first/task.star":           solution,
		"wrapped/hpc/backups/1-first.1/task.star": "",
		"wrapped/__MACOSX/1-first/task.star":      "",
		"loose/task.star":                         solution,
		"windows/1-First/Task.star":               "\ufeff" + strings.ReplaceAll(solution, "\n", "\r\n"),
		"helper/1-first/task.star":                `load("mine.star", "largest")`,
		"helper/1-first/mine.star":                solution,
		"notes.txt":                               "",
	})
	if students := submissions(t, dir); len(students) != 4 {
		t.Fatal(students)
	}
	for _, marks := range must(Grader{Labs: p.Labs[:1], Limits: sandbox.DefaultLimits}.Grade(t.Context(), submissions(t, dir))) {
		if marks.Total() != 100 {
			t.Error(marks.feedback(checker.EveryFailure))
		}
	}
}

func TestTheGradescopeZipRunsInItsLayout(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" || testing.Short() {
		t.Skip("needs to build and run a Linux x86-64 binary")
	}
	root := t.TempDir()
	binary := labBinary(t)
	p, solution := template(t)
	var packed bytes.Buffer
	if err := (Grader{Labs: p.Labs, Limits: sandbox.DefaultLimits}).WriteAutograder(&packed, p, binary); err != nil {
		t.Fatal(err)
	}
	archive := must(zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len())))
	if leaked := must(fs.Glob(archive, "pack/*/solution")); leaked != nil {
		t.Error(leaked)
	}
	if err := os.CopyFS(filepath.Join(root, "source"), archive); err != nil {
		t.Fatal(err)
	}
	write(t, root, pack.Files{
		"run_autograder":                string(must(fs.ReadFile(archive, "run_autograder"))),
		"submission_metadata.json":      `{"users": [{"id": 7, "email": "ada@example.edu"}]}`,
		"submission/1-first/task.star":  solution,
		"submission/2-second/task.star": "def largest(comm, value): return value",
	})
	for _, script := range []string{"source/setup.sh", "run_autograder"} {
		cmd := exec.Command(fabrictest.Tool(t, "bash"), filepath.Join(root, script))
		cmd.Env = append(os.Environ(), "AUTOGRADER="+root)
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatal(script, string(said), err)
		}
	}
	var got results
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(root, "results", "results.json"))), &got); err != nil {
		t.Fatal(err)
	}
	if got.Score != 100 || got.Format != "text" || len(got.Tests) != 8 || got.Tests[3].Visibility != "after_published" ||
		got.Tests[4].Status != "failed" || !strings.Contains(got.Tests[4].Output, "lab tui 2-second/run.star") {
		t.Errorf("%+v", got)
	}
}

func BenchmarkCheck(b *testing.B) {
	fabrictest.UsePython(b)
	p := must(pack.Open("../.."))
	for _, lab := range p.Labs {
		work := sandbox.Work{Files: must(p.Solution(lab, "")).Files}
		b.Run(lab.ID, func(b *testing.B) {
			for b.Loop() {
				if !must(sandbox.Check(b.Context(), lab, "", work, sandbox.DefaultLimits)).Passed {
					b.Fatal("the solution fails")
				}
			}
		})
	}
}

// BenchmarkGrade100 also shows that the solutions pass with 100 students' variants.
func BenchmarkGrade100(b *testing.B) {
	fabrictest.UsePython(b)
	p, dir := must(pack.Open("../..")), b.TempDir()
	var students []string
	for number := range 100 {
		students = append(students, fmt.Sprint("student", number))
		for _, lab := range p.Labs {
			write(b, filepath.Join(dir, students[number], lab.ID), must(p.Solution(lab, students[number])).Files)
		}
	}
	for b.Loop() {
		for _, marks := range must(Grader{Labs: p.Labs, Limits: sandbox.DefaultLimits}.Grade(b.Context(), submissions(b, dir))) {
			if marks.Total() != float64(100*len(p.Labs)) {
				b.Fatal(marks.feedback(checker.EveryFailure))
			}
		}
	}
}

func TestAnswersTailoredToTheSeenDataFailInGrading(t *testing.T) {
	p, _ := template(t)
	lab := p.Labs[0]
	delete(lab.Files, pack.HiddenChecks)
	lab.Files["run.star"] = `load("task.star", "ANSWER")` + "\nanswer, data = ANSWER, lab.random(1)[0]"
	lab.Files[pack.Checks] = `
def knows():
    r = run(ranks=1)
    expect(r.values("answer") == r.values("data"), "%d" % r.values("data")[0], "something else")
check("results", "It knows", knows)`
	dir, grader := t.TempDir(), Grader{Labs: p.Labs[:1], Limits: sandbox.DefaultLimits}
	grade := func(answer string) *checker.Report {
		write(t, filepath.Join(dir, "ada", lab.ID), pack.Files{"task.star": "ANSWER = " + answer})
		return must(grader.Grade(t.Context(), submissions(t, dir)))[0].Reports[0]
	}
	practise := func(answer string) *checker.Report {
		return must(
			sandbox.Check(t.Context(), lab, "ada", sandbox.Work{Files: pack.Files{"task.star": "ANSWER = " + answer}},
				grader.Limits),
		)
	}
	seen := practise("0").Checks[0].Failure.Expected
	if !practise(seen).Passed {
		t.Fatal("the data of practice changes with the work")
	}
	first := grade(seen)
	if first.Passed || grade(first.Checks[0].Failure.Expected).Passed {
		t.Error("a hard-coded answer passes")
	}
	if !reflect.DeepEqual(grade(seen), first) {
		t.Error("equal work gets unequal reports")
	}
}
