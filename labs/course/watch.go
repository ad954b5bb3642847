package course

import (
	"context"
	"fmt"
	"time"

	"fabriclab/labs/course/pack"
)

// settling is how often Watch looks, and so how long a save must have stood still.
const settling = 150 * time.Millisecond

// Watch calls changed for the first lab at once, and then for each of the labs whose files are saved.
// It compares contents, so it misses neither a save by renaming nor one made during a check.
func (c *Course) Watch(ctx context.Context, first *pack.Lab, labs []*pack.Lab, changed func(*pack.Lab) error) error {
	look := func(lab *pack.Lab) string {
		work := c.Work(lab)
		return fmt.Sprint(digest(work.Files), work.Problem, work.Notes)
	}
	checked, seen := map[*pack.Lab]string{}, map[*pack.Lab]string{}
	for _, lab := range labs {
		checked[lab] = look(lab)
	}
	if err := changed(first); err != nil {
		return err
	}
	for ticks := time.Tick(settling); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		for _, lab := range labs {
			now := look(lab)
			if now != checked[lab] && now == seen[lab] {
				checked[lab] = now
				if err := changed(lab); err != nil {
					return err
				}
			}
			seen[lab] = now
		}
	}
}
