#include <stdio.h>
#include <stdlib.h>

unsigned fold(unsigned value, int is_library), mix(unsigned state);

__attribute__((noinline)) unsigned advance(unsigned state) {
  if (state == 4) puts("four");
  return state * 1664525 + 1013904223;
}

int main(int count, char **arguments) {
  if (count < 2) return puts("usage: app ROUNDS");
  unsigned state = 5, sum = 0;
  for (long round = atol(arguments[1]); round > 0; round--) {
    state = advance(state);
    sum += mix(state) + fold(state, 0);
  }
  printf("%u\n", sum);
}
