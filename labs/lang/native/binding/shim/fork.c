/* Starts many ranks from one copy of the program, which is much faster than loading it for each.
   process/fork_linux.go is lab's side. */

/* A parent has these descriptors for each rank: its stdout, stderr, FROM_LAB and TO_LAB. */
enum { RANK_FILES = 4 };

static void close_files(int from, int count) {
#ifdef SYS_close_range
  if (syscall(SYS_close_range, from, from + count - 1, 0) == 0) return;
#endif
  while (count > 0) close(from + --count);
}

/* Returns only in the ranks. */
static void fork_ranks(int count, int first_file) {
  pid_t ranks[count], rank;
  int forked = 0, status;
  for (; forked < count; forked++) {
    int files = first_file + forked * RANK_FILES;
    if ((rank = fork()) < 0) break;
    setpgid(rank, rank); /* Both sides do it, so that it holds whichever runs first. */
    if (rank == 0) {
      for (int i = 0; i < RANK_FILES; i++) dup2(files + i, STDOUT_FILENO + i);
      close_files(files, (count - forked) * RANK_FILES);
      return;
    }
    ranks[forked] = rank;
    close_files(files, RANK_FILES);
  }
  if (forked == count && write(TO_LAB, ranks, sizeof ranks) == sizeof ranks)
    while (read(FROM_LAB, &rank, sizeof rank) == sizeof rank && waitpid(rank, &status, 0) == rank) {
      for (int i = 0; i < count; i++) if (ranks[i] == rank) ranks[i] = 0;
      if (write(TO_LAB, &status, sizeof status) < 0) break;
    }
  /* If ranks are left, then lab has gone or is going to start them itself. */
  for (int i = 0; i < forked; i++) if (ranks[i]) kill(-ranks[i], SIGKILL);
  while (wait(NULL) > 0) {}
  _Exit(0);
}
