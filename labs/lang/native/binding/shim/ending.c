/* Watches for faults, limits and the end of lab, and tells lab why the rank ends. */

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
  if (stage == 2) {
    stage = 3;
    send_ending();
    if (locator) raise(SIGURG); /* The interpreter's handler writes its own stack after the batch. */
  }
  _Exit(1);
}

static void on_fault(int number, siginfo_t *info, void *context) {
  if (getpid() != process) {
    signal(number, SIG_DFL);
    raise(number);
  }
  if (copying) end(BAD_ADDRESS, (int64_t)info->si_addr);
  end(SIGNALLED, number);
}

static int64_t peak_memory(void) {
#ifdef __APPLE__
  const int64_t resident_unit = 1;
#else
  const int64_t resident_unit = 1024;
#endif
  struct rusage usage;
  return getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_maxrss * resident_unit : 0;
}

/* A process starts with the peak of the one that ran it, so only a higher peak is the rank's own. */
static int64_t inherited_peak;

static void on_tick(int number) {
  int64_t peak = peak_memory();
  ticks_unheard++;
  if (!inside && ++ticks > max_seconds * TICKS_A_SECOND) end(OUT_OF_TIME, 0);
  if (!inside && peak > max_memory && peak > inherited_peak) end(OUT_OF_MEMORY, 0);
  if (!inside && (lseek(output, 0, SEEK_CUR) > max_output || lseek(output + 1, 0, SEEK_CUR) > max_output)) end(OUT_OF_OUTPUT, 0);
}

/* The write fails instead, and unlike SIG_IGN this is not passed on to other programs. */
static void on_broken_pipe(int number) {}

static void on_exit_send_rest(void) {
  if (getpid() == process && whole > 8) send_ending();
  whole = out.used = 8;
}

/* This way out runs no handlers, and would lose the calls that have gone ahead. A child of vfork shares the rank's memory. */
REPLACES void _exit(int status) {
  if (getpid() == process) on_exit_send_rest();
  _Exit(status);
}

/* A child that kept the pipe open would hide the rank's end from lab. */
static void on_fork(void) {
  if (!process) return; /* The child is a rank. */
  is_child = 1;
  close(TO_LAB);
  mailbox = MAP_FAILED;
}

/* Nobody writes to the lifeline, so reading it ends when lab does, however that happens. */
static void *await_lifeline(void *unused) {
  char byte;
  while (read(LIFELINE, &byte, 1) < 0 && errno == EINTR) {}
  abandon();
  return NULL;
}

/* A forked rank does without this thread: its parent ends it. */
static void watch_lifeline(void) {
  sigset_t all, before;
  pthread_t watcher;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_create(&watcher, NULL, await_lifeline, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

TABLE char __lab_signal_stack[128 << 10];

static void catch_signals(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
  sigaltstack(&(stack_t){.ss_sp = __lab_signal_stack, .ss_size = sizeof __lab_signal_stack}, NULL);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigaction(faults[i], &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER}, NULL);
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
  signal(SIGPIPE, on_broken_pipe);
}

static void start_ticking(void) {
  struct timeval tick = {0, 1000000 / TICKS_A_SECOND};
  inherited_peak = peak_memory();
  setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}
