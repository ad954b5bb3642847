/* The shim forwards a rank's calls to lab, and lets lab read and write the rank's memory.
   Package wire describes the protocol. lab appends one stub for each function. */
#define _GNU_SOURCE
#define LAB_PLAIN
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
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

_Static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lab needs a 64-bit little-endian machine");

enum { CALL = 1, MEMORY, ANSWER, ENDING, LIMITS = 16, RESUME, READ, WRITE, APPLY, ALLOCATE, RELEASE, COMPARE };
enum { EXITED, SIGNALLED, BAD_ADDRESS, OUT_OF_TIME, OUT_OF_MEMORY, OUT_OF_OUTPUT, CONCURRENT };
enum { FROM_LAB = 3, TO_LAB, LIFELINE, MAILBOX };
enum { SHUT, OPEN, FULL, MAILBOX_SIZE = 256 << 10 };
enum { BATCH_SIZE = 64 << 10, SITES = 16, TRACE_DEPTH = 64, TICKS_A_SECOND = 10, FIRST_PAGE = 4096, BLOCK = 1024, CALLS_A_READING = 16 };

struct header { uint32_t kind, words; uint64_t bytes; };
struct site { const char *file, *function; int64_t line, buffers[4]; };
struct bytes { char *data; size_t used, room; };

/* Sites form a stack, because a call's arguments may make calls themselves. */
static __thread struct site sites[SITES];
static __thread unsigned depth;

static struct bytes out;
static struct mailbox { volatile int64_t state; char batch[MAILBOX_SIZE - 8]; } *mailbox = MAP_FAILED;
static size_t whole; /* how much of out is complete frames */
static int64_t max_seconds, max_memory, max_output, requests;
static int output;
static volatile sig_atomic_t inside, copying, ticks, ticks_unheard;
static clock_t started;
static pid_t process;
static pthread_t main_thread;

static void end(int64_t cause, int64_t detail);
static int64_t room_at(const void *address);

