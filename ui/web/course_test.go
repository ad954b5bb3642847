package web

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"fabriclab/labs/course"
	"fabriclab/labs/scenario"
)

func newCourse(t *testing.T) *course.Course {
	directory, _, err := course.Init(t.TempDir(), "", "")
	if err != nil {
		t.Fatal(err)
	}
	return directory
}

func serveCourse(t *testing.T, directory *course.Course) *Server {
	return serve(t, scenario.Scenario{Program: "pingpong"}, Options{Page: "course", Course: directory})
}

func testCourseResults(t *testing.T, browser context.Context) {
	directory := newCourse(t)
	lab := must(directory.Pack.Find("02-exchange"))
	file := filepath.Join(directory.Folder(lab), "exchange.star")
	starter, solution := must(os.ReadFile(file)), must(os.ReadFile("../../labs/02-exchange/solution/exchange.star"))
	progress := filepath.Join(directory.Dir, ".course/progress.json")
	if err := os.MkdirAll(filepath.Dir(progress), 0o777); err != nil {
		t.Fatal(err)
	}
	save(t, progress, "{")
	page := newTab(t, browser, serveCourse(t, directory).URL+"#page=course&lab="+lab.ID)
	page.awaitText(".checks", "is damaged")
	page.doubleClick(".checks .actions button:nth-child(2)")
	page.awaitCount(".hint", 1)
	page.click(".checks .primary:enabled")
	page.awaitText(".checks", "not yet")
	page.awaitCount(".hint", 1)
	for _, c := range []struct{ text, verdict string }{{string(solution), "all checks pass"}, {string(starter) + "\n", "not yet"}} {
		save(t, file, c.text)
		must(directory.Check(t.Context(), lab))
		page.do(chromedp.Reload())
		page.awaitText(".checks .headline", c.verdict)
	}
}

func testCourseRuns(t *testing.T, browser context.Context) {
	directory := newCourse(t)
	page := newTab(t, browser, serveCourse(t, directory).URL+"#page=course&lab=04-rotating")
	page.click(".checks .actions button:nth-child(3)")
	page.awaitText(".scenario", "2 ranks · sr2201")
	page.run(`location.hash = "#page=course&lab=09-reconfigure"`)
	page.awaitText(".prose h1", "Lab 9")
	page.click(".checks .actions button:nth-child(3)")
	page.awaitText(".scenario", "8 ranks")
	watched := page.awaitHash("slow.toml")
	page.run(`location.hash = "#page=course&lab=01-cost"`)
	page.awaitText(".prose h1", "Lab 1")
	page.click(".checks .primary")
	page.click(".check.failed .replay")
	page.awaitText(".banner", "Expected: a start-up cost")
	failed := page.awaitHash("check=0")
	page.picture("failed")

	page = newTab(t, browser, serveCourse(t, directory).URL+watched)
	page.awaitText(".scenario", "8 ranks")
	page = newTab(t, browser, serveCourse(t, directory).URL+failed)
	page.awaitText(".banner", "Expected: a start-up cost")
}

func testCourseStudy(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serveCourse(t, newCourse(t)).URL+"#page=course")
	page.awaitText(".prose h1", "Lab 0")
	page.awaitText(".labs .number-badge", "0")
	page.await(`document.querySelector(".lab-question input")`)
	page.run(`document.querySelector(".lab-question").scrollIntoView({ block: "end" })`)
	page.click(".lab-question button:nth-child(1)")
	page.awaitText(".lab-question [role=status]", "You said: it finishes. The run gives: it deadlocks.")
	page.picture("answered")
	page.run(`document.querySelector(".lab-question input").value = "13,5"`)
	page.click(".lab-question input + button")
	page.awaitText(".lab-question:has(input) [role=status]", "You said: 13.5 us. Not checked")
	page.do(chromedp.Reload())
	page.awaitCount(".lab-question [role=status]", 2)
	page.click(".look button")
	page.awaitText(".run-page", "Rank 2 waits for a message from rank 0")
	page.awaitHash("program=")
	page.picture("look")
	page.run(`history.back()`)
	page.awaitText(".prose h1", "Lab 0")
	page.awaitCount(".lab-question [role=status]", 2)

	// Going back while a run opens leaves the page where Back has taken it.
	page.run(`const {openRun, act} = await import("lab/store.js");
		await openRun({ask: "open", address: "program=bcast/binomial"}, {}, async (request) => {
			history.back();
			await new Promise((next) => addEventListener("hashchange", next, {once: true}));
			return act(request);
		})`)
	page.settle()
	page.awaitText(".scenario", "bcast/binomial")
	page.awaitCount(".course-page", 1)

	page.await(`document.querySelector(".look button")`)
	page.run(`[...document.querySelectorAll(".look button")].at(-1).click()`)
	page.awaitText(".lesson", "The debugger")
}
