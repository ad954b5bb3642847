package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"fabriclab/engine"
	"fabriclab/fabric/machine"
	"fabriclab/fabric/topology"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
	"fabriclab/labs/scenario"
	"fabriclab/ui/scene"
)

// Summary is the one screen that `lab run` prints.
func Summary(result *scenario.Result) string {
	var text strings.Builder
	writePrinted(&text, result)
	writeSetting(&text, result)
	writeOutcome(&text, result)
	if result.Status == scenario.OK {
		writeExplanation(&text, result)
	}
	writeFindings(&text, result)
	return input.Visible(text.String())
}

// field writes a named line, folded to the width of a small terminal.
func field(text *strings.Builder, name, format string, args ...any) {
	const nameWidth, width = 9, 80
	line := fmt.Sprintf("%-*s", nameWidth-1, name)
	for word := range strings.FieldsSeq(fmt.Sprintf(format, args...)) {
		if len(line) > nameWidth && utf8.RuneCountInString(line+word) >= width {
			text.WriteString(line + "\n")
			line = strings.Repeat(" ", nameWidth-1)
		}
		line += " " + word
	}
	text.WriteString(line + "\n")
}

func writePrinted(text *strings.Builder, result *scenario.Result) {
	digits := len(strconv.Itoa(len(result.Stdout) - 1))
	for rank, printed := range result.Stdout {
		for line := range strings.Lines(printed) {
			fmt.Fprintf(text, "[%*d] %s\n", digits, rank, strings.TrimRight(line, "\r\n"))
		}
	}
	if text.Len() > 0 {
		text.WriteString("\n")
	}
}

func writeSetting(text *strings.Builder, result *scenario.Result) {
	plan, m := result.Plan, result.Plan.Machine
	title := plan.Program.Name + " on " + units.Count(plan.Ranks, "rank")
	for _, param := range plan.Params {
		title += ", " + param.Name + "=" + param.Text
	}
	field(text, "Program", "%s", title)
	field(text, "Machine", "%s on %s; receive=%s progress=%s rendezvous=%s", m.Name, result.Topology.Shape().Spec,
		m.Receive, m.Progress, m.Rendezvous)
	overhead := m.Get("send_overhead")
	if m.ReceiveOverhead != m.SendOverhead {
		overhead += "/" + m.Get("receive_overhead")
	}
	field(text, "", "L=%v o=%s g=%v G=%s O=%s S=%s", m.Latency, overhead, m.Gap, m.Get("gap_per_byte"),
		m.Get("overhead_per_byte"), m.Get("eager_limit"))
	if result.Topology.LinkCount() > 0 {
		field(text, "",
			"links %s, %v a hop, packets of %s", m.Get("link_bandwidth"), m.HopLatency, m.Get("packet_size"))
	}
	switch s := m.Switches; {
	case s.Modelled() && result.Topology.LinkCount() > 0:
		field(text, "", "switch_buffer=%s virtual_channels=%d routing=%s", m.Get("switch_buffer"),
			cmp.Or(s.Channels, topology.ChannelsNeeded(result.Topology, s.Detours())), s.Routing)
	case s.Modelled():
		field(text, "", "switch_buffer and routing have no effect on a topology without links")
	case s.Channels > 0:
		field(text, "", "virtual_channels has no effect until you set switch_buffer")
	}
	field(text, "", "arithmetic %s, copy %s, reduce %s, noise %v", m.Get("flop_rate"), m.Get("copy_bandwidth"),
		m.Get("reduce_bandwidth"), m.Noise)
	for _, layer := range result.Layers {
		var figures []string
		for _, key := range machine.Keys() {
			name, ofLayer := strings.CutPrefix(key.Name, layer+"_")
			if ofLayer && m.Get(key.Name) != key.Default && m.Get(key.Name) != "0ns" {
				figures = append(figures, name+"="+m.Get(key.Name))
			}
		}
		if figures != nil {
			field(text, "", "%s: %s", layer, strings.Join(figures, " "))
		}
	}
	if len(m.Changes) > 0 {
		field(text, "", "%s during the run, from %v", units.Count(len(m.Changes), "change"), m.Changes[0].At)
	}
	writeNodes(text, plan)
}

