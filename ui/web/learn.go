package web

import (
	"context"

	"fabriclab/labs/debugger"
	"fabriclab/labs/lesson"
	"fabriclab/ui/report"
	"fabriclab/ui/scene"
)

// Stop is a lesson's card, as the page draws it.
type Stop struct {
	lesson.Card
	TextProse     scene.Prose `json:"text_prose"`
	QuestionProse scene.Prose `json:"question_prose"`
	Plot          *Plot       `json:"plot,omitempty"`
	// Following is the title of the lesson that comes next, if any.
	Following string `json:"following"`
	// Away says that the cursor has left the stop.
	Away bool `json:"away"`
}

// stopAt returns the player's card beside a cursor, or nil. The caller holds the mutex.
func (f *feed) stopAt(cursor debugger.Cursor) *Stop {
	card := f.player.Card()
	if card == nil {
		return nil
	}
	if f.stop.Visit != card.Visit {
		f.stop = Stop{Card: *card, TextProse: scene.ReadMarkdown(card.Text), QuestionProse: scene.ReadMarkdown(card.Question)}
		if following := card.Lesson.Following(); following != nil {
			f.stop.Following = following.Title
		}
		if card.Chart != nil {
			f.stop.Plot = plotOfStop(card.Chart)
		}
	}
	if !f.player.Moving() {
		f.stop.Away = card.Away(cursor)
	}
	return new(f.stop)
}

func plotOfStop(plotted *lesson.Plotted) *Plot {
	chart, table := report.LessonChart(plotted)
	if plotted.Sweep != nil {
		return plot(chart, sweptRuns(plotted.Sweep), table)
	}
	return plot(chart, measuredRuns(plotted.Measured), table)
}

// learn opens the lesson that a request names, or else makes the move on its line.
func (c client) learn(ctx context.Context, request Request) (Answer, error) {
	if request.Lesson != "" {
		return Answer{}, c.session.player.Open(ctx, request.Lesson, request.Stop)
	}
	return Answer{}, c.session.player.Do(ctx, request.Line)
}
