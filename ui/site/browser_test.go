package site

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fabriclab/labs/course/pack"
	"fabriclab/labs/lesson"
)

func TestChromium(t *testing.T) {
	b := chromium(t)
	for name, test := range map[string]func(*testing.T, browser){
		"student": testStudent, "same": testSameAsBinary, "limits": testLimits, "links": testLinks,
		"tabs": testTwoTabs, "refused": testRefusedStorage, "newer": testNewerSite, "loading": testLoading,
		"workers": testCheckWorkers,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

func TestFirefox(t *testing.T) {
	b := firefox(t)
	t.Run("student", func(t *testing.T) { testStudent(t, b) })
	t.Run("same", func(t *testing.T) { testSameAsBinary(t, b) })
}

func TestWebKit(t *testing.T) {
	page := webKit(t).newTab(t).open(host(t, builtInSite()) + "#program=bcast/binomial&n=4&step=3")
	page.awaitStep(3)
	page.click(".buttons .step")
	page.awaitStep(4)
	page.visit("page=course&lab=02-exchange")
	page.click(".checks .primary")
	page.awaitText(".checks", "not yet")
}

// outcome is what a run must have in common with the binary's.
type outcome struct {
	Status          string
	Time            float64 `json:"time_ns"`
	Messages, Bytes int
	Findings        []struct{ Kind, Message string }
}

func parseOutcome(text string) (o outcome) {
	check(json.Unmarshal([]byte(text), &o))
	return o
}

// run opens a scenario, and waits for its end.
func (p tab) run(address string) outcome {
	p.Helper()
	before := p.text("store.scene.run.id")
	p.visit(address)
	p.await(`String(store.scene.run.id) !== %s && store.scene.run.outcome`, before)
	return parseOutcome(p.text("JSON.stringify(store.scene.run.outcome)"))
}

// awaitPrinted goes to the run's end, where a line of output must start with some text.
func (p tab) awaitPrinted(text string) {
	p.Helper()
	p.text(`store.ask({ask: "command", line: "goto end"})`)
	p.await(`JSON.stringify(store.scene.state.view.output).includes(%s)`, `"`+text)
}

// withFiles opens the site with some work uploaded.
func withFiles(t testing.TB, b browser, files pack.Files) tab {
	page := b.newTab(t).open(host(t, builtInSite()))
	page.upload(courseZip(files))
	page.awaitText(".notice", "Took in")
	return page
}

func testSameAsBinary(t *testing.T, b browser) {
	dir, files := t.TempDir(), pack.Files{
		"programs/unsafe.star": readFile("../../examples/unsafe.star"),
		"programs/deep.star":   "def f(n):\n    return f(n - 1) + 1 if n else MPI.COMM_WORLD.allreduce(1)\nf(990)\nf(990)\n",
	}
	for name, text := range files {
		writeFile(filepath.Join(dir, name), text)
	}
	lab(t, dir, "course", "init", ".")
	page := withFiles(t, b, files)
	for _, words := range []string{
		"fft/binary-exchange --topology torus:4x2",
		"allreduce/ring --topology torus:4x4 --set noise=2us@100kHz --seed 7",
		"02-exchange/run.star --topology ring:4 --param size=12289",
		"programs/deep.star --topology ring:2",
		"programs/unsafe.star --topology ring:2",
	} {
		args := strings.Fields(words)
		address := url.Values{"program": args[:1]}
		for i := 1; i < len(args); i += 2 {
			address.Add(strings.Replace(args[i][2:], "param", "p", 1), args[i+1])
		}
		want := parseOutcome(lab(t, dir, append([]string{"run", "--json"}, args...)...))
		got := page.run(address.Encode())
		if want.Status == "" || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: the site has %v, and the binary %v", words, got, want)
		}
	}
	page.click(".explore")
	explored := parseOutcome(lab(t, dir, "explore", "--json", "programs/unsafe.star", "--topology", "ring:2"))
	page.awaitText(".notice", explored.Findings[0].Message)
	page.visit("program=bcast/binomial&n=4&page=charts&chart=sweep&programs=bcast/binomial&vary=size=8,64")
	page.await(`document.querySelectorAll('.chart [role="link"]').length === 2`)
}

// testStudent does a lesson, solves a lab, reloads, and hands the work in.
func testStudent(t *testing.T, b browser) {
	link := host(t, builtInSite())
	page := b.newTab(t).open(link)
	first := lesson.All()[0]
	page.click(fmt.Sprintf("[data-lesson=%q]", first.Name))
	for stop := range first.Stops {
		page.await(`document.querySelector(%s)`, fmt.Sprintf(`.lesson[data-stop="%s %d"]`, first.Name, stop+1))
		page.click(".lesson .onward")
	}
	page.await(`document.querySelector(%s)`, fmt.Sprintf(`.lesson[data-stop="%s 1"]`, lesson.All()[1].Name))
	page.click(`[aria-label="Close the lesson"]`)

	page.visit("page=course&lab=02-exchange")
	page.click(".checks .actions button:nth-child(2)")
	page.awaitText(".hint", "Hint 1")
	page.write(readFile("../../labs/02-exchange/solution/exchange.star"))
	page.click(".checks .primary")
	page.awaitText(".checks", "all checks pass")
	page.picture("solved")
	page.reload()
	page.awaitText(".checks", "all checks pass")
	page.awaitText(".hint", "Hint 1")

	// What is typed and not saved outlasts a reload, and is in the download.
	page.visit("page=course&lab=00-messages")
	page.await(`document.querySelector(".editor-panel select").value.startsWith("00-messages")`)
	page.write("# a draft\n")
	page.visit("page=gallery")
	page.reload()

	// A classmate's wrong answer to the same lab must not count for anything.
	page.run(linkTo(pack.Files{"exchange.star": readFile("../../labs/02-exchange/exchange.star")}, "exchange.star"))
	page.click("button.work")
	page.click(".download")
	var zipped []byte
	eventually(t, "the download arrives", func() bool {
		zipped, _ = os.ReadFile(filepath.Join(b.downloads, "my-course.zip"))
		return len(zipped) > 0
	})
	archive := must(zip.NewReader(bytes.NewReader(zipped), int64(len(zipped))))
	if !slices.ContainsFunc(must(fs.Glob(archive, "00-messages/*.star")), func(name string) bool {
		return string(must(fs.ReadFile(archive, name))) == "# a draft\n"
	}) {
		t.Error("the download lacks the draft")
	}
	class := t.TempDir()
	writeFile(filepath.Join(class, "ada.zip"), string(zipped))
	if book := lab(t, class, "course", "grade", ".", "--lab", "2"); !strings.Contains(book, "ada,100") {
		t.Errorf("the gradebook is\n%s", book)
	}

	elsewhere := b.newTab(t).open(host(t, builtInSite()) + "#page=course&lab=02-exchange")
	elsewhere.upload(zipped)
	elsewhere.awaitText(".labs [aria-pressed=true]", "done")
}

// testCheckWorkers holds that the page makes each worker that checks a lab, as Firefox needs, and ends it.
func testCheckWorkers(t *testing.T, b browser) {
	page := b.newTab(t).open(host(t, builtInSite()) + "#page=course&lab=02-exchange")
	page.await(`(globalThis.made = [], globalThis.Worker = class extends Worker {
		constructor(script) { super(script); made.push(this) }
		terminate() { super.terminate(); this.ended = true }
	})`)
	page.click(".checks .primary")
	page.awaitText(".checks", "not yet")
	page.await(`made.length === 1 && made[0].ended`)

	page.write("while True:\n    pass\n")
	page.click(".checks .primary")
	page.await(`made.length === 2 && !made[1].ended`)
	page.await(`((await import("lab/site/engine.js")).restart(), true)`)
	page.await(`made[1].ended`)
}

func testLimits(t *testing.T, b browser) {
	programs := map[string]struct{ text, says string }{
		"loop":      {"while True:\n    print('x' * 100)\n", "limit of 1MiB of printed text"},
		"recursion": {"def f(n):\n    return f(n + 1) + 1\nf(0)\n", "nested more than 1000 deep"},
		"hog":       {"kept = []\nwhile True:\n    kept.append('x' * 50000000)\n", "memory"},
	}
	files := pack.Files{
		"programs/spin.star":   "while True:\n    pass\n",
		"programs/nested.star": "t = ()\nfor i in range(300000):\n    t = (t,)\nprint(len({t: 1}))\n",
	}
	for name, program := range programs {
		files["programs/"+name+".star"] = program.text
	}
	page := withFiles(t, b, files)
	for name, program := range programs {
		got := page.run("n=1&program=programs/" + name + ".star")
		if len(got.Findings) == 0 || !strings.Contains(got.Findings[0].Message, program.says) {
			t.Errorf("%s ends with %v", name, got)
		}
	}
	page.visit("n=1&program=programs/nested.star")
	page.awaitText(".notice", "nested too deep for this browser")
	page.picture("crashed")
	page.visit("n=1&program=programs/spin.star")
	page.awaitText(".status", "recording")
	if got := page.run("program=pingpong&p=size=16"); got.Status != "ok" {
		t.Errorf("beside an endless loop, a run ends with %v", got)
	}
}

// linkTo writes an address in format 1, as docs/site.md gives it.
func linkTo(files pack.Files, program string) string {
	var deflated bytes.Buffer
	deflater := must(flate.NewWriter(&deflated, flate.DefaultCompression))
	check(errors.Join(json.NewEncoder(deflater).Encode(files), deflater.Close()))
	return "n=2&program=" + program + "&files=1." + base64.RawURLEncoding.EncodeToString(deflated.Bytes())
}

func testLinks(t *testing.T, b browser) {
	const main = "load('sum.star', 'total')\nprint(total(MPI.COMM_WORLD))\n"
	helper := func(value string) string { return "def total(comm):\n    return comm.allreduce(" + value + ")\n" }
	sender := withFiles(t, b, pack.Files{"programs/a.star": main, "programs/sum.star": helper("7")})
	sent := sender.run("program=programs/a.star&n=3&step=5&rank=2")
	sender.awaitStep(5)
	sender.click("button.work + button")
	sender.await(`document.querySelector(".dialog input")`)
	sender.picture("share")
	_, address, _ := strings.Cut(sender.text(`document.querySelector(".dialog input").value`), "#")

	// The reader has work of the same names, also where a link would first go.
	reader := withFiles(t, b, pack.Files{
		"programs/a.star": main, "programs/sum.star": helper("1"),
		"programs/link-1/a.star": main, "programs/link-1/sum.star": helper("2"),
	})
	if got := reader.run(address); !reflect.DeepEqual(got, sent) {
		t.Errorf("the link gives %v, and not %v", got, sent)
	}
	reader.awaitStep(5)
	reader.await(`location.hash.startsWith("#program=programs/link-2/a.star") && location.hash.endsWith("rank=2")`)
	reader.reload()
	reader.awaitStep(5)
	reader.awaitPrinted("21")
	reader.run("program=programs/a.star&n=3")
	reader.awaitPrinted("3")
	reader.run("program=programs/link-1/a.star&n=3")
	reader.awaitPrinted("6")
	reader.visit(strings.Replace(address, "files=1.", "files=1.AAAA", 1))
	reader.awaitText(".notice", "is damaged")
}

func testTwoTabs(t *testing.T, b browser) {
	const address = "#page=course&lab=02-exchange"
	link := host(t, builtInSite())
	first, second := b.newTab(t).open(link+address), b.newTab(t).open(link+address)
	first.click(".checks .actions button:nth-child(2)")
	first.awaitText(".hint", "Hint 1")
	second.await(`await import("lab/site/storage.js").then(({work}) => work.size)`)
	second.click(".checks .actions button:nth-child(2)")
	second.awaitText(".hint", "Hint 2")
	second.write("# the second tab's\n")
	first.write("# the first tab's\n")
	first.click(".rerun")
	first.await(`document.querySelector(".editor .saved")`)
	second.click(".rerun")
	second.await(`document.querySelector(".editor .unsaved") && document.querySelector(".conflict, .problems .bad")`)
	first.reload()
	first.await(`(await store.ask({ask: "read", file: "02-exchange/exchange.star"})).document.text.includes("first")`)
	// Two saves of one version at one moment, before either tab has heard of the other.
	save := func(page tab, text string) string {
		return page.text(`import("lab/site/storage.js").then(({keep}, bytes = (text) => new TextEncoder().encode(text)) =>
			keep("programs/a.star", bytes("old"), bytes(%s)))`, text)
	}
	if got := save(first, "print('first')") + " " + save(second, "print('second')"); got != "true false" {
		t.Errorf("the two saves are taken: %s", got)
	}
	second.run("program=programs/a.star&n=1")
	second.awaitPrinted("first")
}

func testRefusedStorage(t *testing.T, b browser) {
	page := b.newTab(t)
	must(page.devtools("Page.enable", object{}))
	must(page.devtools("Page.addScriptToEvaluateOnNewDocument", object{
		"source": `indexedDB.open = () => { throw new DOMException("", "SecurityError") }`,
	}))
	page.open(host(t, builtInSite()))
	page.awaitText(".banner", "not storing your work")
	page.picture("refused")
	page.upload(courseZip(pack.Files{"programs/a.star": "print('still here')\n"}))
	page.awaitText(".notice", "Took in 1 file")
	page.run("program=programs/a.star&n=1")
	page.awaitPrinted("still here")

	full := b.newTab(t)
	link := host(t, builtInSite())
	origin, _, _ := strings.Cut(link, "/~")
	must(full.devtools("Storage.overrideQuotaForOrigin", object{"origin": origin, "quotaSize": 100_000}))
	full.open(link)
	full.upload(courseZip(pack.Files{"programs/a.star": "# " + incompressible(900_000)}))
	full.awaitText(".banner", "Its storage is full")
}

func testNewerSite(t *testing.T, b browser) {
	packDir, dir := newPack(t), t.TempDir()
	page := b.newTab(t).open(host(t, publish(t, dir, "--pack", packDir)))
	page.upload(courseZip(pack.Files{"01-task/task.star": "print('my own work')\n"}))
	page.awaitText(".notice", "Took in 1 file")
	page.click(".banner button") // The pack has variants, so it asks for a name.
	page.await(`document.querySelector(".dialog form")`)
	page.text(`((form) => { form.student.value = "Zoë"; form.requestSubmit() })(document.querySelector(".dialog form"))`)
	page.await(`document.querySelector(".checks") && !document.querySelector(".banner, .dialog")`)
	writeFile(filepath.Join(packDir, "01-task/README.md"), "# A newer handout\n")
	writeFile(filepath.Join(packDir, "01-task/task.star"), "print('a newer starter')\n")
	publish(t, dir, "--pack", packDir)
	page.click(".checks .primary") // The open tab needs nothing of the site that has gone.
	page.awaitText(".checks", "not yet")
	page.reload()
	page.awaitText(".prose h1", "A newer handout")
	page.await(`(await store.ask({ask: "student"})).said === "Zoë"`)
	page.run("program=01-task/run.star")
	page.awaitPrinted("my own work")
	page.visit("page=course&lab=02-in-c")
	page.await(`document.querySelector(".prose h1") && document.querySelector(".needs-lab")`)
	page.picture("needs-lab")
}

func testLoading(t *testing.T, b browser) {
	files, arrives := http.FileServer(http.Dir(builtInSite())), make(chan bool)
	link := hostWith(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "engine.bin") && !<-arrives {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		files.ServeHTTP(w, r)
	}))
	defer close(arrives)
	page := b.newTab(t)
	page.navigate(link)
	arrives <- false
	page.awaitText(".banner", "engine.bin: 404")
	page.navigate(link)
	page.awaitText(".banner", "Loading the engine")
	page.picture("loading")
	page.click("[data-lesson]")
	arrives <- true
	page.await(`document.querySelector(".lesson") && location.hash.includes("lesson=")`)
}
