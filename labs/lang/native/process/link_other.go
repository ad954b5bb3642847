//go:build !linux

package process

import (
	"bufio"
	"io"
	"os"
	"time"
)

// mailbox is absent where a rank cannot be kept on lab's processor, since lab would always be asleep when it is filled.
type mailbox struct{ file *os.File }

func newMailbox(int) (*mailbox, error) { return &mailbox{}, nil }
func (*mailbox) Close() error          { return nil }

func (*mailbox) stage() []byte { return nil }

func newLink(_ int, to, from *os.File, _ *mailbox) io.ReadWriter {
	return struct {
		io.Reader
		io.Writer
	}{bufio.NewReader(from), to}
}

func outputFile() (*os.File, error) { return namelessFile() }

// cpuTime is not known here, so all of a rank's silence counts.
func cpuTime(int) time.Duration { return 0 }

func runnable(int) bool { return false }