static char *grow(struct bytes *b, size_t size) {
  if (b->used + size > b->room) {
    char *data = realloc(b->data, 2 * b->used + size + FIRST_PAGE);
    if (!data) end(OUT_OF_MEMORY, 0);
    b->data = data;
    b->room = 2 * b->used + size + FIRST_PAGE;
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

/* lab has gone. Merely exiting would leave the rank's children behind. */
static void abandon(void) {
  kill(0, SIGKILL);
  _exit(1);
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

static void receive(struct bytes *in) {
  uint64_t length = 0;
  size_t have = 0;
  for (in->used = 0, grow(in, sizeof length); have < sizeof length + length;) {
    ssize_t count = read(FROM_LAB, in->data + have, in->room - have);
    if (count == 0 || (count < 0 && errno != EINTR)) abandon();
    if (count > 0) have += count;
    if (have >= sizeof length && length == 0) {
      memcpy(&length, in->data, sizeof length);
      grow(in, length);
    }
  }
}

static int64_t word(const char *words, size_t index) {
  int64_t value;
  memcpy(&value, words + 8 * index, 8);
  return value;
}

static void answer_read(const char *words, uint32_t count) {
  size_t size = 0;
  for (uint32_t i = 0; i < count; i += 2) size += word(words, i + 1);
  put_header(ANSWER, 0, size);
  for (uint32_t i = 0; i < count; i += 2) copy_guarded(grow(&out, word(words, i + 1)), (void *)word(words, i), word(words, i + 1));
}

static void answer_compare(const char *words, uint32_t count) {
  struct header header = {ANSWER, 0, 0};
  size_t start = out.used;
  grow(&out, sizeof header);
  copying = 1;
  for (int64_t i = 0; i < count / 3; i++) {
    char *memory = (char *)word(words, 3 * i), *copy = (char *)word(words, 3 * i + 2);
    for (int64_t at = 0, size = word(words, 3 * i + 1); at < size; at += BLOCK) {
      size_t length = size - at < BLOCK ? size - at : BLOCK;
      if (memcmp(memory + at, copy + at, length) == 0) continue;
      put((int64_t[]){i, at}, 2 * sizeof at);
      put(memcpy(copy + at, memory + at, length), length);
    }
  }
  copying = 0;
  header.bytes = out.used - start - sizeof header;
  memcpy(out.data + start, &header, sizeof header);
}

/* Go has no long double, so the first functions are its SUM, PROD, MAX, MIN, MAXLOC and MINLOC. */
static void reduce_long_doubles(int64_t op, const long double *in, long double *inout, size_t count) {
  enum { SUM, PROD, MAX, MIN, MAXLOC };
  for (size_t i = 0; i < count; i += op < MAXLOC ? 1 : 2) {
    long double a = in[i], b = inout[i];
    if (op < MAXLOC) inout[i] = op == SUM ? a + b : op == PROD ? a * b : (op == MAX) == (a > b) ? a : b;
    else if (a == b ? *(const int *)&in[i + 1] < *(int *)&inout[i + 1] : (op == MAXLOC) == (a > b)) memcpy(&inout[i], &in[i], sizeof a + sizeof(int));
  }
}

static void answer_apply(const char *words, const char *operands, size_t size) {
  int64_t function = word(words, 0), origin = word(words, 3);
  int count = (int)word(words, 1);
  MPI_Datatype datatype = (MPI_Datatype)word(words, 2);
  char *in = malloc(size), *inout = malloc(size);
  if (!in || !inout) end(OUT_OF_MEMORY, 0);
  memcpy(in, operands, size);
  memcpy(inout, operands + size, size);
  inside = 0;
  if (function < FIRST_PAGE) reduce_long_doubles(function, (long double *)in, (long double *)inout, size / sizeof(long double));
  else ((MPI_User_function *)function)(in + origin, inout + origin, &count, &datatype);
  inside = 1;
  put_header(ANSWER, 0, size);
  put(inout, size);
  free(in);
  free(inout);
}

/* Does what lab asks until it lets the program go on, and returns the call's result. */
static int64_t serve(void) {
  static struct bytes in;
  for (;; flush()) {
    receive(&in);
    for (size_t at = 8, length = in.used; at < length;) {
      struct header h;
      memcpy(&h, in.data + at, sizeof h);
      const char *words = in.data + at + sizeof h, *bytes = words + 8 * (size_t)h.words;
      at += sizeof h + 8 * (size_t)h.words + h.bytes;
      switch (h.kind) {
      case LIMITS:
        max_seconds = word(words, 0), max_memory = word(words, 1), max_output = word(words, 2);
        break;
      case RESUME:
        return word(words, 0);
      case READ:
        answer_read(words, h.words);
        break;
      case WRITE:
        for (uint32_t i = 0; i < h.words; bytes += word(words, i + 1), i += 2) copy_guarded((void *)word(words, i), bytes, word(words, i + 1));
        break;
      case APPLY:
        answer_apply(words, bytes, h.bytes / 2);
        break;
      case ALLOCATE: {
        void *address = calloc(1, word(words, 0) + 1);
        if (!address) end(OUT_OF_MEMORY, 0);
        put_header(ANSWER, 0, sizeof address);
        put(&address, sizeof address);
        break;
      }
      case COMPARE:
        answer_compare(words, h.words);
        break;
      case RELEASE:
        free((void *)word(words, 0));
      }
    }
  }
}

void lab_at(const char *file, int line, const char *function, int type, size_t room, int type2, size_t room2) {
  sites[depth++ % SITES] = (struct site){file, function, line, {type, (int64_t)room, type2, (int64_t)room2}};
}

/* Code addresses count from lab_at, wherever the program was loaded. */
static int64_t code_address(uintptr_t address) { return (int64_t)(address - (uintptr_t)lab_at); }

static int saved_errno;

/* Reading the clock is a system call, so most calls reuse the last reading. */
static int64_t spent(void) {
  static int64_t calls, reading;
  if (calls++ % CALLS_A_READING == 0 || ticks > 0) reading = clock() - started;
  return reading;
}

static void begin(const char *name, void *caller, const int64_t *arguments, uint32_t count, const void *first, const void *second) {
  struct site site = {"", "", 0, {0, -1, 0, -1}};
  if (__sync_lock_test_and_set(&inside, 1)) end(CONCURRENT, 0);
  if (depth > 0) site = sites[--depth % SITES];
  if (site.buffers[1] < 0) site.buffers[1] = room_at(first);
  if (site.buffers[3] < 0) site.buffers[3] = room_at(second);
  saved_errno = errno;
  fflush(stdout);
  int64_t place[] = {lseek(output, 0, SEEK_CUR), spent(), site.line, code_address((uintptr_t)caller - 1)};
  const char *texts[] = {name, site.file, site.function};
  put_header(CALL, 8 + count, strlen(name) + strlen(site.file) + strlen(site.function) + 3);
  put(place, sizeof place);
  put(site.buffers, sizeof site.buffers);
  put(arguments, 8 * count);
  for (int i = 0; i < 3; i++) put(texts[i], strlen(texts[i]) + 1);
  whole = out.used;
}

/* Sends memory along with the call, and returns whether lab then has all that it needs of it. */
static int attach(const void *address, int64_t count, int64_t size) {
  if (count == 0) return 1;
  if ((uintptr_t)address < FIRST_PAGE || count < 0 || size == 0 || count * size > BATCH_SIZE) return 0;
  put_header(MEMORY, 1, count * size);
  put(&address, sizeof address);
  copy_guarded(grow(&out, count * size), address, count * size);
  whole = out.used;
  return 1;
}

/* The handle of a predefined datatype without gaps ends in its size. */
static int64_t size_of(MPI_Datatype datatype) { return (uintptr_t)datatype & 0xff; }

/* The shim names requests itself, so that starting one needs no answer. */
static int64_t new_request(MPI_Request *request) {
  if (!request) return 0;
  *request = (MPI_Request)((uintptr_t)MPI_REQUEST_NULL + (++requests << 8));
  return (int64_t)*request;
}

static int64_t finish(int needs_no_answer) {
  int64_t result = 0;
  if (!needs_no_answer || out.used > BATCH_SIZE || ticks_unheard >= TICKS_A_SECOND) {
    flush();
    result = serve();
  }
  errno = saved_errno;
  ticks = 0;
  __sync_lock_release(&inside);
  return result;
}

static double as_double(int64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static void pass_time(const char *name, void *caller, double seconds) {
  int64_t bits;
  memcpy(&bits, &seconds, sizeof bits);
  begin(name, caller, &bits, 1, NULL, NULL);
  finish(1);
}

void lab_compute(double seconds) { pass_time("lab_compute", __builtin_return_address(0), seconds); }

/* A rank sleeps in simulated time; its other threads and children really sleep. */
static int doze(void *caller, time_t seconds, long nanoseconds) {
  if (getpid() == process && pthread_equal(pthread_self(), main_thread) && !inside) {
    lab_at("", 0, "", 0, -1, 0, -1);
    pass_time("sleep", caller, seconds + nanoseconds / 1e9);
    return 0;
  }
  return pselect(0, NULL, NULL, NULL, &(struct timespec){seconds, nanoseconds}, NULL);
}

__attribute__((weak)) unsigned sleep(unsigned seconds) { return doze(__builtin_return_address(0), seconds, 0) != 0; }
__attribute__((weak)) int usleep(useconds_t micro) { return doze(__builtin_return_address(0), micro / 1000000, micro % 1000000 * 1000L); }
__attribute__((weak)) int nanosleep(const struct timespec *t, struct timespec *left) { return doze(__builtin_return_address(0), t->tv_sec, t->tv_nsec); }

static struct { struct header header; int64_t words[2 + TRACE_DEPTH]; } ending = {{ENDING, 2, 0}, {0}};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *unused) {
  int exact = 0;
  uintptr_t address = _Unwind_GetIPInfo(context, &exact);
  ending.words[ending.header.words++] = code_address(address - !exact);
  return ending.header.words < 2 + TRACE_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Sends the calls that have gone ahead, and why there will be no more. It allocates nothing. */
static void send_ending(void) {
  size_t size = sizeof ending.header + 8 * ending.header.words;
  uint64_t length = whole - sizeof length + size;
  write_all(&length, sizeof length);
  write_all(out.data + sizeof length, whole - sizeof length);
  write_all(&ending, size);
}

/* A fault in flushing or in walking a damaged stack comes back here, and goes on to the next stage. */
static void end(int64_t cause, int64_t detail) {
  static volatile sig_atomic_t stage;
  inside = 1;
  if (stage == 0) {
    stage = 1;
    ending.words[0] = cause, ending.words[1] = detail;
    _Unwind_Backtrace(add_frame, NULL);
  }
  if (stage == 1) {
    stage = 2;
    if (ftrylockfile(stdout) == 0) fflush(stdout);
  }
  send_ending();
  _exit(1);
}

static void on_fault(int number, siginfo_t *info, void *context) {
  if (getpid() != process) {
    signal(number, SIG_DFL);
    raise(number);
  }
  if (copying) end(BAD_ADDRESS, (int64_t)info->si_addr);
  end(SIGNALLED, number);
}

static void on_tick(int number) {
#ifdef __APPLE__
  const int64_t resident_unit = 1;
#else
  const int64_t resident_unit = 1024;
#endif
  struct rusage usage;
  ticks_unheard++;
  if (!inside && ++ticks > max_seconds * TICKS_A_SECOND) end(OUT_OF_TIME, 0);
  if (!inside && getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss * resident_unit > max_memory) end(OUT_OF_MEMORY, 0);
  if (!inside && (lseek(output, 0, SEEK_CUR) > max_output || lseek(output + 1, 0, SEEK_CUR) > max_output)) end(OUT_OF_OUTPUT, 0);
}

/* The write fails instead, and unlike SIG_IGN this is not passed on to other programs. */
static void on_broken_pipe(int number) {}

static void on_exit_send_rest(void) {
  if (getpid() == process && whole > 8) send_ending();
  whole = out.used = 8;
}

/* A child that kept the pipe open would hide the rank's end from lab. */
static void on_fork(void) {
  close(TO_LAB);
  mailbox = MAP_FAILED;
}

/* Nobody writes to the lifeline, so reading it ends when lab does, however that happens. */
static void *watch_lifeline(void *unused) {
  char byte;
  while (read(LIFELINE, &byte, 1) < 0 && errno == EINTR) {}
  abandon();
  return NULL;
}

static void start_watching(void) {
  static char stack[128 << 10];
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
  sigset_t all, before;
  pthread_t watcher;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_create(&watcher, NULL, watch_lifeline, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);

  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigaction(faults[i], &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER}, NULL);
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
  signal(SIGPIPE, on_broken_pipe);
  struct timeval tick = {0, 1000000 / TICKS_A_SECOND};
  setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

/* Job control would stop a rank that reads its own terminal from outside the foreground group. */
static void leave_terminal(void) {
  int terminal = open("/dev/tty", O_RDONLY);
  ioctl(terminal, TIOCNOTTY);
  close(terminal);
}

/* The rank waits here for its first turn: only one rank runs at a time. */
__attribute__((constructor(101))) static void start(void) {
  enum { SPARE_DESCRIPTOR = 100 };
  if (fcntl(FROM_LAB, F_SETFD, FD_CLOEXEC) | fcntl(TO_LAB, F_SETFD, FD_CLOEXEC) | fcntl(LIFELINE, F_SETFD, FD_CLOEXEC) || getpgrp() != getpid()) {
    fputs("this program was compiled for Fabric Lab; start its source with `lab run`\n", stderr);
    _exit(2);
  }
  process = getpid(), main_thread = pthread_self(), inside = 1;
  /* Copies keep telling how much has been printed, even if the program redirects its streams. */
  output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR);
  fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, output + 1);
  if (isatty(STDIN_FILENO)) setvbuf(stdout, NULL, _IONBF, 0);
  mailbox = mmap(NULL, MAILBOX_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, MAILBOX, 0);
  close(MAILBOX);
  grow(&out, whole = 8);
  leave_terminal();
  start_watching();
  atexit(on_exit_send_rest);
  pthread_atfork(NULL, NULL, on_fork);
  serve();
  started = clock();
  inside = 0;
}
