//go:build !unix

package input

import "io/fs"

// inode is the same for all files, since a FileInfo does not tell it here.
func inode(fs.FileInfo) uint64 { return 0 }
