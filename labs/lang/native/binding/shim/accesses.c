/* Code compiled for a sanitizer tells these functions of each load and store, in place of the sanitizer's own.
   They keep those near memory that lab watches, and hand them over before the next call. */

enum { LINE = 64, LINES = 1 << 20, ACCESSES = 4096, RECENT = 251 };

/* How many watched stretches touch each line. Lines share entries, and lab tells which accesses really matter. */
static uint32_t *watchers;
TABLE struct access { int64_t code, from, to, write; } __lab_accesses[ACCESSES];
TABLE int64_t __lab_recent[RECENT];

static void watch(uint64_t from, uint64_t size, int64_t change) {
  if (!watchers && !(watchers = calloc(LINES, sizeof *watchers))) end(OUT_OF_MEMORY, 0);
  for (uint64_t i = 0; i < LINES && i * LINE < from % LINE + size; i++) watchers[(from / LINE + i) % LINES] += change;
}

static void report_accesses(void *caller) {
  int64_t arguments[] = {(int64_t)__lab_accesses, access_count};
  access_count = 0;
  if (getpid() != process) return;
  lab_at("", 0, "", 0, -1, 0, -1);
  begin("accesses", caller, arguments, 2, NULL, NULL);
  finish(0);
}

static int is_watched(uint64_t from, uint64_t to) {
  for (uint64_t line = from / LINE; line * LINE < to; line++)
    if (watchers[line % LINES]) return 1;
  return 0;
}

/* One instruction's neighbouring accesses become one, so that a loop over an array is cheap. */
static void note_access(void *address, size_t size, int write, void *caller) {
  int64_t from = (int64_t)address, to = from + size, code = code_address((uintptr_t)caller - 1);
  if (!watchers || inside || size == 0 || !is_watched(from, to) || !pthread_equal(pthread_self(), main_thread)) return;
  int64_t *index = &__lab_recent[(uint64_t)(code + write) % RECENT];
  struct access *last = &__lab_accesses[*index];
  if (*index < access_count && last->code == code && last->write == write && from <= last->to && last->from <= to) {
    if (from < last->from) last->from = from;
    if (to > last->to) last->to = to;
    return;
  }
  if (access_count == ACCESSES) report_accesses(caller);
  *index = access_count++;
  __lab_accesses[*index] = (struct access){code, from, to, write};
}

#define HOOK(name, size, write) REPLACES void name(void *at) { note_access(at, size, write, __builtin_return_address(0)); }
#define HOOKS(size) HOOK(__tsan_read##size, size, 0) HOOK(__tsan_write##size, size, 1) \
  HOOK(__sanitizer_cov_load##size, size, 0) HOOK(__sanitizer_cov_store##size, size, 1)
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)

REPLACES void __tsan_read_range(void *at, size_t size) { note_access(at, size, 0, __builtin_return_address(0)); }
REPLACES void __tsan_write_range(void *at, size_t size) { note_access(at, size, 1, __builtin_return_address(0)); }

/* The linker sends the program's copies here, and only then are the real functions defined. */
#if defined __linux__ && !defined LAB_SHARED
REPLACES void *__real_memmove(void *, const void *, size_t), *__real_memset(void *, int, size_t);

static void *note_copy(void *to, const void *from, size_t size, void *caller) {
  note_access((void *)from, size, 0, caller);
  note_access(to, size, 1, caller);
  return __real_memmove(to, from, size);
}

REPLACES void *__wrap_memcpy(void *to, const void *from, size_t size) { return note_copy(to, from, size, __builtin_return_address(0)); }
REPLACES void *__wrap_memmove(void *to, const void *from, size_t size) { return note_copy(to, from, size, __builtin_return_address(0)); }

REPLACES void *__wrap_memset(void *to, int byte, size_t size) {
  note_access(to, size, 1, __builtin_return_address(0));
  return __real_memset(to, byte, size);
}
#endif

/* gcc sets an object's table of virtual functions itself, and only tells of it. */
#define IGNORED(name) REPLACES void __tsan_##name(void) {}
IGNORED(init) IGNORED(func_entry) IGNORED(func_exit) IGNORED(vptr_update) IGNORED(atomic_signal_fence)

/* The compiler leaves atomic operations to the sanitizer too, and C++'s library is full of them. */
#define STRICT __ATOMIC_SEQ_CST
#define UPDATE(bits, name, builtin) \
  REPLACES int##bits##_t __tsan_atomic##bits##_##name(int##bits##_t *at, int##bits##_t value) { return builtin(at, value, STRICT); }
#define SWAP(bits, name) REPLACES int __tsan_atomic##bits##_compare_exchange_##name(int##bits##_t *at, int##bits##_t *old, int##bits##_t value) { \
  return __atomic_compare_exchange_n(at, old, value, 0, STRICT, STRICT); }
#define ATOMICS(bits) \
  UPDATE(bits, store, __atomic_exchange_n) UPDATE(bits, exchange, __atomic_exchange_n) \
  UPDATE(bits, fetch_add, __atomic_fetch_add) UPDATE(bits, fetch_sub, __atomic_fetch_sub) \
  UPDATE(bits, fetch_and, __atomic_fetch_and) UPDATE(bits, fetch_or, __atomic_fetch_or) UPDATE(bits, fetch_xor, __atomic_fetch_xor) \
  SWAP(bits, strong) SWAP(bits, weak) \
  REPLACES int##bits##_t __tsan_atomic##bits##_load(int##bits##_t *at) { return __atomic_load_n(at, STRICT); }
ATOMICS(8) ATOMICS(16) ATOMICS(32) ATOMICS(64)

REPLACES void __tsan_atomic_thread_fence(void) { __sync_synchronize(); }
