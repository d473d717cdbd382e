// Checks a deadline on the wall clock every few branches.
#include "common.h"

int main(void) {
  // The deadline is far off, so that a busy machine does not shift the work to the system call.
  double end = milliseconds(CLOCK_MONOTONIC) + 600000;
  for (double spent = 0; spent < 200; spent = cpu_milliseconds()) {
    for (int checks = 0; checks < 200000 && milliseconds(CLOCK_MONOTONIC) < end; checks++)
      steps(20);
  }
}
