//go:build unix

package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"nhooyr.io/websocket" //nolint:staticcheck // The server's own library.
)

const (
	keyRight = "\x1b[C"
	keyLeft  = "\x1b[D"
	keyDown  = "\x1b[B"
	ctrlC    = "\x03"
)

func saveAs(t *testing.T, dir, name, text string) {
	t.Helper()
	// By renaming, as editors do.
	draft := filepath.Join(dir, "draft")
	if err := os.WriteFile(draft, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(draft, filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

// goHome waits for the home screen's first row. A half-drawn run may still show its lower rows, and a key that
// follows Esc too soon would be read as that key with Alt.
func (e *emulator) goHome() *emulator {
	e.Helper()
	e.press("\x1b").sees("A debugger for a supercomputer's network")
	return e
}

func TestCommandsDoNotQueryTheTerminal(t *testing.T) {
	for _, line := range []string{"lab list", "NO_COLOR=1 lab run pingpong"} {
		if raw := emulate(t, t.TempDir(), 80, 24,
			line).ends(); !strings.Contains(raw, "pingpong") || strings.Contains(raw, "\x1b]11;") ||
			strings.Contains(raw, "\x1b[6n") {
			t.Errorf("%s wrote %q", line, raw)
		}
	}
}

func TestTerminalStepsBothWaysAndSurvivesAResize(t *testing.T) {
	e := emulate(t, t.TempDir(), 80, 24, "lab tui fft/binary-exchange -n 8 --topology torus:4x2")
	e.sees("✓", "Timeline", "space play")
	e.press("g").sees(`step +0/`)
	e.press(strings.Repeat(keyRight, 5) + "ll").sees(`step +7/`)
	e.press(keyLeft + "h").sees(`step +5/`)
	e.press(":rank 2\r").sees("▸2")
	e.press("]").sees(`\n Rank 2 begins`)
	e.press("2Bkind hop\rc").sees("breakpoint 1", "crosses link", "[►◄▲▼].*\n(?s:.*)packet")
	e.resize(200, 60)
	e.sees(`(?m)^╭─ 1 Timeline ─{185}╮$`, `\d+► `, "Busiest links")
	e.resize(30, 8)
	e.sees("Make the terminal")
	e.resize(80, 24)
	e.sees(`(?m)^╭─ 1 Timeline ─{65}╮$`) // At the old width an answer would open a popup, which takes the q.
	e.press(":delete\r:speed 9000\r ").sees("That is the end")
	e.press("q").ends()
}

func TestTerminalMouse(t *testing.T) {
	e := emulate(t, t.TempDir(), 100, 30, "lab tui bcast/binomial -n 8")
	e.sees("✓")
	e.click("╷1us").sees(`at (1|1\.\d+)us|at \d{3}[.\d]*ns`)
	e.click("5 Events").click("Source").sees("binomial bcast:")
	e.press("v").sees(`\.go:\d+`)
	e.click("? keys").sees("a stretch of time")
}

func TestTerminalCompares(t *testing.T) {
	e := emulate(t, t.TempDir(), 80, 24, "lab tui allreduce/recursive-doubling -n 8")
	e.sees("✓")
	e.press("C").sees("no earlier run")
	e.press("sprogra\tallreduce/rin\t\r").sees("Rerun")
	e.press("C").sees("Earlier: program=allreduce/recursive-doubling", "Now: program=allreduce/ring", `\d\.\d\d times as`)
}

func TestHomeOpensLessonsAndForms(t *testing.T) {
	e := emulate(t, t.TempDir(), 80, 24, "lab")
	e.sees("Fast Messages", "lab learn debugger")
	e.press("jjjj\r").sees("barrier/tree", "1/9")
	e.press("\r").sees("barrier/triggered-tree", "2/9")
	e.goHome().sees("Lessons")
	e.press("\r").sees("2/9")
	e.click("Nothing").sees("3/9", "Right: “Nothing")
	e.goHome().sees("Lessons")
	e.press("/bruck allg\r\r").sees("▸ranks")
	e.press("0\r").sees("at least 1 rank")
	e.press("\x7f5" + keyDown + keyLeft + "\r").sees("allgather/bruck · 5 ranks · gpu")
}

func TestHomeRunsTheCourse(t *testing.T) {
	e := emulate(t, t.TempDir(), 120, 40, "lab")
	e.sees("Start the course")
	e.press("3\r").sees(`Course: 0 of \d+ done`, "Lab 0")
	e.press("a").sees("Question and answer: 1")
	e.press("b\r").sees("✓ You said: it deadlocks")
	e.press("w").sees("Open number")
	e.press("1\r").sees("Timeline", "Rank 2 waits for a message from rank 0")
	e.goHome().sees("Course: ")
	e.press("jjt").sees("hint 1 of")
	e.press("\r").sees("checked", "✗  2")
	e.press("d").sees("Timeline", "run.star")
}

func TestTerminalOpensAtAFindingAndRerunsOnSave(t *testing.T) {
	dir := t.TempDir()
	const swap = "# \x1b]0;title\x07\nnum_ranks 2\nrank 0 {\nrecv 8b from 1\n}\nrank 1 {\nrecv 8b from 0\n}\n"
	saveAs(t, dir, "swap.goal", strings.Replace(swap, "#", "//", 1))
	e := emulate(t, dir, 80, 24, "lab tui swap.goal")
	e.sees("✗ deadlock: ranks 0 and 1", "Try:", "· for a message from rank 1", "recv 8b from 1", `\\x1b\]0;title\\a`)
	saveAs(t, dir, "swap.goal", "num_ranks 2\nrank 0 {\nsned\n}\n")
	e.sees("swap.goal:3")
	saveAs(t, dir, "swap.goal", "num_ranks 2\nrank 0 {\nsend 8b to 1\n}\nrank 1 {\nrecv 8b from 0\n}\n")
	e.sees("✓ 5.542us", "send 8b to 1")
}

func TestTerminalOpensAnEndlessLoopAtItsLine(t *testing.T) {
	dir := t.TempDir()
	saveAs(t, dir, "loop.star", "MPI.COMM_WORLD.Barrier()\nwhile True: pass\n")
	emulate(t, dir, 80, 24, "lab tui loop.star -n 2 --max-steps 10000").sees("✗ limit", "2► while True", "g start")
}

func TestWebRerunsOnSave(t *testing.T) {
	dir := t.TempDir()
	saveAs(t, dir, "one.goal", "num_ranks 1\nrank 0 {\ncalc 5\n}\n")
	e := emulate(t, dir, 100, 24, "lab web one.goal --no-open")
	e.sees("View-only link")
	saveAs(t, dir, "one.goal", "num_ranks 1\nrank 0 {\nclac 5\n}\n")
	e.sees("keeps the old run: one.goal:3")
}

func TestTerminalShowsControlCharactersAndLocals(t *testing.T) {
	dir := t.TempDir()
	saveAs(t, dir, "loud.star", "answer = 42\nprint(\"\\x1b[2J\\x07世界\")\nMPI.COMM_WORLD.Barrier()\n")
	e := emulate(t, dir, 80, 24, "lab tui loud.star -n 2")
	e.sees("✓")
	e.press("n").sees("answer=42")
	e.press("G").sees("That is the end")
	e.press("o").sees(`\[1\] \\x1b\[2J\\a世`)
	if _, raw := e.text(); strings.Contains(raw, "\a") {
		t.Error("the bell rang")
	}
}

func TestALongRunLeavesTheKeysAlive(t *testing.T) {
	for name, leave := range map[string]func(*emulator){
		"ctrl-c":  func(e *emulator) { e.press(ctrlC) },
		"sigterm": func(e *emulator) { _ = e.command.Process.Signal(syscall.SIGTERM) },
	} {
		e := emulate(t, t.TempDir(), 80, 24, "NO_COLOR=1 lab tui pingpong -p iterations=100000000")
		e.sees("recording")
		e.press("Gj").sees("▸1", "esc stops")
		e.press("g").sees(`step +0/`, "paused")
		leave(e)
		raw := e.ends()
		for _, mode := range []string{"\x1b[?1049", "\x1b[?1002"} {
			if strings.LastIndex(raw, mode+"l") < strings.LastIndex(raw, mode+"h") {
				t.Errorf("%s left %q on", name, mode)
			}
		}
		if colour := regexp.MustCompile(`\x1b\[(\d+;)*[349]\d[;m]`).FindString(raw); colour != "" {
			t.Errorf("wrote %q under NO_COLOR", colour)
		}
	}
}

//nolint:staticcheck // See the import.
func TestTheTerminalAndTheBrowserFollowEachOther(t *testing.T) {
	e := emulate(t, t.TempDir(), 100, 30, "lab tui pingpong")
	e.sees("✓")
	address := e.press("w").sees(`http://\S+`)
	socket, _, err := websocket.Dial(t.Context(), address+"socket", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(-1)
	if err := socket.Write(
		t.Context(),
		websocket.MessageText,
		[]byte(`{"id":1,"ask":"command","line":"step 9"}`),
	); err != nil {
		t.Fatal(err)
	}
	e.sees(`step +9/`)
	e.press(keyRight).sees(`step +10/`)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for told := []byte(nil); !strings.Contains(string(told), `"view":{"step":10,`); {
		err = socket.Write(ctx, websocket.MessageText, []byte(`{"id":2,"ask":"watch"}`))
		if err == nil {
			_, told, err = socket.Read(ctx)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestDebugPromptsOnATerminalAndSurvivesABadCommand(t *testing.T) {
	e := emulate(t, t.TempDir(), 80, 24, "lab debug pingpong")
	e.sees(`\(lab\)`)
	e.press("stpe\n").sees(`did you mean "step"`)
	e.press("play 1\n").sees("step 1 at")
	e.press(ctrlC).sees(`\(lab\) *\n*$`)
	e.press("quit\n").ends()
}
