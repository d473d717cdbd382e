/* Fills and frees 1.3 MB of small blocks, over and over. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { BLOCKS = 40, BLOCK_BYTES = 32 << 10 };

__attribute__((noinline)) static unsigned churn(unsigned state) {
  char *volatile blocks[BLOCKS];
  for (int index = 0; index < BLOCKS; index++) {
    blocks[index] = memset(malloc(BLOCK_BYTES), index, BLOCK_BYTES);
    for (int at = 0; at < 1000; at++)
      state = state % 3 ? state * 5 + blocks[index][at] : state / 3 + 7;
  }
  for (int index = 0; index < BLOCKS; index++) free(blocks[index]);
  return state;
}

int main(int count, char **arguments) {
  unsigned state = 1;
  for (int round = atoi(arguments[1]); round > 0; round--) state = churn(state);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%ld\n", count > 2 ? usage.ru_minflt : (long)state);
  return 0;
}
