package grading

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"fabriclab/labs/course/class"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/course/sandbox"
)

type submitted struct {
	files          pack.Files
	score, problem string
}

func submissions(t testing.TB, source string) []*class.Submission {
	c := must(class.Open(source, ""))
	t.Cleanup(c.Close)
	return c.Submissions
}

// checkGradebook wants each student's score, and problems that hold the given text, or none.
func checkGradebook(t *testing.T, lab *pack.Lab, cases map[string]submitted) {
	dir, labs := t.TempDir(), []*pack.Lab{lab}
	for student, c := range cases {
		write(t, filepath.Join(dir, student), c.files)
	}
	all := must(Grader{Labs: labs, Limits: sandbox.DefaultLimits}.Grade(t.Context(), submissions(t, dir)))
	if len(all) != len(cases) {
		t.Fatal(all)
	}
	for _, marks := range all {
		want, report := cases[filepath.Base(marks.Dir)], marks.Reports[0]
		problems := report.Problem + strings.Join(report.Caveats, "")
		if number(report.Score) != want.score || !strings.Contains(problems, want.problem) || want.problem == "" && problems != "" {
			t.Errorf("%s: got %g and %q, want %s and %q", marks.Student, report.Score, problems, want.score, want.problem)
		}
	}
}

func TestTheBestCopyIsMarked(t *testing.T) {
	p, right := template(t)
	starter, wrong := p.Labs[0].Files["task.star"], "def largest(comm, value): return 0"
	const own = "hpc/1-first/task.star"
	checkGradebook(t, p.Labs[0], map[string]submitted{
		"backup": {pack.Files{"backup/1-first/task.star": starter, own: right}, "100", ""},
		"same":   {pack.Files{"backup/1-first/task.star": right, own: right}, "100", ""},
		"older": {
			pack.Files{"a/task.star": wrong, own: right},
			"100",
			"2 copies differ from the starter; the best, hpc",
		},
		"reset": {
			pack.Files{own: wrong, "hpc/backups/1-first.1/task.star": right},
			"100",
			"backups/1-first.1/task.star",
		},
		"numbered":  {pack.Files{own: starter, "hpc/1-first/task-1.star": right}, "100", "task-1.star"},
		"notepad":   {pack.Files{"Task (2).star.txt": right}, "100", "Task (2).star.txt"},
		"renamed":   {pack.Files{own: starter, "hpc/1-first/final.star": right}, "100", "final.star"},
		"outside":   {pack.Files{own: starter, "task.star": right}, "100", ""},
		"deep":      {pack.Files{"a/b/c/d/e/1-first copy/task.star": right}, "100", ""},
		"helper":    {pack.Files{own: `load("task_lib.star", "largest")`, "hpc/1-first/task_lib.star": right}, "100", ""},
		"other lab": {pack.Files{own: starter, "hpc/2-second/task.star": right}, "0", ""},
	})
}

func TestWorkIsMarkedWithTheVariantThatItWasMadeFor(t *testing.T) {
	p, _ := template(t)
	lab := p.Labs[0]
	var values []any
	for value := range 1000 {
		values = append(values, value)
	}
	lab.Variants = map[string][]any{"k": values}
	delete(lab.Files, pack.HiddenChecks)
	lab.Files[pack.Handout] = "K = {{k}}"
	lab.Files["run.star"] = `load("task.star", "K")` + "\nlab.expect(K, {{k}}, 'K')"
	lab.Files[pack.Checks] = `check("results", "It is mine", lambda: run(ranks=1))`
	answer := func(student string) string { return lab.For(student).Files[pack.Handout] }
	madeFor := func(student string) pack.Files {
		manifest := fmt.Sprintf("format = 1\nstudent = %q", student)
		return pack.Files{"hpc/course.toml": manifest, "hpc/1-first/task.star": answer(student)}
	}
	const moodle = "_4711_assignsubmission_file_"
	checkGradebook(t, lab, map[string]submitted{
		"Ada Lovelace" + moodle:  {madeFor("ada"), "100", ""},
		"Grace Hopper" + moodle:  {madeFor("grace hopper"), "100", ""},
		"Alan Turing" + moodle:   {madeFor("s1912@example.edu"), "100", `made for "s1912@example.edu"`},
		"Copy Cat" + moodle:      {madeFor("ada"), "0", `made for "ada"`},
		"Loose Files" + moodle:   {pack.Files{"task.star": answer("Loose Files")}, "100", ""},
		"Loose Unknown" + moodle: {pack.Files{"task.star": answer("lu")}, "0", "no course.toml"},
		"knuthdonald_1938_1974":  {madeFor("Donald Knuth"), "100", ""},
		"edsger":                 {madeFor("edsger"), "100", ""},
		"forgetful":              {madeFor(""), "100", `made for ""`},
		"chooser":                {madeFor("an easier variant"), "0", `variant of "chooser"`},
		"copier":                 {madeFor("edsger"), "0", `made for "edsger"`},
	})
}

func TestAClaimIsSetAgainstTheClassWithoutItsAccents(t *testing.T) {
	all := []*class.Submission{{Name: "garciajose", ID: "1"}, {Name: "Kim Lee", ID: "2"}, {Name: "Kim Park", ID: "3"}}
	for claimed, want := range map[string]string{
		"José García": "[José García] true",
		"lee.kim@x":   "[garciajose] false",
		"Kim Cho":     "[Kim Cho garciajose] false",
	} {
		if got := fmt.Sprint(submission{all[0], indexNames(all)}.variantNames(claimed)); got != want {
			t.Errorf("%s: got %s, want %s", claimed, got, want)
		}
	}
}
