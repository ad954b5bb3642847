//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"strconv"
)

// nativeWorkloads give lab and its peer the same file.
func (b *bench) nativeWorkloads() []workload {
	inC := func(name, target, source string, side int, arguments string) workload {
		const flags = "--cflags -O2 --collective allreduce/recursive-doubling --collective alltoall/pairwise" // as SMPI's
		ours := fmt.Sprintf("%s %s%s%dx%[4]d -- %s", b.program(source), flags, torus, side, arguments)
		return workload{name, "SMPI, same file", target, b.compiled(ours), b.smpi(source, side, arguments)}
	}
	inPython := func(name, script string) workload {
		const ranks = 64
		ours := b.compiled(fmt.Sprintf("%s -n %d --python %s", b.program(script), ranks, b.python))
		return workload{name, "Open MPI, same file", "1x", ours, b.openMPI(script, ranks)}
	}
	rows := []workload{
		inC("C allreduce, 256 ranks, 200 times", "3x", "allreduce.c", 16, "200"),
		inC("C allreduce, 1,024 ranks, ten times", "2x", "allreduce.c", 32, "10"),
		inC("C all-to-all, 256 ranks", "2x", "alltoall.c", 16, ""),
		inC("C ping-pong, 100,000 round trips", "1.2x", "pingpong.c", 2, ""),
		inC("C ping-pong of 1 MiB, 500 round trips", "0.4x", "bulk.c", 2, ""),
		inC("C stencil, 16 ranks, 500 sweeps", "0.8x", "stencil.c", 4, "500"),
	}
	if b.python == "" {
		return rows
	}
	return append(rows,
		inPython("Python collectives, 64 ranks", "collectives.py"),
		inPython("Python halo exchanges, 64 ranks", "halo.py"))
}

// compiled is lab for a program whose first run, which compiles, does not count.
func (b *bench) compiled(arguments string) func() usage {
	return func() usage {
		b.once(b.labCommand(arguments)...)
		return b.lab(arguments)()
	}
}

// openMPI runs a script on more ranks than there are cores, so they yield while they wait.
func (b *bench) openMPI(script string, ranks int) func() usage {
	return func() usage {
		if _, err := exec.LookPath("mpirun"); err != nil || b.openMPIPython == "" {
			return usage{}
		}
		return b.measure("mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "mpi_yield_when_idle", "1",
			"-x", "OPENBLAS_NUM_THREADS=1", "-n", strconv.Itoa(ranks), b.openMPIPython, script)
	}
}
