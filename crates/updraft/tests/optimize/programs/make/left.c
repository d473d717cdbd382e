#include <stdio.h>

/* right.c has a different function of this name. */
__attribute__((noinline)) static unsigned step(unsigned value) {
  if (value == 7) puts("seven");
  return value * 3;
}

unsigned left(unsigned value) {
  if (value == 8) puts("eight");
  /* more branches go here */
  return step(value >> 2) + 1;
}
