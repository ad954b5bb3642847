package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fabriclab/labs/debugger"
)

// included finds the files that a program loads or includes.
var included = regexp.MustCompile(`(?:load\(|#\s*include)\s*["']([^"']+)["']`)

// savedFiles notices that a run's files have been saved. It looks at names and
// not at open files, so it also sees an editor that saves by renaming.
type savedFiles struct {
	recording   *debugger.Recording
	paths       []string
	run, looked string // the files' stamps when last run, and at the last look
}

// saved reports a change once it has stood still from one call to the next.
func (f *savedFiles) saved(r *debugger.Recording) bool {
	if r != f.recording {
		// With the same files, a save made during the rerun still counts.
		if paths := filesOf(r); !slices.Equal(paths, f.paths) {
			f.paths, f.run = paths, stamps(paths)
		}
		f.recording = r
	}
	now := stamps(f.paths)
	settled := now != f.run && now == f.looked
	if f.looked = now; settled {
		f.run = now
	}
	return settled
}

func filesOf(r *debugger.Recording) (paths []string) {
	for _, file := range r.Files() {
		if paths = append(paths, file.Path); file.Role != "program" || strings.EqualFold(filepath.Ext(file.Path), ".goal") {
			continue
		}
		for _, match := range included.FindAllStringSubmatch(strings.Join(r.SourceLines(file.Path), "\n"), -1) {
			paths = append(paths, filepath.Join(filepath.Dir(file.Path), match[1]))
		}
	}
	return paths
}

func stamps(paths []string) (all string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			all += fmt.Sprintln(info.ModTime(), info.Size())
		}
	}
	return all
}
