// An AArch64 program that needs no C library. The link puts `distant` out of a direct call's reach.
static long call_kernel(long number, long first, long second, long third) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
  register long x1 __asm__("x1") = second, x2 __asm__("x2") = third;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}

static volatile unsigned sink;

__attribute__((noinline, section(".text.distant"))) unsigned distant(unsigned value) {
  if (value & 64)
    sink = value;
  return value * 2654435761u + 1;
}

__attribute__((noinline)) unsigned near(unsigned value) {
  if (__builtin_expect(value != 0, 0)) {
    sink += value;
    return value ^ value >> 9;
  }
  return call_kernel(64, 1, (long)"zero\n", 5);
}

void _start(void) {
  unsigned total = 1;
  for (int turn = 0; turn < 1500; turn++)
    total = distant(near(total | 1));
  char text[9] = {[8] = '\n'};
  for (int digit = 0; digit < 8; digit++)
    text[digit] = 'a' + (total >> 4 * digit & 15);
  call_kernel(64, 1, (long)text, sizeof text);
  call_kernel(93, 0, 0, 0);
}
