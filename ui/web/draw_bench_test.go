package web

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"fabriclab/labs/scenario"
)

type (
	opening func(*testing.B, context.Context) tab
	// An action is what the user does the i-th time.
	action func(page tab, i int)
)

var (
	longFFT  = scenario.Scenario{Program: "fft/transpose", Ranks: 16, Params: []string{"length=524288"}}
	arrays   = scenario.Scenario{Program: "redistribute/scheduled", Ranks: 16, Params: []string{"length=1000000"}}
	crowded  = scenario.Scenario{Program: "traffic", Machine: "slingshot", Topology: "dragonfly:3x6x3", Params: []string{"packets=100"}}
	allToAll = scenario.Scenario{Program: "alltoall/pairwise", Ranks: 48}
	ringSums = scenario.Scenario{Program: "allreduce/ring", Ranks: 48, Params: []string{"size=48KiB"}}
)

var drawings = []struct {
	name string
	open opening
	act  action
}{
	{"step", halfway(millionSteps, "Rounds"), pressing("l")},
	{"zoom", halfway(millionSteps, "Rounds"), pressing("++.a++,+0")},
	{"step-dragonfly", halfway(crowded, "Gauges"), pressing("l")},
	{"seek-fft", halfway(longFFT, "Arrays"), seekFar},
	{"seek-redistribution", halfway(arrays, "Arrays"), seekFar},
	{"seek-alltoall", halfway(allToAll, "Arrays"), seekFar},
	{"seek-alltoall-rounds", halfway(allToAll, "Rounds"), seekFar},
	{"seek-alltoall-matrix", halfway(allToAll, "Matrix"), seekFar},
	{"seek-alltoall-enlarged", enlarged(halfway(allToAll, "Arrays")), seekFar},
	{"seek-allreduce", halfway(ringSums, "Arrays"), seekFar},
	{"next-stop", firstLesson, nextStop},
	{"type", longProgram, pressing("x" + kb.Backspace)},
	{"new-line", longProgram, pressing(kb.Enter)},
}

// BenchmarkDraw times the page's answer to an action. The frame is the longest that the action causes, in wall time with
// layout and painting. The CPU time is all that the page's thread spends on the action, in frames or between them.
func BenchmarkDraw(b *testing.B) {
	browser := newBrowser(b)
	for _, c := range drawings {
		b.Run(c.name, func(b *testing.B) {
			page := c.open(b, browser)
			page.timeFrames()
			var frames, work []float64
			for i := 0; b.Loop(); i++ {
				before := page.threadMilliseconds()
				c.act(page, i)
				frames = append(frames, evaluate[float64](page, "longestFrame()"))
				work = append(work, page.threadMilliseconds()-before)
			}
			page.picture("draw-" + c.name)
			slices.Sort(frames)
			slices.Sort(work)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(frames[len(frames)/2], "ms/median-frame")
			b.ReportMetric(frames[len(frames)*95/100], "ms/p95-frame")
			b.ReportMetric(work[len(work)/2], "cpu-ms/median-action")
		})
	}
}

// timeFrames gives the page longestFrame, which waits until drawing has stopped.
func (p tab) timeFrames() {
	must(chromedp.Call(p.ctx, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks}))
	p.settle()
	p.run(`const {store} = await import("lab/store.js"), {draw} = store, frames = [];
		store.draw = (elements) => {
			const start = performance.now();
			draw(elements);
			// The next task begins once the browser has laid out and painted.
			scheduler.postTask(() => frames.push(performance.now() - start), {priority: "user-blocking"});
		};
		window.longestFrame = async () => {
			for (let seen; seen !== frames.length || seen === 0 || store.navigating; ) {
				seen = frames.length;
				await new Promise((next) => setTimeout(next, 100));
			}
			return Math.max(...frames.splice(0));
		}`)
}

func (p tab) threadMilliseconds() float64 {
	metrics := must(chromedp.Call(p.ctx, performance.GetMetrics, cdp.Empty{})).Metrics
	return 1000 * metrics[slices.IndexFunc(metrics, func(m *performance.Metric) bool { return m.Name == "TaskDuration" })].Value
}

func halfway(s scenario.Scenario, picture string) opening {
	return func(b *testing.B, browser context.Context) tab {
		server := serve(b, s, Options{})
		recording := server.debugger.Cursor().Recording
		recording.CriticalPath()
		page := newTab(b, browser, fmt.Sprint(server.URL, "#step=", recording.Len()/2))
		page.awaitStep(recording.Len() / 2)
		page.click(fmt.Sprintf("[data-tab=%q]", picture))
		return page
	}
}

// enlarged gives the picture the whole of a large screen.
func enlarged(open opening) opening {
	return func(b *testing.B, browser context.Context) tab {
		page := open(b, browser)
		page.do(chromedp.EmulateViewport(1920, 1080))
		page.click(".mechanism-panel .enlarge")
		return page
	}
}

func firstLesson(b *testing.B, browser context.Context) tab {
	page := newTab(b, browser, serveGallery(b).URL+"#lesson=debugger")
	page.awaitStop("debugger", 1)
	return page
}

func longProgram(b *testing.B, browser context.Context) tab {
	const function = "def sum%d(values):\n    # Adds them up.\n    return values[0] + 2 * len(\"text\")\n"
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, function, i)
	}
	page, _, _ := editScript(b, browser, text.String())
	page.run(`(await import("lab/codebox.js")).focusCode(1500)`)
	return page
}

func pressing(keys string) action {
	return func(page tab, i int) { page.press(string(keys[i%len(keys)])) }
}

// seekFar goes on by 38% of the run each time, around its end.
func seekFar(page tab, i int) {
	page.run(fmt.Sprintf(`const {seek, store} = await import("lab/store.js");
		await seek(Math.round(store.scene.state.length * (%d * 0.382 %% 1)))`, i+1))
}

// nextStop goes through all the lessons, and then starts again.
func nextStop(page tab, _ int) {
	page.run(`const {learn, presentStop} = await import("lab/learn.js"), {stop, lesson, following} = presentStop();
		await learn(following || stop < lesson.stops.length ? {line: "next"} : {lesson: "debugger"})`)
}
