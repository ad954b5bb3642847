package web

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"fabriclab/engine/trace"
	"fabriclab/labs/course/sandbox"
	"fabriclab/labs/experiment/measure"
	"fabriclab/labs/scenario"
	"fabriclab/labs/scenario/scenariotest"
	"fabriclab/ui/report"
)

const (
	rankZeroColour = "#4c9be8"
	rankOneColour  = "#ee7733"
	hollowColour   = "#e3e7ef"
	// markup would set a flag, and log a broken image, if it ever became an element.
	markup = `</script><img src=x onerror="window.injected=1">`
)

func TestPage(t *testing.T) {
	browser := newBrowser(t)
	for name, test := range map[string]func(*testing.T, context.Context){
		"five systems": testFiveSystems, "pointer": testPointer, "url": testURL, "form and comparison": testForm,
		"class": testClass, "reconnect": testReconnect, "deadlock": testDeadlock, "export": testExport,
		"long array": testLongArray, "rivals": testRivals, "answers": testAnswers, "charts": testCharts, "course": testCourse,
		"link load": testLinkLoad, "credits": testCredits, "back": testBack, "copied comparison": testCopiedComparison,
		"copied chart": testCopiedChart, "chart markers": testChartMarkers, "logp": testLogP,
		"repair": testRepair, "new run": testNewRun, "link queue": testLinkQueue, "print and error": testPrintAndError,
		"typed input": testTypedInput, "gallery": testGallery, "narrow": testNarrow, "backlog": testBacklog,
		"course results": testCourseResults, "course runs": testCourseRuns,
		"course study": testCourseStudy,
		"lessons":      testLessons, "leaving a lesson": testLeavingALesson,
		"editor rerun": testEditAndRerun, "editor keys": testEditorKeys, "editor drafts": testTypedTextSurvives,
		"editor new": testNewProgram, "editor lab": testSolveALab, "editor scrolling": testEditorScrolling,
		"keyboard": testKeyboardAlone, "screen reader": testScreenReader, "touch": testTouch, "python": testPython,
		"restart": testRestart, "stall": testStall, "c program": testC, "lecture": testLecture,
		"click while loading": testClickWhileLoading, "blocks": testBlocks, "sums": testSums, "follow by click": testFollowByClick,
		"editor undo": testUndoWithinACharacter, "link menu": testLinkMenu, "credits of many": testCreditsOfMany,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func testFiveSystems(t *testing.T, browser context.Context) {
	s := serve(t, scenario.Scenario{Program: "pingpong"}, Options{Page: "gallery"})
	page := newTab(t, browser, s.URL)
	mechanisms := []string{".ring .slot.taken", ".candidate", ".counter .trigger", ".strip[aria-label*='1']", ".pipeline .tray .full"}
	for i, system := range scenariotest.Systems() {
		page.openSystem(i)
		page.awaitCount(".run-page", 1)
		page.awaitText(".scenario b", system.Program)
		log := must(system.Record(t.Context())).Log
		middle := log.Len() / 2
		page.command(fmt.Sprint("goto ", middle))
		for _, move := range []struct {
			key  string
			step trace.Step
		}{{kb.ArrowRight, middle + 1}, {"l", middle + 2}, {kb.ArrowLeft, middle + 1}, {"h", middle}} {
			page.press(move.key)
			page.awaitStep(move.step)
			page.awaitText(".narration", log.Sentence(log.Event(move.step)))
		}
		page.await(`document.querySelector(%q)`, mechanisms[i])
		page.awaitCount(".line.current", 1)
		page.press("G")
		page.awaitStep(log.Len())
		page.awaitColour("timeline", report.Colours[trace.Overhead])
		page.press("g")
		page.awaitStep(0)
		page.awaitColour("fabric", rankZeroColour)
		page.awaitCount(mechanisms[i], 0)
	}
}

func testRivals(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serve(t, scenariotest.Systems()[1], Options{}).URL+"#page=charts")
	page.awaitText(".chart svg", "bcast/pipeline")
	page.await(`!document.querySelector(".chart").textContent.includes("failed")`)
}

func testAnswers(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serve(t, butterfly, Options{}).URL)
	page.click(".line:first-child .number") // The source shows before the first step.
	page.awaitText(".notice", "never holds")
	page.command("rank 7")
	page.command("goto 60")
	page.awaitStep(60)
	page.awaitCount(".notice", 0)
	page.press("y")
	page.await(`document.querySelectorAll(".notice .link").length > 1`)
	step := evaluate[trace.Step](page,
		`((link) => (link.click(), Number(link.textContent.slice(5))))([...document.querySelectorAll(".notice .link")].at(-1))`)
	page.awaitStep(step)
	page.awaitText(".frames .rank", fmt.Sprint(must(butterfly.Record(t.Context())).Log.Event(step).Rank))
	page.press(":" + kb.ArrowUp)
	page.await(`document.activeElement.value === "goto 60"`)
}

