package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"strings"
)

//go:embed static
var embedded embed.FS

// Static returns the page's files.
func Static() fs.FS {
	files, _ := fs.Sub(embedded, "static") // The name is valid.
	return files
}

// ImportMap is the one in index.html. Modules import each other as "lab/NAME.js", so that an export or a site
// needs only another map.
const ImportMap = `{"imports":{"lab/":"./"}}`

// Policy lets a page with an import map load and reach nothing but its own host, and any more sources of scripts.
func Policy(importMap string, scripts ...string) string {
	digest := sha256.Sum256([]byte(importMap))
	scripts = append(scripts, "'self'", "'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'")
	return "default-src 'none'; script-src " + strings.Join(scripts, " ") +
		"; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'"
}
