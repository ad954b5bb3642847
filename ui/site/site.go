// Package site writes the lab as a static site: the page of package web, with the engine in a web worker.
//
// The page's own additions are in static/. They start worker/, which gives cmd/wasm a file system in memory and
// standard streams. On those streams package session serves the page, and each file that it replaces goes back to
// the page to be stored. A lab is checked in a second worker, as lab checks it in a second process.
package site

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fabriclab/internal/input"
	"fabriclab/internal/safefile"
	"fabriclab/labs/course"
	"fabriclab/labs/course/pack"
	"fabriclab/ui/site/session"
	"fabriclab/ui/web"
)

//go:embed static worker
var embedded embed.FS

const (
	index = "index.html"
	// generator marks an index that Write may replace.
	generator = `<meta name="generator" content="lab site">`
)

// assetFolder matches the folder of all but the index. Its name changes with its contents, so that no cache can mix
// two versions of a site.
var assetFolder = regexp.MustCompile(`^lab-[0-9a-f]{12}$`)

// preview is what the page knows before the engine has loaded.
type preview struct {
	Welcome *web.Welcome `json:"welcome"`
	// Variants says that the labs differ by the student's name.
	Variants bool `json:"variants"`
}

// Write makes a site in dir, or replaces the one there. It takes the labs from packDir, or with "" the built-in ones.
func Write(dir, packDir string, findEngine func() (Engine, error)) error {
	earlier, err := os.ReadFile(filepath.Join(dir, index))
	if err == nil && !bytes.Contains(earlier, []byte(generator)) {
		return fmt.Errorf("%s is another page, which a site would replace; use a new folder", filepath.Join(dir, index))
	}
	if err := outsidePack(dir, packDir); err != nil {
		return err
	}
	labs, shown, err := publicLabs(packDir)
	if err != nil {
		return err
	}
	engine, err := findEngine()
	if err != nil {
		return err
	}
	files := assets(engine, labs)
	sum := sha256.New()
	for _, name := range files.Names() {
		_, _ = fmt.Fprint(sum, name, "\x00", files[name], "\x00")
	}
	folder := fmt.Sprintf("lab-%x", sum.Sum(nil)[:6])
	for name, contents := range files {
		if err := pack.Replace(filepath.Join(dir, folder, name), contents); err != nil {
			return err
		}
	}
	// The index goes last, so that a folder which is being served always holds a whole site.
	if err := pack.Replace(filepath.Join(dir, index), page(folder, files.Names(), shown)); err != nil {
		return err
	}
	return removeOthers(dir, folder)
}

// outsidePack refuses a folder that holds the pack, since publishing it would give the solutions away.
func outsidePack(dir, packDir string) error {
	if packDir != "" && course.LiesIn(packDir, dir) {
		return fmt.Errorf("%s holds the pack with its solutions, which would be published too; use a new folder", dir)
	}
	return nil
}

// publicLabs returns the pack as a course directory has it, by paths in that directory.
func publicLabs(packDir string) (files map[string][]byte, shown preview, err error) {
	scratch, remove, err := safefile.Scratch("lab-site")
	if err != nil {
		return nil, shown, err
	}
	defer remove()
	directory, _, err := course.Init(scratch, packDir, "")
	if err != nil {
		return nil, shown, err
	}
	files, err = readAll(os.DirFS(scratch), course.PackFolder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // The built-in pack is in the engine.
		return nil, shown, err
	}
	shown.Variants = slices.ContainsFunc(directory.Pack.Labs, func(lab *pack.Lab) bool { return len(lab.Variants) > 0 })
	shown.Welcome, err = session.Welcome(directory)
	return files, shown, err
}

func readAll(root fs.FS, folder string) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(root, name)
		}
		return err
	})
}

func assets(engine Engine, labs map[string][]byte) pack.Files {
	// Embedded files can always be read, and a Buffer takes every write.
	shared, _ := readAll(web.Static(), ".")
	own, _ := readAll(embedded, "static")
	scripts, _ := readAll(embedded, "worker")
	listed, _ := json.Marshal(labs)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(engine.Module)
	_ = zipper.Close()
	// Few hosts compress WebAssembly, and some would unpack a .gz on the way.
	files := pack.Files{"site/engine.bin": zipped.String(), "site/labs.json": string(listed)}
	for name, contents := range shared {
		files[name] = string(contents)
	}
	delete(files, index)
	for name, contents := range own {
		files["site/"+path.Base(name)] = string(contents)
	}
	// One script, which the page keeps, so that checks go on working offline and after the site is replaced.
	worker := string(engine.Glue)
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		worker += "\n" + string(scripts[name])
	}
	files[workerScript] = worker
	return files
}

const workerScript = "site/worker.js"

// page points the index of lab web at the folder of assets, and adds the site's own module and its policy.
func page(folder string, names []string, shown preview) string {
	imports := `{"imports":{"lab/":"./` + folder + `/"}}`
	policy := web.Policy(imports, "'wasm-unsafe-eval'") + "; worker-src blob:"
	var changes []string
	var scripts strings.Builder
	for _, name := range names {
		switch {
		case path.Ext(name) == ".css":
			changes = append(changes, `href="`+name+`"`, `href="`+folder+"/"+name+`"`)
		case path.Ext(name) == ".js" && name != workerScript && name != "protocol.js":
			fmt.Fprintf(&scripts, "<link rel=\"modulepreload\" href=\"%s/%s\">\n", folder, name)
		}
	}
	fmt.Fprintf(&scripts, "<script type=\"module\" src=\"%s/site/start.js\"></script>\n", folder)
	known, _ := json.Marshal(shown) // It escapes every <.
	original, _ := fs.ReadFile(web.Static(), index)
	return strings.NewReplacer(append(changes,
		"<title>", generator+"\n"+`<meta http-equiv="Content-Security-Policy" content="`+policy+`">`+"\n<title>",
		web.ImportMap, imports,
		`<script type="module" src="main.js">`, scripts.String()+`<script type="module" src="`+folder+`/main.js">`,
		`<div id="app">`, `<div id="app"><p class="empty">Loading… The lab needs JavaScript, `+
			`and an address that starts with http or https: it cannot start from a file.</p>`,
		"</body>", `<script type="application/json" id="preview">`+string(known)+"</script>\n</body>",
	)...).Replace(string(original))
}

// removeOthers removes the assets of earlier sites.
func removeOthers(dir, kept string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); err == nil && name != kept && assetFolder.MatchString(name) {
			err = os.RemoveAll(filepath.Join(dir, name))
		}
	}
	if err != nil {
		return input.FileError(dir, err)
	}
	return nil
}
