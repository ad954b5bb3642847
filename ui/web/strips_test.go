package web

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"fabriclab/labs/scenario"
)

// awaitLabels waits for the labels that are painted on a strip.
func (p tab) awaitLabels(strip, labels string) {
	p.Helper()
	p.await(`document.querySelector(%q)?.ariaLabel === %q`, strip, labels)
}

// awaitColourAt waits for the strips' canvas to have a colour some share of the way across and down a strip.
func (p tab) awaitColourAt(strip string, across, down float64, colour string) {
	p.Helper()
	p.await(`((shown, strip) => {
		const [origin, {x, y, width, height}] = [shown, strip].map((e) => e.getBoundingClientRect());
		const pen = new OffscreenCanvas(1, 1).getContext("2d");
		pen.drawImage(shown, -Math.round(x - origin.x + %v * width), -Math.round(y - origin.y + %v * height));
		return new DataView(pen.getImageData(0, 0, 1, 1).data.buffer).getUint32(0) === 0x%sff;
	})(document.querySelector("canvas.strips"), document.querySelector(%q))`, across, down, colour[1:], strip)
}

// vector selects a rank's buffer, which comes after the canvas and the heading.
func vector(rank int, name string) string {
	return fmt.Sprintf(`.vector-row:nth-child(%d) [data-gauge=%q]`, rank+3, name)
}

func testBlocks(t *testing.T, browser context.Context) {
	page := newTab(t, browser, serve(t, scenario.Scenario{Program: "alltoall/pairwise", Ranks: 24}, Options{}).URL+"#step=end")
	first, last := vector(0, "receive buffer"), vector(23, "receive buffer")
	page.awaitLabels(first, "") // Two digits do not fit.
	page.awaitColourAt(first, 1.5/24, 0.5, rankOneColour)
	page.run(`document.querySelector(".gauges").scrollTop = 1000`)
	page.awaitColourAt(last, 0.5/24, 0.5, rankZeroColour)
	page.pointAt(last, 2.5/24, 0.5)
	page.awaitCount(`.strip[title="bytes 16 to 23: from rank 2, for rank 23"]`, 1)
	page.click(".mechanism-panel .enlarge")
	page.await(`document.querySelector(%q).ariaLabel.startsWith("23 23 ")`, last)
	page.do(chromedp.EmulateViewport(1280, 400))
	page.run(`document.querySelector(".gauges").scrollTop = 0`)
	page.awaitColourAt(first, 1.2/24, 0.5, rankOneColour)
}

func testSums(t *testing.T, browser context.Context) {
	ring := scenario.Scenario{Program: "allreduce/ring", Ranks: 4, Params: []string{"size=64"}}
	page := newTab(t, browser, serve(t, ring, Options{}).URL)
	own := vector(1, "vector")
	page.awaitLabels(own, "1")
	page.awaitColourAt(own, 0.1, 3.0/8, rankOneColour)
	page.awaitColourAt(own, 0.1, 1.0/8, hollowColour)
	page.press("G")
	page.awaitLabels(own, "all")
	page.awaitColourAt(own, 0.1, 1.0/8, rankZeroColour)
}

func testFollowByClick(t *testing.T, browser context.Context) {
	blocks := scenario.Scenario{Program: "redistribute/direct", Ranks: 2, Params: []string{"length=8", "from=block"}}
	page := newTab(t, browser, serve(t, blocks, Options{}).URL)
	const second = `[data-gauge="source array"] .strip-row:last-child .strip`
	page.awaitLabels(second, "4 5 6 7")
	page.clickAt(second, 0.6, 0.5)
	page.awaitText(".journey", "Element 6")
	page.awaitCount(second+" .followed", 1)
	page.clickAt(second, 0.6, 0.5)
	page.awaitCount(".followed", 0)
}

func testLongArray(t *testing.T, browser context.Context) {
	s := serve(t, scenario.Scenario{Program: "redistribute/direct", Ranks: 4, Params: []string{"length=40000"}},
		Options{})
	page := newTab(t, browser, s.URL+"#step=end")
	page.awaitText(".array .caption", "source array, first ")
	page.awaitColour("strips", rankOneColour)
}
