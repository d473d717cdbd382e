// Work is measured in CPU time, so that a loaded machine changes no test's outcome.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition)                                                                        \
  do {                                                                                          \
    if (!(condition)) {                                                                         \
      fprintf(stderr, "%s:%d: %s failed (errno %d)\n", __FILE__, __LINE__, #condition, errno);  \
      _exit(99);                                                                                \
    }                                                                                           \
  } while (0)

static inline double milliseconds(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static inline double cpu_milliseconds(void) { return milliseconds(CLOCK_THREAD_CPUTIME_ID); }

static volatile unsigned sink;

__attribute__((noinline)) static void rare(void) { sink += 3; }
__attribute__((noinline)) static void common(void) { sink += 1; }

// Calls `common` three times for each call of `rare`.
__attribute__((noinline)) static void steps(int count) {
  for (int step = 0; step < count; step++) {
    if (step % 4 == 0) rare(); else common();
  }
}

static inline void work(double duration) {
  for (double end = cpu_milliseconds() + duration; cpu_milliseconds() < end;) steps(40000);
}

static inline void expect_success(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}
