package tui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"fabriclab/labs/lesson"
	"fabriclab/ui/tui/canvas"
)

var escapes = regexp.MustCompile("\x1b\\[[0-9;]*m")

func openLesson(t *testing.T, l *lesson.Lesson) offline {
	opening, err := l.Opening()
	if err != nil {
		t.Fatal(err)
	}
	o := openOffline(t, opening, 80, 24)
	o.session.player = lesson.NewPlayer(o.session.Debugger, l)
	if err := o.session.player.Open(t.Context(), l.Name, 1); err != nil {
		t.Fatal(err)
	}
	return o
}

// shows presses a key, and then wants some texts on the screen, however they are wrapped.
func (o offline) shows(t *testing.T, key tea.KeyMsg, texts ...string) {
	t.Helper()
	o.Update(key)
	o.settle()
	o.finish()
	screen := escapes.ReplaceAllString(o.View(), "")
	for _, text := range texts {
		plain := strings.NewReplacer("**", "", "`", "").Replace(text)
		if !strings.Contains(strings.Join(strings.Fields(screen), " "), plain) {
			t.Fatalf("no %q on the screen:\n%s", plain, screen)
		}
	}
}

func letter(key string) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)} }

func TestEveryLessonFitsTheSmallestUsualTerminal(t *testing.T) {
	for _, l := range lesson.All() {
		t.Run(l.Name, func(t *testing.T) {
			o, key := openLesson(t, l), letter("m")
			for i, title := range l.Stops {
				o.shows(t, key, fmt.Sprintf("%d/%d %s", i+1, len(l.Stops), title))
				card := o.card()
				heading := map[lesson.Panel]string{lesson.Compare: "Earlier: ", lesson.Chart: "│"}[card.Panel]
				if run, isRun := o.screen.(*runScreen); heading == "" && isRun {
					heading = run.panes[panesOf[card.Panel]].Title(o.session.look())
				}
				o.shows(t, tea.KeyMsg{Type: tea.KeyCtrlL},
					append([]string{heading, card.Verdict, card.Text, card.Question}, card.Choices...)...)
				key = tea.KeyMsg{Type: tea.KeyEnter}
				if card.Choices != nil {
					key = letter("1")
				}
			}
			o.shows(t, tea.KeyMsg{Type: tea.KeyCtrlL}, l.Reference)
		})
	}
}

func TestTheStudentLeavesALessonAndReturns(t *testing.T) {
	o := openLesson(t, lesson.All()[0])
	o.shows(t, letter("m"), "1/", "shift.star")
	o.shows(t, tea.KeyMsg{Type: tea.KeyEnter}, "2/")
	at := o.session.Cursor().Position()
	o.shows(t, letter("l"), "m returns to the stop")
	o.session.do("set ranks=3 size=16")
	o.shows(t, letter("G"), "3 ranks")
	o.shows(t, letter("m"), "4 ranks", "2/")
	if now := o.session.Cursor().Position(); now != at || o.session.guide.away {
		t.Errorf("back at %s, not %s", now, at)
	}
	o.shows(t, letter("1"), "3/", "✗ No, it is “It waits")
	o.shows(t, tea.KeyMsg{Type: tea.KeyBackspace}, "2/")
	o.shows(t, letter("2"), "✓ Right")
}

func TestAClickAnswersWithThatChoiceAlone(t *testing.T) {
	o := openLesson(t, lesson.All()[0])
	o.width = 160
	o.shows(t, tea.KeyMsg{Type: tea.KeyEnter}, "[2]")
	for y, row := range strings.Split(escapes.ReplaceAllString(o.View(), ""), "\n") {
		if before, _, found := strings.Cut(row, "[2]"); found {
			o.frame.Mouse(canvas.Click, canvas.Width(before)+5, y)
		}
	}
	if moves := len(o.session.lines); moves != 1 {
		t.Errorf("one click makes %d moves", moves)
	}
	o.shows(t, tea.KeyMsg{Type: tea.KeyCtrlL}, "✓ Right")
}

func TestALargeScreenShowsMoreBesideAStop(t *testing.T) {
	o := openLesson(t, lesson.All()[0])
	o.width, o.height = 160, 48
	for _, c := range []struct {
		lesson string
		stop   int
		wanted string
	}{
		{"collectives", 1, `(?s)4 Arrays.*│ +3 .*2 Fabric.*3 Source.*1 Timeline`},
		{"collectives", 7, `(?s)4 Choice.*linear.*2 Fabric.*3 Source.*1 Timeline`},
		{"rotating-buffers", 7, `NIC +23us +11us +-12us`},
	} {
		if err := o.session.player.Open(t.Context(), c.lesson, c.stop); err != nil {
			t.Fatal(err)
		}
		o.finish()
		o.matches(t, c.wanted)
	}
}
