package course

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/course/sandbox"
)

// truthCheck makes a check of a question's truth.
const truthCheck = `def ask():
    %s
    note(json.encode(answer))
check("results", "the question", ask)
`

// answer is a recorded one.
type answer struct {
	// First is the answer that was given before any run had shown the truth.
	First string `json:"first"`
	Given string `json:"given"`
	// Truth is what the run gave, and Problem says why there is none.
	Truth   string `json:"truth,omitempty"`
	Problem string `json:"problem,omitempty"`
	Right   bool   `json:"right"`
	// Work is a digest of the files that were run.
	Work string `json:"work"`
}

// Question is one of a lab's, with the student's answer.
type Question struct {
	Name string `json:"name"`
	// Section is Predict or Measure.
	Section string   `json:"section"`
	Ask     string   `json:"ask"`
	Choices []string `json:"choices,omitempty"`
	Unit    string   `json:"unit,omitempty"`
	// The rest is empty until it has been answered.
	Given   string `json:"given,omitempty"`
	Right   bool   `json:"right"`
	Verdict string `json:"verdict,omitempty"`
}

// Questions lists a lab's questions. With an error, it lists them as if none had been answered.
func (c *Course) Questions(lab *pack.Lab) ([]Question, error) {
	c.recordsLock.Lock()
	records, err := c.readProgress()
	c.recordsLock.Unlock()
	list, work := []Question{}, digest(c.Work(lab).Files)
	for _, q := range lab.For(c.Student).Questions {
		shown := Question{Name: q.Name, Section: "Predict", Ask: input.OneLine(q.Predict + q.Measure), Choices: q.Choices}
		shown.Unit = q.Unit
		if q.Measure != "" {
			shown.Section = "Measure"
		}
		if a, answered := records[lab.ID].Answers[q.Name]; answered {
			shown.Given, shown.Right, shown.Verdict = a.Given, a.Right, a.verdict(q, work)
		}
		list = append(list, shown)
	}
	return list, err
}

func (a answer) verdict(q pack.Question, work string) string {
	if a.Problem != "" {
		return "Not checked, since the run failed: " + a.Problem + ". Answer again once it runs."
	}
	text := "The run gives: " + a.Truth + ". " + q.Why
	if a.Right {
		text = "Right. " + text
	}
	if q.Predict != "" && a.First != a.Given {
		text += " Your first answer was: " + a.First + "."
	}
	if q.Measure != "" && a.Work != work {
		text += " Your files have changed since."
	}
	return input.OneLine(text)
}

// Answer checks an answer against a run, and records it. The question is named or numbered from 1, and a choice is
// written out or lettered. The error may be a Warning.
func (c *Course) Answer(ctx context.Context, lab *pack.Lab, question, text string) (Question, error) {
	own := lab.For(c.Student)
	index, err := findQuestion(own, question)
	if err != nil {
		return Question{}, err
	}
	q, work := own.Questions[index], c.Work(lab)
	given, err := readAnswer(q, text)
	if err != nil {
		return Question{}, err
	}
	if q.Predict != "" {
		work = sandbox.Work{Files: own.Starters()}
	}
	a := answer{Given: describe(q, given), Work: digest(work.Files)}
	if truth, err := c.truth(ctx, own, q, work); err == nil {
		a.Truth, a.Right = describe(q, truth), agree(q, given, truth)
	} else {
		a.Problem, _, _ = strings.Cut(err.Error(), "\n")
	}
	if ctx.Err() != nil {
		return Question{}, ctx.Err()
	}
	warning := c.update(lab, func(r *record) {
		a.First = cmp.Or(r.Answers[q.Name].First, a.Given)
		answers := map[string]answer{}
		maps.Copy(answers, r.Answers)
		answers[q.Name], r.Answers = a, answers
	})
	list, _ := c.Questions(lab) // The warning has said it all.
	return list[index], warning
}

func findQuestion(lab *pack.Lab, name string) (int, error) {
	var names []string
	for i, q := range lab.Questions {
		if strings.EqualFold(q.Name, name) || name == strconv.Itoa(i+1) {
			return i, nil
		}
		names = append(names, strconv.Itoa(i+1))
	}
	if names == nil {
		return 0, fmt.Errorf("%s has no questions to answer", lab.ID)
	}
	return 0, input.Unknown("question", name, names)
}

// truth runs a question's truth on some work, as the lab's only check. It returns one of the choices, or a float64.
func (c *Course) truth(ctx context.Context, lab *pack.Lab, q pack.Question, work sandbox.Work) (truth any, err error) {
	asking := *lab
	asking.Groups = pack.UsualGroups
	body := strings.ReplaceAll(q.Truth, "\n", "\n    ")
	asking.Files = lab.Files.With(pack.Files{pack.Checks: fmt.Sprintf(truthCheck, body)})
	report, err := sandbox.Check(ctx, &asking, c.Student, work, c.Limits)
	switch {
	case err != nil:
		return nil, err
	case report.Problem != "":
		return nil, errors.New(report.Problem)
	case !report.Passed:
		return nil, errors.New(report.Checks[0].Failure.Got)
	}
	noted := report.Checks[0].Notes[len(report.Checks[0].Notes)-1]
	err = json.Unmarshal([]byte(noted), &truth)
	_, isNumber := truth.(float64)
	choice, _ := truth.(string)
	if err != nil || q.Choices == nil && !isNumber || q.Choices != nil && !slices.Contains(q.Choices, choice) {
		return nil, fmt.Errorf("the question's truth is %s, which is no answer to it", noted)
	}
	return truth, nil
}
