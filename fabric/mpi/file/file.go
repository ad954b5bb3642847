// Package file is MPI's parallel input and output. A File is a file of the host, which each rank opens for itself
// and sees through its own view. Reading and writing take no simulated time; a collective call costs a barrier.
//
// A mistake of the program's fails the rank. An error of the host's is returned, as MPI says, and has an ErrorClass.
package file

import (
	"cmp"
	"io"
	"os"

	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/internal/input"
)

// The bits of a file's mode.
const (
	Create = 1 << iota
	ReadOnly
	WriteOnly
	ReadWrite
	DeleteOnClose
	UniqueOpen
	Exclusive
	Append
	Sequential
)

// Collectives is what a file needs from the algorithms above this layer.
type Collectives interface {
	mpi.Collectives
	Barrier(c *mpi.Comm)
	Bcast(c *mpi.Comm, data fabric.Buffer, root int)
}

// File is one rank's handle on an open file.
type File struct {
	// Atomic is only kept, since every read and write is whole.
	Atomic bool

	host        *os.File
	comm        *mpi.Comm
	collectives Collectives
	mode        int
	view        view
	position    int // in etypes
	split       splitCall
	shared      *int // the position that its ranks have in common
}

// Open is collective. Rank 0 goes first, so that a file is created once, and all ranks fail alike.
func Open(comm *mpi.Comm, collectives Collectives, path string, mode int) (*File, error) {
	inner := comm.Begin(mpi.Collective{Name: "File_open"})
	flags := accessFlags(comm, mode)
	f := &File{comm: comm.Private("file"), collectives: collectives, mode: mode}
	f.view = newView(0, datatype.Basic(fabric.Byte, 1), 1)
	f.shared = mpi.Shared[int](f.comm)
	outcome := []int64{succeeded}
	if comm.Rank() == 0 {
		outcome[0] = classify(f.open(path, flags|creationFlags(mode)))
	}
	collectives.Bcast(inner, fabric.Wrap(fabric.Int64, outcome), 0)
	err := classes[outcome[0]].err
	if err == nil && comm.Rank() != 0 {
		err = f.open(path, flags)
	}
	if err == nil && mode&Append != 0 {
		f.position, err = f.Size()
		*f.shared = f.position
	}
	collectives.Barrier(inner)
	if err != nil {
		f.Abandon()
		return nil, err
	}
	return f, nil
}

func accessFlags(comm *mpi.Comm, mode int) int {
	switch access := mode & (ReadOnly | WriteOnly | ReadWrite); {
	case access == WriteOnly:
		return os.O_WRONLY
	case access == ReadWrite:
		return os.O_RDWR
	case access != ReadOnly || mode&(Create|Exclusive) != 0:
		comm.Refuse("give one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR, and MPI_MODE_CREATE only for writing",
			"has the mode %d, which is not one", mode)
	}
	return os.O_RDONLY
}

func creationFlags(mode int) int {
	switch mode & (Create | Exclusive) {
	case Create:
		return os.O_CREATE
	case Create | Exclusive:
		return os.O_CREATE | os.O_EXCL
	}
	return 0
}

func (f *File) open(path string, flags int) (err error) {
	f.host, err = os.OpenFile(path, flags|nonblocking, 0o666) // A named pipe must not hang lab.
	input.NoteRead(path)
	return err
}

// Mode returns what Open was given.
func (f *File) Mode() int { return f.mode }

// Group returns the ranks that have opened the file.
func (f *File) Group() mpi.Group { return f.comm.Group() }

// Delete removes a file by its name.
func Delete(path string) error { return os.Remove(path) }

// Barrier makes the rank's present call a collective on the file's ranks.
func (f *File) Barrier() { f.collectives.Barrier(f.comm.Begin(mpi.Collective{Name: f.comm.Call()})) }

// Close is collective.
func (f *File) Close() error {
	f.Barrier()
	err := f.host.Close()
	if f.mode&DeleteOnClose != 0 && f.comm.Rank() == 0 {
		return cmp.Or(Delete(f.host.Name()), err)
	}
	return err
}

// Abandon closes the host's file for a rank that has ended, and so cannot be told of an error.
func (f *File) Abandon() { _ = f.host.Close() }

// Size returns the bytes in the file.
func (f *File) Size() (int, error) {
	size, err := f.host.Seek(0, io.SeekEnd)
	return int(size), err
}

// SetSize is collective.
func (f *File) SetSize(size int) error { return f.resize(func(int) int { return size }) }

// Preallocate is SetSize that never shrinks the file.
func (f *File) Preallocate(size int) error {
	return f.resize(func(present int) int { return max(size, present) })
}

func (f *File) resize(to func(present int) int) error {
	f.Barrier()
	size, err := f.Size()
	if err == nil {
		err = f.host.Truncate(int64(to(size)))
	}
	f.collectives.Barrier(f.comm.Inner())
	return err
}
