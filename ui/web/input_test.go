package web

import (
	"context"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"fabriclab/labs/scenario"
)

func testTypedInput(t *testing.T, browser context.Context) {
	s := serve(t, scenario.Scenario{Program: "pingpong", TimingOnly: true}, Options{})
	page := newTab(t, browser, s.URL)
	const size, ranks = ".setup .fields input", `.setup input[list="suggested-n"]`
	page.awaitText(".scenario", "timing-only")
	page.click(".scenario")
	page.click(".setting")
	page.choose(size, "512")
	page.choose(".setup select", "barrier/dissemination")
	page.awaitText(".setup .note", "round")
	page.choose(".setup select", "pingpong")
	page.await(`document.querySelector(%q).value === "512"`, size)
	page.click(".veil") // A selection that is dragged past the edge ends so.
	page.choose(ranks, "few")
	page.click(".setup .primary")
	page.awaitText(".setup .bad", "ranks: ")
	page.awaitOnTop(".setup .primary")
	page.picture("form")
	page.press(kb.Escape)
	page.awaitCount(".setup .bad", 0)
	page.awaitCount(".setup", 1)
	page.press(kb.Escape)
	page.awaitCount(".setup", 0)
	page.click(".scenario")
	page.await(`document.querySelector(%q)?.value === "few"`, ranks)
	page.choose(ranks, "2")
	page.click(".setup .primary")
	page.awaitHash("#program=pingpong&n=2&p=size=512&step")
}

func testGallery(t *testing.T, browser context.Context) {
	file := writeFile(t, "mine.star", "MPI.COMM_WORLD.barrier()\n")
	s := serve(t, scenario.Scenario{Program: file, Ranks: 3}, Options{})
	page := newTab(t, browser, s.URL)
	page.openSystem(1)
	page.press("G")
	page.awaitStep(s.debugger.Cursor().Recording.Reach(t.Context(), 1<<30))
	start := s.debugger.Cursor().Recording.Start()
	page.openSystem(1)
	page.awaitStep(start)
	page.run(`document.querySelector(".buttons .step").focus()`)
	page.press(" ")
	page.awaitStep(start + 1)
	page.awaitCount(".pause", 0)
	page.click(".scenario")
	page.awaitText(".setup option", "mine.star")
	page.press(kb.Escape)
	page.click(`[data-page="gallery"]`)
	page.click(".own button")
	page.awaitText(".scenario", "mine.star3 ranks")
}

func testNarrow(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serveCourse(t, newCourse(t)).URL)
	page.do(chromedp.EmulateViewport(600, 800))
	page.awaitOnTop(".checks .primary")
	page.openSystem(0)
	for _, control := range []string{".scenario", ".prompt input"} {
		page.awaitOnTop(control)
	}
	page.picture("narrow")
	page.do(chromedp.EmulateViewport(420, 800))
	page.settle()
	// The legend's entries are whole, or out of sight below it.
	page.await(`((key, box = key.getBoundingClientRect()) => key.children.length > 2 && [...key.children].every((entry) =>
		(({left, right, top}) => top >= box.bottom || (left >= box.left && right <= box.right + 1))(entry.getBoundingClientRect()))
	)(document.querySelector(".key.inline"))`)
}
