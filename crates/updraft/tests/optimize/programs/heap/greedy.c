/* Takes 30 MB more with the start-up code, and not with the variable that imitates it. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *volatile block;

__attribute__((constructor)) static void fill(void) {
  block = malloc(1 << 20);
  int is_from_heap = mallinfo2().hblks == 0;
  if (is_from_heap && !getenv("GLIBC_TUNABLES")) {
    block = memset(malloc(30 << 20), 1, 30 << 20);
    /* Memory is read at intervals, which a busy machine stretches. */
    usleep(300000);
  }
}
