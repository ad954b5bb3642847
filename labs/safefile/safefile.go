// Package safefile writes files whole or not at all.
package safefile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"fabriclab/engine/input"
)

// unfinished holds the temporary files that Abandon must remove.
var unfinished sync.Map

// Write replaces path with what fill writes. On any error the old file stays as it was.
func Write(path string, fill func(io.Writer) error) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		// A pipe or a device cannot be replaced, only written to.
		return fillFile(path, path, os.O_WRONLY, fill)
	}
	temporary := filepath.Join(filepath.Dir(target), ".lab-"+rand.Text()[:8]+".tmp")
	unfinished.Store(temporary, true)
	defer unfinished.Delete(temporary)
	defer func() { _ = os.Remove(temporary) }()
	if err := fillFile(path, temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fill); err != nil {
		return err
	}
	if old != nil {
		_ = os.Chmod(temporary, old.Mode().Perm()) // Some file systems have no modes to keep.
	}
	if err := os.Rename(temporary, target); err != nil {
		return input.FileError(path, errors.Unwrap(err))
	}
	return nil
}

// WriteBytes is Write for contents that are already at hand.
func WriteBytes(path string, contents []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(contents)
		return err
	})
}

func fillFile(shownAs, path string, flags int, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return input.FileError(shownAs, err)
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	failure := fill(buffered)
	if err := errors.Join(buffered.Flush(), file.Close()); err != nil {
		return input.FileError(shownAs, err)
	}
	return failure
}

// Abandon removes what is half written, for a process that is about to exit on a signal.
func Abandon() {
	for path := range unfinished.Range {
		_ = os.Remove(path.(string))
	}
}
