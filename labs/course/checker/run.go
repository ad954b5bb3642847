package checker

import (
	"errors"
	"maps"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/internal/input"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/scenario"
)

// run is a finished run, as a script sees it.
type run struct {
	suite  *Suite
	result *scenario.Result
	// globals holds the driver's, for each rank that finished. After explore it is nil until asked for.
	globals map[int]starlark.StringDict
	// native is set for a C, C++ or Python program, and written holds the files that it made or changed.
	native  *nativeRun
	written pack.Files
}

func (r *run) String() string        { return "<run of " + r.result.Plan.Program.Name + ">" }
func (r *run) Type() string          { return "run" }
func (r *run) Freeze()               {}
func (r *run) Truth() starlark.Bool  { return true }
func (r *run) Hash() (uint32, error) { return 0, errors.New("unhashable: run") }

// AttrNames implements starlark.HasAttrs.
func (r *run) AttrNames() []string {
	return []string{
		"bytes",
		"computed_ns",
		"events",
		"files",
		"findings",
		"finish_ns",
		"links",
		"messages",
		"metrics",
		"output",
		"sent",
		"status",
		"stdout",
		"time_ns",
		"values",
	}
}

// Attr implements starlark.HasAttrs.
func (r *run) Attr(name string) (starlark.Value, error) {
	switch result := r.result; name {
	case "status":
		return starlark.String(result.Status), nil
	case "time_ns":
		return nanoseconds(result.Time), nil
	case "finish_ns":
		return list(result.Finish, nanoseconds), nil
	case "computed_ns":
		return list(result.Computed, nanoseconds), nil
	case "output":
		return starlark.String(r.output()), nil
	case "stdout":
		return list(result.Stdout, func(text string) starlark.Value { return starlark.String(text) }), nil
	case "files":
		files := new(starlark.Dict)
		for _, name := range r.written.Names() {
			_ = files.SetKey(starlark.String(name), starlark.String(r.written[name])) // Strings always hash.
		}
		return files, nil
	case "messages":
		return integer(result.Messages), nil
	case "bytes":
		return integer(result.Bytes), nil
	case "metrics":
		metrics := new(starlark.Dict)
		for _, name := range slices.Sorted(maps.Keys(result.Metrics)) {
			_ = metrics.SetKey(starlark.String(name), starlark.Float(result.Metrics[name])) // Strings always hash.
		}
		return metrics, nil
	case "findings":
		return list(result.Findings, func(f trace.Finding) starlark.Value {
			return record(
				"finding",
				starlark.StringDict{
					"kind":    starlark.String(f.Kind),
					"message": starlark.String(f.Message),
					"ranks":   list(f.Ranks, integer),
				},
			)
		}), nil
	case "values":
		return builtin(name, r.values), nil
	case "events":
		return builtin(name, r.events), nil
	case "sent":
		return r.sent()
	case "links":
		return r.links()
	}
	return nil, nil
}

func nanoseconds(t engine.Time) starlark.Value    { return starlark.Float(t.Nanoseconds()) }
func integer[T ~int | ~int32](n T) starlark.Value { return starlark.MakeInt(int(n)) }

func record(kind string, fields starlark.StringDict) starlark.Value {
	return starlarkstruct.FromStringDict(starlark.String(kind), fields)
}

func list[T any](items []T, convert func(T) starlark.Value) starlark.Value {
	values := make([]starlark.Value, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return starlark.NewList(values)
}

// log returns the trace, and reruns for what was not kept. Runs repeat exactly.
func (r *run) log() (*trace.Log, error) {
	if r.native != nil && r.result.Log == nil {
		return nil, errors.New("the trace of an order that failed is not kept")
	}
	if r.result.Log == nil || r.globals == nil {
		recorded, err := r.suite.execute(r.result.Plan.Scenario, true)
		if err != nil {
			return nil, err
		}
		r.result.Log, r.globals = recorded.result.Log, recorded.globals
	}
	return r.result.Log, nil
}

// values lists a global of the driver by rank, with None where a rank has none.
func (r *run) values(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var name string
	err := starlark.UnpackArgs("values", args, kwargs, "name", &name)
	if err == nil && r.globals == nil {
		_, err = r.log()
	}
	values := make([]starlark.Value, r.result.Plan.Ranks)
	for rank := range values {
		values[rank] = r.globals[rank][name]
		if values[rank] == nil {
			values[rank] = starlark.None
		}
	}
	return starlark.NewList(values), err
}

// since counts as the run's own times do, from the end of its set-up.
func (r *run) since(t engine.Time) starlark.Value { return nanoseconds(t - r.result.Setup) }

func (r *run) sent() (starlark.Value, error) {
	log, err := r.log()
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(slices.Clone(log.Messages(log.Len())), func(m trace.Message) bool {
		return m.Protocol || log.TimeOf(m.Sent) < r.result.Setup
	})
	return list(own, func(m trace.Message) starlark.Value {
		return record("message", starlark.StringDict{
			"source": integer(m.Source), "target": integer(m.Target), "tag": integer(m.Tag), "size": integer(m.Size),
			"label": starlark.String(m.Label), "phase": starlark.String(m.Phase), "hops": integer(len(m.Hops)),
			"depart_ns": r.since(m.Depart), "arrive_ns": r.since(m.Arrive),
		})
	}), nil
}

func (r *run) links() (starlark.Value, error) {
	log, err := r.log()
	if err != nil {
		return nil, err
	}
	var links []starlark.Value
	for id, use := range log.UsedLinks(log.Len()) {
		links = append(links,
			record("link", starlark.StringDict{"name": starlark.String(log.LinkName(id)), "bytes": integer(use.Bytes)}))
	}
	return starlark.NewList(links), nil
}

func (r *run) events(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	kind, rank := "", trace.None
	if err := starlark.UnpackArgs("events", args, kwargs, "kind", &kind, "rank?", &rank); err != nil {
		return nil, err
	}
	wanted := slices.Index(trace.KindNames, kind)
	if wanted < 0 {
		return nil, input.Unknown("kind of event", kind, trace.KindNames)
	}
	log, err := r.log()
	if err != nil {
		return nil, err
	}
	var events []starlark.Value
	for step := trace.Step(1); step <= log.Len(); step++ {
		if e := log.Event(step); int(e.Kind) == wanted && (rank == trace.None || int(e.Rank) == rank) {
			events = append(events, r.event(log, step, e))
		}
	}
	return starlark.NewList(events), nil
}

func (r *run) event(log *trace.Log, step trace.Step, e *trace.Event) starlark.Value {
	var place trace.Place
	if e.Place != nil {
		place = *e.Place
	}
	fields := starlark.StringDict{
		"step":   integer(step),
		"rank":   integer(e.Rank),
		"peer":   integer(e.Peer),
		"tag":    integer(e.Tag),
		"size":   integer(e.Size),
		"at_ns":  r.since(e.At),
		"end_ns": r.since(e.End),
		"text":   starlark.String(e.Text),
		"reason": starlark.String(e.Reason.String()),
		"file":   starlark.String(place.File),
		"line":   integer(place.Line),
	}
	if e.Kind == trace.Change {
		gauge := log.Gauge(e.Unit)
		value, _ := gauge.Value(step)
		fields["gauge"], fields["value"] = starlark.String(gauge.Name), integer(value)
	}
	return record("event", fields)
}