func testPointer(t *testing.T, browser context.Context) {
	s := serve(t, butterfly, Options{})
	page := newTab(t, browser, s.URL)
	page.click(`[data-tab="Rounds"]`)
	page.awaitCount(".edge.ahead", 24) // Three stages, in each of which all eight ranks send.
	page.clickAt("canvas.timeline", 0.98, 0.95)
	page.awaitText(".frames .rank", "7")
	page.awaitCount(".edge.done", 24)
	page.click(`[data-tab="Matrix"]`)
	page.await(`[...document.querySelectorAll(".pairs")].flatMap((e) => e.getAttribute("d").match(/M/g)).length === 24`)
	page.pointAt(".matrix .ground", 4.5/8, 0.5/8)
	page.awaitCount(`.stage[title^="rank 0 to rank 4: 1 message"]`, 1)
	page.pointAt(".matrix .ground", 0.5/8, 0.5/8)
	page.awaitCount(`.stage[title^="rank"]`, 0)
	page.choose(".fabric-panel select", "0")
	page.awaitText(".link-card", "0 → 4")
	page.click(".line.current .number")
	page.awaitCount(".breakpoints button", 1)
	page.press("gc")
	page.awaitText(".narration", "Breakpoint 1")
}

func testURL(t *testing.T, browser context.Context) {
	s := serve(t, butterfly, Options{})
	page := newTab(t, browser, s.URL+"#program=bcast/binomial&n=4&p=size=64&step=9&rank=2")
	page.awaitStep(9)
	page.awaitText(".scenario", "size=64B")
	page.press("l")
	page.await(`location.hash === "#program=bcast/binomial&n=4&p=size=64&step=10&rank=2"`)
	page.do(chromedp.Reload())
	page.awaitStep(10)
	evaluate[string](page, `location.hash = "#program=notes.star"`)
	page.awaitText(".notice.bad", "only the command line")
}

func testForm(t *testing.T, browser context.Context) {
	s := serve(t, scenario.Scenario{Program: "pingpong"}, Options{})
	page := newTab(t, browser, s.URL)
	page.click(".scenario")
	page.choose(`.setup input[list="suggested-topology"]`, "donut")
	page.click(".setup .primary")
	page.awaitText(".setup .bad", `unknown topology "donut"`)
	page.choose(`.setup input[list="suggested-topology"]`, "ring:4")
	page.click(".setup .primary")
	page.awaitText(".scenario", "ring:4")
	page.click(`[data-page="compare"]`)
	page.awaitCount("canvas.timeline", 2)
	page.awaitCount(".summary .split", 2)
	page.awaitText(".summary code", "topology=ring:4")
}

func testCharts(t *testing.T, browser context.Context) {
	s := serve(t, scenario.Scenario{Program: "scatter/linear", Ranks: 4}, Options{})
	page := newTab(t, browser, s.URL+"#page=charts")
	// open clicks the last point, and holds that its tooltip names what the opened run has.
	open := func(points int, named func(*scenario.Result) string) {
		page.click(".chart-form .primary")
		page.awaitCount(".chart [role=link]", points)
		tooltip := evaluate[string](
			page,
			`((point) => (point.onkeydown({key: "Enter"}), point.textContent))([...document.querySelectorAll(".chart [role=link]")].at(-1))`,
		)
		page.awaitCount(".run-page", 1)
		if want := named(must(s.debugger.Scenario().Execute(t.Context()))); !strings.Contains(tooltip, want) {
			t.Errorf("the point %q opens a run with %q", tooltip, want)
		}
		page.click(`[data-page="charts"]`)
	}
	page.choose(".chart-form .field:nth-child(1) input", "scatter/linear scatter/bin*")
	page.choose(".chart-form .field:nth-child(2) input", "size=8..64")
	open(8, func(r *scenario.Result) string { return fmt.Sprintf("%s\nsize=64B: %v", r.Plan.Program.Name, r.Time) })

	page.click(`[data-tab="measure"]`)
	page.choose(".chart-form select", "sparc5")
	signature := must(
		measure.Run(t.Context(), scenario.Scenario{Machine: "sparc5"}, measure.Options{MaxSize: 8 << 10})).Signature
	open(len(signature)*len(signature[0].Points),
		func(r *scenario.Result) string { return r.Plan.Scenario.Command("tui") })
}

