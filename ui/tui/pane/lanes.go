package pane

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"fabriclab/engine/trace"
	"fabriclab/ui/scene"
	"fabriclab/ui/tui/canvas"
)

// reasonMarks have letters, which stand in for the colours where there are none.
var reasonMarks = [trace.ReasonCount]mark{
	trace.Compute: {'■', canvas.Green}, trace.Overhead: {'o', canvas.Yellow}, trace.Copying: {'c', canvas.Magenta},
	trace.Polling: {'p', canvas.Orange}, trace.Noise: {'!', canvas.Red}, trace.NIC: {'─', canvas.Accent},
	trace.Wire: {'═', canvas.Blue}, trace.Latency: {'~', canvas.Violet}, trace.Queueing: {'q', canvas.Red},
	trace.NoCredit: {'x', canvas.Red},
}

// bars holds the glyphs of the reasons that share a colour.
var bars = map[trace.Reason]rune{trace.Noise: '░', trace.NoCredit: '▒'}

func reasonMark(reason trace.Reason, colour bool) mark {
	m := reasonMarks[reason]
	if colour {
		m.glyph = cmp.Or(bars[reason], '▇')
	}
	return m
}

var waitMark = mark{'·', canvas.Dim}

// painter draws the lanes of one frame.
type painter struct {
	log    *trace.Log
	cursor int
	// ahead is the first column that lies after the cursor.
	ahead int
	// steps and pieces hold the step, and the piece of the critical path, at the middle of each column.
	steps  []trace.Step
	pieces []*trace.Piece
	used   [trace.ReasonCount]bool
	waits  bool
	colour bool
	stuck  bool // the last waits go on for ever
}

func (t *Timeline) newPainter(log *trace.Log, s *Scene, v scene.Viewport) *painter {
	p := &painter{
		log:    log,
		cursor: columnOf(v, s.View.Time),
		ahead:  v.Columns,
		steps:  make([]trace.Step, v.Columns),
		stuck:  deadlocked(s),
		colour: s.Colour,
	}
	if t.Shared == nil && s.Step != s.Start {
		p.ahead = int(min(v.Column(s.View.Time), float64(v.Columns))) + 1
	}
	if s.Path != nil && !t.hidePath {
		p.pieces = make([]*trace.Piece, v.Columns)
	}
	for x := range v.Columns {
		middle := timeAt(v, float64(x)+0.5)
		if middle <= log.End() || p.stuck {
			p.steps[x] = log.StepAt(middle)
		}
		if p.pieces != nil {
			all := s.Path.Pieces
			i := sort.Search(len(all), func(i int) bool { return all[i].To > middle })
			if i < len(all) && all[i].From <= middle {
				p.pieces[x] = &all[i]
			}
		}
	}
	return p
}

func onPath(piece *trace.Piece) bool { return piece != nil }

func (p *painter) reason(reason trace.Reason) mark {
	p.used[reason] = true
	return reasonMark(reason, p.colour)
}

func (p *painter) put(a canvas.Area, x int, m mark, critical bool) {
	switch {
	case x < p.ahead:
	case p.colour && m.glyph != waitMark.glyph:
		m.style = canvas.Grey
	default:
		m.style = canvas.Dim
	}
	if critical && !p.colour {
		m.style |= canvas.Reverse
	}
	if x == p.cursor && (m.glyph == ' ' || m.glyph == waitMark.glyph) {
		m = mark{'│', canvas.Accent}
	}
	a.Set(x, 0, m.glyph, m.style)
}

func (p *painter) drawPath(label, a canvas.Area) {
	if p.pieces != nil {
		label.Text(1, 0, "path", canvas.Dim)
	}
	// The path starts where a transport's set-up ends.
	if first := slices.IndexFunc(p.pieces, onPath); first > len("set-up") {
		a.Text(0, 0, "set-up", canvas.Dim)
	} else {
		p.put(a, p.cursor, mark{glyph: ' '}, false)
	}
	for x, piece := range p.pieces {
		if piece != nil {
			p.put(a, x, p.reason(piece.Reason), true)
		}
	}
	if p.colour {
		p.numberPath(a)
	}
}

