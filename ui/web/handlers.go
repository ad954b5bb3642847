package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/internal/input"
	"fabriclab/labs/debugger"
	"fabriclab/labs/scenario"
	"fabriclab/ui/report"
	"fabriclab/ui/scene"
)

// Bounds on a viewport, and the most spans that a sheet gives one by one.
const (
	maxColumns  = 2048
	maxRows     = 256
	sheetDetail = 3000
)

// handler answers one kind of Request.
type handler struct {
	answer func(client, context.Context, Request) (Answer, error)
	// forViewers marks the few that change nothing and tell only of the run on the screen.
	forViewers bool
	// ordered ones are carried out one after another.
	ordered bool
}

var handlers = map[string]handler{
	"welcome":    {answer: client.welcome, forViewers: true},
	"ping":       {answer: client.ping, forViewers: true},
	"sheet":      {answer: fromLog(sheet), forViewers: true},
	"event":      {answer: fromLog(event), forViewers: true},
	"link":       {answer: fromLog(sharers), forViewers: true},
	"graph":      {answer: fromLog(graph), forViewers: true},
	"matrix":     {answer: fromLog(matrix), forViewers: true},
	"source":     {answer: client.source, forViewers: true},
	"command":    {answer: client.command, ordered: true},
	"open":       {answer: client.open, ordered: true},
	"learn":      {answer: client.learn, ordered: true},
	"visit":      {answer: client.visit, ordered: true},
	"editable":   {answer: client.editable},
	"read":       {answer: onDocument((*Session).read)},
	"save":       {answer: onDocument((*Session).save)},
	"create":     {answer: client.create},
	"show":       {answer: client.show},
	"pause":      {answer: client.pause},
	"sweep":      {answer: client.sweep},
	"measure":    {answer: client.measure},
	"stop":       {answer: client.stopChart},
	"coursework": {answer: inLab(nil)},
	"check":      {answer: inLab((*Session).check)},
	"hint":       {answer: inLab((*Session).hint), ordered: true},
	"replay":     {answer: inLab((*Session).replay), ordered: true},
	"look":       {answer: inLab((*Session).look), ordered: true},
	"answer":     {answer: inLab((*Session).answerQuestion)},
	"try":        {answer: inLab((*Session).try), ordered: true},
}

// answer returns an encoded Answer without its ID, or nil if the page has gone.
func (c client) answer(ctx context.Context, request Request) []byte {
	h, known := handlers[request.Ask]
	switch {
	case ctx.Err() != nil:
		return nil
	case request.Ask == "watch":
		return c.session.feed.await(ctx, request.Seen, request.SeenRun)
	case request.Ask == "refresh" && c.role == Controller:
		c.session.feed.publish()
		return c.session.feed.await(ctx, 0, request.SeenRun)
	case !known:
		return refusal(fmt.Errorf("unknown request %s", input.Quote(request.Ask)))
	case c.role != Controller && !h.forViewers:
		return refusal(errors.New("this link is view-only"))
	}
	answer, err := h.answer(c, ctx, request)
	if err != nil {
		return refusal(err)
	}
	return encode(answer)
}

func (c client) welcome(context.Context, Request) (Answer, error) {
	s, w := c.session, welcome(c.role)
	if c.role != Controller {
		return Answer{Welcome: w}, nil
	}
	listing, err := report.List()
	w.Catalog = &Catalog{
		Listing: listing,
		Page:    cmp.Or(s.options.Page, "run"),
		Course:  s.options.Course != nil,
		ViewURL: s.ViewURL,
		Local:   s.local,
	}
	for _, f := range scenario.Fields {
		if f.Label != "" {
			w.Catalog.Fields = append(w.Catalog.Fields, FormField{f.Key, f.Label, f.Unset, f.Repeats()})
		}
	}
	w.Catalog.Lessons = s.player.Lessons
	w.Catalog.Own = []OwnRun{}
	for _, named := range s.debugger.Named() {
		if own := (OwnRun{named.Program, named.Address()}); len(named.Files()) > 0 && !slices.Contains(w.Catalog.Own, own) {
			w.Catalog.Own = append(w.Catalog.Own, own)
		}
	}
	for _, file := range s.ownPrograms() {
		if !slices.ContainsFunc(w.Catalog.Own, func(own OwnRun) bool { return own.Program == file }) {
			run, _ := s.ownRun(file) // Without its comment's flags, it still runs.
			w.Catalog.Own = append(w.Catalog.Own, OwnRun{file, run.Address()})
		}
	}
	for _, command := range debugger.Commands() {
		w.Catalog.Commands = append(w.Catalog.Commands, Verb{command.Usage, command.Help})
	}
	return Answer{Welcome: w}, err
}

