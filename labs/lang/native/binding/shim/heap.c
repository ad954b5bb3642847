/* Tells the size of a block that the program has from malloc, so that a count that runs past it is a finding.
   The linker sends the program's own calls here. That needs --wrap, which macOS lacks. */
#ifdef __linux__
#include <malloc.h>

enum { BLOCKS_KEPT = 1 << 12 };

/* Only the main thread keeps blocks. A later one may take the slot of an earlier, whose size is then unknown. */
TABLE struct block { const void *address; size_t size, usable; } __lab_blocks[BLOCKS_KEPT];

static int any_kept;

static struct block *slot_of(const void *address) { return &__lab_blocks[(uintptr_t)address / 16 % (BLOCKS_KEPT - 3)]; }

static void *remember(void *address, size_t size) {
  if (address && pthread_equal(pthread_self(), main_thread)) any_kept = 1, *slot_of(address) = (struct block){address, size, malloc_usable_size(address)};
  return address;
}

static void *forget(void *address) {
  if (slot_of(address)->address == address) slot_of(address)->address = NULL;
  return address;
}

#ifdef LAB_SHARED
#define __real_malloc malloc
#define __real_calloc calloc
#define __real_free free
#else
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), __real_free(void *);
#endif
void *__wrap_malloc(size_t size) { return remember(__real_malloc(size), size); }
void *__wrap_calloc(size_t count, size_t size) { return remember(__real_calloc(count, size), count * size); }
void *__wrap_realloc(void *address, size_t size) { return remember(__real_realloc(forget(address), size), size); }
void __wrap_free(void *address) { __real_free(forget(address)); }

/* A library function such as getline may have grown the block unseen, which its usable size shows. */
static int64_t room_at(const void *address) {
  struct block *block = slot_of(address);
  return any_kept && address && pthread_equal(pthread_self(), main_thread) && block->address == address && block->usable == malloc_usable_size((void *)address) ? (int64_t)block->size : -1;
}
#else
static int64_t room_at(const void *address) { return -1; }
#endif
