package web

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"fabriclab/labs/scenario"
)

const (
	codeArea = `document.querySelector(".editor textarea")`
	stuck    = "comm = MPI.COMM_WORLD\ncomm.recv(source=1 - comm.rank)\n"
)

// chord presses a key with Ctrl, or with other modifiers.
func (p tab) chord(key string, modifiers ...chromedp.Modifier) {
	p.Helper()
	if modifiers == nil {
		modifiers = []chromedp.Modifier{chromedp.ModifierCtrl}
	}
	p.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(modifiers...)))
}

func (p tab) awaitCode(text string) {
	p.Helper()
	p.await(codeArea+`?.value === %q`, text)
}

// typeOver replaces the editor's text, as pasting does.
func (p tab) typeOver(text string) {
	p.Helper()
	p.await(codeArea)
	p.run(codeArea + `.focus();` + codeArea + fmt.Sprintf(`.select(); document.execCommand("insertText", false, %q)`, text))
}

func editScript(t testing.TB, browser context.Context, text string) (tab, *Server, string) {
	file := writeFile(t, "pair.star", text)
	s := serve(t, scenario.Scenario{Program: file, Ranks: 2}, Options{})
	page := newTab(t, browser, s.URL)
	page.awaitHash("program=")
	// Only the key goes down: press would also type it, though the page prevents that.
	must(chromedp.Call(page.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "E"}))
	page.await(`document.activeElement === ` + codeArea)
	return page, s, file
}

func wantFile(t *testing.T, file, want string) {
	t.Helper()
	if got := string(must(os.ReadFile(file))); got != want {
		t.Errorf("the file holds %q, want %q", got, want)
	}
}

func testEditAndRerun(t *testing.T, browser context.Context) {
	page, s, file := editScript(t, browser, strings.ReplaceAll(stuck, "\n", "\r\n"))
	page.awaitText(".rows > .faulty:nth-child(2)", "comm.recv")
	page.awaitText(".problems", "Line 2: deadlock")
	page.picture("editor")
	page.press("# x\r")
	page.awaitText(".rows > .faulty:nth-child(3)", "comm.recv")
	page.awaitText(".rows .comment", "# x")
	page.typeOver("x = 1\ny = = 2\n")
	page.chord("\r")
	page.awaitText(".rows > .faulty", "y = = 2")
	page.typeOver("print('" + markup + "')\n")
	page.chord("\r")
	page.awaitText(".banner", "The run is clean now")
	page.awaitCount(".faulty, .editor img", 0)
	wantFile(t, file, "print('"+markup+"')\r\n")

	viewer := newTab(t, browser, s.ViewURL+"#edit="+file)
	viewer.press("E?")
	viewer.awaitCount(".dialog .keys", 1)
	viewer.awaitCount(".editor, button.edit", 0)
}

func testEditorKeys(t *testing.T, browser context.Context) {
	page, _, _ := editScript(t, browser, "")
	page.press("def f():\rif x:\rreturn 1\r\bz")
	typed := "def f():\n    if x:\n        return 1\nz"
	page.awaitCode(typed)
	page.chord("a")
	page.press("\t")
	page.awaitCode("    " + strings.ReplaceAll(typed, "\n", "\n    "))
	page.chord("\t", chromedp.ModifierShift)
	page.awaitCode(typed)
	page.chord("/")
	page.awaitCode("# " + strings.ReplaceAll(typed, "\n", "\n# "))
	page.chord("z")
	page.awaitCode(typed)
	for range 20 {
		page.chord("z")
	}
	page.awaitCode("")
	page.chord("y")
	page.awaitCode("def f():")

	page.press(kb.Escape)
	page.await(`document.activeElement.id === "editor-keys"`)
	page.chord("\t", chromedp.ModifierShift)
	page.await(`document.activeElement === ` + codeArea)
	page.press("\t")
	page.await(`!document.activeElement.closest(".editor")`)
	page.awaitCode("def f():")
}

func testUndoWithinACharacter(t *testing.T, browser context.Context) {
	page, _, _ := editScript(t, browser, "x = '😀'")
	page.typeOver("x = '😁'") // Only its second UTF-16 unit differs.
	page.chord("z")
	page.awaitCode("x = '😀'")
}

