/* Answers lab's questions about the rank's memory. */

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

static void answer_stage(const char *words, uint32_t count, int inward) {
  char *staged = mailbox->stage + word(words, 0);
  for (uint32_t i = 1; i < count; staged += word(words, i + 1), i += 2) {
    char *own = (char *)word(words, i);
    copy_guarded(inward ? staged : own, inward ? own : staged, word(words, i + 1));
  }
  put_header(ANSWER, 0, 0);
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

static void answer_apply(const char *words, const char *operands, size_t size) {
  int64_t function = word(words, 0), origin = word(words, 3);
  MPI_Count count = word(words, 1); /* It serves as an int too. */
  MPI_Datatype datatype = (MPI_Datatype)word(words, 2);
  char *in = malloc(size), *inout = malloc(size);
  if (!in || !inout) end(OUT_OF_MEMORY, 0);
  memcpy(in, operands, size);
  memcpy(inout, operands + size, size);
  inside = 0;
  ((MPI_User_function_c *)function)(in + origin, inout + origin, &count, &datatype);
  inside = 1;
  put_header(ANSWER, 0, size);
  put(inout, size);
  free(in);
  free(inout);
}

/* Integers and addresses travel in the same registers, so one type serves every callback. */
static void answer_invoke(const char *words) {
  int (*callback)(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);
  memcpy(&callback, words, sizeof callback);
  inside = 0;
  int64_t result = callback(word(words, 1), word(words, 2), word(words, 3), word(words, 4), word(words, 5), word(words, 6));
  inside = 1;
  put_header(ANSWER, 0, sizeof result);
  put(&result, sizeof result);
}

static void answer_directory(void) {
  char path[FIRST_PAGE];
  size_t size = getcwd(path, sizeof path) ? strlen(path) : 0;
  put_header(ANSWER, 0, size);
  put(path, size);
}

/* Does what lab asks until it lets the program go on, and returns the call's result. */
static int64_t serve(void) {
  for (;; flush()) {
    const char *batch = receive();
    for (size_t at = 8, length = at + word(batch, 0); at < length;) {
      struct header h;
      memcpy(&h, batch + at, sizeof h);
      const char *words = batch + at + sizeof h, *bytes = words + 8 * (size_t)h.words;
      at += sizeof h + 8 * (size_t)h.words + h.bytes;
      switch (h.kind) {
      case LIMITS:
        max_seconds = word(words, 0), max_memory = word(words, 1), max_output = word(words, 2), watched = word(words, 3);
        world_rank = word(words, 4), world_size = word(words, 5);
        break;
      case TIMING:
        timing = word(words, 0), epoch = word(words, 1);
        break;
      case WATCH:
        watch(word(words, 0), word(words, 1), word(words, 2));
        break;
      case REMEMBER:
        remember_call(words);
        break;
      case FORGET:
        remembered_count = 0;
        break;
      case LOCKING:
        locking = word(words, 0);
        break;
      case RESUME:
        return word(words, 0);
      case READ:
        answer_read(words, h.words);
        break;
      case WRITE:
        for (uint32_t i = 0; i < h.words; bytes += word(words, i + 1), i += 2) copy_guarded((void *)word(words, i), bytes, word(words, i + 1));
        break;
      case STAGE:
      case UNSTAGE:
        answer_stage(words, h.words, h.kind == STAGE);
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
      case MAP: {
        void *address = mmap(NULL, word(words, 1), PROT_READ | PROT_WRITE, MAP_SHARED, SHARED_FILE, word(words, 0));
        if (address == MAP_FAILED) end(OUT_OF_MEMORY, 0);
        mapped++;
        put_header(ANSWER, 0, sizeof address);
        put(&address, sizeof address);
        break;
      }
      case UNMAP:
        munmap((void *)word(words, 0), word(words, 1));
        mapped--;
        break;
      case COMPARE:
        answer_compare(words, h.words);
        break;
      case INVOKE:
        answer_invoke(words);
        break;
      case DIRECTORY:
        answer_directory();
        break;
      case STACK:
        answer_stack();
        break;
      case RELEASE:
        free((void *)word(words, 0));
      }
    }
  }
}
