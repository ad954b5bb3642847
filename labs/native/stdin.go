package native

import (
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// repeated is an input that every run reads from its start. It is read only as far as some run asks.
type repeated struct {
	io.Reader
	lock sync.Mutex
	seen []byte
}

// Repeated returns a standard input for a program that is run many times, or nil for a terminal.
func Repeated(stdin io.Reader) io.Reader {
	if file, isFile := stdin.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &repeated{Reader: stdin}
}

// from returns the input from an offset on, and nothing at its end.
func (r *repeated) from(offset int) []byte {
	r.lock.Lock()
	defer r.lock.Unlock()
	if offset == len(r.seen) {
		more := make([]byte, 32<<10)
		count, _ := io.ReadAtLeast(r.Reader, more, 1) // To the program, an error is the end.
		r.seen = append(r.seen, more[:count]...)
	}
	return r.seen[offset:]
}

// open returns a pipe that holds the whole input. Closing it ends the copying.
func (r *repeated) open() (*os.File, error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		defer closeAll(ours)
		for offset := 0; ; {
			count, err := ours.Write(r.from(offset))
			if offset += count; count == 0 || err != nil {
				return
			}
		}
	}()
	return theirs, nil
}
