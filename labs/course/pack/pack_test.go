package pack

import (
	"fmt"
	"strings"
	"testing"
)

const smallest = "format = 1\ntitle = \"T\"\nedit = [\"task.star\"]\n"

func labWith(manifest string) (*Lab, error) {
	lab := &Lab{ID: "1-t", Files: Files{
		labManifest: manifest, Handout: "use {{k}} slots", Checks: "", HiddenChecks: "", "task.star": "", "run.star": "",
	}}
	return lab, lab.read(nil, "")
}

func TestAStudentKeepsOneVariantAndAClassSeesAll(t *testing.T) {
	lab, err := labWith(smallest + "[variants]\nk = [3, 5, 7]")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for number := range 40 {
		name := fmt.Sprint("zo\u00eb", number)
		handout := lab.For(name).Files[Handout]
		seen[handout] = true
		if handout != lab.For(fmt.Sprint("ZOE\u0308", number)).Files[Handout] {
			t.Error("letter case or decomposition changes the variant of", name)
		}
	}
	if len(seen) != 3 || !seen["use 5 slots"] {
		t.Error(seen)
	}
}

func TestMistakesInAManifestAreNamed(t *testing.T) {
	for manifest, want := range map[string]string{
		`title = "T"`:                                 "format = 1",
		"format = 2\nnew = 1":                         "install a newer lab",
		smallest + `hints = "a"`:                      "lab.toml:4: hints takes a list",
		smallest + "hint = []":                        `lab.toml:4: unknown key "hint"`,
		smallest + `forbid = ["["]`:                   "not a name or a pattern",
		smallest + "[variants]\nk=[]":                 "k has no values",
		strings.Replace(smallest, "task", "check", 1): "cannot be a student's file",
		strings.Replace(smallest, "task", "../x", 1):  `has no "../x.star"`,
	} {
		if _, err := labWith(manifest); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", manifest, err, want)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(smallest + "hints = [\"a\"]\n[variants]\nk = [1, \"x\"]")
	f.Fuzz(func(t *testing.T, manifest string) {
		lab, err := labWith(manifest)
		if err != nil {
			return
		}
		own := lab.For("ada")
		for name := range own.Given().With(own.Starters()) {
			if name == Checks || name == HiddenChecks {
				t.Fatal("hands out", name)
			}
		}
	})
}

func TestALabInCKeepsItsAnswersToItself(t *testing.T) {
	dir := t.TempDir()
	files := Files{labManifest: "format = 1\ntitle = 'T'\nedit = ['task.c']\n[program]\ndata = ['*.*', '*/*']"}
	for name := range strings.FieldsSeq(`README.md check.star task.c run.h in.dat sub/in.dat check.txt hidden.c
		sub/hidden.dat solution.c solution/task.c old/task.c task.c.old run.h~`) {
		files[name] = name
	}
	for name, text := range files.Under("1-t").With(Files{Manifest: "format = 1"}) {
		if err := Replace(dir+"/"+name, text); err != nil {
			t.Fatal(err)
		}
	}
	p, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	given, err := p.HandedOut(p.Labs[0], "")
	if got := fmt.Sprint(given.Names(), err); got != "[README.md in.dat run.h sub/in.dat task.c] <nil>" {
		t.Error(got)
	}
	for _, name := range p.Export(p.Labs, false).Names() {
		if strings.Contains(name, "hidden") || strings.Contains(name, "solution") || strings.Contains(name, "old") {
			t.Error(name, "reaches students")
		}
	}
}

func TestAnUnknownLabIsAnsweredWithTheLabs(t *testing.T) {
	p, err := Open("")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Find("zzzzzzzz"); err == nil || !strings.Contains(err.Error(), p.Labs[len(p.Labs)-1].ID) {
		t.Errorf("got %v", err)
	}
}
