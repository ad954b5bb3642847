/* Makes the calls that its arguments list as COLLECTIVE RANKS BYTES, and prints what the shim saw of each. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 8 };

static void call(const char *name, MPI_Comm comm, int ranks, int bytes) {
  char *in = calloc(ranks, bytes + 1), *out = calloc(ranks, bytes + 1);
  int count = bytes / 8, counts[MOST_RANKS];
  for (int r = 0; r < ranks; r++) counts[r] = count / ranks + (r < count % ranks);
  if (!strcmp(name, "barrier")) MPI_Barrier(comm);
  if (!strcmp(name, "bcast")) MPI_Bcast(in, bytes, MPI_BYTE, 0, comm);
  if (!strcmp(name, "reduce")) MPI_Reduce(in, out, count, MPI_DOUBLE, MPI_SUM, 0, comm);
  if (!strcmp(name, "allreduce")) MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, comm);
  if (!strcmp(name, "scan")) MPI_Scan(in, out, count, MPI_DOUBLE, MPI_SUM, comm);
  if (!strcmp(name, "reduce-scatter")) MPI_Reduce_scatter(in, out, counts, MPI_DOUBLE, MPI_SUM, comm);
  if (!strcmp(name, "allgather")) MPI_Allgather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, comm);
  if (!strcmp(name, "alltoall")) MPI_Alltoall(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, comm);
  if (!strcmp(name, "gather")) MPI_Gather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, 0, comm);
  if (!strcmp(name, "scatter")) MPI_Scatter(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, 0, comm);
  free(in);
  free(out);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Comm first[MOST_RANKS + 1];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int ranks = 1; ranks <= MOST_RANKS; ranks++) MPI_Comm_split(MPI_COMM_WORLD, rank < ranks, rank, &first[ranks]);
  for (int i = 1; i + 2 < argc; i += 3) {
    int ranks = atoi(argv[i + 1]);
    unsetenv("ENTERED");
    if (rank < ranks) call(argv[i], first[ranks], ranks, atoi(argv[i + 2]));
    if (rank == 0) puts(getenv("ENTERED") ? getenv("ENTERED") : "none");
  }
  return MPI_Finalize();
}
