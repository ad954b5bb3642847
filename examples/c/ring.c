/* A token goes once round a ring, and each rank adds its number.
   lab run examples/c/ring.c -n 8 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size, token = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int left = (rank - 1 + size) % size, right = (rank + 1) % size;

  /* Rank 0 sends first and the others receive first, so nobody waits for ever. */
  if (rank != 0) MPI_Recv(&token, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  token += rank;
  MPI_Send(&token, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Recv(&token, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("the ranks add up to %d\n", token);
  }
  MPI_Finalize();
  return 0;
}
