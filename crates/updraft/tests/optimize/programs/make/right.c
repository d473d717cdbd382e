#include <stdio.h>

__attribute__((noinline)) static unsigned step(unsigned value) {
  if (value == 1) puts("one");
  while (value % 5 == 1) value /= 3;
  if (value == 0xffffffff) puts("all");
  return value;
}

unsigned right(unsigned value) {
  if (value == 9) puts("nine");
  return step(value) ^ 5;
}
