#include <stdio.h>
#include <stdlib.h>

unsigned left(unsigned), right(unsigned), aliased(unsigned);

int main(int count, char **arguments) {
  long rounds = count > 1 ? atol(arguments[1]) : 1000;
  unsigned state = 1, sum = 0;
  for (long round = 0; round < rounds; round++) {
    state = state * 1664525 + 1013904223;
    sum += state >> 29 ? right(state) : left(state);
  }
  printf("%u\n", sum + aliased(sum));
  return 0;
}
