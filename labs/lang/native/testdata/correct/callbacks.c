/* What calls back into the program: attributes, error handlers and generalized requests. Also hints. */
#include <mpi.h>
#include <stdio.h>
#include <stdint.h>

static int copy(MPI_Comm comm, int key, void *state, void *in, void *out, int *keep) {
  *(intptr_t *)out = (intptr_t)in + *(int *)state;
  *keep = (intptr_t)in < 20;
  return MPI_SUCCESS;
}

/* It makes a collective call, as a library that keeps a communicator of its own does. */
static int erase(MPI_Comm comm, int key, void *value, void *state) {
  int total;
  MPI_Allreduce(&(int){(intptr_t)value}, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("erased %d\n", total);
  return MPI_SUCCESS;
}

static int erase_type(MPI_Datatype type, int key, void *value, void *state) { return puts(value) < 0; }
static int erase_window(MPI_Win win, int key, void *value, void *state) { return puts(value) < 0; }

static void handle(MPI_Comm *comm, int *code, ...) {
  char text[MPI_MAX_ERROR_STRING];
  int size, length;
  MPI_Comm_size(*comm, &size);
  MPI_Error_string(*code, text, &length);
  printf("handled on %d ranks: %s\n", size, text);
}

static int query(void *state, MPI_Status *status) {
  status->MPI_SOURCE = 5;
  MPI_Status_set_cancelled(status, 1);
  return MPI_Status_set_elements(status, MPI_DOUBLE, 3);
}
static int release(void *state) { return puts(state) < 0; }
static int cancel(void *state, int complete) { return printf("cancelled %d\n", complete) < 0; }

static int show_other(MPI_Comm comm, int key, void *value, void *other) {
  int flag;
  MPI_Comm_get_attr(MPI_COMM_WORLD, *(int *)other, &value, &flag);
  printf("meanwhile %ld\n", flag ? (long)value : -1);
  return MPI_SUCCESS;
}

/* Answers that are asked for again and again change when they should. */
static void repeated(void) {
  int key, watcher, flag, size;
  void *value;
  MPI_Aint lower, extent;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, show_other, &watcher, &key);
  for (long round = 1; round < 25; round++) {
    MPI_Datatype type;
    MPI_Comm comm;
    MPI_Type_contiguous(round, MPI_INT, &type);
    MPI_Comm_dup(round % 2 ? MPI_COMM_SELF : MPI_COMM_WORLD, &comm);
    MPI_Comm_set_attr(comm, watcher, NULL);
    for (int again = 0; again < 6; again++) {
      if (again % 4 == 0) MPI_Comm_set_attr(MPI_COMM_WORLD, key, (void *)((round << 32) + again));
      if (again == 2) MPI_Comm_delete_attr(MPI_COMM_WORLD, key);
      MPI_Comm_get_attr(MPI_COMM_WORLD, key, &value, &flag);
      MPI_Type_get_extent(again % 3 ? type : MPI_DOUBLE, &lower, &extent);
      MPI_Comm_size(comm, &size);
      printf("%d %ld %ld %ld %d\n", flag, flag ? (long)value : 0, (long)lower, (long)extent, size);
      value = NULL, lower = extent = size = flag = -1;
    }
    if (round % 5 == 0) MPI_Type_free(&type), MPI_Comm_free(&comm);
    else MPI_Comm_delete_attr(comm, watcher);
  }
}

static void attributes(void) {
  int key, other, flag, step = 10, *flavor;
  intptr_t value;
  MPI_Comm comms[4] = {MPI_COMM_WORLD};
  MPI_Comm_create_keyval(copy, erase, &key, &step);
  MPI_Comm_dup(MPI_COMM_WORLD, comms);
  MPI_Comm_set_attr(comms[0], key, (void *)1);
  MPI_Comm_set_attr(comms[0], key, (void *)2);
  for (int i = 1; i < 4; i++) {
    MPI_Comm_dup(comms[i - 1], comms + i);
    MPI_Comm_get_attr(comms[i], key, &value, &flag);
    printf("copy %d\n", flag ? (int)value : -1);
  }
  MPI_Comm_delete_attr(comms[1], key);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, erase, &other, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, other, (void *)100);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, (void *)200);
  MPI_Comm_free_keyval(&key);
  for (int i = 0; i < 4; i++) MPI_Comm_free(comms + i);

  MPI_Datatype type, twin;
  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, erase_type, &key, NULL);
  MPI_Type_contiguous(2, MPI_INT, &type);
  MPI_Type_set_attr(type, key, "a type goes");
  MPI_Type_dup(type, &twin);
  MPI_Type_free(&type), MPI_Type_free(&twin);

  MPI_Win win;
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, erase_window, &key, NULL);
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &flavor, &win);
  MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &flavor, &flag);
  printf("allocated %d\n", flag && *flavor == MPI_WIN_FLAVOR_ALLOCATE);
  MPI_Win_set_attr(win, key, "a window goes");
  MPI_Win_free(&win);
}

static void errors(void) {
  int class, code, found;
  MPI_Errhandler handler, present;
  MPI_Comm comm, child;
  MPI_Add_error_class(&class), MPI_Add_error_code(class, &code), MPI_Add_error_string(code, "out of tea");
  MPI_Error_class(code, &found);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_get_errhandler(comm, &present);
  printf("class %d, fatal %d\n", found == class, present == MPI_ERRORS_ARE_FATAL);
  MPI_Comm_create_errhandler(handle, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
  MPI_Comm_split(comm, 0, 0, &child);
  MPI_Comm_call_errhandler(child, code);
  MPI_Comm_set_errhandler(child, MPI_ERRORS_RETURN);
  MPI_Comm_call_errhandler(child, code);
}

static void hints(void) {
  int count, length, flag;
  char key[MPI_MAX_INFO_KEY + 1], value[4];
  MPI_Info info, twin;
  MPI_Info_create(&info);
  MPI_Info_set(info, "b", "1"), MPI_Info_set(info, "gone", "2"), MPI_Info_set(info, "a", "3"), MPI_Info_set(info, "b", "four");
  MPI_Info_dup(info, &twin);
  MPI_Info_set(info, "later", "5");
  MPI_Info_delete(twin, "gone");
  MPI_Info_get_nkeys(twin, &count);
  for (int i = 0; i < count; i++) {
    MPI_Info_get_nthkey(twin, i, key);
    MPI_Info_get_valuelen(twin, key, &length, &flag);
    MPI_Info_get(twin, key, sizeof value - 1, value, &flag);
    printf("%s has %d: %s\n", key, length, value);
  }
}

static void generalized(void) {
  int flag, count;
  MPI_Request request;
  MPI_Status status;
  MPI_Grequest_start(query, release, cancel, "released", &request);
  MPI_Test(&request, &flag, &status), printf("done %d\n", flag);
  MPI_Cancel(&request);
  MPI_Grequest_complete(request);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count), MPI_Test_cancelled(&status, &flag);
  printf("%d ints from %d, cancelled %d\n", count, status.MPI_SOURCE, flag);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  repeated(), attributes(), errors(), hints(), generalized();
  return MPI_Finalize();
}
