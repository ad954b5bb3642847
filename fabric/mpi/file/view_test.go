package file

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"fabriclab/fabric/mpi/datatype"
	_ "fabriclab/internal/seeded"
)

func TestAViewAgreesWithAListOfItsBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(name string, least, most int) int { return rapid.IntRange(least, most).Draw(t, name) }
		tile := &datatype.Type{}
		for range number("runs", 1, 5) {
			run := datatype.Run{At: tile.Extent + number("gap", 0, 3), Size: number("run", 1, 4)}
			tile.Runs, tile.Size, tile.Extent = append(tile.Runs, run), tile.Size+run.Size, run.End()
		}
		tile.Extent += number("padding", 0, 2)
		start, unit, position, size := number("start", 0, 9), number("unit", 1, 3), number("position", 0, 9), number("size", 0, 30)
		addresses := func(into []int, origin int, runs []datatype.Run) []int {
			for _, run := range runs {
				for at := run.At; at < run.End(); at++ {
					into = append(into, origin+at)
				}
			}
			return into
		}
		var all []int
		for i := range position*unit + size {
			all = addresses(all, start+i*tile.Extent, tile.Runs)
		}
		got := addresses(nil, 0, slices.Collect(newView(start, tile, unit).runs(position, size)))
		if want := all[position*unit:][:size]; !slices.Equal(got, want) {
			t.Fatalf("%v gives the bytes %v, and not %v", tile.Runs, got, want)
		}
	})
}
