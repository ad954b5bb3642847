/* Preloaded into an Open MPI job, this notes which algorithm each collective really enters first. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

/* Every argument of these functions is an integer or a pointer, and none has more than twelve. */
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l
#define WRAP(collective, algorithm)                                                                     \
  int ompi_coll_base_##collective##_intra_##algorithm(PARAMETERS) {                                     \
    int (*real)(PARAMETERS) = dlsym(RTLD_NEXT, "ompi_coll_base_" #collective "_intra_" #algorithm);     \
    setenv("ENTERED", #algorithm, 0);                                                                   \
    return real(a, b, c, d, e, f, g, h, i, j, k, l);                                                    \
  }

WRAP(allgather, bruck) WRAP(allgather, recursivedoubling) WRAP(allgather, ring)
WRAP(allreduce, recursivedoubling) WRAP(allreduce, ring) WRAP(allreduce, redscat_allgather)
WRAP(alltoall, basic_linear) WRAP(alltoall, pairwise) WRAP(alltoall, bruck)
WRAP(barrier, recursivedoubling) WRAP(barrier, bruck) WRAP(barrier, tree)
WRAP(bcast, basic_linear) WRAP(bcast, pipeline) WRAP(bcast, bintree) WRAP(bcast, binomial) WRAP(bcast, knomial)
WRAP(bcast, scatter_allgather) WRAP(bcast, scatter_allgather_ring)
WRAP(gather, basic_linear) WRAP(gather, binomial)
WRAP(reduce, basic_linear) WRAP(reduce, pipeline) WRAP(reduce, binomial) WRAP(reduce, redscat_gather)
WRAP(reduce_scatter, basic_recursivehalving) WRAP(reduce_scatter, ring)
WRAP(scan, recursivedoubling)
WRAP(scatter, linear_nb) WRAP(scatter, binomial)
