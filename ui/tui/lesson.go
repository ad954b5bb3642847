package tui

import (
	"fmt"
	"slices"
	"strings"

	"fabriclab/labs/lesson"
	"fabriclab/ui/report"
	"fabriclab/ui/tui/canvas"
	"fabriclab/ui/tui/pane"
)

const lessonHelp = `LESSON
enter      the next stop              m          back to this stop's moment
backspace  the stop before            1-4        answer a question
:lesson stop N goes to any stop, and :lesson close puts the lesson away.

`

// lessonVerb starts a line of the session that is a move of the player.
const lessonVerb = "lesson "

// tallScreen is the least height at which a stop can show all the panes.
const tallScreen = 34

// panesOf says where the terminal shows each of a lesson's panels.
var panesOf = map[lesson.Panel]int{
	lesson.Timeline: timelinePane, lesson.Rounds: timelinePane, lesson.Fabric: fabricPane, lesson.Source: sourcePane,
	lesson.Gauges: gaugesPane, lesson.Arrays: gaugesPane, lesson.Queues: gaugesPane, lesson.Events: eventsPane,
	lesson.Butterfly: gaugesPane, lesson.Choice: gaugesPane,
}

// guide shows a lesson's card under the run or the comparison, and takes the lesson's keys.
type guide struct {
	card   *lesson.Card
	scroll canvas.Scroll
	// away says that the student has left the stop. It stands still while the player moves.
	away bool
}

// card returns the present stop's, or nil on a screen without one. For a new one, it first arranges the screen.
func (a *app) card() *lesson.Card {
	if a.session == nil || a.screen == a.home {
		return nil
	}
	g, card := &a.session.guide, a.session.player.Card()
	if card != nil && card != g.card {
		g.scroll, g.away = canvas.Scroll{}, false
		run := newRunScreen(a)
		a.screen = run
		run.setFocus(panesOf[card.Panel])
		run.pictures.Show(string(card.Panel))
		if card.Panel == lesson.Queues {
			run.pictures.Show(string(lesson.Gauges))
		}
		run.maximised = !a.hasRoomForAllPanes(run.focus)
		if card.Panel == lesson.Compare {
			a.showCompare()
		}
	}
	g.card = card
	if card != nil && !a.session.player.Moving() {
		g.away = card.Away(a.session.Cursor())
	}
	return card
}

// hasRoomForAllPanes reports whether a stop's pane is still whole in its usual place among the others.
func (a *app) hasRoomForAllPanes(featured int) bool {
	mostRanks := 4
	if featured == gaugesPane {
		mostRanks = 2
	}
	fits := featured == timelinePane || a.session.Cursor().Recording.Plan.Ranks <= mostRanks
	return a.height >= tallScreen && fits
}

// lessonKey reports whether a lesson took the key.
func (a *app) lessonKey(key string) bool {
	card := a.card()
	if card == nil {
		return false
	}
	g := &a.session.guide
	move := map[string]string{"enter": "next", "backspace": "previous", "m": "return"}[key]
	switch {
	case len(key) == 1 && key >= "1" && int(key[0]-'0') <= len(card.Choices):
		move = "choose " + key
	case key == "enter" && card.IsLast() && card.Lesson.Following() == nil:
		a.leaveRun()
		return true
	case key == "esc" && a.session.player.Moving():
		a.session.player.Cancel()
		return true
	case key == "esc" && !a.session.Cursor().Playing && !g.away && card.Panel != lesson.Compare:
		a.leaveRun()
		return true
	case (key == "pgdown" || key == "pgup") && g.scroll.Overflows():
		return g.scroll.Key(key)
	case move == "":
		return false
	}
	a.session.do(lessonVerb + move)
	return true
}

func (a *app) lessonHints() (hints []hint) {
	card := a.card()
	switch {
	case card == nil:
		return nil
	case card.Choices != nil:
		hints = []hint{{fmt.Sprint("1-", len(card.Choices)), "answer", ""}, {"enter", "skip", "enter"}}
	case !card.IsLast():
		hints = []hint{{"enter", "next stop", "enter"}}
	case card.Lesson.Following() != nil:
		hints = []hint{{"enter", "next lesson", "enter"}}
	default:
		hints = []hint{{"enter", "home", "enter"}}
	}
	if card.Stop > 1 {
		hints = append(hints, hint{"backspace", "back", "backspace"})
	}
	return hints
}

// drawScreen draws the screen, and any lesson's card under it.
func (a *app) drawScreen(area canvas.Area) {
	card := a.card()
	if card == nil {
		a.screen.draw(area)
		return
	}
	const readable = 120
	g, lines := &a.session.guide, a.cardLines(card, min(area.W-2, readable))
	above, below := area.SplitTop(area.H - min(len(lines)+1, area.H/2))
	if card.Chart != nil && !g.away {
		chart, table := report.LessonChart(card.Chart)
		drawCaption(above, pane.Chart(drawBox(above, chart.Title, true), chart, table))
	} else {
		a.drawWithTimeline(above)
	}
	a.drawCardTitle(below.Row(0), card)
	text := below.Sub(1, 1, below.W-2, below.H-1)
	g.scroll.Draw(text, lines)
	if !g.scroll.Overflows() {
		a.offerChoices(text, card, lines)
	}
}

