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

var (
	// unfinished holds the temporary files that Abandon must remove.
	unfinished sync.Map
	// creating keeps a file from appearing between Abandon and the exit.
	creating sync.Mutex
)

// Write replaces path with what fill writes. On any error the old file stays as it was.
func Write(path string, fill func(io.Writer) error) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		// A pipe or a device cannot be replaced, only written to.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return input.FileError(path, err)
		}
		return fillFile(path, file, fill)
	}
	temporary := filepath.Join(filepath.Dir(target), ".lab-"+rand.Text()[:8]+".tmp")
	creating.Lock()
	unfinished.Store(temporary, true)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	creating.Unlock()
	defer unfinished.Delete(temporary)
	if err != nil {
		return input.FileError(path, err)
	}
	defer func() { _ = os.Remove(temporary) }()
	if err := fillFile(path, file, fill); err != nil {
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

func fillFile(shownAs string, file *os.File, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 64<<10)
	failure := fill(buffered)
	if err := errors.Join(buffered.Flush(), file.Close()); err != nil {
		return input.FileError(shownAs, err)
	}
	return failure
}

// Abandon removes what is half written, for a process that is about to exit on a signal. Later writes wait for that exit.
func Abandon() {
	creating.Lock()
	for path := range unfinished.Range {
		_ = os.Remove(path.(string))
	}
}
