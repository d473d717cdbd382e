#include <stdio.h>

unsigned fold(unsigned value, int is_library);

unsigned mix(unsigned state) {
  unsigned sum = 0;
  for (unsigned round = 0; round < 4 + state % 8; round++) {
    if (state + round == 3) puts("three");
    sum += fold(state + round, 1);
  }
  return sum;
}
