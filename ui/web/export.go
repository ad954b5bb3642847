package web

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"fabriclab/engine/trace"
	"fabriclab/engine/units"
	"fabriclab/labs/debugger"
	"fabriclab/labs/scenario"
	"fabriclab/ui/web/scene"
)

// Limits on an exported replay, which a browser must hold in memory whole.
const (
	MaxReplaySteps = 50_000
	MaxReplayBytes = 128 << 20 // before compression
)

// Recorded is the first line of an exported replay. A Change for each step follows.
type Recorded struct {
	Welcome *Welcome     `json:"welcome"`
	Run     scene.Run    `json:"run"`
	Start   scene.State  `json:"start"`
	Sheet   trace.Sheet  `json:"sheet"`
	Graph   scene.Graph  `json:"graph"`
	Sources []Source     `json:"sources"`
	Matrix  scene.Matrix `json:"matrix"`
}

// Change is how one step's State differs from the one before, with the step's own rank selected.
type Change struct {
	Event    trace.Record `json:"event"`
	Selected int          `json:"selected"`
	Sent     int          `json:"sent"`
	// Lists holds a Patch for each list that changed: one of the View's by name, flights, or the matrix's pairs.
	Lists map[string]Patch `json:"lists"`
	// Sharers are those of the link that the step's packet crosses.
	Link    int            `json:"link"`
	Sharers []scene.Sharer `json:"sharers,omitempty"`
}

// Patch makes a list longer or shorter at one place, and then replaces some items.
type Patch struct {
	At     int         `json:"at"`
	Growth int         `json:"growth"`
	Items  map[int]any `json:"items"`
}

// addPatch takes a change of length to be where the lists first differ, as it is when one item comes or goes.
func addPatch[T any](lists map[string]Patch, name string, before, after []T) {
	patch := Patch{Growth: len(after) - len(before), Items: map[int]any{}}
	for patch.At < min(len(before), len(after)) && reflect.DeepEqual(&before[patch.At], &after[patch.At]) {
		patch.At++
	}
	for i := patch.At; i < len(after); i++ {
		if i < patch.At+patch.Growth || !reflect.DeepEqual(&before[i-patch.Growth], &after[i]) {
			patch.Items[i] = after[i]
		}
	}
	if len(patch.Items) > 0 || patch.Growth != 0 {
		lists[name] = patch
	}
}

// Export writes one file that replays a recorded run with the same page, and no server.
func Export(w io.Writer, result *scenario.Result) error {
	const advice = "export fewer ranks (-n) or iterations, or use --svg or --trace, or lab web, which have no such limit"
	if steps := int(result.Log.Len()); steps > MaxReplaySteps {
		return fmt.Errorf("--html holds up to %d steps, and this run has %d; %s", MaxReplaySteps, steps, advice)
	}
	var packed bytes.Buffer
	zipped, size := gzip.NewWriter(&packed), 0
	err := record(result, func(line any) error {
		encoded, err := json.Marshal(line)
		if size += len(encoded); size > MaxReplayBytes {
			return fmt.Errorf("--html holds up to %s of views, and this run has more; %s", units.Size(MaxReplayBytes), advice)
		}
		_, _ = zipped.Write(append(encoded, '\n')) // A bytes.Buffer takes every write.
		return err
	})
	if err != nil {
		return err
	}
	_ = zipped.Close()
	_, err = io.WriteString(w, standalone(packed.Bytes()))
	return err
}

func record(result *scenario.Result, emit func(line any) error) error {
	log := result.Log
	r := &debugger.Recording{Plan: result.Plan, Topology: result.Topology, Log: log, CriticalPath: sync.OnceValue(result.CriticalPath)}
	cursor := debugger.Cursor{Recording: r, Speed: debugger.DefaultSpeed, Element: trace.None}
	before, traffic := scene.At(cursor, nil), scene.Traffic(log, 0)
	if result.Setup > 0 {
		before.Start = log.StepAt(result.Setup)
	}
	err := emit(Recorded{
		Welcome: welcome(Replay), Run: scene.Describe(r, result),
		Start: before, Sheet: wholeSheet(log, r.CriticalPath()), Graph: scene.Rounds(log), Sources: sourcesOf(r), Matrix: traffic,
	})
	for cursor.Step < log.Len() && err == nil {
		cursor.Step++
		e := log.Event(cursor.Step)
		cursor.Rank = int(max(e.Rank, 0))
		after := scene.At(cursor, nil)
		change := Change{Event: log.Record(cursor.Step, e), Selected: cursor.Rank, Sent: after.Sent, Lists: differences(&before, &after)}
		switch e.Kind {
		case trace.Send:
			pairs := traffic.Pairs
			traffic = scene.Traffic(log, cursor.Step)
			addPatch(change.Lists, "pairs", pairs, traffic.Pairs)
		case trace.Hop:
			change.Link, change.Sharers = int(e.Unit), scene.Sharers(log, int(e.Unit), cursor.Step)
		default:
		}
		before, err = after, emit(change)
	}
	return err
}

