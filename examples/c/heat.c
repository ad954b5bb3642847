/* Heat spreads from one edge of a square plate. Each rank holds a tile with a border of its neighbors' cells.
   lab run examples/c/heat.c -n 16 --topology torus:4x4 -- STEPS */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef FABRIC_LAB
#define lab_compute(seconds) /* On a real machine, computing takes time by itself. */
#endif

enum { N = 32 };
static double cell[N + 2][N + 2], next[N + 2][N + 2];

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int steps = argc > 1 ? atoi(argv[1]) : 10, rank, size, dims[2] = {0, 0}, periods[2] = {0, 0}, up, down, left, right;
  MPI_Comm grid;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Dims_create(size, 2, dims);
  MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &grid);
  MPI_Comm_rank(grid, &rank);
  MPI_Cart_shift(grid, 0, 1, &up, &down);
  MPI_Cart_shift(grid, 1, 1, &left, &right);

  MPI_Datatype column;
  MPI_Type_vector(N, 1, N + 2, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  if (up == MPI_PROC_NULL)
    for (int j = 1; j <= N; j++) cell[0][j] = next[0][j] = 100;

  double heat = 0, total;
  for (int step = 0; step < steps; step++) {
    MPI_Request requests[8];
    MPI_Irecv(&cell[0][1], N, MPI_DOUBLE, up, 0, grid, &requests[0]);
    MPI_Irecv(&cell[N + 1][1], N, MPI_DOUBLE, down, 0, grid, &requests[1]);
    MPI_Irecv(&cell[1][0], 1, column, left, 0, grid, &requests[2]);
    MPI_Irecv(&cell[1][N + 1], 1, column, right, 0, grid, &requests[3]);
    MPI_Isend(&cell[1][1], N, MPI_DOUBLE, up, 0, grid, &requests[4]);
    MPI_Isend(&cell[N][1], N, MPI_DOUBLE, down, 0, grid, &requests[5]);
    MPI_Isend(&cell[1][1], 1, column, left, 0, grid, &requests[6]);
    MPI_Isend(&cell[1][N], 1, column, right, 0, grid, &requests[7]);
    MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);

    heat = 0;
    for (int i = 1; i <= N; i++)
      for (int j = 1; j <= N; j++) heat += next[i][j] = (cell[i - 1][j] + cell[i + 1][j] + cell[i][j - 1] + cell[i][j + 1]) / 4;
    memcpy(cell, next, sizeof cell);
    lab_compute(N * N * 1e-9);
  }

  MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, grid);
  if (rank == 0) printf("heat after %d steps: %.3f\n", steps, total);
  MPI_Finalize();
  return 0;
}
