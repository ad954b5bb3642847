/* Keeps the results of steady calls, which binding/steady.go describes. */

enum { REMEMBERED = 16 };

static struct remembered { int64_t function, arguments[2], results[2]; } remembered[REMEMBERED];
static unsigned remembered_count;

static void remember_call(const char *words) { memcpy(&remembered[remembered_count++ % REMEMBERED], words, sizeof *remembered); }

static int recall(int64_t function, int64_t first, int64_t second, void *to, size_t size, void *other, size_t other_size) {
  if ((intptr_t)to < FIRST_PAGE || (other_size > 0 && (intptr_t)other < FIRST_PAGE)) return 0;
  for (unsigned i = 0; i < remembered_count && i < REMEMBERED; i++) {
    const struct remembered *r = &remembered[i];
    if (r->function != function || r->arguments[0] != first || r->arguments[1] != second) continue;
    copy_guarded(to, &r->results[0], size);
    if (other_size > 0) copy_guarded(other, &r->results[1], other_size);
    return attach(to, 1, size); /* That tells lab. */
  }
  return 0;
}
