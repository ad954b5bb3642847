// Package collective holds the collective algorithms that run on the hosts, over MPI.
package collective

import (
	"fmt"

	"fabriclab/algorithms/program"
	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// Programs lists the collectives as programs.
func Programs() []*program.Program {
	iterations := program.Iterations("1", "calls, back to back")
	size := program.Param{Name: "size", Kind: program.Size, Default: "8", Help: "bytes in the vector"}
	root := program.Param{Name: "root", Kind: program.Count, Default: "0", Help: "the rank that has the data"}
	return []*program.Program{
		{
			Name: "barrier/dissemination", Summary: "each round signals a rank twice as far away",
			Ranks: 8, Params: []program.Param{iterations}, Prepare: prepareBarrier,
		},
		{
			Name: "bcast/binomial", Summary: "the ranks that have the data double each round",
			Ranks: 8, Params: []program.Param{size, iterations, root}, Prepare: prepareBcast,
		},
		{
			Name: "allreduce/recursive-doubling", Summary: "partners one bit apart swap and combine whole vectors",
			Ranks: 8, Params: []program.Param{size, iterations}, Prepare: prepareAllreduce,
		},
	}
}

func prepareBarrier(s *program.Setup) (*program.Instance, error) {
	iterations := s.Params.Int("iterations")
	var lastEntry, firstExit engine.Time = 0, engine.Horizon
	return &program.Instance{
		Main: func(r *fabric.Rank) {
			for call := 1; call <= iterations; call++ {
				if call == iterations {
					lastEntry = max(lastEntry, r.Now())
				}
				disseminationBarrier(mpi.World(r).Inner(), fabric.Buffer{}, fabric.Buffer{})
			}
			firstExit = min(firstExit, r.Now())
		},
		Verify: func() *trace.Finding {
			if firstExit >= lastEntry {
				return nil
			}
			return &trace.Finding{Kind: trace.WrongResult, Message: fmt.Sprintf("a rank left at %v, and the last entered at %v", firstExit, lastEntry)}
		},
	}, nil
}

func prepareBcast(s *program.Setup) (*program.Instance, error) {
	size, iterations, root := s.Params.Int("size"), s.Params.Int("iterations"), s.Params.Int("root")
	if root >= s.Size() {
		return nil, fmt.Errorf("-p root: there is no rank %d; ranks run 0..%d", root, s.Size()-1)
	}
	results := make([]fabric.Buffer, s.Size())
	return &program.Instance{
		Main: func(r *fabric.Rank) {
			data := s.Alloc(fabric.Byte, size)
			if results[r.ID] = data; r.ID == root {
				for i := range data.Bytes() {
					data.Bytes()[i] = byte(i%251 + 1)
				}
			}
			for range iterations {
				binomialBcast(mpi.World(r).Inner(), data, root)
			}
		},
		Verify: func() *trace.Finding { return verify(results, func(i int) byte { return byte(i%251 + 1) }) },
	}, s.Reserve(2, size)
}

func prepareAllreduce(s *program.Setup) (*program.Instance, error) {
	size, iterations, ranks := s.Params.Int("size"), s.Params.Int("iterations"), s.Size()
	if size%8 != 0 {
		return nil, fmt.Errorf("-p size: reductions sum float64s, so use a multiple of 8, such as %d", size+8-size%8)
	}
	results := make([]fabric.Buffer, ranks)
	return &program.Instance{
		Main: func(r *fabric.Rank) {
			results[r.ID] = s.Alloc(fabric.Float64, size/8)
			values := fabric.Elements[float64](results[r.ID])
			for range iterations {
				for i := range values {
					values[i] = float64(r.ID + 1 + i)
				}
				recursiveDoublingAllreduce(mpi.World(r).Inner(), results[r.ID], mpi.Sum)
			}
		},
		Verify: func() *trace.Finding {
			return verify(results, func(i int) float64 { return float64(ranks*(ranks+1)/2 + ranks*i) })
		},
	}, s.Reserve(3, size)
}

func verify[T comparable](results []fabric.Buffer, want func(int) T) *trace.Finding {
	for rank, result := range results {
		for i, got := range fabric.Elements[T](result) {
			if got != want(i) {
				return program.WrongResult(rank, i, got, want(i))
			}
		}
	}
	return nil
}
