/* Prints its mappings. It fails if the start-up code has left errno set. */
#include <errno.h>
#include <stdio.h>

int main(void) {
  if (errno) return 1;
  FILE *maps = fopen("/proc/self/smaps", "r");
  for (int byte; (byte = getc(maps)) != EOF;) putchar(byte);
  return 0;
}
