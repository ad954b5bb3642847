/* Messages of sizes that take each way between lab and a rank, each with its own contents, and many under way at once. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 3, ROUNDS = 3, SPARE = 5 };

static int rank, size, stamp;

static int *fresh(int count) {
  int *data = malloc((count + SPARE) * sizeof *data);
  stamp++;
  for (int i = 0; i < count + SPARE; i++) data[i] = (i * 31 + stamp) * 7 + rank;
  return data;
}

static void show(int *data, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count + SPARE; i++) sum = sum * 33 + data[i];
  printf(" %x", sum);
  free(data);
}

static void exchange(int count, int room) {
  int next = (rank + 1) % size, previous = (rank + size - 1) % size, *out[WINDOW], *in[WINDOW];
  MPI_Request requests[2 * WINDOW];
  for (int i = 0; i < WINDOW; i++) {
    MPI_Irecv(in[i] = fresh(count), room, MPI_INT, previous, i, MPI_COMM_WORLD, &requests[i]);
    MPI_Isend(out[i] = fresh(count), count, MPI_INT, next, i, MPI_COMM_WORLD, &requests[WINDOW + i]);
  }
  MPI_Waitall(2 * WINDOW, requests, MPI_STATUSES_IGNORE);
  if (rank > 0) MPI_Recv(in[0], room, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (next > 0) MPI_Send(in[0], count, MPI_INT, next, 0, MPI_COMM_WORLD);
  MPI_Sendrecv(in[1], count, MPI_INT, next, 1, out[1], room, MPI_INT, previous, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Allreduce(in[2], out[2], count, MPI_INT, MPI_BXOR, MPI_COMM_WORLD);
  MPI_Datatype halves;
  MPI_Type_vector(2, count / 2 - 1, count / 2 + 1, MPI_INT, &halves);
  MPI_Type_commit(&halves);
  MPI_Sendrecv(out[1], 1, halves, next, 2, out[0], 1, halves, previous, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < WINDOW; i++) show(in[i], count), show(out[i], count);
  puts("");
}

int main(int argc, char **argv) {
  static const int counts[] = {100, 1500, 5000, 20000, 40000, 70000, 300000};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 0; i < 7; i++)
    for (int round = 0; round < ROUNDS; round++) exchange(counts[i], counts[i] + round / 2 * SPARE);
  /* A result is stored once, when it is asked for. */
  int reused;
  MPI_Comm_size(MPI_COMM_WORLD, &reused);
  reused *= 100;
  MPI_Barrier(MPI_COMM_WORLD);
  printf("%d\n", reused);
  return MPI_Finalize();
}
