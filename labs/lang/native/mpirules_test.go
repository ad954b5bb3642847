package native_test

import (
	"testing"

	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
)

func TestKeysAndCancelledRequestsAreAsInOpenMPI(t *testing.T) {
	source := write(t, t.TempDir(), "rules.c", `#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
  int rank, x, flag;
  MPI_Comm split;
  MPI_Request q;
  MPI_Status status;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, rank ? -40000 : -32766, &split);
  MPI_Comm_rank(split, &rank);
  printf("%d:", rank);
  MPI_Recv_init(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &q);
  for (int way = 0; way < 4; way++) {
    MPI_Start(&q);
    MPI_Cancel(&q);
    MPI_Wait(&q, &status);
    MPI_Test_cancelled(&status, &flag);
    printf(" %d", flag);
    if (way == 0) MPI_Wait(&q, &status);
    if (way == 1) MPI_Test(&q, &flag, &status);
    if (way == 2) MPI_Waitall(1, &q, &status);
    if (way == 3) MPI_Request_get_status(q, &flag, &status);
    MPI_Test_cancelled(&status, &flag);
    printf("%d", flag);
  }
  MPI_Request_free(&q);
  return MPI_Finalize();
}`)
	got := clean(t, plan(t, scenario.Scenario{Program: source, Ranks: 2})).Stdout
	expectOutput(t, got, []string{"1: 10 10 10 10", "0: 10 10 10 10"})
	expectOutput(t, got, underOpenMPI(t, source, 2))
}

func TestAttributesAreAsInOpenMPI(t *testing.T) {
	source := write(t, t.TempDir(), "attributes.c", `#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
  int key, flag, mine = 7, *value;
  double *memory, *base;
  MPI_Aint *size;
  MPI_Comm dup;
  MPI_Win win;
  MPI_Init(&argc, &argv);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_WORLD, key, &mine);
  MPI_Comm_get_attr(MPI_COMM_WORLD, key, &value, &flag);
  printf("set %d %d", flag, *value);
  MPI_Comm_dup(MPI_COMM_WORLD, &dup);
  MPI_Comm_get_attr(dup, key, &value, &flag);
  printf(", dup %d", flag);
  MPI_Comm_delete_attr(MPI_COMM_WORLD, key);
  MPI_Comm_get_attr(MPI_COMM_WORLD, key, &value, &flag);
  printf(", deleted %d", flag);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &value, &flag);
  printf(", tags %d", flag && *value >= 32767);
  MPI_Win_allocate(24, 8, MPI_INFO_NULL, dup, &memory, &win);
  MPI_Win_get_attr(win, MPI_WIN_BASE, &base, &flag);
  MPI_Win_get_attr(win, MPI_WIN_SIZE, &size, &flag);
  MPI_Win_get_attr(win, MPI_WIN_DISP_UNIT, &value, &flag);
  printf(", window %d %d %d", base == memory, (int)*size, *value);
  MPI_Win_free(&win);
  return MPI_Finalize();
}`)
	got := clean(t, plan(t, scenario.Scenario{Program: source, Ranks: 2})).Stdout
	expectOutput(t, got, []string{"set 1 7, dup 0, deleted 0, tags 1, window 1 24 8"})
	expectOutput(t, got, underOpenMPI(t, source, 2))
}

func TestReceivesWithMuchRoomStillDeliverAndAreChecked(t *testing.T) {
	source := write(t, t.TempDir(), "room.c", `#include <mpi.h>
#include <stdio.h>
#include <string.h>
enum { ROOM = 8 << 20, LONG = 1 << 20 };
static char room[ROOM], sent[LONG];
static void receive(int size, int touched) {
  MPI_Request request;
  MPI_Irecv(room, ROOM, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request);
  if (touched) room[size - 1]++;
  MPI_Send(sent, size, MPI_CHAR, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  memset(sent, 7, LONG);
  for (int i = 0; i < 40; i++) receive(1, 0);
  receive(LONG, 0);
  printf("%d %d", room[LONG - 1], room[LONG]);
  receive(LONG, 1);
  return MPI_Finalize();
}`)
	result := execute(t, plan(t, scenario.Scenario{Program: source, Ranks: 1}))
	expectOutput(t, result.Stdout, []string{"7 0"})
	if len(result.Findings) != 1 || result.Findings[0].Kind != trace.BufferInUse {
		t.Errorf("a store into a pending receive got %+v", result.Findings)
	}
}
