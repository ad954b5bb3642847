package scenario

import "testing"

func BenchmarkRun(b *testing.B) {
	for name, s := range map[string]Scenario{
		"allreduce on a torus":  {Program: "allreduce/recursive-doubling", Topology: "torus:32x32", Params: []string{"size=1KiB", "iterations=10"}},
		"all-to-all on a torus": {Program: "alltoall/pairwise", Topology: "torus:16x16", Params: []string{"size=1KiB"}},
		"wide barrier":          {Program: "barrier/dissemination", Ranks: 1 << 16, Machine: "loggp", TimingOnly: true},
		"ring allreduce":        {Program: "allreduce/ring", Ranks: 1024, Machine: "loggp", TimingOnly: true, Params: []string{"size=1MiB"}},
		"linear all-to-all":     {Program: "alltoall/linear", Ranks: 1024, Machine: "loggp", TimingOnly: true},
		"long messages":         {Program: "bcast/binomial", Topology: "torus:8x8", Params: []string{"size=4MiB"}},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := s.Execute(b.Context())
				if err != nil || result.Status != OK {
					b.Fatal(result, err)
				}
				b.ReportMetric(float64(result.Messages), "messages/op")
			}
		})
	}
}