// numberPath writes a rank's number where the path comes to that rank, if it stays long enough to be read.
func (p *painter) numberPath(a canvas.Area) {
	for x := 0; x < len(p.pieces); {
		piece, start := p.pieces[x], x
		for x++; x < len(p.pieces) && piece != nil && p.pieces[x] != nil && p.pieces[x].Rank == piece.Rank; {
			x++
		}
		if piece == nil || x-start <= digits(piece.Rank)+1 {
			continue
		}
		style := reasonMarks[piece.Reason].style
		if start >= p.ahead {
			style = canvas.Grey
		}
		a.Text(start, 0, strconv.Itoa(piece.Rank), style|canvas.Reverse)
	}
}

// halves draws a CPU above its NIC in one cell.
func (p *painter) halves(a canvas.Area, x int, cpu, nic scene.Bin) {
	var above, below canvas.Style
	if cpu.Busy > 0 {
		above = p.reason(cpu.Reason).style
	}
	if nic.Busy > 0 {
		below = p.reason(nic.Reason).style
	}
	if x >= p.ahead {
		above, below = canvas.Grey, canvas.Faded
	}
	switch {
	case cpu.Busy == 0:
		a.Set(x, 0, '▄', below)
	case nic.Busy == 0:
		a.Set(x, 0, '▀', above)
	default:
		a.Set(x, 0, '▀', above.On(below))
	}
}

func (p *painter) drawLane(a canvas.Area, row scene.Row, lane lane) {
	for x := range a.W {
		bin := row.Busiest(x, lane.parts...)
		m, critical := mark{glyph: ' '}, !p.colour && p.pieces != nil && p.onLane(p.pieces[x], row, lane)
		switch {
		case critical:
			m = p.reason(p.pieces[x].Reason)
		case bin.Busy > 0 && p.colour && len(lane.parts) == int(trace.LaneCount):
			p.halves(a, x, row.Lanes[trace.CPU][x], row.Busiest(x, lane.parts[1:]...))
			continue
		case bin.Busy > 0:
			m = p.reason(bin.Reason)
		case lane.parts[0] == trace.CPU && p.waiting(row.FirstRank, p.steps[x]):
			m, p.waits = waitMark, true
		}
		p.put(a, x, m, critical)
	}
	if p.stuck && row.Ranks == 1 && lane.parts[0] == trace.CPU && p.waiting(row.FirstRank, p.log.Len()) {
		p.tellEndlessWait(a, row.FirstRank)
	}
}

// tellEndlessWait writes what a deadlocked rank waits for, where the wait is in sight and leaves room.
func (p *painter) tellEndlessWait(a canvas.Area, rank int) {
	const leastRoom = 12
	block := trace.Latest(p.log.States(rank, p.log.Len()))
	x := slices.IndexFunc(p.steps, func(step trace.Step) bool { return step >= block })
	x = max(x, p.cursor) + 2
	if x > 1 && p.steps[len(p.steps)-1] >= block && a.W-x >= leastRoom {
		a.Line(x, 0, canvas.Styled(canvas.Red, " "+p.log.Event(block).Text+" "))
	}
}

// onLane places a message's flight on the lane of the NIC that receives it.
func (p *painter) onLane(piece *trace.Piece, row scene.Row, lane lane) bool {
	if piece == nil || piece.Rank < row.FirstRank || piece.Rank >= row.FirstRank+row.Ranks {
		return false
	}
	part := trace.In
	if piece.Message == 0 && piece.Step > 0 {
		part = p.log.Event(piece.Step).Lane
	}
	return part >= lane.parts[0] && part <= lane.parts[len(lane.parts)-1]
}

func (p *painter) waiting(rank int, step trace.Step) bool {
	state := trace.Latest(p.log.States(rank, step))
	return state != 0 && p.log.Event(state).Kind == trace.Block
}

// legend names the marks in use, more tightly if it would pass a width.
func (p *painter) legend(width int) (legend canvas.Line) {
	for _, gap := range []string{"  ", " "} {
		legend = nil
		if !p.colour && slices.ContainsFunc(p.pieces, onPath) {
			legend = canvas.Styled(canvas.Reverse, "path").Add(canvas.Plain, gap)
		}
		name := func(m mark, meaning string) {
			legend = append(legend, m.span()).Add(canvas.Dim, gap[1:]+meaning+gap)
		}
		for reason, used := range p.used {
			if used {
				name(p.reason(trace.Reason(reason)), trace.Reason(reason).String())
			}
		}
		if p.waits {
			name(waitMark, "waits")
		}
		if legend.Width() <= width {
			break
		}
	}
	return legend
}
