package native

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"fabriclab/engine/input"
)

// cacheLife is how long a compiled program is kept after its last use.
const cacheLife = 14 * 24 * time.Hour

// compiler is a command with its own first arguments, as $CC may have.
type compiler []string

func findCompiler(variable, usual string) (compiler, error) {
	command := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv(variable)), usual))
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, fmt.Errorf("this program needs a compiler, and %s is not installed; install gcc or clang (on macOS: xcode-select --install), or name one in $%s",
			input.Quote(command[0]), variable)
	}
	return command, nil
}

// run returns standard output, or an error that holds the compiler's messages.
func (c compiler) run(arguments ...string) ([]byte, error) {
	var messages bytes.Buffer
	cmd := exec.Command(c[0], slices.Concat(c[1:], arguments)...)
	cmd.Stderr, cmd.Env = &messages, append(os.Environ(), "LC_ALL=C")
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

func stamp(path string) string {
	if info, err := os.Stat(path); err == nil {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return ""
}

func isCXX(source string) bool {
	return Handles(source) && !strings.EqualFold(filepath.Ext(source), ".c")
}

// compile returns the path of the executable.
func compile(sources, flags []string) (string, error) {
	variable, usual := "CC", "cc"
	if slices.ContainsFunc(sources, isCXX) {
		variable, usual = "CXX", "c++"
	}
	cache, err := openCache()
	if err != nil {
		return "", err
	}
	files, err := cache.arguments(sources)
	if err != nil {
		return "", err
	}
	cc, err := findCompiler(variable, usual)
	if err != nil {
		return "", err
	}
	kit, err := cache.kit(cc)
	if err != nil {
		return "", fmt.Errorf("%s cannot compile lab's own MPI library:\n%w", cc[0], err)
	}
	arguments := slices.Concat([]string{"-g", "-pthread", "-ffunction-sections", "-I", kit}, files, flags)
	// The preprocessed text covers every header. The stamps cover objects and libraries.
	text, err := cc.run(append([]string{"-E"}, arguments...)...)
	if err != nil {
		text = []byte(time.Now().String())
	}
	key := fmt.Sprint(cc.identity(), arguments, linkedStamps(slices.Concat(sources, flags)), string(text))
	folder, err := cache.entry(key, func(folder string) error {
		arguments = append(arguments, filepath.Join(kit, "shim.o"), "-lm", linkerFlags(), "-o", filepath.Join(folder, "program"))
		_, err := cc.run(arguments...)
		if err != nil {
			_, err = cc.run(append(arguments, "-DLAB_PLAIN")...)
		}
		return explain(sources, err)
	})
	return filepath.Join(folder, "program"), err
}

// linkerFlags let a program link whose helpers mention functions that lab lacks, if it never calls them, and show the shim its allocations.
func linkerFlags() string {
	if runtime.GOOS == "darwin" {
		return "-Wl,-dead_strip"
	}
	return "-Wl,--gc-sections,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"
}

func linkedStamps(words []string) (stamps []string) {
	for i, word := range words {
		folder, searched := strings.CutPrefix(word, "-L")
		paths := []string{word}
		if searched || i > 0 && words[i-1] == "-L" {
			paths, _ = filepath.Glob(filepath.Join(folder, "lib*"))
		}
		for _, path := range paths {
			if !Handles(path) {
				stamps = append(stamps, stamp(path))
			}
		}
	}
	return stamps
}

// cache is a folder of finished entries, each named by the hash of what made it.
type cache string

func openCache() (cache, error) {
	if base, err := os.UserCacheDir(); err == nil {
		if folder := filepath.Join(base, "fabriclab", "native"); os.MkdirAll(folder, 0o700) == nil {
			return cache(folder), nil
		}
	}
	// Graders and containers often have no home.
	folder := filepath.Join(os.TempDir(), fmt.Sprint("fabriclab-native-", os.Getuid()))
	err := os.MkdirAll(folder, 0o700)
	if info, missing := os.Lstat(folder); missing != nil || !private(info) {
		return "", fmt.Errorf("there is no folder for compiled programs; set XDG_CACHE_HOME or HOME to one: %w", cmp.Or(err, os.ErrPermission))
	}
	return cache(folder), nil
}

// entry returns the folder for a key, which fill makes if it is new. Others see it whole or not at all.
func (c cache) entry(key string, fill func(folder string) error) (string, error) {
	folder, now := filepath.Join(string(c), fmt.Sprintf("%.16x", sha256.Sum256([]byte(key)))), time.Now()
	if os.Chtimes(folder, now, now) == nil {
		return folder, nil
	}
	c.prune(now.Add(-cacheLife))
	draft, err := os.MkdirTemp(string(c), "draft-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(draft) }() // What stays is pruned later.
	if err := fill(draft); err != nil {
		return "", err
	}
	if err := os.Rename(draft, folder); err != nil && stamp(folder) == "" {
		return "", err
	}
	return folder, nil
}

func (c cache) prune(before time.Time) {
	entries, _ := os.ReadDir(string(c))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) {
			_ = os.RemoveAll(filepath.Join(string(c), entry.Name())) // The next compilation tries again.
		}
	}
}

// kit returns the folder with mpi.h and the compiled shim.
func (c cache) kit(cc compiler) (string, error) {
	return c.entry(cc.identity()+header()+shim(), func(folder string) error {
		source := filepath.Join(folder, "shim.c")
		err := errors.Join(os.WriteFile(filepath.Join(folder, "mpi.h"), []byte(header()), 0o600), os.WriteFile(source, []byte(shim()), 0o600))
		if err == nil {
			_, err = cc.run("-O1", "-w", "-fPIC", "-pthread", "-I", folder, "-x", "c", "-c", source, "-o", filepath.Join(folder, "shim.o"))
		}
		return err
	})
}

// arguments names the sources to the compiler, each with its language, and in UTF-8.
func (c cache) arguments(sources []string) ([]string, error) {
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
		if Handles(source) {
			if language = "c"; isCXX(source) {
				language = "c++"
			}
			// Compilers read a BOM and CRLF, but not UTF-16, which has zero bytes.
			if bytes.IndexByte(raw, 0) >= 0 {
				if path, err = c.recode(source); err != nil {
					return nil, err
				}
				arguments = append(arguments, "-iquote", filepath.Dir(source))
			}
		}
		arguments = append(arguments, "-x", language, path)
	}
	return append(arguments, "-x", "none"), nil
}

