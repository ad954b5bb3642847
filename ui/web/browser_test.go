package web

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"fabriclab/fabric/fabrictest"
)

// tab is a page in headless Chromium. Any message on its console fails the test.
type tab struct {
	testing.TB
	ctx context.Context
}

func newBrowser(t testing.TB) context.Context {
	if testing.Short() {
		t.Skip("a browser takes too long for -short")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(fabrictest.Tool(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.WindowSize(1280, 720), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("force-prefers-reduced-motion", true))
	for _, flag := range []string{"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(func() { _ = chromedp.Cancel(browser); closeBrowser(); stop() })
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

func newTab(t testing.TB, browser context.Context, link string, expected ...string) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	var listening sync.WaitGroup
	t.Cleanup(func() { closeTab(); listening.Wait() })
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if !slices.ContainsFunc(expected, func(text string) bool { return strings.Contains(m.Text, text) }) {
				t.Errorf("console %s: %s", m.Type, m.Text)
			}
		}
	})
	page := tab{t, ctx}
	page.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(link))
	page.await(`document.querySelector(".top")`)
	return page
}

// picture saves a screenshot, if LAB_PICTURES names a folder for them.
func (p tab) picture(name string) {
	if folder := os.Getenv("LAB_PICTURES"); folder != "" {
		image := must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot()))
		if err := os.WriteFile(filepath.Join(folder, name+".png"), image, 0o666); err != nil {
			p.Fatal(err)
		}
	}
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func evaluate[T any](p tab, expression string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

// await waits until an expression is true.
func (p tab) await(format string, args ...any) {
	p.Helper()
	expression := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(pageTimeout * 2); !evaluate[bool](p, "Boolean("+expression+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("never true: %s\nThe page says: %q", expression, evaluate[string](p, "document.body.innerText"))
		}
	}
}

func (p tab) awaitText(selector, text string) {
	p.Helper()
	p.await(`[...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q))`, selector, text)
}

func (p tab) awaitCount(selector string, count int) {
	p.Helper()
	p.await(`document.querySelectorAll(%q).length === %d`, selector, count)
}

func (p tab) awaitStep(step any) {
	p.Helper()
	p.awaitCount(fmt.Sprintf(`.position[data-step="%v"]`, step), 1)
}

// awaitColour waits for a canvas to hold some pixels of a colour.
func (p tab) awaitColour(canvas, colour string) {
	p.Helper()
	p.await(`((shown) => {
		if (!shown?.width) return false;
		const pen = new OffscreenCanvas(shown.width, shown.height).getContext("2d");
		pen.drawImage(shown, 0, 0);
		const pixels = new DataView(pen.getImageData(0, 0, shown.width, shown.height).data.buffer);
		let count = 0;
		for (let at = 0; at < pixels.byteLength; at += 4) count += pixels.getUint32(at) === 0x%sff;
		return count >= 8;
	})(document.querySelector("canvas.%s"))`, colour[1:], canvas)
}

func (p tab) click(selector string) {
	p.Helper()
	p.await(`document.querySelector(%q)`, selector)
	// The page opens no run while it is still opening another.
	p.run(`const {store} = await import("lab/store.js");
		while (store.navigating) await new Promise((next) => setTimeout(next, 10))`)
	p.await(`document.querySelector(%q)?.dispatchEvent(new MouseEvent("click", {bubbles: true})) !== undefined`,
		selector+":not(:disabled)")
}

// place returns the point that is some share of the way across and down an element.
func (p tab) place(selector string, across, down float64) (x, y float64) {
	p.Helper()
	box := evaluate[struct{ X, Y, Width, Height float64 }](p,
		fmt.Sprintf(`document.querySelector(%q).getBoundingClientRect().toJSON()`, selector))
	return box.X + across*box.Width, box.Y + down*box.Height
}

// clickAt and pointAt use the real pointer.
func (p tab) clickAt(selector string, across, down float64) {
	p.Helper()
	p.do(chromedp.MouseClickXY(p.place(selector, across, down)))
}

func (p tab) pointAt(selector string, across, down float64) {
	p.Helper()
	x, y := p.place(selector, across, down)
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
}

// doubleClick sends both clicks at once, as a quick hand does.
func (p tab) doubleClick(selector string) {
	p.Helper()
	p.await(`document.querySelector(%q)`, selector)
	evaluate[[]bool](p, fmt.Sprintf(`((target) => [1, 2].map((detail) =>
		target.dispatchEvent(new MouseEvent("click", {bubbles: true, detail}))))(document.querySelector(%q))`, selector))
}

func (p tab) run(script string) {
	p.Helper()
	evaluate[bool](p, "(async () => {"+script+"; return true})()")
}

// awaitHash waits for the URL to hold some text, and returns all after its #.
func (p tab) awaitHash(text string) string {
	p.Helper()
	p.await(`location.hash.includes(%q)`, text)
	return evaluate[string](p, "location.hash")
}

// settle waits until the page has an answer to all that it has asked so far, and has drawn it.
func (p tab) settle() {
	p.Helper()
	p.run(`const {store, refresh} = await import("lab/store.js");
		await store.ask({ask: "command", line: "#"});
		await refresh();
		for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)`)
}

// awaitOnTop waits until an element is in the window, with nothing over its middle.
func (p tab) awaitOnTop(selector string) {
	p.Helper()
	p.await(`((e, box = e?.getBoundingClientRect()) => box?.width > 30 &&
		e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
	)(document.querySelector(%q))`, selector)
}

func (p tab) choose(selector, value string) {
	p.Helper()
	p.await(`document.querySelector(%q)`, selector)
	evaluate[bool](
		p,
		fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("change"))`,
			selector, value),
	)
}

func (p tab) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// command types a line at the prompt, and waits until it has been carried out.
func (p tab) command(line string) {
	p.Helper()
	p.awaitCount(".prompt input", 1)
	p.press(":" + line + "\r")
	p.await(`document.activeElement === document.body`)
}
