/* The shim forwards a rank's calls to lab, and lets lab read and write the rank's memory.
   Package wire describes the protocol. lab joins these files, and appends one stub for each function.
   This one has what they share, and moves batches. */
#define _GNU_SOURCE
#define LAB_PLAIN
#define LAB_LIBRARY
#define gettimeofday hidden_gettimeofday
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

_Static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lab needs a 64-bit little-endian machine");

enum { CALL = 1, MEMORY, ANSWER, ENDING, LIMITS = 16, RESUME, READ, WRITE, APPLY, ALLOCATE, RELEASE, COMPARE, DIRECTORY, INVOKE, STACK, MAP, UNMAP, TIMING, WATCH, STAGE, UNSTAGE, REMEMBER, FORGET, LOCKING };
enum { EXITED, SIGNALLED, BAD_ADDRESS, OUT_OF_TIME, OUT_OF_MEMORY, OUT_OF_OUTPUT, CONCURRENT };
enum { FROM_LAB = 3, TO_LAB, SHARED_FILE, LIFELINE, MAILBOX };
enum { SHUT, OPEN, FULL, MAILBOX_SIZE = 256 << 10, STAGE_SIZE = 8 << 20 };
enum { BATCH_SIZE = 64 << 10, SITES = 16, TRACE_DEPTH = 64, TICKS_A_SECOND = 10, FIRST_PAGE = 4096, BLOCK = 1024, CALLS_A_READING = 16 };

/* A program that was compiled with lab's mpi.h overrides this. */
__attribute__((weak)) int lab_own_values = 0;

enum { OWN_PROC_NULL = MPI_PROC_NULL };
#undef MPI_PROC_NULL
#define MPI_PROC_NULL (lab_own_values ? OWN_PROC_NULL : -1)

/* The linker puts these tables after the small variables, which then share a page. A rank pays for each that it touches.
   It would merge one with a variable of the program's that had the same name, so their names are reserved ones. */
#define TABLE __attribute__((common, visibility("hidden")))

struct header { uint32_t kind, words; uint64_t bytes; };
struct site { const char *file, *function; int64_t line, buffers[4]; };
struct bytes { char *data; size_t used, room; };

static struct bytes in, out;
static struct mailbox { volatile int64_t state; char batch[MAILBOX_SIZE - 8], stage[STAGE_SIZE]; } *mailbox = MAP_FAILED;
static size_t whole; /* how much of out is complete frames */
static int64_t max_seconds, max_memory, max_output, watched, mapped, locking, requests;
static int world_rank, world_size;
static int output;
static volatile sig_atomic_t inside, copying, ticks, ticks_unheard;
static int64_t started; /* the CPU nanoseconds that the process had used at its first turn */
/* Code addresses are those in the executable's file, wherever it was loaded. */
static uintptr_t load_bias;
static pid_t process;
static int is_child; /* of the rank's */
static pthread_t main_thread;

static void end(int64_t cause, int64_t detail);
static void watch(uint64_t from, uint64_t size, int64_t change);
static void report_accesses(void *caller);
static int64_t access_count;
static void answer_stack(void);

/* The library's own blocks are none of heap.c's business. */
#if defined __linux__ && !defined LAB_SHARED
void *__real_realloc(void *, size_t);
#else
#define __real_realloc realloc
#endif

static char *grow(struct bytes *b, size_t size) {
  if (b->used + size > b->room) {
    char *data = __real_realloc(b->data, 2 * b->used + size + BLOCK);
    if (!data) end(OUT_OF_MEMORY, 0);
    b->data = data;
    b->room = 2 * b->used + size + BLOCK;
  }
  b->used += size;
  return b->data + b->used - size;
}

static void put(const void *data, size_t size) { memcpy(grow(&out, size), data, size); }

static void put_header(uint32_t kind, uint32_t words, uint64_t bytes) {
  struct header header = {kind, words, bytes};
  put(&header, sizeof header);
}

static void copy_guarded(void *to, const void *from, size_t size) {
  copying = 1;
  memcpy(to, from, size);
  copying = 0;
}

/* Sends memory along with the call, and returns whether lab then has all that it needs of it. */
static int attach(const void *address, int64_t count, int64_t size) {
  if (count == 0) return 1;
  if ((intptr_t)address < FIRST_PAGE || count < 0 || count > BATCH_SIZE || size == 0 || count * size > BATCH_SIZE) return 0;
  put_header(MEMORY, 1, count * size);
  put(&address, sizeof address);
  copy_guarded(grow(&out, count * size), address, count * size);
  whole = out.used;
  return 1;
}

/* lab has gone. Merely exiting would leave the rank's children behind. */
static void abandon(void) {
  kill(0, SIGKILL);
  _Exit(1);
}

static void write_all(const void *data, size_t size) {
  while (size > 0) {
    ssize_t count = write(TO_LAB, data, size);
    if (count < 0 && errno != EINTR) abandon();
    if (count > 0) data = (const char *)data + count, size -= count;
  }
}

static int post(void) {
  if (mailbox == MAP_FAILED || mailbox->state != OPEN || out.used > sizeof mailbox->batch) return 0;
  memcpy(mailbox->batch, out.data, out.used);
  return __sync_bool_compare_and_swap(&mailbox->state, OPEN, FULL);
}

static void flush(void) {
  uint64_t length = out.used - sizeof length;
  memcpy(out.data, &length, sizeof length);
  if (!post()) write_all(out.data, out.used);
  whole = out.used = sizeof length;
  ticks_unheard = 0;
}

/* Returns lab's next batch, from its length on. It holds until the rank next flushes. */
static const char *receive(void) {
  uint64_t length = 0;
  size_t have = 0;
  for (in.used = 0, grow(&in, sizeof length); have < sizeof length + length;) {
    ssize_t count = read(FROM_LAB, in.data + have, in.room - have);
    if (count == 0 || (count < 0 && errno != EINTR)) abandon();
    if (count > 0) have += count;
    if (have >= sizeof length && length == 0) {
      memcpy(&length, in.data, sizeof length);
      if (length == 0) return mailbox->batch;
      grow(&in, length);
    }
  }
  return in.data;
}
