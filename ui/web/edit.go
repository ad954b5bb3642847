package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fabriclab/examples"
	"fabriclab/internal/input"
	"fabriclab/internal/safefile"
	"fabriclab/labs/course/pack"
	script "fabriclab/labs/lang/starlark"
	"fabriclab/labs/scenario"
)

// scratchFolder begins the names of the programs that have no file.
const scratchFolder = "new"

func (c client) editable(context.Context, Request) (Answer, error) {
	editable := &Editable{Files: c.session.editable(), Examples: listExamples()}
	if at := slices.IndexFunc(editable.Files, c.session.inRun); at >= 0 {
		editable.OfRun = editable.Files[at]
	}
	return Answer{Editable: editable}, nil
}

// onDocument refuses a file that is not the page's to edit, and otherwise acts on it as it is now.
func onDocument(
	act func(*Session, context.Context, stored, Request) (*Document, error),
) func(client, context.Context, Request) (Answer, error) {
	return func(c client, ctx context.Context, request Request) (Answer, error) {
		s := c.session
		s.editing.saving.Lock()
		defer s.editing.saving.Unlock()
		if !slices.Contains(s.editable(), request.File) {
			return Answer{}, fmt.Errorf("%s cannot be edited here: only Starlark files that the command line named, "+
				"or that are yours in the course", input.Quote(request.File))
		}
		current, err := s.stored(request.File)
		if err != nil {
			return Answer{}, err
		}
		for _, loaded := range script.Loads(request.File, current.text) {
			s.editing.loaded[loaded] = true
		}
		document, err := act(s, ctx, current, request)
		return Answer{Document: document}, err
	}
}

func (s *Session) stored(file string) (stored, error) {
	if text, inMemory := s.editing.scratch.Load(file); inMemory {
		return stored{text: text.(string), version: versionOf([]byte(text.(string)))}, nil
	}
	return readStored(file)
}

func (s *Session) inRun(file string) bool {
	_, inMemory := s.editing.scratch.Load(file)
	return s.debugger.Uses(file) || inMemory && file == s.debugger.Scenario().Program
}

func (s *Session) read(_ context.Context, current stored, request Request) (*Document, error) {
	target, _ := safefile.Target(request.File)
	_, inMemory := s.editing.scratch.Load(request.File)
	return &Document{
		Text: current.text, Version: current.version, Key: target,
		Scratch: inMemory, InRun: s.inRun(request.File),
	}, nil
}

// save writes a file unless it has changed since the page read it. It reruns the open run if the file is part of it.
func (s *Session) save(ctx context.Context, current stored, request Request) (*Document, error) {
	file, text := request.File, lineEnd.ReplaceAllString(request.Text, "\n")
	if current.version != request.Version && (current.text != text || current.version == "") {
		document, err := s.read(ctx, current, request)
		document.Conflict = true
		return document, err
	}
	if len(text) > MaxEdited {
		return nil, errTooLong
	}
	var problem error
	_, inMemory := s.editing.scratch.Load(file)
	inRun := s.inRun(file)
	if inMemory {
		s.editing.scratch.Store(file, text)
	} else if err := s.write(file, current, text); err != nil {
		return nil, err
	}
	switch {
	case inRun && file == s.debugger.Scenario().Program && slices.Contains(s.ownPrograms(), file):
		problem = s.runOwn(s.debugger.Scenario())
	case inRun:
		problem = s.debugger.Reload()
	case request.Run:
		problem = s.runFile(ctx, file)
	}
	saved, err := s.stored(file)
	if err != nil {
		return nil, err
	}
	document, err := s.read(ctx, saved, request)
	document.Conflict = saved.text != text
	if problem != nil {
		document.Problem = problem.Error()
	}
	return document, err
}

// write refuses a new load of a file that the page may not see, since running it would show that file.
func (s *Session) write(file string, current stored, text string) error {
	visible := s.editable()
	if lab := s.labOf(file); lab != nil {
		for name := range lab.Given() {
			visible = append(visible, inFolder(s.options.Course.Folder(lab), name))
		}
	}
	for _, loaded := range script.Loads(file, text) {
		same := func(other string) bool { return filepath.Clean(other) == loaded }
		if !s.editing.loaded[loaded] && !slices.ContainsFunc(visible, same) {
			return fmt.Errorf("the page may not open %s, so it cannot add a load of it", input.Quote(loaded))
		}
	}
	return s.debugger.Unwatched(func() error { return current.overwrite(file, text) })
}

// runFile opens the run that an editable file belongs to.
func (s *Session) runFile(ctx context.Context, file string) error {
	if lab := s.labOf(file); lab != nil {
		return s.try(ctx, lab, Request{File: "run.star"})
	}
	at := slices.IndexFunc(s.editing.named, func(named scenario.Scenario) bool { return named.Program == file })
	if at >= 0 {
		return s.replace(s.editing.named[at], s.guard)
	}
	run, err := s.ownRun(file)
	if err != nil {
		return err
	}
	return s.runOwn(run)
}

// runOwn runs a new program as it is now. Its parameters came with its example, so they go once it stops reading them.
func (s *Session) runOwn(run scenario.Scenario) error {
	run.Texts = s.withScratch(run.Texts)
	program, err := run.Load()
	if err != nil {
		return err
	}
	run.Params = slices.DeleteFunc(slices.Clone(run.Params), func(assignment string) bool {
		name, _, _ := input.Assignment(assignment)
		_, read := program.Param(name)
		return !read && !program.OpenParams
	})
	return s.replace(run, s.guard)
}

// create copies an example under a free name, and runs it.
func (c client) create(ctx context.Context, request Request) (Answer, error) {
	s := c.session
	s.editing.saving.Lock()
	defer s.editing.saving.Unlock()
	example, err := examples.Scripts.ReadFile(request.File)
	if err != nil {
		return Answer{}, fmt.Errorf("there is no example %s", input.Quote(request.File))
	}
	file, err := s.freeName(inFolder(cmp.Or(s.options.OwnFolder, scratchFolder), request.File))
	if err != nil {
		return Answer{}, err
	}
	text := strings.ReplaceAll(string(example), "examples/"+request.File, path.Base(file))
	if s.options.OwnFolder == "" {
		s.editing.scratch.Store(file, text)
	} else if err := pack.Replace(file, text); err != nil {
		return Answer{}, err
	}
	return Answer{Created: file}, s.runFile(ctx, file)
}

func (s *Session) freeName(wanted string) (string, error) {
	taken := s.editable()
	for name, number := wanted, 2; ; number++ {
		_, err := os.Lstat(name)
		if err != nil && s.options.OwnFolder != "" && !errors.Is(err, fs.ErrNotExist) {
			return "", input.FileError(name, err)
		}
		if err != nil && !slices.Contains(taken, name) {
			return name, nil
		}
		name = fmt.Sprintf("%s-%d.star", strings.TrimSuffix(wanted, ".star"), number)
	}
}
