package input

import (
	"io/fs"
	"os"
	"slices"
	"sync"
)

// filesRead holds each file that this process has read, by name. Grading reads very many, so they are also indexed.
var filesRead = struct {
	sync.Mutex
	byName  map[string]fs.FileInfo
	namesOf map[uint64][]string // by inode
}{byName: map[string]fs.FileInfo{}, namesOf: map[uint64][]string{}}

// NoteRead records files that are read in another way than through this package, so that WasRead knows them.
func NoteRead(paths ...string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		filesRead.Lock()
		if before := filesRead.byName[path]; before == nil || inode(before) != inode(info) {
			filesRead.namesOf[inode(info)] = append(filesRead.namesOf[inode(info)], path)
		}
		filesRead.byName[path] = info
		filesRead.Unlock()
	}
}

// WasRead reports whether this process has read a file, under any name. No output may replace such a file.
func WasRead(file fs.FileInfo) bool {
	filesRead.Lock()
	defer filesRead.Unlock()
	return slices.ContainsFunc(filesRead.namesOf[inode(file)], func(name string) bool {
		return os.SameFile(filesRead.byName[name], file)
	})
}