// wholeSheet serves every zoom. Only noise on very many ranks can make it fall back on bins.
func wholeSheet(log *trace.Log, path trace.Path) trace.Sheet {
	const detail, everyLabel = 4 * MaxReplaySteps, 1 << 24
	whole := trace.Viewport{
		Interval: trace.Interval{To: log.End() + log.End()/2 + 1}, Columns: maxColumns, Rows: maxRows, RanksPerRow: (log.Ranks() + maxRows - 1) / maxRows,
	}
	if sheet := log.Sheet(whole, detail, path); sheet.Bins != nil {
		return sheet
	}
	whole.Columns = everyLabel
	return log.Sheet(whole, detail, path)
}

func differences(before, after *scene.State) map[string]Patch {
	lists, a, b := map[string]Patch{}, &before.View, &after.View
	addPatch(lists, "flights", before.Flights, after.Flights)
	addPatch(lists, "ranks", a.Ranks, b.Ranks)
	addPatch(lists, "links", a.Links, b.Links)
	addPatch(lists, "gauges", a.Gauges, b.Gauges)
	addPatch(lists, "stack", a.Stack, b.Stack)
	addPatch(lists, "output", a.Output, b.Output)
	addPatch(lists, "findings", a.Findings, b.Findings)
	return lists
}

// sourcesOf returns the files that the trace names, and no others.
func sourcesOf(r *debugger.Recording) []Source {
	found, seen := []Source{}, map[string]bool{}
	add := func(file string) {
		if !seen[file] {
			found, seen[file] = append(found, Source{file, r.SourceLines(file)}), true
		}
	}
	for step := range r.Log.Len() {
		e := r.Log.Event(step + 1)
		if e.Place != nil {
			add(e.Place.File)
		}
		if e.Stack != nil {
			for _, frame := range *e.Stack {
				add(frame.File)
			}
		}
	}
	for _, finding := range r.Log.Findings(r.Log.Len()) {
		for _, place := range finding.Places {
			add(place.File)
		}
	}
	return found
}

var (
	stylesheetLink = regexp.MustCompile(`<link rel="stylesheet" href="[^"]+">`)
	relativeImport = regexp.MustCompile(`from "\./`)
)

// standalone inlines the page. A module in a data URL cannot import by a relative path, so an import map names them all.
func standalone(replay []byte) string {
	const policy = "default-src 'none'; script-src data: 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
	read := func(name string) string {
		contents, _ := fs.ReadFile(embedded, "static/"+name) // The names come from the embedded files themselves.
		return string(contents)
	}
	modules := map[string]string{}
	scripts, _ := fs.Glob(embedded, "static/*.js")
	for _, script := range scripts {
		source := relativeImport.ReplaceAllLiteralString(read(path.Base(script)), `from "lab/`)
		modules["lab/"+path.Base(script)] = "data:text/javascript;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(source))
	}
	imports, _ := json.Marshal(map[string]any{"imports": modules})
	page := stylesheetLink.ReplaceAllStringFunc(read("index.html"), func(link string) string {
		return "<style>\n" + read(strings.Split(link, `"`)[3]) + "</style>"
	})
	return strings.NewReplacer(
		`<title>`, `<meta http-equiv="Content-Security-Policy" content="`+policy+`">`+"\n<title>",
		`<script type="module" src="main.js"></script>`,
		`<script type="importmap">`+string(imports)+"</script>\n"+`<script type="module">import "lab/main.js";</script>`,
		`</body>`, `<script type="application/gzip" id="replay">`+base64.StdEncoding.EncodeToString(replay)+"</script>\n</body>",
	).Replace(page)
}
