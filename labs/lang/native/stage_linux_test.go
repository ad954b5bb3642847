package native_test

import (
	"strconv"
	"syscall"
	"testing"

	"fabriclab/labs/scenario"
)

// exchanging swaps large messages again and again, and prints the KiB of shared memory that the rank then holds.
const exchanging = `#include <assert.h>
#include <mpi.h>
#include <stdio.h>
char mine[1 << 20], theirs[1 << 20];
int main(int argc, char **argv) {
  int rank, held = -1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int pass = 0; pass < 12; pass++) {
    int size = sizeof mine >> pass % 4;
    mine[size - 1] = pass + rank;
    MPI_Sendrecv(mine, size, MPI_CHAR, !rank, 0, theirs, size, MPI_CHAR, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    assert(theirs[size - 1] == pass + !rank);
  }
  for (FILE *status = fopen("/proc/self/status", "r"); fgets(mine, 256, status);) sscanf(mine, "RssShmem: %d", &held);
  printf("%d", held);
  return MPI_Finalize();
}`

func TestTheStageKeepsWithinTheLimitsOnMemoryAndFiles(t *testing.T) {
	source := write(t, t.TempDir(), "exchange.c", exchanging)
	small := plan(t, scenario.Scenario{Program: source, Ranks: 2, Limits: scenario.Limits{Memory: 64 << 20}})
	if held, err := strconv.Atoi(clean(t, small).Stdout[0]); err != nil || held > 2<<10 {
		t.Errorf("of 64MiB, a rank is charged %dKiB for lab's buffers (%v)", held, err)
	}

	usual := plan(t, scenario.Scenario{Program: source, Ranks: 2})
	var before syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4 << 20, Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before) }() // A soft limit may always go back.
	clean(t, usual)
}
