// An x86-64 program that needs no C library, so that its ELF file is small.
static volatile unsigned sink;

__attribute__((noinline)) static unsigned price(unsigned item) {
  if (__builtin_expect(item != 0, 0)) {
    sink += item;
    return item ^ item >> 9;
  }
  sink = 7;
  return sink * sink;
}

__attribute__((noinline)) unsigned total(unsigned sum) {
  for (int line = 0; line < 3; line++) {
    if (sum & 64) sink = sum;
    sum = price(sum | 1) * 2654435761u + 1;
  }
  return sum;
}

void _start(void) {
  unsigned sum = 1;
  for (int turn = 0; turn < 100000000; turn++) sum = total(sum);
  __asm__ volatile("syscall" : : "a"(60), "D"(0));
}
