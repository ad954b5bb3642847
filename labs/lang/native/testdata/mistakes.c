/* Each case is chosen by its name as the first argument, and is repaired by a second.
   A comment gives the name, the finding's kind and some of its words, on a line that the finding must name. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define CASE(name) else if (!strcmp(argv[1], name))

static int rank, peer, fixed, a[100], b[100];
static char large[1 << 20];

static int descend(int depth) { return fixed && depth == 100 ? 0 : descend(depth + 1) + 1; } // recursion: limit: overflows its stack

/* Two ints and a float, or the float first. */
static MPI_Datatype record(int swapped) {
  MPI_Datatype type, types[] = {MPI_INT, MPI_FLOAT, MPI_INT};
  int lengths[] = {2, 1, 2};
  MPI_Aint starts[] = {0, swapped ? 4 : 8};
  MPI_Type_create_struct(2, lengths + swapped, starts, types + swapped, &type);
  MPI_Type_commit(&type);
  return type;
}

int main(int argc, char **argv) {
  fixed = argc > 2;
  if (!strcmp(argv[1], "early") && !fixed) MPI_Comm_rank(WORLD, &rank); // early: bad-argument: before MPI_Init
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  peer = rank ^ 1;
  MPI_Request q, q2;
  MPI_Datatype type;
  MPI_Comm comm;
  MPI_Win win;
  int flag = 0;

  if (0) {}
  CASE("cycle") {
    if (fixed && rank) MPI_Recv(large, sizeof large, MPI_CHAR, peer, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Send(large, sizeof large, MPI_CHAR, peer, 0, WORLD); // cycle: deadlock: above the eager limit
    if (!fixed) puts("not reached");
    if (!fixed || !rank) MPI_Recv(large, sizeof large, MPI_CHAR, peer, 0, WORLD, MPI_STATUS_IGNORE);
  } CASE("tag") {
    if (rank) MPI_Send(a, 1, MPI_INT, 0, 1, WORLD);
    else MPI_Recv(a, 1, MPI_INT, 1, 2 - fixed, WORLD, MPI_STATUS_IGNORE); // tag: deadlock: lies unmatched
  } CASE("near-miss") {
    if (rank) MPI_Send(a, 1, MPI_INT, 0, 1, WORLD); // near-miss: deadlock: lies unmatched
    else MPI_Recv(a, 1, MPI_INT, 1, 2 - fixed, WORLD, MPI_STATUS_IGNORE);
  } CASE("started") {
    MPI_Irecv(a, 1, MPI_INT, peer, 0, WORLD, &q); // started: deadlock: as started at
    if (fixed) MPI_Send(b, 1, MPI_INT, peer, 0, WORLD);
    MPI_Wait(&q, MPI_STATUS_IGNORE);
  } CASE("barrier") {
    if (rank) MPI_Recv(a, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
    if (!rank && fixed) MPI_Send(a, 1, MPI_INT, 1, 1, WORLD);
    MPI_Barrier(WORLD); // barrier: deadlock: in Barrier
  } CASE("count") {
    MPI_Allreduce(a, b, fixed ? 8 : 7 + rank, MPI_INT, MPI_SUM, WORLD); // count: collective-mismatch: with 7 int32
  } CASE("skip") {
    if (!rank || fixed) MPI_Bcast(a, 1, MPI_INT, 0, WORLD); // skip: collective-mismatch: skipped by rank 1
  } CASE("nonblocking-root") {
    MPI_Ibcast(a, 1, MPI_INT, fixed ? 0 : rank, WORLD, &q); // nonblocking-root: collective-mismatch: Ibcast with root 1
    MPI_Wait(&q, MPI_STATUS_IGNORE);
  } CASE("refill") {
    MPI_Isend(large, sizeof large, MPI_CHAR, peer, 0, WORLD, &q); // refill: buffer-in-use: changes a buffer before its Wait
    large[sizeof large - 1] += !fixed;
    MPI_Recv(malloc(sizeof large), sizeof large, MPI_CHAR, peer, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&q, MPI_STATUS_IGNORE);
  } CASE("overlap") {
    MPI_Irecv(a, 2, MPI_INT, peer, 0, WORLD, &q);
    MPI_Irecv(a + 1 + fixed, 2, MPI_INT, peer, 0, WORLD, &q2); // overlap: buffer-in-use: while its Irecv
    for (int i = 0; i < 2; i++) MPI_Send(&rank, 1, MPI_INT, peer, 0, WORLD);
    MPI_Wait(&q, MPI_STATUS_IGNORE);
    MPI_Wait(&q2, MPI_STATUS_IGNORE);
  } CASE("alias") {
    MPI_Allreduce(fixed ? MPI_IN_PLACE : a, a, 4, MPI_INT, MPI_SUM, WORLD); // alias: buffer-in-use: the buffer that it sends from
  } CASE("leak") {
    MPI_Isend(a, 1, MPI_INT, peer, 0, WORLD, &q); // leak: request-leak: never completes
    MPI_Recv(b, 1, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
    if (fixed) MPI_Wait(&q, MPI_STATUS_IGNORE);
  } CASE("unreceived") {
    MPI_Send(a, 1, MPI_INT, peer, 3, WORLD); // unreceived: unreceived-message: with tag 3
    if (fixed) MPI_Recv(b, 1, MPI_INT, peer, 3, WORLD, MPI_STATUS_IGNORE);
  } CASE("short") {
    if (rank) MPI_Send(a, fixed ? 20 : 100, MPI_INT, 0, 0, WORLD);
    else MPI_Recv(b, 50, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE); // short: truncation: room for 50
  } CASE("types") {
    if (rank) MPI_Send(a, 2, MPI_INT, 0, 0, WORLD); // types: type-mismatch: receives it as float64
    else MPI_Recv(large, 2, fixed ? MPI_INT : MPI_DOUBLE, 1, 0, WORLD, MPI_STATUS_IGNORE);
  } CASE("declared") {
    MPI_Bcast(a, 2, fixed ? MPI_INT : MPI_FLOAT, 0, WORLD); // declared: type-mismatch: a buffer of int
  } CASE("characters") {
    MPI_Bcast(a, fixed ? sizeof a : 100, MPI_CHAR, 0, WORLD); // characters: type-mismatch: describes it as MPI_CHAR
  } CASE("fields") {
    type = record(rank && !fixed);
    if (rank) MPI_Send(large, 3, type, 0, 0, WORLD); // fields: type-mismatch: sends {1 float32, 2 int32} at
    else MPI_Recv(large, 4, type, 1, 0, WORLD, MPI_STATUS_IGNORE);
  } CASE("field-as-ints") {
    if (rank) MPI_Send(a, 3 - fixed, MPI_INT, 0, 0, WORLD);
    else MPI_Recv(large, 1, record(0), 1, 0, WORLD, MPI_STATUS_IGNORE); // field-as-ints: type-mismatch: receives it as {2 int32, 1 float32}
  } CASE("fields-spread") {
    MPI_Type_contiguous(2, record(!fixed), &type);
    MPI_Type_commit(&type);
    MPI_Bcast(large, 2 - rank, rank ? type : record(0), 1, WORLD); // fields-spread: collective-mismatch: with {1 float32, 2 int32}
  } CASE("fields-gathered") {
    int counts[] = {1, 1}, starts[] = {0, 1};
    MPI_Gatherv(large + 100, 1, record(rank && !fixed), large, counts, starts, record(0), 0, WORLD); // fields-gathered: collective-mismatch: about the type
  } CASE("fields-on-one-line") {
    for (int root = 0; root < 2; root++) MPI_Bcast(large, 1, record(root), root, WORLD);
    MPI_Ibcast(large, 1, record(rank && !fixed), 0, WORLD, &q); // fields-on-one-line: collective-mismatch: about the type of collective number 3
    MPI_Wait(&q, MPI_STATUS_IGNORE);
  } CASE("fields-wrapped") {
    for (int i = 0; i < 2; i++)
      if (rank) MPI_Send(large, 1, record(i), 0, 0, WORLD); // fields-wrapped: type-mismatch: sends {1 float32, 2 int32} at
      else MPI_Recv(large, 1, record(i && fixed), 1, 0, WORLD, MPI_STATUS_IGNORE);
  } CASE("fields-wrapped-spread") {
    for (int i = 0; i < 2; i++)
      MPI_Bcast(large, 1, record(i && (rank || fixed)), 0, WORLD); // fields-wrapped-spread: collective-mismatch: type of collective number 2
  } CASE("fields-persistent") {
    if (rank) MPI_Send_init(large, 1, record(!fixed), 0, 0, WORLD, &q);
    else MPI_Recv_init(large, 1, record(0), 1, 0, WORLD, &q);
    MPI_Start(&q); // fields-persistent: type-mismatch: sends {1 float32, 2 int32} at
    MPI_Wait(&q, MPI_STATUS_IGNORE);
  } CASE("fields-two-sides") {
    MPI_Allgather(large + 100, 1, record(0), large, 1, record(!fixed), WORLD); // fields-two-sides: collective-mismatch: expecting {1 float32, 2 int32}
  } CASE("fields-by-peer") {
    int counts[] = {1, 1}, starts[] = {0, 12};
    MPI_Datatype out[] = {record(0), record(1)}, in[] = {record(rank), record(fixed ? rank : 1)};
    MPI_Alltoallw(large + 100, counts, starts, out, large, counts, starts, in, WORLD); // fields-by-peer: collective-mismatch: about the type
  } CASE("fields-of-neighbors") {
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &comm);
    type = record(rank && !fixed);
    MPI_Neighbor_allgather(large + 100, 1, type, large, 1, type, comm); // fields-of-neighbors: type-mismatch: {1 float32, 2 int32}
  } CASE("fields-far-in") {
    MPI_Type_create_struct(2, (int[]){2000, 1}, (MPI_Aint[]){0, 24000}, (MPI_Datatype[]){record(0), record(rank && !fixed)}, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(large, 1, type, 0, WORLD); // fields-far-in: collective-mismatch: about the type
  } CASE("members-out-of-order") {
    MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){4, 8, 0}, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE, MPI_CHAR}, &type);
    if (fixed) MPI_Type_create_resized(type, 0, 16, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(large, 1, type, 0, WORLD);
    MPI_Bcast(large, 2, type, 0, WORLD); // members-out-of-order: bad-argument: it is 16 bytes here
  } CASE("packed-bits") {
    MPI_Reduce_local(large, large + 8, 2, fixed ? MPI_BYTE : MPI_PACKED, MPI_BOR); // packed-bits: bad-argument: MPI_PACKED
  } CASE("sum-of-derived") {
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Allreduce(a, b, 2, fixed ? MPI_INT : type, MPI_SUM, WORLD); // sum-of-derived: bad-argument: MPI_SUM to a derived datatype
  } CASE("location-of-duplicate") {
    MPI_Type_dup(MPI_2INT, &type);
    MPI_Reduce_local(a, b, 2, fixed ? MPI_2INT : type, MPI_MAXLOC); // location-of-duplicate: bad-argument: MPI_MAXLOC to a derived datatype
  } CASE("fetch-derived") {
    MPI_Type_dup(MPI_INT, &type);
    MPI_Win_create(a, sizeof a, sizeof *a, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(&rank, 1, type, peer, 1, 1, type, MPI_SUM, win);
    MPI_Fetch_and_op(&rank, b, fixed ? MPI_INT : type, peer, 0, MPI_SUM, win); // fetch-derived: bad-argument: has a derived datatype
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
  } CASE("requests") {
    static MPI_Request two[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Waitany(3 - fixed, two, &flag, MPI_STATUS_IGNORE); // requests: bad-argument: index 2 lies past the end of the array
  } CASE("request-past-end") {
    static MPI_Request one[1];
    if (fixed) MPI_Ibarrier(WORLD, &one[0]);
    else MPI_Ibarrier(WORLD, &one[1]); // request-past-end: bad-argument: lies past the end of its array
    MPI_Wait(one, MPI_STATUS_IGNORE);
  } CASE("request-in-buffer") {
    struct { MPI_Request q[1]; int in[2]; } s = {0};
    MPI_Request *second = fixed ? &q : s.q + 1;
    MPI_Irecv(s.in, 1, MPI_INT, peer, 0, WORLD, s.q);
    MPI_Isend(a, 1, MPI_INT, peer, 0, WORLD, second);
    MPI_Wait(s.q, MPI_STATUS_IGNORE); // request-in-buffer: bad-argument: lies past the end of its array
    MPI_Wait(second, MPI_STATUS_IGNORE);
  } CASE("matrix") {
    double m[2][2] = {{0}};
    MPI_Bcast(m, 4, fixed ? MPI_DOUBLE : MPI_FLOAT, 0, WORLD); // matrix: type-mismatch: a buffer of double
  } CASE("rows") {
    int *rows[] = {a, a + 2};
    if (fixed) MPI_Bcast(rows[0], 4, MPI_INT, 0, WORLD);
    else MPI_Bcast(rows, 4, MPI_INT, 0, WORLD); // rows: type-mismatch: a buffer of pointers
  } CASE("statuses") {
    MPI_Request both[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status status;
    MPI_Waitall(2 - fixed, both, &status); // statuses: bad-argument: 2 statuses in a variable that has room for 1
  } CASE("receive-broadcast") {
    if (!rank || fixed) MPI_Bcast(a, 1, MPI_INT, 0, WORLD);
    else MPI_Recv(a, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE); // receive-broadcast: deadlock: no receive matches the Bcast of rank 0
  } CASE("child") {
    if (!fork()) pause();
    MPI_Bcast(a, fixed - 1, MPI_INT, 0, WORLD); // child: bad-argument: -1 for count
  } CASE("unconverging") {
    while (!fixed) {
      for (volatile int i = 0; i < 10000000; i++) {}
      lab_compute(1e-3); // unconverging: limit: the ranks together pass their limit of 2 CPU seconds
    }
  } CASE("source") {
    if (!rank && fixed) MPI_Send(a, 1, MPI_INT, 1, 0, WORLD);
    else MPI_Recv(a, 1, MPI_INT, rank - 1, 0, WORLD, MPI_STATUS_IGNORE); // source: bad-argument: rank -1
  } CASE("negative") {
    MPI_Bcast(a, fixed - 1, MPI_INT, 0, WORLD); // negative: bad-argument: -1 for count
  } CASE("null") {
    MPI_Bcast(NULL, !fixed, MPI_INT, 0, WORLD); // null: bad-argument: null pointer for buf
  } CASE("wild") {
    MPI_Send(fixed ? a : (int *)0x12345678, 1, MPI_INT, peer, 0, WORLD); // wild: bad-argument: does not own
    MPI_Recv(b, 1, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
  } CASE("overrun") {
    MPI_Allgather(a, fixed ? 50 : 100, MPI_INT, b, fixed ? 50 : 100, MPI_INT, WORLD); // overrun: bad-argument: 800 bytes of recvbuf
  } CASE("allocation") {
    char *line = malloc(8);
    size_t room = 8;
    getline(&line, &room, fmemopen(memset(large, 'x', 5000), 5000, "r"));
    MPI_Bcast(line, 5000, MPI_CHAR, 0, WORLD);
    int *all = realloc(calloc(1, 1), fixed ? 20 * sizeof(int) : 20);
    MPI_Allgather(a, 10, MPI_INT, all, 10, MPI_INT, WORLD); // allocation: bad-argument: 80 bytes of recvbuf, which has only 20
  } CASE("fields-put") {
    MPI_Win_create(a, sizeof a, sizeof *a, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(large, 1, record(0), peer, 0, 1, record(!fixed), win); // fields-put: type-mismatch: {1 float32, 2 int32} at the target
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
  } CASE("fields-swapped") {
    MPI_Win_create(a, sizeof a, sizeof *a, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    type = record(0);
    MPI_Get_accumulate(large, 1, record(!fixed), b, 1, type, peer, 0, 1, type, MPI_REPLACE, win); // fields-swapped: type-mismatch: {1 float32, 2 int32} at the origin
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
  } CASE("total") {
    MPI_Gather(&rank, 1, MPI_INT, a, fixed ? 1 : 2, MPI_INT, 0, WORLD); // total: collective-mismatch: 4B for each rank in sendbuf, but 8B
  } CASE("uncommitted") {
    MPI_Type_contiguous(2, MPI_INT, &type);
    if (fixed) MPI_Type_commit(&type);
    MPI_Bcast(a, 1, type, 0, WORLD); // uncommitted: bad-argument: not committed
  } CASE("freed") {
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm copy = comm;
    if (!fixed) MPI_Comm_free(&comm);
    MPI_Barrier(copy); // freed: bad-argument: no longer exists
  } CASE("race") {
    MPI_Win_create(a, sizeof a, sizeof *a, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(&rank, 1, MPI_INT, 0, fixed * rank, 1, MPI_INT, win); // race: rdma-race: bytes
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
  } CASE("unattached") {
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_SELF, &win);
    MPI_Win_attach(win, a, sizeof a);
    MPI_Win_fence(0, win);
    MPI_Put(&rank, 1, MPI_INT, 0, fixed ? (MPI_Aint)a : 0, 1, MPI_INT, win); // unattached: bad-argument: has not attached
    MPI_Win_fence(0, win);
  } CASE("nodes") {
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
    MPI_Win_allocate_shared(4, 4, MPI_INFO_NULL, fixed ? comm : WORLD, a, &win); // nodes: bad-argument: on different nodes
  } CASE("splitting") {
    MPI_Comm_split_type(WORLD, fixed ? MPI_UNDEFINED : 7, 0, MPI_INFO_NULL, &comm); // splitting: bad-argument: split_type = 7
  } CASE("edge") {
    MPI_Graph_create(WORLD, 2, (int[]){1, 2}, (int[]){2 - fixed, 0}, 0, &comm); // edge: bad-argument: names node 2
  } CASE("file") {
    MPI_File file;
    MPI_File_open(WORLD, __FILE__, MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    if (rank || fixed) MPI_File_read_all(file, a, 1, MPI_INT, MPI_STATUS_IGNORE); // file: collective-mismatch: rank 0: File_close
    MPI_File_close(&file);
  } CASE("segfault") {
    MPI_Barrier(WORLD);
    *(fixed ? a : (int *)NULL) = 1; // segfault: crash: after its Barrier
  } CASE("assertion") {
    assert(fixed || rank == 0); // assertion: crash: rank == 0
    MPI_Barrier(WORLD);
  } CASE("abort") {
    if (rank && !fixed) MPI_Abort(WORLD, 3); // abort: crash: Abort with code 3
    MPI_Barrier(WORLD);
  } CASE("matched") {
    MPI_Message message;
    MPI_Send(a, 1, MPI_INT, peer, 0, WORLD);
    MPI_Mprobe(peer, 0, WORLD, &message, MPI_STATUS_IGNORE); // matched: unreceived-message: has matched
    if (fixed || rank) MPI_Mrecv(b, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
  } CASE("inter-root") {
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, peer, 0, &comm);
    MPI_Bcast(a, 1, MPI_INT, fixed && rank ? MPI_ROOT : 0, comm); // inter-root: collective-mismatch: expecting 1 int32 from rank
  } CASE("inter-scan") {
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, peer, 0, &comm);
    MPI_Scan(a, b, 1, MPI_INT, MPI_SUM, fixed ? WORLD : comm); // inter-scan: bad-argument: not defined on an intercommunicator
  } CASE("inter-in-place") {
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, peer, 0, &comm);
    MPI_Allreduce(fixed ? a : MPI_IN_PLACE, b, 1, MPI_INT, MPI_SUM, comm); // inter-in-place: bad-argument: IN_PLACE
  } CASE("fortran-logic") {
    MPI_Allreduce(a, b, 1, fixed ? MPI_INT : MPI_INTEGER, MPI_LOR, WORLD); // fortran-logic: bad-argument: MPI_LOR to MPI_INTEGER
  } CASE("keyval") {
    if (fixed) MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &flag, NULL);
    MPI_Comm_set_attr(WORLD, flag, a); // keyval: bad-argument: Comm_create_keyval
  } CASE("fatal-file") {
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, fixed ? MPI_ERRORS_RETURN : MPI_ERRORS_ARE_FATAL);
    MPI_File_open(WORLD, "no such file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file); // fatal-file: crash: MPI_ERR_NO_SUCH_FILE
  } CASE("darray") {
    int size = 10, way = MPI_DISTRIBUTE_BLOCK, length = 4 + fixed, ranks = 2;
    MPI_Type_create_darray(2, rank, 1, &size, &way, &length, &ranks, MPI_ORDER_C, MPI_INT, &type); // darray: bad-argument: in blocks of 4
  } CASE("leave") {
    MPI_Send(a, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD); // leave: crash: leaves without MPI_Finalize
    if (!fixed) return 0;
  } CASE("quit") {
    MPI_Comm_size(WORLD, &flag); // quit: crash: leaves without MPI_Finalize, after its Comm_size
    if (!fixed) _exit(0);
  } CASE("spin") {
    for (volatile int i = 0; !fixed; i++) {} // spin: limit: CPU seconds
  } CASE("chatter") {
    while (!fixed) puts("again and again and again and again"); // chatter: limit: of output
  } CASE("recursion") {
    descend(0);
  } CASE("hoard") {
    while (!fixed) memset(malloc(1 << 20), 1, 1 << 20); // hoard: limit: of memory
  } CASE("poll") {
    if (fixed) lab_compute(60 * rank), MPI_Send(a, 1, MPI_INT, peer, 0, WORLD);
    while (!flag) MPI_Iprobe(peer, 0, WORLD, &flag, MPI_STATUS_IGNORE); // poll: deadlock: keeps polling
    MPI_Recv(b, 1, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
  } CASE("endless") {
    while (!fixed) MPI_Barrier(WORLD); // endless: limit: calls
  } CASE("stall") {
    MPI_Barrier(WORLD); // stall: limit: has made no call
    if (!fixed) pause();
  }
  MPI_Finalize(); // status: crash: exits with status 4
  if (!strcmp(argv[1], "late") && !fixed) MPI_Barrier(WORLD); // late: bad-argument: after MPI_Finalize
  return !strcmp(argv[1], "status") && !fixed ? 4 : 0;
}
