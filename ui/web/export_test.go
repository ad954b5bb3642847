package web

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
	"fabriclab/labs/scenario/scenariotest"
	"fabriclab/ui/report"
)

func exported(t *testing.T, s scenario.Scenario) (link string, log *trace.Log) {
	var html strings.Builder
	result := must(s.Record(t.Context()))
	if err := Export(&html, result); err != nil {
		t.Fatal(err)
	}
	return "file://" + writeFile(t, "run.html", html.String()), result.Log
}

// shown is the text of every part of the run's page that an export shares with the live one.
const shown = `[".position", ".mechanism-panel", ".text-panel :is(.tab, .body)", ".link-card .row"].map((part) =>
	[...document.querySelectorAll(part)].map((e) => e.textContent).join()).join("\n")`

// watchQueries defines queriesDrawn. Settling does not wait for the source and the link, whose answers come in no order.
const watchQueries = `const {store, forgetQueries} = await import("lab/store.js");
	const {ask} = store, asked = [];
	store.ask = (request) => {
		const answer = ask(request);
		if (["source", "link"].includes(request.ask)) asked.push(answer);
		return answer;
	};
	forgetQueries();
	globalThis.queriesDrawn = async () => {
		while (asked.length > 0) {
			await Promise.all(asked.splice(0));
			for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
		}
	}`

// sights presses keys, and notes what the page shows at first and after each.
func sights(page tab, keys string) (seen []string) {
	page.await(`document.querySelector(".position")`)
	page.run(watchQueries)
	page.run(`(await import("lab/links.js")).chooseLink(1)`)
	for _, key := range "?" + keys {
		if key != '?' {
			page.press(string(key))
		}
		page.settle()
		page.run(`await queriesDrawn()`)
		seen = append(seen, evaluate[string](page, shown))
	}
	return seen
}

// testExport holds that the file shows what the server shows, key by key.
func testExport(t *testing.T, browser context.Context) {
	stuckAtOnce := writeFile(t, "late.star", "comm = MPI.COMM_WORLD\nprint(comm.rank)\n"+
		"if comm.rank > 1:\n  comm.recv(source=5 - comm.rank)\n")
	for _, c := range []struct {
		scenario.Scenario
		keys string
	}{
		{scenariotest.Systems()[0], "j]]nuGh[i"},
		{scenariotest.Systems()[3], "]]n"},
		{scenario.Scenario{Program: stuckAtOnce, Ranks: 4}, "gcg]f"},
	} {
		link, _ := exported(t, c.Scenario)
		want := sights(newTab(t, browser, serve(t, c.Scenario, Options{}).URL), c.keys)
		file := newTab(t, browser, link)
		for i, got := range sights(file, c.keys) {
			if got != want[i] {
				t.Fatalf("%s after %q: the file shows\n%s\nand the live page\n%s", c.Program, c.keys[:i], got, want[i])
			}
		}
		if c.Program == stuckAtOnce {
			file.run(`const {timeline: {sheet, frame}} = await import("lab/timeline.js");
				if (sheet.waits.filter((wait) => wait.open && wait.to_ns >= frame.to).length !== 2) throw Error("no waits")`)
			file.picture("export")
			file.press("?")
			file.awaitText(".keys", "next phase")
			file.await(`!/why|break on|type a command|compare/.test(document.querySelector(".keys").textContent)`)
		} else {
			file.awaitColour("timeline", report.Colours[trace.Overhead])
		}
	}
	link, log := exported(t, stuckSchedule(t))
	file := newTab(t, browser, fmt.Sprint(link, "#step=", log.Len()))
	file.checkDeadlock()
}
