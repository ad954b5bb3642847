package report

import (
	"encoding/json"
	"io"

	"fabriclab/engine/trace"
)

// StreamEvents makes a log write each event as a line of JSON. The function that
// it returns gives the first write error, after which nothing more is written.
func StreamEvents(log *trace.Log, w io.Writer) (failure func() error) {
	var err error
	encoder := json.NewEncoder(w)
	log.Sink = func(step trace.Step, e *trace.Event) {
		if err == nil {
			err = encoder.Encode(log.Record(step, e))
		}
	}
	return func() error { return err }
}
