package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/internal/safefile"
)

// The engine's files, as a release's archive has them beside lab.
const (
	moduleFile = "lab.wasm"
	glueFile   = "wasm_exec.js"
)

const enginePackage = "./cmd/wasm"

const (
	// unstamped is the version of a program that was built without its commit.
	unstamped = "(devel)"
	// uncommitted ends the version of one whose checkout had files that git does not hold.
	uncommitted = "+dirty"
)

// Engine is cmd/wasm, with the script that its Go toolchain runs it with.
type Engine struct{ Module, Glue []byte }

// FindEngine reads the engine in dir, or builds it if dir is a checkout, and says so on progress. With "" it looks
// beside this program, and then where that was built. The page is this program's, so versions must match.
func FindEngine(dir, version string, progress io.Writer) (Engine, error) {
	dir = cmp.Or(dir, besideProgram(), ownCheckout())
	switch {
	case dir == "":
		return Engine{}, fmt.Errorf("a site needs %s and %s, which are not beside lab. They are in every archive of "+
			"this release, %s: unpack one, and give its folder as --engine. With Go installed, that may also name a "+
			"checkout of the source", moduleFile, glueFile, version)
	case isCheckout(dir):
		_, _ = fmt.Fprintf(progress, "Building the engine from %s; the first time takes a minute.\n", dir)
		return buildEngine(dir, version)
	}
	e, err := readEngine(filepath.Join(dir, moduleFile), filepath.Join(dir, glueFile))
	if err == nil && !e.hasVersion(version) {
		err = fmt.Errorf("the engine in %s is not the one of this lab, %s; take it from the same release", dir, version)
	}
	return e, err
}

// hasVersion takes no notice of uncommitted files, since a course directory or a site in a checkout counts as such.
func (e Engine) hasVersion(version string) bool {
	// debug/buildinfo cannot read WebAssembly, but the text that it would read is in there.
	line := "\nmod\tfabriclab\t" + strings.TrimSuffix(version, uncommitted)
	return bytes.Contains(e.Module, []byte(line+"\t")) || bytes.Contains(e.Module, []byte(line+uncommitted+"\t"))
}

// ownCheckout returns the checkout that this program was built from if that is still there, and else "".
func ownCheckout() string {
	_, thisFile, _, _ := runtime.Caller(0) // It is relative in a release, which is built with -trimpath.
	root := filepath.Join(thisFile, "..", "..", "..")
	if !filepath.IsAbs(root) || !isCheckout(root) {
		return ""
	}
	return root
}

func isCheckout(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, enginePackage))
	return err == nil
}

// besideProgram returns this program's folder if that holds an engine, and else "".
func besideProgram() string {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if _, missing := os.Stat(filepath.Join(filepath.Dir(self), moduleFile)); err != nil || missing != nil {
		return ""
	}
	return filepath.Dir(self)
}

func buildEngine(checkout, version string) (Engine, error) {
	scratch, remove, err := safefile.Scratch("lab-engine")
	if err != nil {
		return Engine{}, err
	}
	defer remove()
	tool := func(args ...string) (string, error) {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = checkout, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		output, err := cmd.Output()
		if failed, ok := errors.AsType[*exec.ExitError](err); ok {
			err = fmt.Errorf("go %s failed in %s:\n%s", args[0], checkout, failed.Stderr)
		} else if errors.Is(err, exec.ErrNotFound) {
			err = errors.New("building the engine needs Go on the PATH; or give a release's unpacked archive as --engine")
		}
		return strings.TrimSpace(string(output)), err
	}
	module := filepath.Join(scratch, moduleFile)
	stamp := fmt.Sprint("-buildvcs=", version != unstamped)
	if _, err := tool("build", "-trimpath", stamp, "-ldflags=-s -w", "-o", module, enginePackage); err != nil {
		return Engine{}, err
	}
	toolchain, err := tool("env", "GOROOT")
	if err != nil {
		return Engine{}, err
	}
	e, err := readEngine(module, filepath.Join(toolchain, "lib", "wasm", glueFile))
	if err == nil && !e.hasVersion(version) {
		err = fmt.Errorf("%s is at another commit than this lab, %s; run `go install ./cmd/lab` there", checkout, version)
	}
	return e, err
}

func readEngine(module, glue string) (e Engine, err error) {
	e.Module, err = os.ReadFile(module)
	if err != nil {
		return e, input.FileError(module, err)
	}
	e.Glue, err = os.ReadFile(glue)
	if err != nil {
		return e, input.FileError(glue, err)
	}
	return e, nil
}
