// For LD_PRELOAD. Each process of updraft appends its own CPU seconds and peak kibibytes to
// $OWN_USAGE as it ends, which leaves out the compilers and programs that it ran.
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

__attribute__((destructor)) static void report(void) {
  const char *path = getenv("OWN_USAGE");
  if (!path || strcmp(program_invocation_short_name, "updraft") != 0) return;
  struct timespec cpu;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);

  // The peak of getrusage would start from the parent's size.
  FILE *status = fopen("/proc/self/status", "r"), *out = fopen(path, "a");
  if (!status || !out) abort();
  char line[256];
  long peak;
  while (fgets(line, sizeof line, status))
    if (sscanf(line, "VmHWM: %ld", &peak) == 1)
      fprintf(out, "%ld.%09ld %ld\n", cpu.tv_sec, cpu.tv_nsec, peak);
  fclose(out);
}
