package web

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"fabriclab/labs/scenario"
	"fabriclab/labs/scenario/scenariotest"
)

func serveGallery(t testing.TB) *Server {
	return serve(t, scenario.Scenario{Program: "pingpong"}, Options{Page: "gallery"})
}

func (p tab) openSystem(index int) {
	p.Helper()
	p.click(`[data-page="gallery"]`)
	p.awaitHash("page=gallery")
	p.run(fmt.Sprintf(`await (await import("lab/store.js")).openRun({ask: "open", address: %q, rewind: true}, {tabs: {}})`,
		scenariotest.Systems()[index].Address()))
	p.awaitHash(scenariotest.Systems()[index].Address())
}

func testBack(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serveGallery(t).URL)
	page.openSystem(1)
	page.command("goto 9")
	page.awaitHash("step=9")
	page.openSystem(2)
	page.run("history.back()")
	page.awaitCount(".gallery-page", 1)
	page.run("history.back()")
	page.awaitText(".scenario b", scenariotest.Systems()[1].Program)
	page.awaitStep(9)
	page.run("history.go(2)")
	page.awaitText(".scenario b", scenariotest.Systems()[2].Program)
}

func testCopiedComparison(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serveGallery(t).URL)
	page.openSystem(4)
	page.click(`[data-page="compare"]`)
	page.awaitText(".empty", "Change one thing")
	page.click(`[data-page="run"]`)
	page.command("set fm_credits=8")
	page.click(`[data-page="compare"]`)
	page.awaitText(".verdict", "times as fast")
	verdict, hash := evaluate[string](page, `document.querySelector(".verdict b").textContent`), page.awaitHash("earlier=")
	newTab(t, browser, serve(t, butterfly, Options{}).URL+hash).awaitText(".verdict", verdict)
}

func testCopiedChart(t *testing.T, browser context.Context) {
	fft := scenariotest.Systems()[0]
	page := newTab(t, browser, serve(t, fft, Options{}).URL+"#page=charts")
	page.choose(".chart-form .field:nth-child(1) input", "bcast/binomial, bcast/lin*")
	page.choose(".chart-form .field:nth-child(2) input", "size=8..32")
	page.click(".chart-form .primary")
	page.awaitCount(".chart [role=link]", 6)
	page.awaitText(".chart pre", "winner")
	hash := page.awaitHash("vary=size")
	page.run(`document.querySelector(".chart [role=link]").onkeydown({key: "Enter"})`)
	page.awaitHash("program=bcast/binomial")
	page.run("history.back()")
	page.awaitCount(".chart [role=link]", 6)
	newTab(t, browser, serveGallery(t).URL+hash).awaitCount(".chart [role=link]", 6)
}

// testChartMarkers clicks the middle of every marker, and holds that its run is opened or offered.
func testChartMarkers(t *testing.T, browser context.Context) {
	s := serve(t, scenario.Scenario{Program: "bcast/binomial", Ranks: 4}, Options{})
	page := newTab(t, browser, s.URL+"#program=bcast/binomial&n=4&page=charts&chart=sweep&programs=bcast/*&vary=size=8..256")
	page.await(`document.querySelectorAll(".chart [role=link]").length > 20`)
	page.run(`const {store} = await import("lab/store.js"), {ask} = store;
		let opened;
		store.ask = async (request) => request.ask === "open" ? (opened = request.address, {error: "held"}) : ask(request);
		for (const marker of document.querySelectorAll(".chart [role=link]")) {
			const [program, note] = marker.textContent.split("\n"), box = marker.getBoundingClientRect();
			const [clientX, clientY] = [box.x + box.width / 2, box.y + box.height / 2];
			opened = "";
			document.elementFromPoint(clientX, clientY).dispatchEvent(new MouseEvent("click", {bubbles: true, clientX, clientY}));
			await new Promise(requestAnimationFrame);
			[...document.querySelectorAll(".choices button")].find((b) => b.textContent === program + ", " + note)?.click();
			while (store.navigating) await new Promise(requestAnimationFrame);
			const fields = new URLSearchParams(opened);
			if (fields.get("program") !== program || !note.startsWith(fields.get("p") + "B"))
				throw Error(marker.textContent + " opens " + opened);
		}`)
	page.picture("chart")
}

// testClickWhileLoading clicks while the page is still reading its URL.
func testClickWhileLoading(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serveGallery(t).URL+"#page=gallery")
	page.run(`const {openRun} = await import("lab/store.js"), {readURL} = await import("lab/url.js");
		readURL(location.href);
		await Promise.all(["bcast/binomial", "halo"].map((name) => openRun({ask: "open", address: "program=" + name})))`)
	page.awaitHash("program=bcast/binomial")
}

func testLogP(t *testing.T, browser context.Context) {
	s := serve(t, scenariotest.Systems()[4], Options{})
	page := newTab(t, browser, s.URL+"#page=charts")
	page.click(`[data-tab="measure"]`)
	page.click(".chart-form .primary")
	page.awaitText(".chart svg > title", "sparc5 fm_credits=3")
	page.choose(".chart-form .field:nth-child(2) select", "ultra1")
	page.click(".chart-form .primary")
	page.awaitText(".chart svg", "ultra1")
	page.awaitHash("machines=ultra1")
	page.do(chromedp.Reload())
	page.awaitText(".chart svg", "ultra1")
	page.run(`[...document.querySelectorAll(".chart [role=link]")].at(-1).onkeydown({key: "Enter"})`)
	page.awaitHash("program=logp")
	if opened := s.debugger.Scenario(); opened.TimingOnly || opened.Machine != "ultra1" {
		t.Errorf("the last point opens %+v", opened)
	}
}
