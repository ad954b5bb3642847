package tui

import (
	"fabriclab/engine/trace"
	"fabriclab/labs/debugger"
	"fabriclab/ui/tui/canvas"
	"fabriclab/ui/tui/pane"
)

const compareHelp = `Both runs share one time axis and one cursor. Each counts from the end of its set-up.

→ ←  L H   move by an event of this run, or by a stretch of time
space      play, pause
↓ ↑        select a rank
+ - 0 . ,  zoom in, out, to fit; pan
a  x       group the ranks; hide the critical path
s          set and rerun: this run then becomes the earlier one
esc  C     back to the run`

// compareScreen shows the earlier run and the present one on one time axis.
type compareScreen struct {
	*app
	from      screen
	axis      pane.Axis
	scale     pane.Scale
	timelines [2]pane.Timeline
}

func (a *app) showCompare() {
	if a.session.Cursor().Earlier == nil {
		a.complain(debugger.ErrNoEarlierRun)
	} else if _, showing := a.screen.(*compareScreen); !showing {
		c := &compareScreen{app: a, from: a.screen}
		c.timelines = [2]pane.Timeline{{Axis: &c.axis, Shared: &c.scale}, {Axis: &c.axis, Shared: &c.scale}}
		a.screen = c
	}
}

func (c *compareScreen) help() string { return compareHelp }

func (c *compareScreen) hints() []hint {
	return []hint{
		{"esc", "back", "esc"},
		{"s", "set", "s"},
		{"←→", "step", "right"},
		{"↑↓", "rank", "down"},
		{"+-", "zoom", "+"},
		{"q", "quit", "q"},
		{":", "command", ":"},
	}
}

func (c *compareScreen) key(key string) {
	switch {
	case key == "esc" || key == "C":
		c.screen = c.from
	case key == "s":
		c.session.ask("set ")
	case c.axis.Key(key) || c.timelines[1].Key(key, c.session.look()):
	case c.timelines[0].Adjust(key):
		c.timelines[1].Adjust(key)
	default:
		c.session.key(key, &c.axis)
	}
}

// earlierScene shows the earlier run at the present one's time.
func (c *compareScreen) earlierScene(now *pane.Scene) *pane.Scene {
	then := &pane.Scene{Cursor: now.Cursor, Path: c.session.paths[now.Earlier], Colour: now.Colour, Do: now.Do}
	then.Recording, then.Rank = now.Earlier, min(now.Rank, now.Earlier.Plan.Ranks-1)
	then.Lag, then.Step = now.Recording.Setup()-now.Earlier.Setup(), now.Earlier.Start()
	if now.Step > now.Start {
		then.Recording.Read(func(log *trace.Log) { then.Step = log.StepAt(now.View.Time - then.Lag) })
	}
	then.View = then.Recording.View(then.Step, then.Rank)
	then.View.Time = now.View.Time - then.Lag
	return then
}

func (c *compareScreen) draw(area canvas.Area) {
	now := c.session.look()
	if now.Earlier == nil { // A lesson or the page has opened another run.
		c.screen = c.from
		c.screen.draw(area)
		return
	}
	scenes := [2]*pane.Scene{c.earlierScene(now), now}
	drawHeader(area.Row(0),
		canvas.Styled(canvas.Bold, "Compare  ").Add(canvas.Accent|canvas.Bold, now.Recording.Verdict(now.Earlier)), nil)
	c.session.drawPosition(area.Row(1), now)
	c.scale = pane.Scale{Ranks: max(now.Recording.Plan.Ranks, now.Earlier.Plan.Ranks)}
	for _, scene := range scenes {
		scene.Recording.Read(
			func(log *trace.Log) { c.scale.Length = max(c.scale.Length, log.End()-scene.Recording.Setup()) })
	}
	_, body := area.SplitTop(2)
	const splitRows = 1
	height := min(c.timelines[0].Height(c.scale.Ranks, body.H/2-splitRows-2)+splitRows+2, body.H/2)
	for i, scene := range scenes {
		box := body.Sub(0, i*height, body.W, height)
		inside := drawBox(box,
			[]string{"Earlier: ", "Now: "}[i]+scene.Recording.Distinction(scenes[1-i].Recording), i == 1)
		box.Sub(0, 0, box.W-2, 1).Right(0, canvas.Styled(canvas.Bold, " "+scene.Recording.Outcome()+" "))
		plot, split := inside.SplitTop(inside.H - splitRows)
		caption := c.timelines[i].Draw(plot, scene)
		if scene.Path != nil {
			var bar canvas.Line
			x := split.Text(1, 0, "by cause ", canvas.Dim)
			bar, caption = pane.Split(scene, c.scale.Length, split.W-x)
			split.Line(x, 0, bar)
		}
		drawCaption(box, caption)
	}
	if _, rest := body.SplitTop(2 * height); scenes[0].Path != nil && now.Path != nil {
		drawChanges(rest, *scenes[0].Path, *now.Path)
	}
}

// drawChanges sets two critical paths side by side, if there is room for all their causes.
func drawChanges(area canvas.Area, earlier, now trace.Path) {
	const columns, border = "%-14v %12v %12v %12v", 2
	lines := []canvas.Line{canvas.Line{}.Addf(canvas.Bold, columns, "cause", "earlier", "now", "change")}
	for reason := range trace.ReasonCount {
		before, after := earlier.Split[reason], now.Split[reason]
		style, change := canvas.Plain, ""
		switch {
		case before+after == 0:
			continue
		case after < before:
			style, change = canvas.Green, "-"+(before-after).String()
		case after > before:
			style, change = canvas.Red, "+"+(after-before).String()
		}
		lines = append(lines, canvas.Line{}.Addf(style, columns, reason, before, after, change))
	}
	if box, _ := area.SplitTop(len(lines) + border); box.H == len(lines)+border {
		drawBox(box, "The critical paths", false).Lines(lines)
	}
}
