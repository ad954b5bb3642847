package library

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fabriclab/algorithms/collective/catalog"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/fabrictest"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/placement"
)

// compose applies one map x -> ax+b, held in a pair of bytes, after another. It does not commute.
func compose(left, right fabric.Buffer) {
	for l, r := left.Bytes(), right.Bytes(); len(r) > 0; l, r = l[2:], r[2:] {
		r[0], r[1] = l[0]*r[0], l[1]*r[0]+r[1]
	}
}

// sample returns bytes that depend on some numbers. They are odd, so that compose forgets none.
func sample(size, a, b int) []byte {
	data, random := make([]byte, size), rand.New(rand.NewPCG(uint64(a), uint64(b)))
	for i := range data {
		data[i] = byte(random.Uint32()) | 1
	}
	return data
}

// trial is one randomly drawn way to call the library.
type trial struct {
	c                 *mpi.Comm
	ranks, root, size int
	joined, inPlace   bool
	pick              int
	wrong             *[]string
}

// buffer holds a copy of data, in two pieces if the trial says so.
func (x trial) buffer(data []byte) fabric.Buffer {
	piece := func(part []byte) fabric.Segment {
		return fabric.Segment{Buffer: fabric.Wrap(fabric.Byte, slices.Clone(part)), Origin: trace.None}
	}
	if !x.joined {
		return piece(data).Buffer
	}
	return fabric.Join(fabric.Byte, []fabric.Segment{piece(data[:len(data)/3]), piece(data[len(data)/3:])})
}

func (x trial) empty(size int) fabric.Buffer { return x.buffer(make([]byte, size)) }

func (x trial) using(kind catalog.Kind) []catalog.Choice {
	all := catalog.OnHosts(kind)
	if x.pick%(len(all)+1) == len(all) {
		return nil
	}
	choice := all[x.pick%(len(all)+1)].Default()
	if choice.Algorithm.Segmented {
		choice.Segment = 7
	}
	return []catalog.Choice{choice}
}

func (x trial) expect(what string, want []byte, got ...fabric.Buffer) {
	var all []byte
	for _, b := range got {
		all = b.AppendTo(all)
	}
	if !bytes.Equal(all, want) {
		*x.wrong = append(*x.wrong, fmt.Sprintf("%s on rank %d gave %v, want %v", what, x.c.Rank(), all, want))
	}
}

func (x trial) concat(block func(rank int) []byte) []byte {
	var all []byte
	for rank := range x.ranks {
		all = append(all, block(rank)...)
	}
	return all
}

// onReversedHalf runs a body on a communicator of every other rank, in reverse order.
func onReversedHalf(t *testing.T, body func(trial)) {
	rapid.Check(t, func(t *rapid.T) {
		x := trial{ranks: rapid.IntRange(1, 13).Draw(t, "ranks"), wrong: new([]string)}
		x.root, x.size = rapid.IntRange(0, x.ranks-1).Draw(t, "root"), 2*rapid.IntRange(0, 20).Draw(t, "items")
		x.joined, x.inPlace = rapid.Bool().Draw(t, "joined"), rapid.Bool().Draw(t, "in place")
		x.pick = rapid.IntRange(0, 419).Draw(t, "pick")
		options := fabric.Options{Unbuffered: rapid.Bool().Draw(t, "unbuffered")}
		m := fabrictest.Machine(t, "infiniband", fmt.Sprint("ranks_per_node=", rapid.IntRange(1, 9).Draw(t, "per node")))
		rule, _ := placement.Parse(rapid.SampledFrom(placement.Rules()).Draw(t, "placement"))
		options.Placement, _ = rule.Place(m, 2*x.ranks, uint64(x.pick))
		f := fabrictest.Run(t, m, 2*x.ranks, options, func(r *fabric.Rank) {
			mine := x
			mine.c = mpi.World(r).Split(Collectives{}, r.ID%2, -r.ID)
			body(mine)
		})
		if len(f.Findings())+len(*x.wrong) > 0 {
			t.Fatalf("%+v\n%s", f.Findings(), strings.Join(*x.wrong, "\n"))
		}
	})
}

