package rdma_test

import (
	"fmt"
	"testing"

	"fabriclab/fabric"
	"fabriclab/fabric/fabrictest"
	"fabriclab/fabric/rdma"
)

// BenchmarkPingPong passes a record and its flag there and back.
func BenchmarkPingPong(b *testing.B) {
	for _, checked := range []bool{false, true} {
		b.Run(fmt.Sprint("checked=", checked), func(b *testing.B) {
			b.ReportAllocs()
			regions := make([]*rdma.Region, 2)
			fabrictest.Run(b, fabrictest.Machine(b, "sr2201"), 2, fabric.Options{}, func(r *fabric.Rank) {
				r.Fabric.Checked = checked
				n, record := node{rdma.Open(r), r, fabric.NewBuffer(fabric.Int64, 8), regions}, words(1)
				regions[r.ID] = n.Register(n.memory)
				r.EndSetup()
				for i := range int64(b.N) {
					n.await(1, i+int64(r.ID))
					n.Write(record, n.at(1-r.ID, 0))
					n.WriteWord(i+1, n.at(1-r.ID, 1))
				}
			})
		})
	}
}

// BenchmarkSharedCounter is the race detector's worst case: every rank learns of every other's accesses to one word.
func BenchmarkSharedCounter(b *testing.B) {
	const ranks = 256
	var counter *rdma.Region
	fabrictest.Run(b, fabrictest.Machine(b, "infiniband"), ranks, fabric.Options{}, func(r *fabric.Rank) {
		e := rdma.Open(r)
		if r.ID == 0 {
			counter = e.Register(words(0))
		}
		r.EndSetup()
		for e.FetchAdd(counter.At(0), 1) < int64(b.N) {
			r.Poll()
		}
	})
}
