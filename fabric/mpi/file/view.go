package file

import (
	"errors"
	"io"
	"iter"
	"slices"
	"sort"

	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
)

// view is the bytes of a file that a rank sees: those of a datatype, repeated from a start.
type view struct {
	start int
	tile  *datatype.Type
	// Positions count units of so many bytes.
	unit int
	// ends has the bytes of a tile up to the end of each run, so that a short transfer need not pass over a long tile.
	ends []int
}

func newView(start int, tile *datatype.Type, unit int) view {
	v, total := view{start: start, tile: tile, unit: unit}, 0
	for _, run := range tile.Runs {
		total += run.Size
		v.ends = append(v.ends, total)
	}
	return v
}

// maxPosition keeps arithmetic on a file's offsets from overflow.
const maxPosition = 1 << 50

// SetView is collective. It goes back to position 0.
func (f *File) SetView(start int, etype, filetype *datatype.Type) {
	if etype.Size == 0 || filetype.Size%etype.Size != 0 {
		f.comm.Refuse("build the filetype from the etype",
			"has a filetype of %d bytes, and an etype of %d", filetype.Size, etype.Size)
	}
	f.Barrier()
	// The ranks that leave later must not undo what an earlier one has done since.
	f.shared = mpi.Shared[int](f.comm)
	f.view, f.position = newView(start, filetype, etype.Size), 0
}

// Position returns where the next read or write starts, in etypes of the view.
func (f *File) Position() int { return f.position }

// SetPosition takes a position of 0 or more.
func (f *File) SetPosition(position int) { f.position = position }

// End returns the position of the end of the file.
func (f *File) End() (int, error) {
	size, err := f.Size()
	return f.view.positionAt(size), err
}

// ByteOffset returns where in the file a position lies.
func (f *File) ByteOffset(position int) int {
	at, _ := f.view.offsetOf(position)
	return at
}

// Current stands for the file's own position, which the transfer then moves on.
const Current = -1

// Transfer reads or writes data at a position. It returns the bytes moved, which are fewer at the end of the file.
func (f *File) Transfer(position int, data []byte, writing bool) (size int, err error) {
	move, forbidden := f.host.ReadAt, WriteOnly
	if writing {
		move, forbidden = f.host.WriteAt, ReadOnly
	}
	if f.mode&forbidden != 0 {
		f.comm.Refuse("open it with MPI_MODE_RDWR to do both", "is given a file that was not opened for that")
	}
	advance := position == Current
	if advance {
		position = f.position
	}
	if !f.view.reaches(position, len(data)) {
		f.comm.Refuse("an offset counts etypes, which are bytes until MPI_File_set_view",
			"is at offset %d, which no file reaches", position)
	}
	for run := range f.view.runs(position, len(data)) {
		var moved int
		moved, err = move(data[size:size+run.Size], int64(run.At))
		size += moved
		if err != nil {
			break
		}
	}
	if advance {
		f.position += size / f.view.unit
	}
	if errors.Is(err, io.EOF) {
		return size, nil
	}
	return size, err
}

// runs yields where in the file some bytes lie, from a position on.
func (v view) runs(position, size int) iter.Seq[datatype.Run] {
	return func(yield func(datatype.Run) bool) {
		tile := v.tile
		if size == 0 || tile.Size == 0 {
			return
		}
		if len(tile.Runs) == 1 && tile.Size == tile.Extent {
			yield(datatype.Run{At: v.start + tile.Runs[0].At + position*v.unit, Size: size})
			return
		}
		for done := 0; done < size; {
			tiles, within := (position*v.unit+done)/tile.Size, (position*v.unit+done)%tile.Size
			i, _ := slices.BinarySearch(v.ends, within+1)
			left := v.ends[i] - within
			run := datatype.Run{At: v.start + tiles*tile.Extent + tile.Runs[i].End() - left, Size: min(left, size-done)}
			if !yield(run) {
				return
			}
			done += run.Size
		}
	}
}

// reaches reports whether some bytes lie near enough to the start for a file to have them.
func (v view) reaches(position, size int) bool {
	if position > maxPosition/v.unit {
		return false
	}
	tiles := (position*v.unit + size) / max(v.tile.Size, 1)
	return tiles == 0 || max(v.tile.Extent, -v.tile.Extent) <= maxPosition/tiles
}

// offsetOf returns where in the file a position lies, unless the view is empty.
func (v view) offsetOf(position int) (int, bool) {
	for run := range v.runs(position, 1) {
		return run.At, true
	}
	return v.start, false
}

// positionAt returns the first position at or past a byte of the file.
func (v view) positionAt(offset int) int {
	return sort.Search(offset/v.unit+1, func(position int) bool {
		at, found := v.offsetOf(position)
		return !found || at >= offset
	})
}
