#include <stdio.h>

/* The order of the source is far from that of the calls. */

__attribute__((noipa)) unsigned leaf(unsigned value) { return value % 7; }

__attribute__((noipa)) unsigned seldom(unsigned value) { return value >> 3; }

__attribute__((noipa)) unsigned idle(unsigned value) { return printf("idle %u\n", value); }

__attribute__((noipa)) unsigned often(unsigned value) {
  /* more branches go here */
  if (value == 0) value = puts("zero");
  return leaf(value) + value;
}
