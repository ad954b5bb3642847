package scene

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fabriclab/algorithms/program"
	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/internal/units"
	"fabriclab/labs/debugger"
	"fabriclab/labs/scenario"
)

// Summary is a run as a whole.
type Summary struct {
	Program  string   `json:"program"`
	Ranks    int      `json:"ranks"`
	Machine  string   `json:"machine"`
	Topology string   `json:"topology"`
	Params   []string `json:"params"` // NAME=VALUE: the changed figures, the chosen parameters, then the defaults
	Address  string   `json:"address"`
	Command  string   `json:"command"`
	// Distinction names it by what differs from the other run of a comparison.
	Distinction string   `json:"distinction,omitempty"`
	Outcome     *Outcome `json:"outcome,omitempty"` // nil until the run has ended
}

// Run is all about a run that does not change with the cursor.
type Run struct {
	// ID changes with each new run, and Version with any change here.
	ID      int `json:"id"`
	Version int `json:"version"`
	Summary
	Layout Layout `json:"layout"`
	// NodeOf gives each rank's node, unless that has the rank's number or the fabric is too large to draw.
	NodeOf []int `json:"node_of,omitempty"`
	// Gauges are those that the run has used, so that the page can make room from the start.
	// Beyond a few ranks there is only one of each sort, without a name.
	Gauges  []trace.GaugeInfo `json:"gauges"`
	Earlier *Summary          `json:"earlier,omitempty"`
	Verdict string            `json:"verdict,omitempty"`
}

// Outcome is how a run ended.
type Outcome struct {
	Status scenario.Status `json:"status"`
	Time   engine.Time     `json:"time_ns"`
	// Setup is the instant from which Time counts.
	Setup    engine.Time     `json:"setup_ns"`
	Messages int             `json:"messages"`
	Bytes    int             `json:"bytes"`
	Verified bool            `json:"verified"`
	Model    engine.Time     `json:"model_ns,omitempty"`
	Formula  string          `json:"formula,omitempty"`
	Backlog  string          `json:"backlog,omitempty"`
	Split    []Share         `json:"split"`
	Tables   []program.Table `json:"tables"`
	Findings []trace.Finding `json:"findings"`
}

// Share is the time that the critical path spends on one reason.
type Share struct {
	Reason trace.Reason `json:"reason"`
	Time   engine.Time  `json:"time_ns"`
}

func shares(path trace.Path) []Share {
	list := []Share{}
	for reason, spent := range path.Split {
		if spent > 0 {
			list = append(list, Share{trace.Reason(reason), spent})
		}
	}
	return list
}

// LargestShares lists what a critical path spends its time on, the largest first.
func LargestShares(path trace.Path) []Share {
	return slices.SortedStableFunc(slices.Values(shares(path)), func(a, b Share) int { return cmp.Compare(b.Time, a.Time) })
}

// Summarize describes a run. Its result is nil while it goes on.
func Summarize(r *debugger.Recording, result *scenario.Result) Summary {
	plan := r.Plan
	summary := Summary{
		Program: plan.Program.Name, Ranks: plan.Ranks, Machine: plan.Machine.Name, Topology: r.Topology.Shape().Spec,
		Params: []string{}, Address: plan.Scenario.Address(), Command: plan.Scenario.Command("run"),
	}
	// What the user chose comes first, since the header may have no room for the rest.
	var defaults []string
	if plan.Scenario.TimingOnly {
		summary.Params = append(summary.Params, "timing-only")
	}
	if plan.Scenario.Placement != "" {
		summary.Params = append(summary.Params, "placement="+plan.Scenario.Placement)
	}
	summary.Params = append(summary.Params, plan.Scenario.Set...)
	for _, value := range plan.Params {
		list := &defaults
		if slices.ContainsFunc(
			plan.Scenario.Params,
			func(chosen string) bool { return strings.HasPrefix(chosen, value.Name+"=") },
		) {
			list = &summary.Params
		}
		*list = append(*list, value.Name+"="+value.Text)
	}
	summary.Params = append(summary.Params, defaults...)
	if result != nil {
		summary.Outcome = conclude(result, r.CriticalPath())
	}
	return summary
}

// Describe returns a Run without its versions or an earlier run.
func Describe(r *debugger.Recording, result *scenario.Result) Run {
	run := Run{Summary: Summarize(r, result), Layout: Lay(r.Topology), Gauges: []trace.GaugeInfo{}}
	if placement := r.Plan.Placement; !placement.Plain() && drawn(r.Topology) {
		run.NodeOf = placement.List()
	}
	const fewRanks, fewGauges = 16, 256
	r.Read(func(log *trace.Log) {
		for rank := range log.Ranks() {
			for _, gauge := range log.Gauges(rank) {
				info := gauge.GaugeInfo
				if log.Ranks() > fewRanks || len(run.Gauges) >= fewGauges {
					info = trace.GaugeInfo{Kind: gauge.Kind, Group: gauge.Group}
				}
				if _, used := gauge.Value(log.Len()); used && !slices.Contains(run.Gauges, info) {
					run.Gauges = append(run.Gauges, info)
				}
			}
		}
	})
	return run
}

