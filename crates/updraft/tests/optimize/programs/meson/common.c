#include <stdio.h>

/* The program and the library each link a copy of this, and take different paths through it. */
unsigned fold(unsigned value, int is_library) {
  if (is_library) {
    if (value == 1) puts("one in the library");
    return value >> 3;
  }
  if (value == 2) puts("two in the program");
  return value * 5;
}
