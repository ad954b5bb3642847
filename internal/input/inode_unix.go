//go:build unix

package input

import (
	"io/fs"
	"syscall"
)

func inode(file fs.FileInfo) uint64 { return file.Sys().(*syscall.Stat_t).Ino }
