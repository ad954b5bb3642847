package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"fabriclab/internal/input"
)

// Format is the version of packs, course directories and progress that this program reads and writes.
const Format = 1

// MaxFileSize bounds one file of a lab or of a submission.
const MaxFileSize = 1 << 20

// Files holds texts by name.
type Files map[string]string

// With returns a copy in which the others replace those of the same names.
func (f Files) With(others Files) Files {
	merged := Files{}
	maps.Copy(merged, f)
	maps.Copy(merged, others)
	return merged
}

// Under returns the files by their paths within a folder.
func (f Files) Under(folder string) Files {
	moved := Files{}
	for name, text := range f {
		moved[path.Join(folder, name)] = text
	}
	return moved
}

// Names lists the files in order.
func (f Files) Names() []string { return slices.Sorted(maps.Keys(f)) }

func isPlain(name string) bool {
	return slices.Contains([]string{".md", ".toml", ".star"}, path.Ext(name))
}

// ReadFolder reads the Markdown, TOML and Starlark files that lie directly in a folder. Errors show root as shownAs.
func ReadFolder(root fs.FS, folder, shownAs string) (Files, error) {
	return readMatching(root, folder, shownAs, isPlain)
}

func readMatching(root fs.FS, folder, shownAs string, wanted func(name string) bool) (Files, error) {
	entries, err := fs.ReadDir(root, folder)
	if err != nil {
		return nil, input.FileError(filepath.Join(shownAs, folder), err)
	}
	files := Files{}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || !wanted(name) {
			continue
		}
		files[name], err = ReadText(root, path.Join(folder, name))
		if err != nil {
			return nil, input.FileError(filepath.Join(shownAs, folder, name), err)
		}
	}
	return files, nil
}

// ReadText returns an ordinary file's decoded text, with LF line ends.
func ReadText(root fs.FS, name string) (string, error) {
	if err := checkOrdinary(root, name, MaxFileSize); err != nil {
		return "", err
	}
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	return input.ReadAll(file)
}

// CheckFormat refuses a file of another version than Format.
func CheckFormat(file string, format int) error {
	switch {
	case format > Format:
		return input.Errorf(file, 0, "has format %d, and this lab reads format %d; install a newer lab", format, Format)
	case format < 1:
		return input.Errorf(file, 0, "must say which format it has: format = %d", Format)
	}
	return nil
}

// DecodeTOML reads a file that states its format, and refuses keys that the target lacks.
func DecodeTOML(file, text string, target any) error {
	if err := input.CheckTOMLNames(file, text); err != nil {
		return err
	}
	var version struct{ Format int }
	if err := toml.Unmarshal([]byte(text), &version); err != nil {
		return tomlError(file, text, err)
	}
	if err := CheckFormat(file, version.Format); err != nil {
		return err
	}
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(target)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return input.Errorf(file, line, "unknown key %s", input.Quote(strings.Join(unknown.Errors[0].Key(), ".")))
	}
	if err != nil {
		return tomlError(file, text, err)
	}
	return nil
}

var wrongType = regexp.MustCompile(`cannot decode TOML (.+) into struct field .*\.(\w+) of type (\[\]|map|int|string)`)

// tomlError also words a value of the wrong type without Go's names.
func tomlError(file, text string, err error) error {
	err = input.TOMLError(file, text, err)
	if located, ok := errors.AsType[*input.Error](err); ok {
		if parts := wrongType.FindStringSubmatch(located.Message); parts != nil {
			wanted := map[string]string{
				"[]":     "a list in [brackets]",
				"map":    "a table",
				"int":    "a number without quotes",
				"string": "text in quotes",
			}
			located.Message = fmt.Sprintf("%s takes %s, and not this %s", strings.ToLower(parts[2]), wanted[parts[3]],
				parts[1])
		}
	}
	return err
}

// EncodeTOML writes a struct of plain values.
func EncodeTOML(value any) string {
	text, err := toml.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
