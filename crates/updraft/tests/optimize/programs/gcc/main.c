#include <stdio.h>
#include <stdlib.h>

unsigned often(unsigned), seldom(unsigned), idle(unsigned), scale(unsigned);

int main(int count, char **arguments) {
  long rounds = count > 1 ? atol(arguments[1]) : 1000;
  unsigned state = 1, sum = 0;
  for (long round = 0; round < rounds; round++) {
    state = state * 1664525 + 1013904223;
    sum += scale(state >> 29 ? often(state) : seldom(state));
  }
  printf("%u\n", count > 2 ? idle(sum) : sum);
  return 0;
}
