package web

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fabriclab/labs/scenario"
)

type editAnswer struct {
	Error, Created string
	Document       Document
	Editable       Editable
}

func (l line) edit(r Request) (answer editAnswer) {
	l.send(r)
	if err := json.Unmarshal(must(l.receive()), &answer); err != nil {
		panic(err)
	}
	return answer
}

// replace saves a text over the file as it is now.
func (l line) replace(file, text string) editAnswer {
	version := l.edit(Request{Ask: "read", File: file}).Document.Version
	return l.edit(Request{Ask: "save", File: file, Text: text, Version: version})
}

func TestASaveKeepsTheFilesEncoding(t *testing.T) {
	file := writeFile(t, "a.star", "")
	page := dial(t, serve(t, scenario.Scenario{Program: file}, Options{}).URL)
	for before, after := range map[string]string{
		"":                          "#é\n#\n",
		"#\n":                       "#é\n#\n",
		"#\r\n":                     "#é\r\n#\r\n",
		"#\r":                       "#é\r#\r",
		"\xef\xbb\xbf#\r\n":         "\xef\xbb\xbf#é\r\n#\r\n",
		"\xff\xfe#\x00\r\x00\n\x00": "\xff\xfe#\x00\xe9\x00\r\x00\n\x00#\x00\r\x00\n\x00",
		"\xfe\xff\x00#\x00\n":       "\xfe\xff\x00#\x00\xe9\x00\n\x00#\x00\n",
		"#\xe9\n":                   "#\xe9\n",
	} {
		save(t, file, before)
		answer := page.replace(file, "#é\n#\n")
		if refused := strings.Contains(answer.Error, "not UTF-8"); refused != (before == after) || answer.Document.Conflict {
			t.Errorf("saving over %q: %+v", before, answer)
		}
		wantFile(t, file, after)
	}
}

func TestASaveLosesNothing(t *testing.T) {
	file := writeFile(t, "a.star", "a = 1\n")
	page := dial(t, serve(t, scenario.Scenario{Program: file}, Options{}).URL)
	mine := Request{Ask: "save", File: file, Text: "mine = 1\n"}
	mine.Version = page.edit(Request{Ask: "read", File: file}).Document.Version
	save(t, file, "a = 2\n")
	if got := page.edit(mine).Document; !got.Conflict || got.Text != "a = 2\n" {
		t.Errorf("over a change: %+v", got)
	}
	if got := page.replace(file, strings.Repeat("<", MaxEdited+1)); !strings.Contains(got.Error, "256 KiB") {
		t.Errorf("past the limit: %q", got.Error)
	}
	if err := os.Chmod(file, 0o444); err != nil {
		t.Fatal(err)
	}
	if got := page.replace(file, "b = 1\n"); !strings.Contains(got.Error, "read-only") {
		t.Errorf("over a read-only file: %+v", got)
	}
	wantFile(t, file, "a = 2\n")
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	if !page.edit(mine).Document.Conflict {
		t.Error("a removed file came back unasked")
	}
	page.replace(file, mine.Text)
	wantFile(t, file, mine.Text)
}

func TestOnlyTheUsersScriptsAreEdited(t *testing.T) {
	directory := newCourse(t)
	file := writeFile(t, "a.star", "load('used.star', 'x')\n")
	beside := func(name string) string { return filepath.Join(filepath.Dir(file), name) }
	save(t, beside("used.star"), "x = 1\n")
	save(t, beside("other.star"), "x = 2\n")
	s := serve(t, scenario.Scenario{Program: file}, Options{Course: directory})
	page, viewer := dial(t, s.URL), dial(t, s.ViewURL)
	for _, ask := range []string{"editable", "read", "save", "create"} {
		if got := viewer.edit(Request{Ask: ask, File: file}); got.Error != "this link is view-only" {
			t.Errorf("a viewer's %s: %+v", ask, got)
		}
	}
	if got := page.replace(file, "load('other.star', 'x')\n"); !strings.Contains(got.Error, "cannot add a load") {
		t.Errorf("a new load: %+v", got)
	}
	for _, text := range []string{"x = 1\n", "load('used.star', 'x')\n"} {
		page.replace(file, text)
		wantFile(t, file, text)
	}
	// Rerunning a lab's driver does not make it the student's.
	page.ask(Request{Ask: "try", Lab: "02-exchange", File: "run.star"})
	page.ask(Request{Ask: "command", Line: "reload"})
	for _, other := range []string{
		beside("other.star"), beside("used.star"), beside("missing.star"), "new/a.star", "",
		inFolder(directory.Dir, "02-exchange/run.star"), inFolder(directory.Dir, "course.toml"),
	} {
		for _, ask := range []string{"read", "save"} {
			if got := page.edit(Request{Ask: ask, File: other}); !strings.Contains(got.Error, "cannot be edited") {
				t.Errorf("%s %s: %+v", ask, other, got)
			}
		}
	}
	if got := page.edit(Request{Ask: "editable"}).Editable.OfRun; got != inFolder(directory.Dir, "02-exchange/exchange.star") {
		t.Errorf("the run's file is %q", got)
	}
}

func TestAScriptIsNeverRunAsAnExecutable(t *testing.T) {
	header := "\x7fELF\x02\x01\x01" + strings.Repeat("\x00", 9) + "\x02\x00\x3e\x00\x01" + strings.Repeat("\x00", 43)
	if p, err := (scenario.Scenario{Program: writeFile(t, "a.star", header)}).Load(); err != nil ||
		p.Summary != "a Starlark program" {
		t.Errorf("it loads as %+v, %v", p, err)
	}
}

func TestEveryExampleStartsANewProgram(t *testing.T) {
	t.Chdir(t.TempDir())
	s := serve(t, butterfly, Options{OwnFolder: "own"})
	page := dial(t, s.URL)
	for _, example := range page.edit(Request{Ask: "editable"}).Editable.Examples {
		got := page.edit(Request{Ask: "create", File: example.Name})
		if got.Error != "" || s.debugger.Scenario().Program != "own/"+example.Name || example.Summary == "" {
			t.Errorf("%+v: %+v", example, got)
		}
	}
	page.replace("own/pi.star", "mine = 1\n")
	if got := page.edit(Request{Ask: "create", File: "pi.star"}); got.Created != "own/pi-2.star" {
		t.Errorf("a second copy: %+v", got)
	}
	wantFile(t, "own/pi.star", "mine = 1\n")
	save(t, "own/later.star", "x = 1\n")
	save(t, "outside.star", "x = 1\n")
	for program, allowed := range map[string]bool{"own/later.star": true, "own/../outside.star": false} {
		listed := slices.Contains(page.edit(Request{Ask: "editable"}).Editable.Files, program)
		if got := page.ask(Request{Ask: "open", Address: "program=" + program}); (got.Error == "") != allowed || listed != allowed {
			t.Errorf("%s: listed %v, %q", program, listed, got.Error)
		}
	}
}