func testTypedTextSurvives(t *testing.T, browser context.Context) {
	page, s, file := editScript(t, browser, "a = 1\n")
	page.typeOver("mine = 1\n")
	page.awaitHash("edit=")
	page.do(chromedp.Reload())
	page.awaitCode("mine = 1\n")
	page.run(`history.back()`)
	page.awaitCount(".editor", 0)
	page.run(`history.forward()`)
	page.awaitCode("mine = 1\n")

	save(t, file, "theirs = 1\n")
	page.click(".rerun")
	page.awaitText(".conflict", "changed outside this page")
	page.picture("conflict")
	wantFile(t, file, "theirs = 1\n")
	page.do(chromedp.Reload())
	page.click(".conflict .theirs")
	page.awaitCode("theirs = 1\n")
	page.await(`document.activeElement === ` + codeArea)
	page.chord("z")
	page.awaitCode("mine = 1\n")
	save(t, file, "theirs = 2\n")
	page.chord("s")
	page.click(".conflict .mine")
	page.awaitCount(".editor .saved", 1)
	wantFile(t, file, "mine = 1\n")

	s.stop()
	page.awaitText(".status", "reconnecting")
	page.typeOver("offline = 1\n")
	page.chord("\r")
	page.awaitText(".problems", "Not saved: The connection")
	page.awaitCode("offline = 1\n")
}

func testNewProgram(t *testing.T, browser context.Context) {
	t.Chdir(t.TempDir())
	page := newTab(t, browser, serve(t, scenario.Scenario{Program: "pingpong"}, Options{Page: "gallery"}).URL)
	page.click(".new-program")
	page.awaitText(".examples", "passes a buffer")
	page.picture("examples")
	page.click(`[data-example="shift.star"]`)
	page.awaitText(".scenario", "8 ranks")
	page.awaitText(".editor-keys", "In no file")
	page.picture("new")
	page.typeOver("print('changed')\n")
	page.chord("\r")
	page.awaitText(`.text-panel[aria-label="Output"]`, "changed")
	page.awaitHash("edit=new/shift.star")
	page.do(chromedp.Reload())
	page.awaitCode("print('changed')\n")
	if made := must(os.ReadDir(".")); len(made) > 0 {
		t.Errorf("it wrote %v", made)
	}
}

func testSolveALab(t *testing.T, browser context.Context) {
	directory := newCourse(t)
	solution := string(must(os.ReadFile("../../labs/02-exchange/solution/exchange.star")))
	page := newTab(t, browser, serveCourse(t, directory).URL+"#page=course&lab=02-exchange")
	page.typeOver("\nx = = 1\n")
	page.chord("\r")
	page.awaitText(".checks", "not yet")
	page.awaitText(".rows > .faulty", "x = = 1")
	page.click(".check.failed .replay")
	page.awaitText(".run-page .rows > .faulty", "x = = 1")
	page.typeOver(solution)
	page.click(`[data-page="course"]`)
	page.click(".checks .primary:enabled")
	page.awaitText(".checks", "all checks pass")
	page.picture("solved")
	wantFile(t, filepath.Join(directory.Dir, "02-exchange/exchange.star"), solution)
}

func testEditorScrolling(t *testing.T, browser context.Context) {
	page, _, _ := editScript(t, browser, strings.Repeat("x = 1\n", 200)+"if x:\n\ty = '"+strings.Repeat("wide ", 40)+"'")
	page.chord(kb.End)
	page.press(" # end")
	const box = `document.querySelector(".code-box")`
	page.await(box + `.scrollTop > 3000 && ` + box + `.scrollLeft > 500`)
	page.await(`(({scrollTop, scrollLeft, scrollWidth, clientWidth}) =>
		scrollTop + scrollLeft === 0 && scrollWidth === clientWidth)(` + codeArea + `)`)
	page.awaitText(".rows .comment", "# end")
	page.await(`((row, box) => row.top < box.bottom && row.top - box.top + ` + box + `.scrollTop === 201 * 20 + 1)(
		document.querySelector(".rows > :has(.comment)").getBoundingClientRect(), ` + box + `.getBoundingClientRect())`)
	page.await(`document.querySelector(".rows").children.length < 120`)
	page.picture("scrolled")
	page.press("\r\r\rz")
	page.await(codeArea + `.value.endsWith("# end\n\n\n\tz") && ` + box + `.scrollLeft === 0`)
	page.awaitOnTop(".rerun")
	page.click(`[data-page="gallery"]`)
	page.awaitCount(".editor", 0)
	page.click(`[data-page="run"]`)
	page.await(box + `?.scrollTop > 3000`)
}
