package lesson

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"fabriclab/labs/scenario"
)

// sample is a ping-pong on the LogGP machine, whose times follow by hand: one way is o + L + o = 5.5us.
const sample = `format = 1
title = "Ping-pong"

[run.one]
program = "pingpong"
machine = "loggp"
size = 1

[run.three]
like = "one"
iterations = 3

[[stop]]
title = "There"
until = "rank 1 kind send"
text = "TEXT"
question = "And three?"
choices = "Longer | Shorter"
answer = 1

[[stop]]
title = "Three"
run = "three"
against = "one"
check = "time > one.time"
text = "{time}"
`

func play(t *testing.T, text string) ([]*Card, error) {
	l, err := Parse("l.toml", text)
	if err != nil {
		return nil, err
	}
	return Check(t.Context(), l)
}

func TestEveryBuiltInStopAndClaimHolds(t *testing.T) {
	for _, l := range All() {
		t.Run(l.Name, func(t *testing.T) {
			cards, err := Check(t.Context(), l)
			if err != nil {
				t.Fatal(err)
			}
			if asked := cards[len(cards)-2]; asked.Choices == nil && asked.Panel != Chart || l.Reference == "" {
				t.Error("it does not end with an experiment and a reference")
			}
			typedTime := regexp.MustCompile(`\d ?[num]s\b`)
			for _, s := range l.stops {
				if typedTime.MatchString(s.text.Value + s.question.Value) {
					t.Errorf("%q has a time that does not come from a run", s.title)
				}
			}
		})
	}
}

func TestFiguresComeFromTheRuns(t *testing.T) {
	for text, want := range map[string]string{
		"{now} of {time}":                  "5.5us of 11us",
		"{three.time / time}":              "3",
		"{three.time - 1us}, {time * 1.5}": "32us, 16.5us",
		"{latency}, {three.iterations}":    "2.5us, 3",
		"{event.rank} to {event.peer}":     "1 to 0",
		"{path overhead} {messages / 3}":   "6us 0.67",
		"{{time}}":                         "{time}",
	} {
		cards, err := play(t, strings.Replace(sample, "TEXT", text, 1))
		if err != nil || cards[0].Text != want {
			t.Errorf("%s: %v, %+v", text, err, cards)
		}
	}
}

func TestAMistakeIsToldWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"format = 1\n", "", "l.toml:1: a lesson starts with"},
		{"format = 1", "format = 2\nnew = 1", `l.toml:1: this lab reads lessons of format 1, not "2"`},
		{"pingpong", "pingpng", `l.toml:5: unknown program "pingpng"`},
		{"size = 1", "sise = 1", `l.toml:7: unknown setting "sise"; did you mean "size"`},
		{"size = 1", `size = "big"`, "l.toml:4: "},
		{`like = "one"`, `like = "three"`, "l.toml:10: like takes a run from further up"},
		{"until", "unti", `l.toml:15: unknown key "unti"; did you mean "until"`},
		{"rank 1 kind send", "phase round 9", `l.toml:15: "phase round 9" never holds in this run: there is no phase`},
		{"rank 1 kind send", "end; kind send", `l.toml:15: "kind send" never holds after step`},
		{"TEXT", "{tme}", `l.toml:16: "{tme}": unknown figure "tme"; did you mean "time"`},
		{"TEXT", "{two.time}", `l.toml:16: "{two.time}": unknown run "two"`},
		{"TEXT", "{time + 1}", "11us + 1 has no meaning"},
		{"TEXT", "{time – setup}", "an operator is a plain"},
		{"TEXT", "{time / 0}", "has no meaning"},
		{"TEXT", "{time + time / 2}", "at most one of"},
		{"TEXT", "{time", "l.toml:16: a { has no partner"},
		{"answer = 1", "answer = 3", "l.toml:13: a question needs an answer from 1 to 2"},
		{"answer = 1", "answer = 1\nrank = 2", "l.toml:13: there is no rank 2"},
		{`against = "one"`, "against = \"one\"\nshow = \"fabric\"", "l.toml:25: show: a stop takes only one of"},
		{`against = "one"`, `vary = "size=1..300+1"`, "l.toml:24: this sweep may have at most 200 points"},
		{"time > one", "time < one", `l.toml:25: "time < one.time" does not hold: the sides are 33us and 11us`},
		{`"pingpong"`, "\"stream\"\ntransport = \"rotating\"\nfault = \"flag-first\"", "l.toml:4: this run has a finding"},
		{"[[stop]]", strings.Repeat("[[stop]]\ntitle = 'a'\ntext = 'b'\n", MaxStops) + "[[stop]]", "the limit is 100 stops"},
		{"TEXT", strings.Repeat("x", MaxSize), "the limit for a lesson is 256KiB"},
	} {
		if _, err := play(t, strings.Replace(sample, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.40s: %v", c[1], err)
		}
	}
}