func (c client) command(ctx context.Context, request Request) (Answer, error) {
	d := c.session.debugger
	said, err := d.ExecuteGuarded(ctx, request.Line, c.session.guard)
	said = d.Remark(said)
	c.session.feed.write(func(b *Board) {
		b.Said = ""
		if request.Aloud && said != debugger.RerunRemark {
			b.Said = said
		}
	})
	return Answer{Said: said}, err
}

func (client) ping(context.Context, Request) (Answer, error) { return Answer{}, nil }

func (c client) visit(ctx context.Context, request Request) (Answer, error) {
	c.session.debugger.Visit(ctx, request.Step)
	return Answer{}, nil
}

func (c client) pause(context.Context, Request) (Answer, error) {
	c.session.player.Cancel()
	c.session.debugger.Interrupt()
	return Answer{}, nil
}

// source gives only files that the trace names at a step, so a page cannot ask for any other.
func (c client) source(_ context.Context, request Request) (Answer, error) {
	cursor := c.session.debugger.Cursor()
	view := cursor.Recording.View(min(max(request.Step, 0), cursor.Recording.Len()), cursor.Rank)
	named := slices.ContainsFunc(view.Stack, func(f trace.Frame) bool { return f.File == request.File }) ||
		slices.ContainsFunc(view.Ranks,
			func(r debugger.RankView) bool { return r.Place != nil && r.Place.File == request.File })
	if first := cursor.Recording.FirstLine(cursor.Rank); !named && (first == nil || first.File != request.File) {
		return Answer{}, fmt.Errorf("no rank is in %s", input.Quote(request.File))
	}
	return Answer{Source: &Source{request.File, cursor.Recording.SourceLines(request.File)}}, nil
}

// logQuery is a question about one recording. The path is empty until the run has ended.
type logQuery func(*trace.Log, trace.Path, Request) (Answer, error)

func fromLog(ask logQuery) func(client, context.Context, Request) (Answer, error) {
	return func(c client, _ context.Context, request Request) (answer Answer, err error) {
		cursor := c.session.debugger.Cursor()
		recording := cursor.Recording
		if request.Earlier {
			recording = cursor.Earlier
			if recording == nil {
				return Answer{}, debugger.ErrNoEarlierRun
			}
		}
		var path trace.Path
		if recording.Result() != nil {
			path = recording.CriticalPath()
		}
		recording.Read(func(log *trace.Log) {
			request.Step = min(max(request.Step, 0), log.Len())
			answer, err = ask(log, path, request)
		})
		return answer, err
	}
}

func sheet(log *trace.Log, path trace.Path, request Request) (Answer, error) {
	v := request.Viewport
	if v.From < 0 || v.To <= v.From || v.To > 2*engine.Horizon || v.Columns < 1 || v.Rows < 1 || v.FirstRank < 0 {
		return Answer{}, errors.New("the viewport is empty")
	}
	v.Columns, v.Rows = min(v.Columns, maxColumns), min(v.Rows, maxRows)
	v.FirstRank, v.RanksPerRow = min(v.FirstRank, log.Ranks()-1), min(v.RanksPerRow, log.Ranks())
	return Answer{Sheet: new(scene.NewSheet(log, v, sheetDetail, path))}, nil
}

func event(log *trace.Log, _ trace.Path, request Request) (Answer, error) {
	if request.Step == 0 {
		return Answer{}, errors.New("steps count from 1")
	}
	return Answer{Event: new(log.Record(request.Step, log.Event(request.Step)))}, nil
}

func sharers(log *trace.Log, _ trace.Path, request Request) (Answer, error) {
	sharers, more := scene.Sharers(log, request.Link, request.Step)
	return Answer{Sharers: sharers, More: more}, nil
}

func graph(log *trace.Log, _ trace.Path, _ Request) (Answer, error) {
	return Answer{Graph: new(scene.Rounds(log))}, nil
}

func matrix(log *trace.Log, _ trace.Path, request Request) (Answer, error) {
	return Answer{Matrix: new(scene.Traffic(log, request.Step))}, nil
}