func TestReductionsKeepRankOrder(t *testing.T) {
	onReversedHalf(t, func(x trial) {
		c, rank, op := x.c, x.c.Rank(), &mpi.Op{Name: "compose", Item: 2 * (x.pick % 2), Apply: compose}
		serial := func(count, size int) []byte {
			result := sample(size, count-1, 0)
			for r := count - 2; r >= 0; r-- {
				compose(fabric.Wrap(fabric.Byte, sample(size, r, 0)), fabric.Wrap(fabric.Byte, result))
			}
			return result
		}
		buffers := func(size int, inPlace bool) (send, recv fabric.Buffer) {
			if inPlace {
				return InPlace, x.buffer(sample(size, rank, 0))
			}
			return x.buffer(sample(size, rank, 0)), x.empty(size)
		}
		send, recv := buffers(x.size, x.inPlace)
		Allreduce(c, send, recv, op, x.using(catalog.Allreduce)...)
		x.expect("Allreduce", serial(x.ranks, x.size), recv)

		send, recv = buffers(x.size, x.inPlace && rank == x.root)
		Reduce(c, send, recv, op, x.root, x.using(catalog.Reduce)...)
		if rank == x.root {
			x.expect("Reduce", serial(x.ranks, x.size), recv)
		} else {
			x.expect("Reduce's send", sample(x.size, rank, 0), send)
		}

		send, recv = buffers(x.size, x.inPlace)
		Scan(c, send, recv, op)
		x.expect("Scan", serial(rank+1, x.size), recv)

		send, recv = buffers(x.size, x.inPlace)
		Exscan(c, send, recv, op)
		if rank > 0 {
			x.expect("Exscan", serial(rank, x.size), recv)
		}

		sizes, total, start := make([]int, x.ranks), 0, 0
		for r := range sizes {
			sizes[r] = (r*x.size + x.pick) % 5 * 2
			if r == rank {
				start = total
			}
			total += sizes[r]
		}
		send, recv = buffers(total, x.inPlace)
		if !x.inPlace {
			recv = recv.Slice(0, sizes[rank])
		}
		ReduceScatter(c, send, recv, sizes, op, x.using(catalog.ReduceScatter)...)
		x.expect("ReduceScatter", serial(x.ranks, total)[start:][:sizes[rank]], recv.Slice(0, sizes[rank]))
	})
}

func TestBlocksReachTheirPlaces(t *testing.T) {
	onReversedHalf(t, func(x trial) {
		c, rank := x.c, x.c.Rank()
		own := func(r int) []byte { return sample(x.size, r, 0) }
		all := x.concat(own)
		gathering := func(inPlace bool) (send, recv fabric.Buffer) {
			recv = x.empty(len(all))
			if inPlace {
				recv.Slice(rank*x.size, (rank+1)*x.size).Fill(own(rank))
				return InPlace, recv
			}
			return x.buffer(own(rank)), recv
		}
		data := x.buffer(own(rank))
		Bcast(c, data, x.root, x.using(catalog.Bcast)...)
		x.expect("Bcast", own(x.root), data)

		send, recv := gathering(x.inPlace && rank == x.root)
		Gather(c, send, recv, x.root, x.using(catalog.Gather)...)
		if rank == x.root {
			x.expect("Gather", all, recv)
		}
		send, recv = gathering(x.inPlace)
		Allgather(c, send, recv, x.using(catalog.Allgather)...)
		x.expect("Allgather", all, recv)

		recv = x.empty(x.size)
		if x.inPlace && rank == x.root {
			recv = InPlace
		}
		Scatter(c, x.buffer(all), recv, x.root, x.using(catalog.Scatter)...)
		if recv != InPlace {
			x.expect("Scatter", own(rank), recv)
		}

		send, recv = x.buffer(x.concat(func(to int) []byte { return sample(x.size, rank, to) })), x.empty(len(all))
		if x.inPlace {
			send, recv = InPlace, send
		}
		Alltoall(c, send, recv, x.using(catalog.Alltoall)...)
		x.expect("Alltoall", x.concat(func(from int) []byte { return sample(x.size, from, rank) }), recv)
	})
}