func TestTheManualsExamplePlays(t *testing.T) {
	manual, err := os.ReadFile("../../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := play(t, string(regexp.MustCompile("(?s)```toml\n(.*?)```").FindSubmatch(manual)[1])); err != nil {
		t.Error(err)
	}
}

func TestFilesAreFoundBesideTheLesson(t *testing.T) {
	folder := t.TempDir()
	text := "format = 1\ntitle = 'a'\n[run.a]\nprogram = 'wait.star'\n[[stop]]\ntitle = 'b'\ntext = '{time}'\n"
	for name, text := range map[string]string{"l.toml": text, "wait.star": "lab.compute(0.002)\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	l, err := Load(filepath.Join(folder, "l.toml"))
	if err != nil {
		t.Fatal(err)
	}
	if cards, err := Check(t.Context(), l); err != nil || cards[0].Text != "2ms" {
		t.Errorf("%v, %+v", err, cards)
	}
}

func TestALessonsOwnFileOpensNoneOnTheDisk(t *testing.T) {
	p, err := Start(t.Context(), All()[0], 1)
	if err != nil {
		t.Fatal(err)
	}
	d := p.Debugger()
	defer d.Close()
	if err := d.Set([]string{"ranks=3"}, d.OnlyNamedFiles); err != nil {
		t.Errorf("the lesson's run cannot be changed: %v", err)
	}
	if d.OnlyNamedFiles(scenario.Scenario{Program: d.Scenario().Program}) == nil {
		t.Error("a page may open a file with the name of the lesson's")
	}
}

func TestAStopIsTheSameHoweverItIsReached(t *testing.T) {
	l := All()[0]
	inOrder, err := Check(t.Context(), l)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Start(t.Context(), l, len(l.stops))
	if err != nil {
		t.Fatal(err)
	}
	d := p.Debugger()
	defer d.Close()
	for _, stop := range []int{6, 2, 6, 5, 1, 7, 3, 3, 4} {
		if err := p.Do(t.Context(), fmt.Sprint("stop ", stop)); err != nil {
			t.Fatal(err)
		}
		card, want := p.Card(), inOrder[stop-1]
		if card.Text != want.Text || d.Cursor().Position() != want.Position() || card.Away(d.Cursor()) {
			t.Errorf("stop %d is at %s, with %q", stop, d.Cursor().Position(), card.Text)
		}
		if _, err := d.Execute(t.Context(), []string{"back", "set seed=2"}[stop%2]); err != nil || !card.Away(d.Cursor()) {
			t.Errorf("stop %d was not left: %v", stop, err)
		}
	}
}

func TestCardsDoNotKeepTheirTraces(t *testing.T) {
	cards, err := Check(t.Context(), All()[0])
	if err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	if first := cards[0]; first.recording.Value() != nil || !strings.Contains(first.Position(), "Send") {
		t.Errorf("the first stop, at %q, still holds its run", first.Position())
	}
}

// FuzzLesson varies everything but the runs, which could be made to take any time.
func FuzzLesson(f *testing.F) {
	runs, stops, _ := strings.Cut(sample, "[[stop]]")
	f.Add("[[stop]]" + strings.Replace(stops, "TEXT", "{now / three.time} {gauge posted} {path NIC} {{", 1))
	f.Add("[[stop]]\ntitle = 'a'\ntext = '{event.size * 2}'\nuntil = 'says \"sends\"; start; end'\nfollow = 1\n")
	f.Add("[[file]]\nname = 'a.star'\ntext = 'x'\n[run.b]\nlike = 'one'\n[[stop]]\ntitle = 'a'\ntext = 'b'\nvary = ';'\n")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Parse("l.toml", runs+text)
		if err == nil && len(l.runs) == 2 && len(l.runs[1].settings) == 1 && !strings.ContainsAny(text, "\\") &&
			!regexp.MustCompile(`(?i)vary|measure`).MatchString(text) {
			_, err = Check(t.Context(), l)
		}
		if err != nil && !strings.HasPrefix(err.Error(), "l.toml") {
			t.Errorf("no place in %v", err)
		}
	})
}
