// Package pack reads a folder of labs. A lab is Markdown, TOML and Starlark, and perhaps a Program in C, C++ or Python.
//
// A Pack lists Labs, and a Lab holds its texts as Files. Lab.For fills in one student's variants, and Pack.HandedOut
// leaves out what only the instructor may see. A Solution has the right answer, and the Wrong ones that the checks
// must catch.
package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/labs"
)

// Manifest is the file that makes a folder a pack.
const Manifest = "pack.toml"

// Pack is a course's labs, in the order of their folders' names.
type Pack struct {
	Title string
	Labs  []*Lab
	// Dir is empty for the pack in the binary.
	Dir string
}

type manifest struct {
	Format  int      `toml:"format"`
	Title   string   `toml:"title"`
	Builtin []string `toml:"builtin,omitempty"`
}

// Open reads the pack in a folder, or with "" the one in the binary.
func Open(dir string) (*Pack, error) {
	if dir == "" {
		return read(labs.Files, "")
	}
	if _, err := os.Stat(filepath.Join(dir, Manifest)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a pack: it has no %s; `lab course new` makes one", dir, Manifest)
	}
	return read(os.DirFS(dir), dir)
}

func read(root fs.FS, dir string) (*Pack, error) {
	top, err := ReadFolder(root, ".", dir)
	if err != nil {
		return nil, err
	}
	var m manifest
	if err := DecodeTOML(filepath.Join(dir, Manifest), top[Manifest], &m); err != nil {
		return nil, err
	}
	folders, err := borrow(m.Builtin)
	if err != nil {
		return nil, input.FileError(filepath.Join(dir, Manifest), err)
	}
	borrowed := maps.Clone(folders)
	entries, err := fs.ReadDir(root, ".")
	if err != nil {
		return nil, input.FileError(dir, err)
	}
	for _, entry := range entries {
		id := entry.Name()
		if _, err := fs.Stat(root, id+"/"+labManifest); err != nil && folders[id] == nil {
			continue
		}
		files, err := ReadFolder(root, id, dir)
		if err != nil {
			return nil, err
		}
		folders[id] = folders[id].With(files)
	}
	p := &Pack{Title: m.Title, Dir: dir}
	ids := slices.Sorted(maps.Keys(folders))
	for _, id := range ids {
		lab := &Lab{ID: id, Files: folders[id].With(nil), Borrowed: borrowed[id] != nil, Siblings: ids}
		if err := lab.read(root, dir); err != nil {
			return nil, err
		}
		p.Labs = append(p.Labs, lab)
	}
	if len(p.Labs) == 0 {
		return nil, fmt.Errorf("%s has no labs: none of its folders holds a %s", dir, labManifest)
	}
	return p, nil
}

// borrow returns the files of the built-in labs that a pack takes over.
func borrow(names []string) (map[string]Files, error) {
	folders := map[string]Files{}
	if len(names) == 0 {
		return folders, nil
	}
	embedded, err := Open("")
	if err != nil {
		return nil, err
	}
	labs, err := embedded.Select(names)
	for _, lab := range labs {
		folders[lab.ID] = lab.Files
	}
	return folders, err
}

// Find returns the lab that a folder's name, its number or its name without the number stands for.
func (p *Pack) Find(name string) (*Lab, error) {
	name = filepath.Base(name)
	wanted, notNumber := strconv.Atoi(name)
	var ids []string
	for _, lab := range p.Labs {
		prefix, rest, _ := strings.Cut(lab.ID, "-")
		number, err := strconv.Atoi(prefix)
		numbered := err == nil && (notNumber == nil && number == wanted || strings.EqualFold(rest, name))
		if numbered || strings.EqualFold(lab.ID, name) {
			return lab, nil
		}
		ids = append(ids, lab.ID)
	}
	return nil, input.Unknown("lab", name, ids)
}

// Select returns the named labs in the pack's order, or all of them if there are no names.
// A name may also be "all", or a range such as "1-12".
func (p *Pack) Select(names []string) ([]*Lab, error) {
	chosen := map[*Lab]bool{}
	for _, name := range names {
		labs, err := p.span(name)
		if err != nil {
			return nil, err
		}
		for _, lab := range labs {
			chosen[lab] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Labs), func(lab *Lab) bool { return len(names) > 0 && !chosen[lab] }), nil
}

func (p *Pack) span(name string) ([]*Lab, error) {
	lab, err := p.Find(name)
	if err == nil {
		return []*Lab{lab}, nil
	}
	if strings.EqualFold(name, "all") {
		return p.Labs, nil
	}
	from, to, _ := strings.Cut(name, "-")
	first, _ := p.Find(from)
	last, _ := p.Find(to)
	if start, end := slices.Index(p.Labs, first), slices.Index(p.Labs, last); start >= 0 && start <= end {
		return p.Labs[start : end+1], nil
	}
	return nil, err
}

// Export returns a copy of the pack that stands alone, keyed by path. It never holds solutions.
func (p *Pack) Export(labs []*Lab, withHidden bool) Files {
	files := Files{Manifest: EncodeTOML(manifest{Format: Format, Title: p.Title})}
	for _, lab := range labs {
		for name, text := range lab.Files {
			if withHidden || !isHidden(name) {
				files[lab.ID+"/"+name] = text
			}
		}
	}
	return files
}
