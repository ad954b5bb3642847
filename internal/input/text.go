// Package input reads the text that users bring, and words what is wrong with it.
//
// ReadFile and Stream decode a file however it was saved, Tables reads TOML, and Numbers a table's cells.
// A mistake is an Error, with a file and a line. Nearest, Unknown and OneOf answer a misspelt name, and Quote and
// Visible make a user's text safe to show. WasRead remembers every file that was read, so that no output replaces an
// input.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize bounds a file that is read whole: a program, machine or rules file.
const MaxFileSize = 16 << 20

// Error is a mistake at a place in a user's file. Line 0 means the whole file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Errorf returns an Error with a formatted message.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{file, line, fmt.Sprintf(format, args...)}
}

// FileError words a failure of the file system without the system call's name.
func FileError(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Decode turns UTF-8, or UTF-16 with a byte-order mark, into UTF-8 without one, and every line end into LF.
func Decode(r io.Reader) io.Reader {
	return &lineEnds{text: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}
}

// lineEnds reads CR LF, and CR alone, as LF.
type lineEnds struct {
	text    io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (kept int, err error) {
	n, err := l.text.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	for _, c := range p[:n] {
		if c == '\r' {
			p[kept] = '\n'
			kept++
		} else if c != '\n' || !l.afterCR {
			p[kept] = c
			kept++
		}
		l.afterCR = c == '\r'
	}
	return kept, err
}

// Stream calls read with the decoded text of a file of any size.
func Stream(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return FileError(path, err)
	}
	defer func() { _ = file.Close() }()
	NoteRead(path)
	err = read(Decode(bufio.NewReaderSize(file, 64<<10)))
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return FileError(path, err)
	}
	return err
}

// ReadFile returns the decoded text of a file of at most MaxFileSize.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", FileError(path, err)
	}
	text, err := ReadAll(file)
	if err != nil {
		return "", FileError(path, err)
	}
	return text, nil
}

// ReadAll is ReadFile for a file that is open, and closes it. Its errors do not name the file.
func ReadAll(file io.ReadCloser) (string, error) {
	defer func() { _ = file.Close() }()
	if onDisk, ok := file.(*os.File); ok {
		NoteRead(onDisk.Name())
	}
	text, err := io.ReadAll(io.LimitReader(Decode(file), MaxFileSize+1))
	if len(text) > MaxFileSize {
		return "", fmt.Errorf("larger than the limit of %d MiB for this kind of file", MaxFileSize>>20)
	}
	return string(text), err
}
