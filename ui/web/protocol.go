package web

import (
	"fabriclab/engine/trace"
	"fabriclab/ui/report"
	"fabriclab/ui/scene"
)

// Request is one question or command from a page. The server only ever answers, so
// a page that is slow asks less often, and nothing piles up for it.
// static/protocol.js is generated from this type and Answer.
type Request struct {
	ID  int    `json:"id"`
	Ask string `json:"ask"` // a key of handlers

	// Seen and SeenRun are the versions of the State and the Run that a watching page has.
	Seen    int `json:"seen"`
	SeenRun int `json:"seen_run"`
	// Earlier asks about the run that is kept for comparison.
	Earlier  bool           `json:"earlier"`
	Viewport scene.Viewport `json:"viewport"`
	Step     trace.Step     `json:"step"`
	Link     int            `json:"link"`
	File     string         `json:"file"`
	Line     string         `json:"line"`
	// Aloud shows a command's answer to viewers too.
	Aloud bool   `json:"aloud"`
	Page  string `json:"page"`
	// Address is a scenario as the URL holds it. Against, if given, is the run to compare it with, or "" for none.
	Address string  `json:"address"`
	Against *string `json:"against,omitempty"`
	// Rewind goes back to the start of a run that is already open.
	Rewind bool   `json:"rewind"`
	Lab    string `json:"lab"`
	Check  int    `json:"check"`
	// Question names one of the Lab's, to which Line is the answer.
	Question string `json:"question"`
	// Lesson names one to open, at Stop or with 0 where it was left.
	Lesson string `json:"lesson"`
	Stop   int    `json:"stop"`
	// Text is to be saved over the Version of File that the page read. Run then opens the file's run, if another is open.
	Text    string `json:"text"`
	Version string `json:"version"`
	Run     bool   `json:"run"`
	// These describe a chart, over the scenario at Address.
	Programs []string `json:"programs"`
	Vary     []string `json:"vary"`
	Machines []string `json:"machines"`
	Layer    string   `json:"layer"`
}

// Answer has the ID of its Request, and the one thing that was asked for or an Error.
type Answer struct {
	ID         int            `json:"id,omitempty"`
	Error      string         `json:"error,omitempty"`
	Welcome    *Welcome       `json:"welcome,omitempty"`
	Run        *scene.Run     `json:"run,omitempty"`
	State      *scene.State   `json:"state,omitempty"`
	Board      *Board         `json:"board,omitempty"`
	Stop       *Stop          `json:"stop,omitempty"`
	Said       string         `json:"said,omitempty"`
	Sheet      *scene.Sheet   `json:"sheet,omitempty"`
	Event      *trace.Record  `json:"event,omitempty"`
	Sharers    []scene.Sharer `json:"sharers,omitempty"`
	More       bool           `json:"more,omitempty"` // than the Sharers that are given
	Graph      *scene.Graph   `json:"graph,omitempty"`
	Matrix     *scene.Matrix  `json:"matrix,omitempty"`
	Source     *Source        `json:"source,omitempty"`
	Editable   *Editable      `json:"editable,omitempty"`
	Document   *Document      `json:"document,omitempty"`
	Created    string         `json:"created,omitempty"` // the name of a new program
	Coursework *Coursework    `json:"coursework,omitempty"`
	Plot       *Plot          `json:"plot,omitempty"`
}

// Source is the text of a program's file.
type Source struct {
	File  string   `json:"file"`
	Lines []string `json:"lines"`
}

// Role is what a page may do.
type Role string

// The roles.
const (
	Controller Role = "controller"
	Viewer     Role = "viewer" // follows the cursor, and changes nothing
	Replay     Role = "replay" // an exported file
)

// Welcome is what a page needs once.
type Welcome struct {
	Role    Role     `json:"role"`
	Reasons []Reason `json:"reasons"`
	// Catalog is given to a controller alone.
	Catalog *Catalog `json:"catalog,omitempty"`
}

// Reason is one use of time, with its colour.
type Reason struct {
	Name   string `json:"name"`
	Colour string `json:"colour"`
}

// Catalog is what a controller can open and share.
type Catalog struct {
	report.Listing
	// Own are the runs whose files the command line named, and the new programs.
	Own      []OwnRun `json:"own"`
	Commands []Verb   `json:"commands"`
	// Fields are the entries of the form for a scenario.
	Fields []FormField `json:"fields"`
	// Page is where to start if the URL does not say.
	Page   string `json:"page"`
	Course bool   `json:"course"`
	// ViewURL is the view-only link. Local says that only this computer can open it.
	ViewURL string `json:"view_url"`
	Local   bool   `json:"local"`
}

// FormField is what the page's form needs of a scenario.Field.
type FormField struct {
	Key     string `json:"key"`
	Label   string `json:"label"`
	Unset   string `json:"unset"`
	Repeats bool   `json:"repeats"`
}

// OwnRun is a run of the user's own files.
type OwnRun struct {
	Program string `json:"program"`
	Address string `json:"address"`
}

// Verb is one command of the debugger's language.
type Verb struct {
	Usage string `json:"usage"`
	Help  string `json:"help"`
}

func welcome(role Role) *Welcome {
	w := &Welcome{Role: role}
	for reason := range trace.ReasonCount {
		w.Reasons = append(w.Reasons, Reason{reason.String(), report.Colours[reason]})
	}
	return w
}
