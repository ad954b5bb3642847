package web

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"fabriclab/examples"
	"fabriclab/labs/course/pack"
	"fabriclab/labs/scenario"
)

// Editable is what the editor can open.
type Editable struct {
	Files []string `json:"files"`
	// OfRun is the first of them that is part of the open run, if any.
	OfRun    string    `json:"of_run"`
	Examples []Example `json:"examples"`
}

// Example is a program to start from.
type Example struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

// editing is a session's state for the editor.
type editing struct {
	// named are the runs that had been opened when the session began. Later ones may be of a page's choosing.
	named []scenario.Scenario
	// saving makes each read, save or creation whole before the next, and guards loaded.
	saving sync.Mutex
	// loaded are the files that the user's own have been seen to load.
	loaded map[string]bool
	// scratch holds the texts of the new programs that have no file, by name.
	scratch sync.Map
}

func isScript(name string) bool { return strings.EqualFold(filepath.Ext(name), ".star") }

// editable lists all that a page may read and save.
func (s *Session) editable() []string {
	files := []string{}
	for _, named := range s.editing.named {
		program := scenario.File{Role: scenario.ProgramRole, Path: named.Program}
		if isScript(named.Program) && slices.Contains(named.Files(), program) && !slices.Contains(files, named.Program) {
			files = append(files, named.Program)
		}
	}
	files = append(files, s.ownPrograms()...)
	if s.options.Course != nil {
		for _, lab := range s.options.Course.Pack.Labs {
			files = append(files, s.studentsScripts(lab)...)
		}
	}
	return files
}

// ownPrograms lists those in the OwnFolder, and those in memory.
func (s *Session) ownPrograms() (files []string) {
	if folder := s.options.OwnFolder; folder != "" {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && isScript(name) {
				files = append(files, inFolder(folder, name))
			}
			return nil // A folder that is not there yet holds nothing.
		})
	}
	return append(files, slices.Sorted(maps.Keys(s.withScratch(nil)))...)
}

// withScratch returns a copy of a scenario's Texts that also has the programs in memory, as they are now.
func (s *Session) withScratch(texts map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, texts)
	for name, text := range s.editing.scratch.Range {
		all[name.(string)] = text.(string)
		if text == "" {
			all[name.(string)] = "\n" // An empty text would stand for the file of that name.
		}
	}
	return all
}

func (s *Session) studentsScripts(lab *pack.Lab) []string {
	files := []string{}
	for _, name := range lab.Edit {
		if isScript(name) {
			files = append(files, inFolder(s.options.Course.Folder(lab), name))
		}
	}
	return files
}

// labOf returns the lab of which a file is the student's, or nil.
func (s *Session) labOf(file string) *pack.Lab {
	if s.options.Course != nil {
		for _, lab := range s.options.Course.Pack.Labs {
			if slices.Contains(s.studentsScripts(lab), file) {
				return lab
			}
		}
	}
	return nil
}

// guard allows what the command line named, and the programs that are in the OwnFolder by now.
func (s *Session) guard(wanted scenario.Scenario) error {
	err := s.debugger.OnlyNamedFiles(wanted)
	if err == nil || wanted.Texts[wanted.Program] != "" || !slices.Contains(s.ownPrograms(), wanted.Program) {
		return err
	}
	if _, inMemory := s.editing.scratch.Load(wanted.Program); !inMemory {
		s.debugger.Permit(scenario.File{Role: scenario.ProgramRole, Path: wanted.Program})
	}
	return s.debugger.OnlyNamedFiles(wanted)
}

// ownRun is a program with the flags that its comments suggest.
func (s *Session) ownRun(file string) (scenario.Scenario, error) {
	current, _ := s.stored(file) // If it cannot be read, running it says so.
	run, err := s.parseAddress(suggested(current.text, path.Base(file), ".").Run.Address())
	run.Program = file
	return run, err
}

func listExamples() (list []Example) {
	entries, _ := examples.Scripts.ReadDir(".") // They are embedded.
	for _, entry := range entries {
		text, _ := examples.Scripts.ReadFile(entry.Name())
		summary := ""
		for line := range strings.Lines(string(text)) {
			if !strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "#  ") {
				break
			}
			summary += line[1:]
		}
		sentence, _, _ := strings.Cut(strings.Join(strings.Fields(summary), " ")+" ", ". ")
		list = append(list, Example{entry.Name(), strings.TrimSpace(sentence)})
	}
	return list
}
