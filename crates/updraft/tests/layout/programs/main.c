// Spends its time on a path that the compiler takes for the unlikely one.
#include <stdio.h>
#include <stdlib.h>

unsigned other(unsigned value);
static volatile unsigned sink;

// Has a namesake in other.c.
__attribute__((noinline)) static unsigned work(unsigned value) {
  if (__builtin_expect(value != 0, 0)) {
    sink = value;
    return value * 2654435761u + 1;
  }
  puts("zero");
  return 1;
}

__attribute__((noinline)) unsigned never_called(unsigned value) { return value + sink; }

int main(int count, char **arguments) {
  unsigned total = 1;
  if (count != 2)
    return never_called(count);
  for (long turn = atol(arguments[1]); turn > 0; turn--)
    total = other(work(total | 1));
  printf("%u\n", total);
  return 0;
}
