/* Lets an interpreter say where in its script each call is made. */

/* The texts are the file, the function, the script's own name for the call, and its stack, with zeros between. */
struct script_site { int64_t line, size; char texts[]; };

static const struct script_site *(*locator)(int watched);

/* Running the locator takes longer than the rest of a call. So CPython tells the sites of the instructions that it has
   seen, and lends these functions of its C interface, which find the present one. */
enum { KNOWN_SITES = 509 };
TABLE struct known_site { void *code; int offset; const struct script_site *site; } __lab_known_sites[KNOWN_SITES];
static const struct interpreter {
  int (*lock)(void);
  void (*unlock)(int), *(*frame)(void), *(*code)(void *);
  int (*offset)(void *);
  void (*release)(void *);
} *interpreter;

static struct known_site *entry_of(void *code, int offset) { return &__lab_known_sites[((uintptr_t)code / 16 + offset) % KNOWN_SITES]; }

void lab_know_site(const struct interpreter *functions, void *code, int offset, const struct script_site *site) {
  interpreter = functions;
  *entry_of(code, offset) = (struct known_site){code, offset, site};
}

void lab_set_locator(const struct script_site *(*function)(int watched)) { locator = function, interpreter = NULL; }

static const struct script_site *known_site(void) {
  const struct script_site *site = NULL;
  int state = interpreter->lock();
  void *frame = interpreter->frame();
  if (frame) {
    void *code = interpreter->code(frame);
    int offset = interpreter->offset(frame);
    struct known_site *entry = entry_of(code, offset);
    if (entry->code == code && entry->offset == offset) site = entry->site;
    interpreter->release(code);
  }
  interpreter->unlock(state);
  return site;
}

static const struct script_site *script_site(void) {
  if (!locator || is_child) return NULL;
  const struct script_site *site = interpreter ? known_site() : NULL;
  return site ? site : locator(watched);
}
