// shapes SHAPE: spends 0.6 s of CPU time in code of that shape.
#include "common.h"

#include <malloc.h>

// About 240 KiB of code, which jumps forward all the time.
static void large(void) { __asm__ volatile(".rept 15000\n jmp 1f\n .skip 14, 0x90\n 1:\n .endr"); }

static void loop(void) {
  for (unsigned step = 0; step < 1000000; step++) __asm__ volatile("");
}

static void kernel(void) {
  static char buffer[1 << 20];
  int file = open("/dev/urandom", O_RDONLY);
  CHECK(read(file, buffer, sizeof buffer) > 0);
  close(file);
}

// Each block is a new mapping, too small for a huge page.
static void heap(void) {
  mallopt(M_MMAP_THRESHOLD, 1 << 17);
  volatile char *block = malloc(1 << 20);
  for (int at = 0; at < 1 << 20; at += 4096) block[at] = 1;
  free((void *)block);
}

void spend(const char *shape) {
  void (*piece)(void) = !strcmp(shape, "large")  ? large
                        : !strcmp(shape, "loop") ? loop
                        : !strcmp(shape, "heap") ? heap
                                                 : kernel;
  while (cpu_milliseconds() < 600) {
    for (int round = 0; round < (piece == large ? 50 : 1); round++) piece();
  }
}

#ifndef LIBRARY
int main(int argc, char **argv) {
  CHECK(argc >= 2);
  puts("the program's own output");
  spend(argv[1]);
  return argc > 2 ? atoi(argv[2]) : 0;
}
#endif
