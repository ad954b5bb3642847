// Package demo lists the ready runs that the terminal's home screen and the browser's gallery offer.
package demo

import "fabriclab/labs/scenario"

// Demo is one of the five systems, small enough to step through.
type Demo struct {
	Title string `json:"title"`
	// Watch says what to look for.
	Watch string `json:"watch"`
	// Try is a debugger command that shows what the design is for, by changing it.
	Try      string            `json:"try"`
	Scenario scenario.Scenario `json:"scenario"`
}

// All returns the demos.
func All() []Demo {
	return []Demo{
		{
			"RDMA rotating buffers and the FFT",
			"Ring slots fill, are read and come back, while butterflies overlap the transfers.",
			"set slots=1",
			scenario.Scenario{
				Program: "fft/binary-exchange", Ranks: 4, Machine: "sr2201",
				Params: []string{"transport=rotating", "length=256", "slots=4", "grain=16"},
			},
		},
		{
			"Reconfigurable collectives",
			"The broadcast's segments share links on the torus; another algorithm may suit it better.",
			"set program=bcast/scatter-allgather",
			scenario.Scenario{Program: "bcast/binomial", Topology: "torus:4x2", Params: []string{"size=16KiB"}},
		},
		{
			"Portals triggered operations",
			"Counters reach their thresholds and the NICs send by themselves, while the CPUs idle.",
			"set program=allreduce/recursive-doubling",
			scenario.Scenario{Program: "allreduce/triggered", Ranks: 4, Machine: "redstorm", Params: []string{"size=8"}},
		},
		{
			"Redistribution on a torus",
			"Elements change owners in steps where no rank sends or receives twice.",
			"set program=redistribute/direct",
			scenario.Scenario{
				Program: "redistribute/scheduled", Topology: "torus:3x3",
				Params: []string{"length=108", "from=cyclic:2", "to=cyclic:3"},
			},
		},
		{
			"Fast Messages",
			"Packets pass from host to NIC to host, and the sender stalls when its credits run out.",
			"set transport=mpi",
			scenario.Scenario{Program: "stream", Machine: "sparc5", Params: []string{"transport=fm", "size=512", "iterations=12"}},
		},
	}
}
