package native_test

import (
	"testing"

	"fabriclab/labs/scenario"
)

// unified has no MPI_Win_sync, and its ranks call only on each other's windows. Its argument is a window's bytes.
const unified = `#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
static MPI_Win win;
static long fetch(int rank, int at) {
  long value;
  MPI_Fetch_and_op(NULL, &value, MPI_LONG, rank, at, MPI_NO_OP, win);
  MPI_Win_flush(rank, win);
  return value;
}
static void raise_flag(int rank, int at) {
  const long one = 1;
  MPI_Accumulate(&one, 1, MPI_LONG, rank, at, 1, MPI_LONG, MPI_REPLACE, win);
  MPI_Win_flush(rank, win);
}
int main(int argc, char **argv) {
  enum { DATA, READY, DONE };
  int rank;
  volatile long *mine;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_allocate(argc > 1 ? atol(argv[1]) : 64, sizeof *mine, MPI_INFO_NULL, MPI_COMM_WORLD, &mine, &win);
  mine[DATA] = mine[READY] = mine[DONE] = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock_all(0, win);
  if (rank == 0) {
    mine[DATA] = 42;
    raise_flag(1, READY);
    while (!mine[DONE]) fetch(1, READY);
  } else {
    while (!fetch(1, READY)) {}
    long first = fetch(0, DATA), last = first;
    while (!last) last = fetch(0, DATA);
    printf("%ld", argc > 1 ? last : first);
    raise_flag(0, DONE);
  }
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  return MPI_Finalize();
}`

func TestStoresAndUpdatesShowWithoutASync(t *testing.T) {
	source, want := write(t, t.TempDir(), "unified.c", unified), []string{"", "42"}
	for _, arguments := range [][]string{nil, {"4000000"}} {
		expectOutput(t, clean(t, plan(t, scenario.Scenario{Program: source, Ranks: 2, Args: arguments})).Stdout, want)
	}
	expectOutput(t, underOpenMPI(t, source, 2), want)
}

func TestAStoreShowsNoEarlierThanItIsMade(t *testing.T) {
	source := write(t, t.TempDir(), "flag.c", `#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
  int rank, *mine, value = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Win win;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &mine, &win);
  MPI_Win_lock_all(0, win);
  if (rank == 1) {
    switch (*argv[1]) {
    case 's': MPI_Send(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD); break;
    case 'r': MPI_Irecv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request); break;
    default: MPI_Put(&value, 1, MPI_INT, *argv[1] - '0', 1, 1, MPI_INT, win);
    }
    for (volatile int i = 0; i < 100000; i++) {}
    mine[0] = 1;
    MPI_Win_sync(win);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  while (rank == 0 && !value) {
    MPI_Fetch_and_op(NULL, &value, MPI_INT, 1, 0, MPI_NO_OP, win);
    MPI_Win_flush(1, win);
  }
  printf("%.9f", MPI_Wtime());
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  return MPI_Finalize();
}`)
	for _, before := range []string{"send", "receive", "0", "1"} {
		p := plan(t, scenario.Scenario{Program: source, Ranks: 2, Args: []string{before}})
		times := clean(t, p).Stdout
		if seen, stored := times[0], times[1]; seen < stored {
			t.Errorf("%s: a store at %s s is seen at %s s", before, stored, seen)
		}
		p.Viewer.Watched = true
		expectOutput(t, clean(t, p).Stdout, times)
	}
}

func TestManyAttachmentsComeAndGoInAnyOrder(t *testing.T) {
	source := write(t, t.TempDir(), "attach.c", `#include <mpi.h>
#include <stdio.h>
enum { COUNT = 101 };
int main(int argc, char **argv) {
  int rank, cells[COUNT] = {0}, values[COUNT], sum = 0;
  MPI_Aint mine, theirs;
  MPI_Win win;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  for (int i = 0; i < COUNT; i++) MPI_Win_attach(win, cells + i * 37 % COUNT, sizeof(int));
  for (int i = 0; i < COUNT; i++) if (i * 59 % COUNT % 2) MPI_Win_detach(win, cells + i * 59 % COUNT);
  MPI_Get_address(cells, &mine);
  MPI_Sendrecv(&mine, 1, MPI_AINT, !rank, 0, &theirs, 1, MPI_AINT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Win_fence(0, win);
  for (int i = 0; i < COUNT; i += 2) {
    values[i] = i;
    MPI_Put(values + i, 1, MPI_INT, !rank, theirs + i * sizeof(int), 1, MPI_INT, win);
  }
  MPI_Win_fence(0, win);
  for (int i = 0; i < COUNT; i++) sum += i * cells[i];
  printf("%d", sum);
  MPI_Win_free(&win);
  return MPI_Finalize();
}`)
	const squaresOfEvens = "171700" // 100 * 101 * 102 / 6
	expectOutput(t, clean(t, plan(t, scenario.Scenario{Program: source, Ranks: 2})).Stdout, []string{squaresOfEvens, squaresOfEvens})
}