func (c cache) recode(source string) (string, error) {
	text, err := input.ReadFile(source)
	if err != nil {
		return "", err
	}
	text = "#line 1 " + strconv.Quote(source) + "\n" + text
	folder, err := c.entry(text, func(folder string) error { return os.WriteFile(filepath.Join(folder, "source"), []byte(text), 0o600) })
	return filepath.Join(folder, "source"), err
}

var (
	mpiName       = regexp.MustCompile(`\bP?MPIX?_\w+`)
	noMain        = regexp.MustCompile(`undefined (reference to .main'|symbol: main\n)|"_main", referenced`)
	undefinedName = regexp.MustCompile(`undefined (reference to|symbol:)|Undefined symbols`)
	// unknownName is how gcc, clang and their linkers say that a name does not exist.
	unknownName = regexp.MustCompile(`(?m)(?:undefined (?:reference to|symbol:)|error: .*(?:unknown type name|undeclared identifier|undeclared function|declaration of function)) .?(P?MPIX?_\w+)` +
		`|error: '(P?MPIX?_\w+)' (?:undeclared|was not declared|does not name|has not been declared)|"_(P?MPIX?_\w+)", referenced`)
)

// explain turns the compiler's complaint about an MPI name into a plain one.
func explain(sources []string, failure error) error {
	if failure == nil {
		return nil
	}
	if noMain.MatchString(failure.Error()) {
		return input.Errorf(sources[0], 0, "there is no main function; run the file that has it, and add the others with --source")
	}
	name := ""
	if match := unknownName.FindStringSubmatch(failure.Error()); match != nil {
		name = cmp.Or(match[1:]...)
	}
	known := mpiName.FindAllString(header(), -1)
	if name == "" && undefinedName.MatchString(failure.Error()) {
		return fmt.Errorf("%s does not link:\n%w\nadd the program's other files with --source FILE, and its libraries with --cflags=-lNAME", sources[0], failure)
	}
	if name == "" || slices.Contains(known, name) {
		return fmt.Errorf("%s does not compile:\n%w", sources[0], failure)
	}
	advice := "docs/c.md lists what it covers"
	if nearest := input.Nearest(name, known); nearest != "" {
		advice += ", and the nearest name is " + nearest
	}
	file, line := firstUse(sources, name)
	if at := regexp.MustCompile(`(?m)^(?:\S+: )?([^\s:]+):(\d+):.*\b` + name + `\b`).FindStringSubmatch(failure.Error()); line == 0 && at != nil {
		file = at[1]
		line, _ = strconv.Atoi(at[2]) // It is all digits.
	}
	return input.Errorf(file, line, "lab's MPI does not have %s; %s", name, advice)
}

func firstUse(sources []string, name string) (string, int) {
	for _, source := range sources {
		text, _ := input.ReadFile(source) // One that is not text has no lines.
		for i, line := range strings.Split(text, "\n") {
			if code, _, _ := strings.Cut(line, "//"); slices.Contains(mpiName.FindAllString(code, -1), name) {
				return source, i + 1
			}
		}
	}
	return sources[0], 0
}