// drawWithTimeline gives the timeline the rows that a stop's own pane can spare, and any more to the fabric and the source.
func (a *app) drawWithTimeline(area canvas.Area) {
	const heading, border, rowsForRank, enough = 3, 2, 4, 22
	run, isRun := a.screen.(*runScreen)
	if !isRun || !run.maximised || run.focus == timelinePane {
		a.screen.draw(area)
		return
	}
	scene := a.session.look()
	ranks := len(scene.View.Ranks)
	spare := area.H - heading - min(rowsForRank*ranks, enough) - border
	if spare < run.timeline.Height(ranks, ranks+2) || len(scene.View.Findings) > 0 && area.H < tallScreen {
		run.draw(area)
		return
	}
	above, below := area.SplitTop(area.H - run.timeline.Height(ranks, spare) - border)
	const leastBox = 8
	needed := heading + run.pictures.Height(scene, above.H) + border
	if run.focus == gaugesPane && len(scene.View.Findings) == 0 && above.H-needed >= leastBox {
		var between canvas.Area
		above, between = above.SplitTop(needed)
		fabric, source := between.SplitLeft(between.W / 2)
		run.drawPane(fabric, scene, fabricPane)
		run.drawPane(source, scene, sourcePane)
	}
	run.draw(above)
	run.drawPane(below, scene, timelinePane)
}

func (a *app) drawCardTitle(row canvas.Area, card *lesson.Card) {
	row.Fill('━', canvas.Accent)
	right := canvas.Styled(canvas.Plain, " ")
	if a.session.guide.away {
		right = right.Add(canvas.Yellow|canvas.Bold, "m").Add(canvas.Yellow, " returns to the stop ")
		row.OnClick(func() { a.press("m") })
	} else {
		right = right.Add(canvas.Dim, card.Lesson.Title+" ")
	}
	title := canvas.Line{}.Addf(canvas.Accent|canvas.Reverse|canvas.Bold, " %d/%d ", card.Stop, len(card.Lesson.Stops)).
		Add(canvas.Accent|canvas.Bold, " "+card.Title+" ")
	if title.Width()+right.Width() < row.W || a.session.guide.away {
		row.Sub(0, 0, row.W-1, 1).Right(0, right)
	}
	row.Line(0, 0, title)
}

func (a *app) cardLines(card *lesson.Card, width int) []canvas.Line {
	var verdict canvas.Line
	switch {
	case card.Mistaken:
		verdict = canvas.Styled(canvas.Yellow|canvas.Bold, "✗ "+card.Verdict+" ")
	case card.Verdict != "":
		verdict = canvas.Styled(canvas.Green|canvas.Bold, "✓ "+card.Verdict+" ")
	}
	lines := append(verdict, markdown(card.Text).line(canvas.Plain)...).Wrap(width)
	if card.IsLast() && card.Lesson.Reference != "" {
		lines = append(lines, canvas.Paragraphs(canvas.Dim, card.Lesson.Reference, width)...)
	}
	if card.Choices == nil {
		return lines
	}
	lines = append(lines, markdown(card.Question).line(canvas.Accent|canvas.Bold).Wrap(width)...)
	var row canvas.Line
	for i := range card.Choices {
		choice := choiceLine(card, i)
		if row != nil && row.Width()+choice.Width()-len(choiceGap) > width {
			lines, row = append(lines, row.Wrap(width)...), nil
		}
		row = append(row, choice...)
	}
	return append(lines, row.Wrap(width)...)
}

const choiceGap = "   "

func choiceLine(card *lesson.Card, index int) canvas.Line {
	style := canvas.Plain
	if card.Chosen == index+1 {
		style |= canvas.Underline
	}
	return canvas.Styled(canvas.Accent|canvas.Reverse|canvas.Bold, fmt.Sprintf("[%d]", index+1)).
		Add(canvas.Plain, " ").Add(style, card.Choices[index]).Add(canvas.Plain, choiceGap)
}

// offerChoices lets the mouse answer, wherever the wrapping has put each choice.
func (a *app) offerChoices(area canvas.Area, card *lesson.Card, lines []canvas.Line) {
	for y, line := range lines {
		// A choice reaches as far as the next on its line.
		end := area.W
		for i, span := range slices.Backward(line) {
			if span.Style&canvas.Reverse != 0 && card.Choices != nil {
				start := line[:i].Width()
				area.Sub(start, y, end-start, 1).OnClick(func() { a.press(strings.Trim(span.Text, "[]")) })
				end = start
			}
		}
	}
}
