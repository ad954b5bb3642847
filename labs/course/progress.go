package course

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"fabriclab/engine/input"
	"fabriclab/labs/course/pack"
)

type progress struct {
	Format int               `json:"format"`
	Labs   map[string]record `json:"labs"`
}

type record struct {
	Score  float64 `json:"score"`
	Passed bool    `json:"passed"`
	Hints  int     `json:"hints"`
	// Work is a digest of the files that were checked, and empty before the first check.
	Work string `json:"work,omitempty"`
}

// State is where a student stands with a lab.
type State string

// The states of a lab.
const (
	NotStarted State = "not started"
	Edited     State = "edited since its last check"
	Failing    State = "in progress"
	Done       State = "done"
)

// Status is one lab with its progress.
type Status struct {
	Lab        *pack.Lab `json:"-"`
	ID         string    `json:"lab"`
	Title      string    `json:"title"`
	State      State     `json:"state"`
	Score      float64   `json:"score"`
	HintsShown int       `json:"hints_shown"`
	Hints      int       `json:"hints"`
}

// Status lists the labs in order.
func (c *Course) Status() ([]Status, error) {
	p, err := c.readProgress()
	if err != nil {
		return nil, err
	}
	var list []Status
	for _, lab := range c.Pack.Labs {
		r, state := p.Labs[lab.ID], Failing
		switch now := digest(c.Work(lab).Files); {
		case now == digest(lab.For(c.Student).Starters()) && r.Work != now:
			state = NotStarted
		case now != r.Work:
			state = Edited
		case r.Passed:
			state = Done
		}
		list = append(list, Status{lab, lab.ID, lab.Title, state, r.Score, min(r.Hints, len(lab.Hints)), len(lab.Hints)})
	}
	return list, nil
}

// Next returns the first lab that is not done, or nil.
func (c *Course) Next() (*pack.Lab, error) {
	next, err := c.NextFrom(nil)
	return next.Lab, err
}

// NextFrom returns the first lab that is not done, looking from a lab on and then round; from may be nil.
// When all are done, its Lab is nil.
func (c *Course) NextFrom(from *pack.Lab) (Status, error) {
	list, err := c.Status()
	for i := range list {
		if status := list[(i+max(0, slices.Index(c.Pack.Labs, from)))%len(list)]; status.State != Done {
			return status, nil
		}
	}
	return Status{}, err
}

// Hint reveals one more of a lab's hints, and returns all that have been revealed.
func (c *Course) Hint(lab *pack.Lab) (shown []string, err error) {
	hints := lab.For(c.Student).Hints
	err = c.update(lab, func(r *record) {
		r.Hints = min(max(r.Hints, 0)+1, len(hints))
		shown = hints[:r.Hints]
	})
	return shown, err
}

func digest(files pack.Files) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", files)))[:16]
}

func (c *Course) readProgress() (progress, error) {
	file := filepath.Join(c.Dir, progressFile)
	p := progress{Format: pack.Format}
	text, err := input.ReadFile(file)
	if err == nil {
		if err = json.Unmarshal([]byte(text), &p); err != nil {
			err = input.Errorf(file, 0, "is damaged (%v); delete it, and `lab course check` works your progress out again", err)
		}
	}
	if p.Labs == nil {
		p.Labs = map[string]record{}
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = pack.CheckFormat(file, p.Format)
	}
	return p, err
}

// updating keeps labs that are checked at the same time from undoing each other's records.
var updating sync.Mutex

func (c *Course) update(lab *pack.Lab, change func(*record)) error {
	updating.Lock()
	defer updating.Unlock()
	p, err := c.readProgress()
	if err != nil {
		return err
	}
	r := p.Labs[lab.ID]
	change(&r)
	p.Labs[lab.ID] = r
	text, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	return pack.Replace(filepath.Join(c.Dir, progressFile), string(text)+"\n")
}
