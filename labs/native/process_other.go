//go:build !linux && !darwin

package native

import (
	"errors"
	"io"
	"os"
	"os/exec"
)

// Load refuses every program on these systems, so the rest is never reached.
const supported = false

type channel struct {
	io.ReadWriteCloser
	waiting func() error
}

func openChannel() (*channel, *os.File, error) { return nil, nil, errors.ErrUnsupported }
func isolate(*exec.Cmd)                        {}
func killGroup(*os.Process)                    {}
func private(os.FileInfo) bool                 { return false }
