package lesson

import (
	"fmt"
	"weak"

	"fabriclab/engine/trace"
	"fabriclab/labs/debugger"
	"fabriclab/labs/experiment/measure"
	"fabriclab/labs/experiment/sweep"
)

// Card is what a stop says. Each arrival at a stop makes a new one, which never changes.
type Card struct {
	Lesson *Lesson `json:"lesson"`
	// Stop counts from 1, and Visit counts the player's arrivals.
	Stop  int    `json:"stop"`
	Visit int    `json:"visit"`
	Title string `json:"title"`
	Panel Panel  `json:"panel"`
	// Verdict settles the question of the stop before, if it had one. Mistaken says that the student chose wrongly.
	Verdict  string `json:"verdict"`
	Mistaken bool   `json:"mistaken"`
	// Text and Question are Markdown.
	Text     string   `json:"text"`
	Question string   `json:"question"`
	Choices  []string `json:"choices,omitempty"`
	// Chosen is the student's earlier choice here, from 1, or 0.
	Chosen int      `json:"chosen"`
	Chart  *Plotted `json:"-"`

	// recording is weak, since a handout keeps every stop's card, and the traces of all its runs may not fit in memory.
	recording         weak.Pointer[debugger.Recording]
	step              trace.Step
	position, command string
}

// Plotted is the data of a stop's chart: a sweep or a measurement.
type Plotted struct {
	Sweep    *sweep.Sweep
	Measured *measure.Result
	// Balances asks for those of the measurement, in place of its LogP values.
	Balances bool
}

// IsLast reports whether the lesson ends here.
func (c *Card) IsLast() bool { return c.Stop == len(c.Lesson.stops) }

// Away reports whether a cursor has left the stop.
func (c *Card) Away(cursor debugger.Cursor) bool {
	return cursor.Recording != c.recording.Value() || cursor.Step != c.step
}

// Position tells the event at which the stop stands.
func (c *Card) Position() string { return c.position }

// Command returns the shell command that opens the stop's run.
func (c *Card) Command() string { return c.command }

// verdict sets a choice, or 0 for none, against the stop's answer.
func (s *stop) verdict(chosen int) (text string, mistaken bool) {
	if s.choices == nil {
		return "", false
	}
	right := s.choices[s.answer-1]
	switch chosen {
	case 0:
		return fmt.Sprintf("The answer is “%s”.", right), false
	case s.answer:
		return fmt.Sprintf("Right: “%s”.", right), false
	}
	return fmt.Sprintf("No, it is “%s”.", right), true
}
