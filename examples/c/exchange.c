/* Pairs of ranks swap COUNT ints, and both send first. That works only while the library buffers.
   lab explore examples/c/exchange.c -n 2
   lab run examples/c/exchange.c -n 2 -- 10000 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, count = argc > 1 ? atoi(argv[1]) : 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *mine = calloc(count, sizeof(int)), *theirs = calloc(count, sizeof(int));

  MPI_Send(mine, count, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD);
  MPI_Recv(theirs, count, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
