/* What runs before main. */

/* Job control would stop a rank that reads its own terminal from outside the foreground group. */
static void leave_terminal(void) {
  int terminal = open("/dev/tty", O_RDONLY);
  ioctl(terminal, TIOCNOTTY);
  close(terminal);
}

#ifdef __linux__
#include <link.h>

/* The first object is the executable. */
static int note_executable(struct dl_phdr_info *object, size_t size, void *unused) {
  load_bias = object->dlpi_addr;
  return 1;
}
#endif

/* The rank waits here for its first turn: only one rank runs at a time. */
__attribute__((constructor(101))) static void start(void) {
  enum { SPARE_DESCRIPTOR = 100 };
  /* Outside lab, as in a test of configure's or a rank's child, the library does nothing until it is called. */
  if (!getenv("FABRIC_LAB_RANK") || getpgrp() != getpid()) return;
  unsetenv("FABRIC_LAB_RANK");
  char *forks = getenv("FABRIC_LAB_FORKS");
  int ranks = forks ? strtol(forks, &forks, 10) : 0, first_file = forks ? atoi(forks) : 0;
  unsetenv("FABRIC_LAB_FORKS");
  if (getenv("LD_BIND_NOW") && strcmp(getenv("LD_BIND_NOW"), "lab") == 0) unsetenv("LD_BIND_NOW");
#ifdef __linux__
  dl_iterate_phdr(note_executable, NULL);
#endif
  mailbox = mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, MAILBOX, 0);
  close(MAILBOX);
  grow(&out, whole = 8);
  grow(&in, whole);
  leave_terminal();
  catch_signals();
  atexit(on_exit_send_rest);
  pthread_atfork(NULL, NULL, on_fork);
  main_thread = pthread_self();
  if (ranks > 0) fork_ranks(ranks, first_file);
  else watch_lifeline();

  for (int descriptor = FROM_LAB; descriptor <= LIFELINE; descriptor++) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  process = getpid(), inside = 1;
  /* Copies keep telling how much has been printed, even if the program redirects its streams. */
  output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR);
  fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, output + 1);
  if (isatty(STDIN_FILENO)) setvbuf(stdout, NULL, _IONBF, 0);
  start_ticking();
  serve();
  started = host_nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
  find_clock_cost();
  start_work();
  inside = 0;
}
