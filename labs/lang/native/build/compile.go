package build

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"fabriclab/internal/input"
	"fabriclab/labs/lang/native/timing"
)

// compiler is a command with its own first arguments, as $CC may have.
type compiler []string

// mpiWrapper matches a command that brings an MPI library of its own, as $CC does in many builds.
var mpiWrapper = regexp.MustCompile(`(^|[/ ])mpi[^/]*$`)

func findCompiler(variable, usual string) (compiler, error) {
	chosen := strings.TrimSpace(os.Getenv(variable))
	if chosen == "" || mpiWrapper.MatchString(chosen) {
		chosen = usual
	}
	return findCommand(chosen, variable)
}

// findCommand's variable is the one by which the user can choose another.
func findCommand(chosen, variable string) (compiler, error) {
	command := strings.Fields(chosen)
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, fmt.Errorf("this program needs a compiler, and %s is not installed; install gcc or clang (on macOS: "+
			"xcode-select --install), or name one in $%s", input.Quote(command[0]), variable)
	}
	return command, nil
}

// run returns standard output, or an error that holds the compiler's messages.
func (c *cache) run(cc compiler, arguments ...string) ([]byte, error) {
	var messages bytes.Buffer
	cmd := exec.Command(cc[0], slices.Concat(cc[1:], arguments)...)
	cmd.Stderr, cmd.Env = &messages, append(os.Environ(), "LC_ALL=C", "TMPDIR="+c.drafts)
	cmd.SysProcAttr = c.reaper.Group()
	output, err := cmd.Output()
	if err != nil {
		return nil, errors.New(cmp.Or(strings.TrimSpace(messages.String()), err.Error()))
	}
	return output, nil
}

// identity changes when the compiler is replaced.
func (c compiler) identity() string {
	path, _ := exec.LookPath(c[0])
	return fmt.Sprint(c, path, stamp(path))
}

func isCXX(source string) bool {
	return IsSource(source) && !strings.EqualFold(filepath.Ext(source), ".c")
}

func compilerFor(sources []string) (compiler, error) {
	if slices.ContainsFunc(sources, isCXX) {
		return findCompiler("CXX", "c++")
	}
	return findCompiler("CC", "cc")
}

// Prepare returns the command that would compile some sources, and the cache's entry that has the library for it.
func Prepare(sources []string, library Library) (command, entry string, err error) {
	cc, err := compilerFor(sources)
	if err != nil {
		return "", "", err
	}
	cache, err := openCache()
	if err != nil {
		return "", "", err
	}
	defer cache.reaper.Release()
	entry, err = cache.libraryFolder(cc, library)
	return cc[0], entry, err
}

// Compile returns the path of the executable.
func Compile(sources, flags []string, library Library) (string, error) {
	cache, err := openCache()
	if err != nil {
		return "", err
	}
	defer cache.reaper.Release()
	files, err := cache.arguments(sources)
	if err != nil {
		return "", err
	}
	cc, err := compilerFor(sources)
	if err != nil {
		return "", err
	}
	libraryFolder, err := cache.libraryFolder(cc, library)
	if err != nil {
		return "", fmt.Errorf("%s cannot compile lab's own MPI library:\n%w", cc[0], err)
	}
	arguments := slices.Concat([]string{"-g", "-pthread", "-ffunction-sections", "-I", libraryFolder},
		timing.Flags(libraryFolder), files, flags)
	if library.SeesAccesses {
		arguments = append(arguments, accessFlags(libraryFolder)...)
	}
	// The preprocessed text covers every header.
	text, err := cache.run(cc, append([]string{"-E"}, arguments...)...)
	if err != nil {
		text = []byte(time.Now().String())
	}
	input.NoteRead(includedFiles(text)...)
	key := fmt.Sprint(cc.identity(), arguments, linkerFlags(), linkerChoices(slices.Concat(cc, sources, flags)),
		string(text))
	folder, err := cache.entry(key, func(folder string) ([]string, error) {
		arguments = append(arguments, filepath.Join(libraryFolder, "shim.o"), "-lm", "-ldl", linkerFlags(),
			"-o", filepath.Join(folder, "program"))
		traced, err := cache.run(cc, arguments...)
		if err != nil {
			traced, err = cache.run(cc, append(arguments, "-DLAB_PLAIN")...)
		}
		return linkedFiles(string(traced)), explain(sources, library, err)
	})
	return filepath.Join(folder, "program"), err
}

// includedFiles lists the files that the line markers of preprocessed text name.
func includedFiles(preprocessed []byte) (paths []string) {
	for line := range strings.Lines(string(preprocessed)) {
		if start := strings.IndexByte(line, '"'); strings.HasPrefix(line, "# 1 ") && start >= 0 {
			path, _ := strconv.Unquote(line[start : strings.LastIndexByte(line, '"')+1]) // "" names no file.
			paths = append(paths, path)
		}
	}
	return paths
}

// libraryFolder returns the folder with mpi.h and the compiled shim.
func (c *cache) libraryFolder(cc compiler, library Library) (string, error) {
	return c.entry(cc.identity()+library.Header+library.Source+timing.Assembler, func(folder string) ([]string, error) {
		source := filepath.Join(folder, "shim.c")
		err := errors.Join(writeHeader(folder, library), c.installCounting(cc, folder),
			os.WriteFile(source, []byte(library.Source), 0o600))
		if err == nil {
			object := filepath.Join(folder, "shim.o")
			_, err = c.run(cc, "-O1", "-w", "-fPIC", "-pthread", "-I", folder, "-x", "c", "-c", source, "-o", object)
		}
		return nil, err
	})
}

func (c *cache) installCounting(cc compiler, folder string) error {
	return timing.Install(folder, func(flag string) ([]byte, error) { return c.run(cc, flag) })
}

func writeHeader(folder string, library Library) error {
	err := os.WriteFile(filepath.Join(folder, "mpi.h"), []byte(library.Header), 0o600)
	// Some programs include the header by the folder that their distribution puts it in.
	for _, name := range []string{"mpi", "mpich", "openmpi"} {
		err = errors.Join(err, os.Symlink(".", filepath.Join(folder, name)))
	}
	return err
}

// arguments names the sources to the compiler, each with its language, and in UTF-8.
func (c *cache) arguments(sources []string) ([]string, error) {
	var arguments []string
	for _, source := range sources {
		raw, err := os.ReadFile(source)
		if err != nil {
			return nil, input.FileError(source, err)
		}
		language, path := "none", source
		if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
			path = "./" + path
		}
		if IsSource(source) {
			language = "c"
			if isCXX(source) {
				language = "c++"
			}
			// Compilers read a BOM and CRLF, but not UTF-16, which has zero bytes.
			if bytes.IndexByte(raw, 0) >= 0 {
				path, err = c.recode(source)
				if err != nil {
					return nil, err
				}
				arguments = append(arguments, "-iquote", filepath.Dir(source))
			}
		}
		arguments = append(arguments, "-x", language, path)
	}
	return append(arguments, "-x", "none"), nil
}

func (c *cache) recode(source string) (string, error) {
	text, err := input.ReadFile(source)
	if err != nil {
		return "", err
	}
	text = "#line 1 " + strconv.Quote(source) + "\n" + text
	folder, err := c.entry(text, func(folder string) ([]string, error) {
		return nil, os.WriteFile(filepath.Join(folder, "source"), []byte(text), 0o600)
	})
	return filepath.Join(folder, "source"), err
}
