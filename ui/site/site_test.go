package site

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"fabriclab/labs"
	"fabriclab/labs/course/pack"
)

func newPack(t *testing.T) string {
	dir := t.TempDir()
	check(pack.Scaffold(filepath.Join(dir, "01-task"), pack.Starlark))
	check(pack.Scaffold(filepath.Join(dir, "02-in-c"), pack.C))
	return dir
}

func incompressible(size int) string {
	noise := make([]byte, size*3/4)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	return base64.StdEncoding.EncodeToString(noise)
}

func standIn() (Engine, error) { return Engine{Module: []byte("module")}, nil }

// published returns all that a visitor can get from a site, unpacked.
func published(dir string) string {
	var all strings.Builder
	for name, contents := range must(readAll(os.DirFS(dir), ".")) {
		all.WriteString(name)
		all.Write(contents)
		switch path.Base(name) {
		case "engine.bin":
			must(io.Copy(&all, must(gzip.NewReader(strings.NewReader(string(contents))))))
		case "labs.json":
			var files map[string][]byte
			check(json.Unmarshal(contents, &files))
			for name, text := range files {
				all.WriteString(name + string(text))
			}
		}
	}
	return all.String()
}

func TestASiteHoldsNothingPrivate(t *testing.T) {
	packDir, dir := newPack(t), t.TempDir()
	private := []string{"hidden.star", "hidden-data/a.txt", "solution/task.star", "task.star.old"}
	for _, name := range append(private, "README.md") {
		writeFile(filepath.Join(packDir, "01-task", name), "# the text of "+name+"\n")
	}
	check(Write(dir, packDir, standIn))
	all := published(dir)
	for _, name := range append(private, "README.md") {
		if held := strings.Contains(all, "the text of "+name); held != (name == "README.md") {
			t.Errorf("the site holds %s: %v", name, held)
		}
	}
	// The built-in pack is part of every engine.
	check(fs.WalkDir(labs.Files, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.Contains(name, "/hidden") || strings.Contains(name, "/solution") {
			t.Errorf("the engine holds %s", name)
		}
		return err
	}))
}

func TestWriteReplacesOnlyASite(t *testing.T) {
	packDir, dir := newPack(t), t.TempDir()
	writeFile(filepath.Join(dir, "lab-notes/a.txt"), "mine")
	check(Write(dir, "", standIn))
	check(Write(dir, packDir, standIn))
	if entries := must(os.ReadDir(dir)); len(entries) != 3 || readFile(filepath.Join(dir, "lab-notes/a.txt")) != "mine" {
		t.Errorf("the folder holds %v", entries)
	}
	writeFile(filepath.Join(dir, index), "my home page")
	if err := Write(dir, "", standIn); err == nil || readFile(filepath.Join(dir, index)) != "my home page" {
		t.Errorf("over another page: %v", err)
	}
	if err := Write(packDir, packDir, standIn); err == nil || !strings.Contains(err.Error(), "solutions") {
		t.Errorf("into the pack: %v", err)
	}
}

func TestAnInstalledLabFindsItsCheckoutFromAnyFolder(t *testing.T) {
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, "lab"), []byte(readFile(release())), 0o700))
	alone := exec.Command("./lab", "site", "public")
	alone.Dir, alone.Env = dir, []string{"PATH=" + dir}
	output, _ := alone.CombinedOutput()
	for _, want := range []string{"Building the engine from " + must(filepath.Abs("../..")), "needs Go on the PATH"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("lab site says %q, without %q", output, want)
		}
	}
}

func TestAnEngineIsOfTheSameCommit(t *testing.T) {
	dir := t.TempDir()
	writeFile(filepath.Join(dir, glueFile), "")
	for _, c := range []struct {
		engine, lab string
		taken       bool
	}{
		{"v1.2.3", "v1.2.3", true}, {"v1.2.3+dirty", "v1.2.3", true}, {"v1.2.3", "v1.2.3+dirty", true},
		{"v1.2.30", "v1.2.3", false}, {"v1.2.4+dirty", "v1.2.3+dirty", false},
	} {
		writeFile(filepath.Join(dir, moduleFile), "path\tfabriclab/cmd/wasm\nmod\tfabriclab\t"+c.engine+"\t\n")
		if _, err := FindEngine(dir, c.lab, io.Discard); (err == nil) != c.taken {
			t.Errorf("the engine %s, for lab %s: %v", c.engine, c.lab, err)
		}
	}
}