func writeOutcome(text *strings.Builder, result *scenario.Result) {
	verdict := string(result.Status)
	switch {
	case result.Status != scenario.OK:
		verdict += ": " + units.Count(len(result.Findings), "finding")
	case result.Verified != nil:
		verdict += ", and checked against a serial reference"
	case result.Plan.Scenario.TimingOnly:
		verdict += "; timing only, so there is no data to check"
	}
	if len(result.Allowed) > 0 {
		verdict += "; " + units.Count(len(result.Allowed), "finding") + " allowed"
	}
	field(text, "Result", "%s", verdict)
	traffic := units.Count(result.Messages, "message") + ", " + units.Volume(result.Bytes) + " in all"
	switch {
	case result.Status == scenario.Deadlocked:
		field(text, "Time", "no rank got past %v, by when they had sent %s", result.Time, traffic)
	case result.Setup > 0:
		field(text, "Time", "%v for %s, after a set-up of %v", result.Time, traffic, result.Setup)
	default:
		field(text, "Time", "%v for %s", result.Time, traffic)
	}
	writeNodeTraffic(text, result)
	if result.Backlog != nil {
		field(text, "Backlog", "%s", scene.TellBacklog(result.Backlog))
	}
	if result.Model > 0 && result.Status == scenario.OK {
		field(text, "Model", "%v by %s; simulated is %+.1f%%", result.Model, result.Formula,
			100*float64(result.Time-result.Model)/float64(result.Model))
	}
	var metrics []string
	for _, name := range slices.Sorted(maps.Keys(result.Metrics)) {
		if label, isTime := strings.CutSuffix(name, "_ns"); isTime {
			metrics = append(metrics, fmt.Sprint(label, "=", engine.Seconds(result.Metrics[name]/1e9)))
		} else {
			metrics = append(metrics,
				name+"="+strings.TrimRight(strings.TrimRight(fmt.Sprintf("%.3f", result.Metrics[name]), "0"), "."))
		}
	}
	if metrics != nil {
		field(text, "Metrics", "%s", strings.Join(metrics, " "))
	}
}

func writeExplanation(text *strings.Builder, result *scenario.Result) {
	const linksShown = 3
	for i, link := range result.Links[:min(len(result.Links), linksShown)] {
		name := ""
		if i == 0 {
			name = "Busiest"
		}
		field(text, name, "link %s carried %s, busy %s of the time",
			link.Name, units.Volume(link.Bytes), units.Percent(link.BusyShare))
	}
	writeBound(text, result)
	for _, note := range result.Notes {
		field(text, "Note", "%s", note)
	}
	for _, table := range result.Tables {
		text.WriteString("\n" + table.Title + "\n" + Table("  ", table.Rows))
	}
	switch {
	case result.Log == nil:
		text.WriteString("\nNo trace was kept, as in any large run; " +
			"--explain adds the critical path and the timeline.\n")
	case result.Time > 0:
		writeCriticalPath(text, result)
		writeTimeline(text, result)
	}
}

func writeCriticalPath(text *strings.Builder, result *scenario.Result) {
	const barWidth = 40
	path := result.CriticalPath()
	text.WriteString("\nCritical path\n")
	for _, part := range scene.LargestShares(path) {
		share := float64(part.Time) / float64(result.Time)
		fmt.Fprintf(text, "  %-14s%10v %3.0f%% %s\n", part.Reason, part.Time, 100*share,
			strings.Repeat("█", max(int(share*barWidth+0.5), 1)))
	}
	if err := path.Err(); err != nil {
		fmt.Fprintf(text, "  error: %v. This is a fault in lab, not in the program.\n", err)
	}
}

// Table aligns rows of text in columns, each line after an indent.
func Table(indent string, rows [][]string) string {
	var aligned, text strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // A strings.Builder takes every write.
	for line := range strings.Lines(aligned.String()) {
		text.WriteString(strings.TrimRight(indent+line, " \n") + "\n")
	}
	return text.String()
}