// TestMain lets the test binary stand in for `lab course worker`.
func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{"course", "worker"}) {
		if sandbox.Serve(os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func testCourse(t *testing.T, browser context.Context) {
	directory := newCourse(t)
	page := newTab(t, browser, serveCourse(t, directory).URL)
	page.awaitCount(".labs .row", len(directory.Pack.Labs))
	page.click(".labs .row:nth-child(3)")
	page.awaitText(".prose h1", "Lab 2")
	page.click(".checks .actions button:nth-child(2)")
	page.awaitCount(".hint", 1)
	page.click(".checks .primary")
	page.click(".check.failed .replay")
	page.awaitCount(".finding", 1)
	page.awaitText(".frames", "exchange.star")
}

func stuckSchedule(t *testing.T) scenario.Scenario {
	text := "num_ranks 3\n"
	for rank := range 3 {
		text += fmt.Sprintf(
			"rank %d {\nl1: calc 500\nl2: recv 8b from %d tag 0 // %s\nl2 requires l1\n}\n",
			rank,
			(rank+1)%3,
			markup,
		)
	}
	return scenario.Scenario{Program: writeFile(t, "stuck.goal", text)}
}

func (p tab) checkDeadlock() {
	p.awaitText(".finding h3", "deadlock")
	p.awaitCount(".cycle .wait", 3)
	p.click(".places button")
	p.awaitText(".line", markup)
	p.await(`!window.injected && !document.querySelector("img")`)
}

func testDeadlock(t *testing.T, browser context.Context) {
	newTab(t, browser, serve(t, stuckSchedule(t), Options{}).URL).checkDeadlock()
}

func testCredits(t *testing.T, browser context.Context) {
	jam := scenario.Scenario{Program: "traffic", Topology: "mesh:4x4", Set: []string{"switch_buffer=4"}, Params: []string{"packets=5"}}
	page := newTab(t, browser, serve(t, jam, Options{}).URL+"#step=end&rank=5")
	page.awaitText(".rank-card.selected .counter", "credits")
	page.awaitCount(".rank-card", 1)
	page.click(".others .who:nth-child(8)")
	page.awaitText(".rank-card .rank", "7")
}

// Above 64 ranks, a View has only the selected rank's gauges.
func testCreditsOfMany(t *testing.T, browser context.Context) {
	jam := scenario.Scenario{Program: "traffic", Topology: "mesh:9x9", Set: []string{"switch_buffer=4"}, Params: []string{"packets=5"}}
	page := newTab(t, browser, serve(t, jam, Options{}).URL+"#step=end&rank=10")
	page.awaitText(".rank-card.selected .counter", "credits")
	page.picture("credits")
}

// The menu lists the links that have been busiest, so other links come and go around the chosen one.
func testLinkMenu(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serve(t, butterfly, Options{}).URL+"#step=end")
	const menu = `document.querySelector(".fabric-panel select")`
	page.await(menu + `?.length > 3`)
	link := evaluate[string](page, menu+`.lastChild.value`)
	page.choose(".fabric-panel select", link)
	page.awaitCount(".link-card", 1)
	page.press("g")
	page.awaitStep(0)
	page.await(menu+`.value === %q`, link)
}

// testLinkLoad holds the page and its export to the report's figure, in a run with a set-up.
func testLinkLoad(t *testing.T, browser context.Context) {
	system := scenariotest.Systems()[0]
	busiest := must(system.Execute(t.Context())).Links[0]
	file, log := exported(t, system)
	for _, link := range []string{file, serve(t, system, Options{}).URL} {
		page := newTab(t, browser, fmt.Sprintf("%s#step=%d", link, log.Len()))
		page.awaitStep(log.Len())
		page.choose(".fabric-panel select", fmt.Sprint(busiest.ID))
		page.awaitText(".link-card", fmt.Sprintf("busy %.0f%% of the time", 100*busiest.BusyShare))
	}
}