func conclude(result *scenario.Result, path trace.Path) *Outcome {
	outcome := &Outcome{
		Status: result.Status, Time: result.Time, Setup: result.Setup, Messages: result.Messages, Bytes: result.Bytes,
		Verified: result.Verified != nil && *result.Verified, Model: result.Model, Formula: result.Formula,
		Split: shares(path), Tables: append([]program.Table{}, result.Tables...), Findings: result.Findings,
		Backlog: TellBacklog(result.Backlog),
	}
	if nodes := result.Nodes; result.Plan.Machine.RanksPerNode > 1 {
		outcome.Tables = append(outcome.Tables, program.Table{Title: "Traffic", Rows: [][]string{
			{"where", "messages", "bytes"},
			{"within nodes", strconv.Itoa(nodes.Within.Messages), units.Volume(nodes.Within.Bytes)},
			{"between nodes", strconv.Itoa(nodes.Between.Messages), units.Volume(nodes.Between.Bytes)},
		}})
	}
	metrics := program.Table{Title: "Metrics", Rows: [][]string{{"name", "value"}}}
	for _, name := range slices.Sorted(maps.Keys(result.Metrics)) {
		text := strconv.FormatFloat(result.Metrics[name], 'g', 8, 64)
		label, isTime := strings.CutSuffix(name, "_ns")
		if isTime {
			text = engine.Seconds(result.Metrics[name] / 1e9).String()
		}
		metrics.Rows = append(metrics.Rows, []string{label, text})
	}
	if len(result.Metrics) > 0 {
		outcome.Tables = append(outcome.Tables, metrics)
	}
	return outcome
}

// maxArrayCells bounds the cells of all of a State's arrays.
const maxArrayCells = 1024

// State is all that changes with the cursor.
type State struct {
	Version int           `json:"version"`
	View    debugger.View `json:"view"`
	Flights []Flight      `json:"flights"`
	// BusyShares gives, for each of the View's links, the share of the time so far that it has been busy.
	BusyShares []float64 `json:"busy_shares"`
	// Sent counts the messages so far.
	Sent int `json:"sent"`
	// Start is the step at which the run proper starts, after any set-up.
	Start trace.Step `json:"start"`
	// FirstLine is the source to show until the selected rank has reached a line.
	FirstLine *trace.Place `json:"first_line,omitempty"`
	// Length and End are how far the run has been recorded.
	Length      trace.Step            `json:"length"`
	End         engine.Time           `json:"end_ns"`
	EarlierEnd  engine.Time           `json:"earlier_end_ns,omitempty"`
	Playing     bool                  `json:"playing"`
	Speed       int                   `json:"speed"`
	Breakpoints []debugger.Breakpoint `json:"breakpoints"`
	// Stopped is the breakpoint that ended the latest move, or 0.
	Stopped int `json:"stopped"`
	// Stale is why the files, as they were last saved, did not load.
	Stale string `json:"stale,omitempty"`
	// Element is the array element that is followed, or -1. Journey tells its way, on the messages in Carriers.
	Element  int               `json:"element"`
	Journey  []string          `json:"journey"`
	Carriers []trace.MessageID `json:"carriers"`
}

// At returns the state at a cursor.
func At(c debugger.Cursor, breakpoints []debugger.Breakpoint) State {
	state := State{
		View:        c.Recording.View(c.Step, c.Rank),
		Playing:     c.Playing,
		Speed:       c.Speed,
		Stopped:     c.Breakpoint,
		Stale:       c.Stale,
		Element:     c.Element,
		Breakpoints: append([]debugger.Breakpoint{}, breakpoints...),
		Journey:     []string{},
		Carriers:    []trace.MessageID{},
	}
	state.View.Stack = state.View.Frames()
	shortenArrays(state.View.Gauges)
	state.Start, state.FirstLine = c.Recording.Start(), c.Recording.FirstLine(c.Rank)
	state.Flights = []Flight{}
	if drawn(c.Recording.Topology) {
		state.Flights = Flights(c.Recording, &state.View)
	} else {
		leaveOutFabric(&state.View)
	}
	state.BusyShares = make([]float64, len(state.View.Links))
	for i, link := range state.View.Links {
		state.BusyShares[i] = link.Share(state.View.Time)
	}
	// The flights stand in for the View's messages.
	state.View.MoreMessages += len(state.View.Messages) - len(state.Flights)
	state.View.Messages = state.View.Messages[:0]
	c.Recording.Read(func(log *trace.Log) {
		state.Length, state.End, state.Sent = log.Len(), log.End(), len(log.Messages(c.Step))
	})
	if c.Earlier != nil {
		c.Earlier.Read(func(log *trace.Log) { state.EarlierEnd = log.End() })
	}
	if c.Element != trace.None {
		journey := c.Recording.Journey(c.Element, c.Step)
		state.Journey = c.Recording.Tell(journey)
		for _, leg := range journey.Legs {
			state.Carriers = append(state.Carriers, leg.Message)
		}
	}
	return state
}

// shortenArrays keeps the start of each array, so that together they have few more cells than a page can draw.
func shortenArrays(gauges []trace.Reading) {
	var arrays []*trace.Reading
	for i := range gauges {
		if gauges[i].Kind == trace.Array {
			arrays = append(arrays, &gauges[i])
		}
	}
	for _, array := range arrays {
		kept := min(len(array.Cells), max(maxArrayCells/len(arrays), 1))
		array.Cells, array.More = array.Cells[:kept], array.More+len(array.Cells)-kept
	}
}

// leaveOutFabric drops what only a drawing of the fabric shows, which is most of a large run's View.
func leaveOutFabric(view *debugger.View) {
	view.Links = view.Links[:0]
	for i, rank := range view.Ranks {
		if i != view.Selected && len(view.Ranks) > debugger.EveryRankGauges {
			view.Ranks[i] = debugger.RankView{State: rank.State, Place: rank.Place}
		}
	}
}
