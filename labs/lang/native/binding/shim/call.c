/* What the stubs call. */

/* Sites form a stack, because a call's arguments may make calls themselves. */
static __thread struct site sites[SITES];
static __thread unsigned depth;

void lab_at(const char *file, int line, const char *function, int type, size_t room, int type2, size_t room2) {
  sites[depth++ % SITES] = (struct site){file, function, line, {type, (int64_t)room, type2, (int64_t)room2}};
}

static int64_t code_address(uintptr_t address) { return (int64_t)(address - load_bias); }

static int saved_errno;

/* The length of the standard output at the present call, and at the one before. lab shows what is new at once. */
static int64_t printed, printed_before;

/* Reading the clock is a system call, so most calls reuse the last reading. */
static int64_t spent(void) {
  static int64_t calls, reading;
  if (calls++ % CALLS_A_READING == 0 || ticks > 0) reading = (host_nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - started) / 1000;
  return reading;
}

static void begin(const char *name, void *caller, const int64_t *arguments, uint32_t count, const void *first, const void *second) {
  struct site site = {"", "", 0, {0, -1, 0, -1}};
  if (!process) {
    fputs("this program uses Fabric Lab's MPI; start it with `lab mpirun`\n", stderr);
    exit(2);
  }
  if (access_count > 0) report_accesses(caller);
  int64_t work = take_work();
  const struct script_site *script = script_site();
  if (__sync_lock_test_and_set(&inside, 1)) end(CONCURRENT, 0);
  if (depth > 0) site = sites[--depth % SITES];
  if (site.buffers[1] < 0) site.buffers[1] = room_at(first);
  if (site.buffers[3] < 0) site.buffers[3] = room_at(second);
  if (script) site.line = script->line;
  saved_errno = errno;
  fflush(stdout);
  printed_before = printed, printed = lseek(output, 0, SEEK_CUR);
  int64_t place[] = {printed, spent(), site.line, code_address((uintptr_t)caller - 1)};
  const char *texts[] = {name, site.file, site.function};
  put_header(CALL, 10 + count, strlen(name) + 1 + (script ? script->size : strlen(site.file) + strlen(site.function) + 2));
  put(place, sizeof place);
  put(site.buffers, sizeof site.buffers);
  put(&(int64_t){!lab_own_values}, sizeof(int64_t));
  put(&work, sizeof work);
  put(arguments, 8 * count);
  for (int i = 0; i < (script ? 1 : 3); i++) put(texts[i], strlen(texts[i]) + 1);
  if (script) put(script->texts, script->size);
  whole = out.used;
}

/* The handle of a predefined datatype without gaps holds its size. */
static int64_t size_of(MPI_Datatype datatype) { return datatype >> 16 == MPI_INT >> 16 ? datatype >> 8 & 0xff : 0; }

/* The shim names requests itself, so that starting one needs no answer. */
static int64_t new_request(MPI_Request *request) {
  enum { FIRST_REQUEST = 1 << 25 };
  if (!request) return 0;
  *request = (MPI_Request)(0xc0000000 | MPI_REQUEST_NULL | FIRST_REQUEST | ++requests % FIRST_REQUEST);
  return *request;
}

static int64_t finish(int needs_no_answer) {
  int64_t result = 0;
  if (!needs_no_answer || watched || mapped || printed != printed_before || out.used > BATCH_SIZE || ticks_unheard >= TICKS_A_SECOND) {
    flush();
    result = serve();
  }
  start_work();
  errno = saved_errno;
  ticks = 0;
  __sync_lock_release(&inside);
  return result;
}

/* Ends the rank at an exception that its script has not caught. */
void lab_raise(const char *text, int64_t size) {
  begin("lab_raise", NULL, (int64_t[]){(int64_t)text, size}, 2, NULL, NULL);
  finish(0);
}

static double as_double(int64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}
