package web

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"fabriclab/fabric/fabrictest"
	"fabriclab/labs/scenario"
)

const stuckRing = "comm = MPI.COMM_WORLD\ncomm.recv(source=(comm.rank + 3) % 4)\n"

func save(t *testing.T, file, text string) {
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func testRepair(t *testing.T, browser context.Context) {
	file := writeFile(t, "ring.star", stuckRing)
	s := serve(t, scenario.Scenario{Program: file, Ranks: 4}, Options{})
	page := newTab(t, browser, s.URL)
	page.await(`[...document.querySelectorAll(".cycle text")].map((e) => e.textContent).join("") === "0321"`)
	page.press("y")
	page.awaitText(".notice", "waits")
	if err := os.Remove(file); err != nil || s.debugger.Reload() == nil {
		t.Fatal("a missing file has loaded", err)
	}
	page.awaitText(".banner.bad", "did not load")
	page.picture("stale")
	save(t, file, "MPI.COMM_WORLD.barrier()\n")
	if err := s.debugger.Reload(); err != nil {
		t.Fatal(err)
	}
	page.awaitText(".banner.good", "clean")
	page.awaitCount(".notice, .banner.bad", 0)
}

func testC(t *testing.T, browser context.Context) {
	fabrictest.Tool(t, "cc")
	const text = "#include <mpi.h>\n#include <stdio.h>\nint main() {\nMPI_Init(0, 0);\nprintf(\"hi\\n\");\n" +
		"MPI_Finalize();\nreturn 0;\n}\n"
	file := writeFile(t, "hi.c", text)
	page := newTab(t, browser, serve(t, scenario.Scenario{Program: file, Ranks: 2}, Options{}).URL)
	page.click(".line:nth-child(5) .number")
	page.awaitText(".notice", "only at its MPI calls")
	save(t, file, strings.Replace(text, "return 0", "return undeclared", 1))
	page.press("R")
	page.awaitText(".banner.bad", "undeclared")
}

func testPython(t *testing.T, browser context.Context) {
	file := writeFile(t, "hi.py", "from mpi4py import MPI\nanswer = 6 * 7  # known\nMPI.COMM_WORLD.Barrier()\n")
	python := scenario.Scenario{Program: file, Ranks: 2, Python: fabrictest.MPICH(t) + "/bin/python3"}
	page := newTab(t, browser, serve(t, python, Options{}).URL)
	page.settle()
	page.command("break line 3")
	page.press("c")
	page.awaitText(".line.current", "Barrier()")
	page.awaitText(".arguments", "Barrier(")
	page.awaitText(".locals div", "answer42")
	page.awaitText(".line .comment", "# known")
}

func testNewRun(t *testing.T, browser context.Context) {
	s := serve(t, scenario.Scenario{Program: "bcast/binomial", Ranks: 256}, Options{})
	page := newTab(t, browser, s.URL)
	page.awaitStep(0)
	page.press("a")
	page.openSystem(3)
	page.settle()
	page.run(`const {timeline: {frame, surface}} = await import("lab/timeline.js");
		if (frame.y(9) > surface.height + 1) throw Error("the rows do not fit")`)
	page.await(`[...document.querySelectorAll('[data-gauge="source array"] .strip')].filter((e) => e.ariaLabel).length === 9`)
	page.choose(".journey input", "9999")
	page.awaitText(".notice.bad", "elements run 0..107")
	page.picture("arrays")
}

func testLinkQueue(t *testing.T, browser context.Context) {
	s := serve(t, scenario.Scenario{Program: "gather/linear", Ranks: 8, Topology: "crossbar"}, Options{})
	page := newTab(t, browser, s.URL+"#step=65") // the third of seven packets takes rank 0's link
	page.awaitStep(65)
	page.choose(".fabric-panel select", "1")
	page.await(`[...document.querySelectorAll(".link-card small")].map((e) => e.textContent).join() ===
		"on the link,queued,queued,queued,queued,has passed,has passed"`)
	page.picture("link")
	page.command("set ranks=20")
	page.awaitText(".scenario", "20 ranks")
	page.press("G")
	page.choose(".fabric-panel select:has([value='1'])", "1")
	page.awaitText(".link-card", "more than these 12")
}

func testPrintAndError(t *testing.T, browser context.Context) {
	file := writeFile(t, "a.star", "MPI.COMM_WORLD.barrier()\ntotal = 22\nprint(total)\n"+
		"def f(peer):\n  MPI.COMM_WORLD.send(1, dest=peer, tog=1)\nf(7)\n")
	page := newTab(t, browser, serve(t, scenario.Scenario{Program: file, Ranks: 2}, Options{}).URL)
	page.awaitCount(".frames button", 2)
	page.awaitText(".locals", "peer7")
	page.click(".line:nth-child(3) .number")
	page.press("gc")
	page.awaitText(".line.current", "print(total)")
	page.awaitText(".locals", "total22")
}

func testBacklog(t *testing.T, browser context.Context) {
	const messages = 120
	file := writeFile(t, "flood.star", strings.ReplaceAll(`comm = MPI.COMM_WORLD
if comm.rank == 0:
  lab.compute(1)
for i in range(N):
  comm.send(i, dest=0) if comm.rank else comm.recv(source=1)
`, "(N)", fmt.Sprint("(", messages, ")")))
	page := newTab(t, browser, serve(t, scenario.Scenario{Program: file, Ranks: 2}, Options{}).URL)
	page.click(`[data-tab="Result"]`)
	page.awaitText(".backlog", fmt.Sprint(messages, " messages to rank 0"))
}