func TestVaryingBlocksAndObjects(t *testing.T) {
	onReversedHalf(t, func(x trial) {
		c, rank := x.c, x.c.Rank()
		between := func(from, to int) []byte { return sample((from+to+x.size)%5, from, to) }
		own := func(r int) []byte { return between(r, 0) }
		outgoing, incoming := func(to int) []byte { return between(rank, to) }, func(from int) []byte { return between(from, rank) }
		parts := func(block func(int) []byte, filled bool) []fabric.Buffer {
			all := make([]fabric.Buffer, x.ranks)
			for r := range all {
				all[r] = x.buffer(block(r))
				if !filled {
					all[r] = x.empty(all[r].Size())
				}
			}
			return all
		}
		send, recv := x.buffer(own(rank)), parts(own, false)
		Gatherv(c, send, recv, x.root)
		if rank == x.root {
			x.expect("Gatherv", x.concat(own), recv...)
		}
		recv = parts(own, false)
		if x.inPlace {
			send, recv[rank] = InPlace, send
		}
		Allgatherv(c, send, recv, x.using(catalog.Allgather)...)
		x.expect("Allgatherv", x.concat(own), recv...)
		mine := x.empty(len(own(rank)))
		Scatterv(c, parts(own, true), mine, x.root)
		x.expect("Scatterv", own(rank), mine)
		sends, recv := parts(outgoing, true), parts(incoming, false)
		if x.inPlace {
			sends, recv = nil, sends
		}
		Alltoallv(c, sends, recv)
		x.expect("Alltoallv", x.concat(incoming), recv...)

		concatenate := ObjectOp{"SUM", func(left, right fabric.Buffer) fabric.Buffer {
			return fabric.Wrap(fabric.Byte, right.AppendTo(left.AppendTo(nil)))
		}}
		upTo := func(count int) []byte {
			shorter := x
			shorter.ranks = count
			return shorter.concat(own)
		}
		x.expect("bcast", own(x.root), BcastObject(c, mine, x.root))
		x.expect("scatter", own(rank), ScatterObjects(c, parts(own, true), x.root))
		x.expect("allgather", x.concat(own), AllgatherObjects(c, mine)...)
		x.expect("alltoall", x.concat(incoming), AlltoallObjects(c, parts(outgoing, true))...)
		x.expect("allreduce", x.concat(own), AllreduceObject(c, mine, concatenate))
		x.expect("scan", upTo(rank+1), ScanObject(c, mine, concatenate))
		x.expect("exscan", upTo(rank), ExscanObject(c, mine, concatenate))
		if gathered, reduced := GatherObjects(c, mine, x.root), ReduceObject(c, mine, concatenate, x.root); rank == x.root {
			x.expect("gather", x.concat(own), gathered...)
			x.expect("reduce", x.concat(own), reduced)
		}
	})
}

func TestMistakesAreFindings(t *testing.T) {
	floats := func(count int) fabric.Buffer { return fabric.NewBuffer(fabric.Float64, count) }
	for _, mistake := range []struct {
		kind trace.FindingKind
		call func(*mpi.Comm)
	}{
		{trace.CollectiveMismatch, func(c *mpi.Comm) { Allreduce(c, InPlace, floats(7+min(c.Rank(), 1)), mpi.Sum) }},
		{trace.CollectiveMismatch, func(c *mpi.Comm) { Bcast(c, floats(1), c.Rank()%2) }},
		{trace.CollectiveMismatch, func(c *mpi.Comm) { Gather(c, floats(2), floats(4), 0) }},
		{trace.CollectiveMismatch, func(c *mpi.Comm) { Gatherv(c, floats(2), slices.Repeat([]fabric.Buffer{floats(1)}, 4), 0) }},
		{trace.Truncation, func(c *mpi.Comm) { Allreduce(c, floats(2), floats(1), mpi.Sum) }},
		{trace.BadArgument, func(c *mpi.Comm) { Bcast(c, floats(1), 4) }},
		{trace.BadArgument, func(c *mpi.Comm) { Reduce(c, InPlace, floats(1), mpi.Sum, 0) }},
		{trace.BadArgument, func(c *mpi.Comm) { Alltoall(c, floats(5), floats(5)) }},
		{trace.BadArgument, func(c *mpi.Comm) { Alltoallv(c, nil, make([]fabric.Buffer, 3)) }},
		{trace.BadArgument, func(c *mpi.Comm) { Barrier(mpi.Self(c.Process()), catalog.MustFind(catalog.Barrier, "triggered-tree")) }},
		{trace.BadArgument, func(c *mpi.Comm) { Barrier(c, catalog.MustFind(catalog.Bcast, "binomial")) }},
	} {
		f := fabrictest.Run(t, fabrictest.Machine(t, "loggp"), 4, fabric.Options{},
			func(r *fabric.Rank) { mistake.call(mpi.World(r)) })
		if found := f.Findings(); len(found) == 0 || found[0].Kind != mistake.kind {
			t.Errorf("want %s, got %+v", mistake.kind, found)
		}
	}
}

func TestGoCallsReachTheNICs(t *testing.T) {
	const ranks = 6
	f := fabrictest.Run(t, fabrictest.Machine(t, "redstorm"), ranks, fabric.Options{}, func(r *fabric.Rank) {
		c, mine, sum := mpi.World(r), []int64{int64(r.ID)}, []int64{0}
		send, recv := fabric.Wrap(fabric.Int64, mine), fabric.Wrap(fabric.Int64, sum)
		Allreduce(c, send, recv, mpi.Sum, catalog.MustFind(catalog.Allreduce, "triggered"))
		Barrier(c, catalog.MustFind(catalog.Barrier, "triggered-tree"))
		Bcast(c, send, 4, catalog.MustFind(catalog.Bcast, "triggered"))
		if sum[0] != ranks*(ranks-1)/2 || mine[0] != 4 {
			t.Errorf("rank %d has the sum %d and the broadcast %d", r.ID, sum[0], mine[0])
		}
	})
	if found := f.Findings(); len(found) > 0 {
		t.Errorf("%+v", found)
	}
}
