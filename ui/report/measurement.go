package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/internal/units"
	"fabriclab/labs/experiment/measure"
)

// measuredFigure is a row of the table of LogP values.
type measuredFigure struct {
	name, meaning string
	value         func(*measure.Measurement) float64
	format        func(float64) string
}

func significant(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func inUnit(unit string) func(float64) string {
	return func(value float64) string { return significant(value) + unit }
}

var measuredFigures = []measuredFigure{
	{
		"L",
		"half a round trip, less both overheads",
		func(m *measure.Measurement) float64 { return float64(m.Latency) },
		asTime,
	},
	{
		"o_s",
		"the sender's CPU, in a burst of one",
		func(m *measure.Measurement) float64 { return float64(m.SendOverhead) },
		asTime,
	},
	{
		"o_r",
		"the receiver's CPU, from a slow burst",
		func(m *measure.Measurement) float64 { return float64(m.ReceiveOverhead) },
		asTime,
	},
	{"g", "between two messages of a flood", func(m *measure.Measurement) float64 { return float64(m.Gap) }, asTime},
	{
		"G",
		"the gap's growth in long messages",
		func(m *measure.Measurement) float64 { return m.GapPerByte },
		inUnit("ns/B"),
	},
	{"o_s growth", "up to 1KiB", func(m *measure.Measurement) float64 { return m.SendPerByte }, inUnit("ns/B")},
	{"o_r growth", "up to 1KiB", func(m *measure.Measurement) float64 { return m.ReceivePerByte }, inUnit("ns/B")},
	{
		"peak",
		"a flood's best bandwidth", func(m *measure.Measurement) float64 { return m.PeakBandwidth }, inUnit("MB/s"),
	},
	{
		"n-half",
		"the size that gets half of it",
		func(m *measure.Measurement) float64 { return float64(m.HalfSize) },
		inUnit("B"),
	},
}

// Measurement is what `lab measure` prints: one machine in detail, or several side by side.
func Measurement(result *measure.Result) string {
	all := result.All()
	var text strings.Builder
	fmt.Fprintf(&text, "LogP values of %s, for messages of one byte\n%s", result.Layer, Table("  ", figureRows(all)))
	if slices.ContainsFunc(all, hostBound) {
		text.WriteString(
			"  Where a CPU is the bottleneck, g is that CPU's time: no timing can show a NIC that is faster.\n")
	}
	if result.Balances != nil {
		text.WriteString("\nBalances\n" + Table("  ", balanceRows(all)))
	}
	if result.Across != nil {
		fmt.Fprintf(&text, "  Across them, %v.\n", result.Across)
	}
	if len(all) == 1 {
		text.WriteString(
			"\nSignature: the time for each request of a burst\n" + Table("  ", signatureRows(result.Signature)))
		text.WriteString("\nSizes\n" + Table("  ", sizeRows(result.Sizes)))
		text.WriteString("\nWatch the flood: " + result.Sizes[0].Gap.Scenario.Command("tui") + "\n")
	}
	return input.Visible(text.String())
}

func hostBound(m *measure.Measurement) bool {
	return slices.Contains([]measure.Stage{measure.SenderCPU, measure.SenderBus, measure.ReceiverCPU},
		m.ShortBottleneck)
}

// measuredRow has a cell for each measurement.
func measuredRow(name string, all []*measure.Measurement, cell func(*measure.Measurement) string) []string {
	row := []string{name}
	for _, m := range all {
		row = append(row, cell(m))
	}
	return row
}

func figureRows(all []*measure.Measurement) [][]string {
	rows := [][]string{measuredRow("", all, (*measure.Measurement).Name)}
	for _, figure := range measuredFigures {
		var unscaled float64
		row := measuredRow(figure.name, all, func(m *measure.Measurement) string {
			value := figure.value(m)
			if m.Scaled == "" {
				unscaled = value
			}
			if change := math.Round(100 * (value/unscaled - 1)); unscaled > 0 && change != 0 {
				return fmt.Sprintf("%s (%+.0f%%)", figure.format(value), change)
			}
			return figure.format(value)
		})
		if len(all) == 1 {
			row = append(row, figure.meaning)
		}
		rows = append(rows, row)
	}
	return append(rows,
		measuredRow("bottleneck, short", all, func(m *measure.Measurement) string { return string(m.ShortBottleneck) }),
		measuredRow("bottleneck, long", all, func(m *measure.Measurement) string { return string(m.LongBottleneck) }),
	)
}

func balanceRows(all []*measure.Measurement) [][]string {
	var rows [][]string
	for i, balance := range all[0].Balances {
		row := measuredRow(
			fmt.Sprintf("%s <= %g", balance.Formula, balance.Limit),
			all,
			func(m *measure.Measurement) string {
				if m.Balances[i].Holds {
					return significant(m.Balances[i].Ratio) + " holds"
				}
				return significant(m.Balances[i].Ratio) + " FAILS"
			},
		)
		if len(all) == 1 {
			row = append(row, balance.Name)
		}
		rows = append(rows, row)
	}
	if len(all) > 1 {
		rows = append([][]string{measuredRow("", all, (*measure.Measurement).Name)}, rows...)
	}
	return rows
}

func signatureRows(curves []measure.Curve) [][]string {
	rows := [][]string{{"burst"}}
	for _, curve := range curves {
		row := []string{"delay " + curve.Delay.String()}
		for i := 0; i < len(curve.Points); i += 2 {
			row = append(row, curve.Points[i].Time.String())
			if len(rows) == 1 {
				rows[0] = append(rows[0], strconv.Itoa(curve.Points[i].Messages))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func sizeRows(sizes []measure.Size) [][]string {
	rows := [][]string{{"size", "o_s", "o_r", "g", "one way", "bandwidth", "bottleneck"}}
	for i, size := range sizes {
		if i%2 == 1 && i < len(sizes)-1 {
			continue
		}
		sending, receiving := "-", "-"
		if size.SendOverhead != nil {
			sending, receiving = size.SendOverhead.Time.String(), size.ReceiveOverhead.Time.String()
		}
		rows = append(rows, []string{
			units.Size(size.Bytes), sending, receiving, size.Gap.Time.String(), size.OneWay.Time.String(),
			significant(size.Bandwidth) + "MB/s", string(size.Bottleneck),
		})
	}
	return rows
}

// SignatureChart plots one machine's signature at each delay, or several machines' without delay.
func SignatureChart(result *measure.Result) Chart {
	chart := Chart{
		Title:    "LogP signature of " + result.Layer,
		Subtitle: "without delay; each curve starts at o_s and rises towards the larger of g and o_s + o_r",
		X:        Axis{Label: "requests in the burst", Log: true},
		Y:        TimeAxis("time for each request", false),
	}
	for _, m := range result.All() {
		chart.Series = append(chart.Series, signatureSeries(m.Name(), m.Signature[0]))
	}
	if result.Across != nil {
		chart.Subtitle = "without delay; " + result.Across.String()
	}
	if len(result.Compared) == 0 {
		chart.Title, chart.Series = chart.Title+" on "+result.Name(), nil
		chart.Subtitle = fmt.Sprintf("o_s %v, o_r %v, g %v, L %v", result.SendOverhead, result.ReceiveOverhead,
			result.Gap, result.Latency)
		for _, curve := range result.Signature {
			chart.Series = append(chart.Series, signatureSeries("delay "+curve.Delay.String(), curve))
		}
	}
	for _, point := range result.Signature[0].Points {
		chart.X.Ticks = append(chart.X.Ticks, Tick{float64(point.Messages), strconv.Itoa(point.Messages)})
	}
	return chart
}

func signatureSeries(name string, curve measure.Curve) Series {
	series := Series{Name: name}
	for _, point := range curve.Points {
		note := fmt.Sprintf("%v each for %s\n%s", point.Time, units.Count(point.Messages, "request"),
			point.Scenario.Command("tui"))
		series.Points = append(series.Points, XY{X: float64(point.Messages), Y: float64(point.Time), Note: note})
	}
	return series
}
