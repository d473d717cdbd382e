// Works until a deadline on the wall clock, which it checks every few branches.
#include "common.h"

int main(void) {
  for (double spent = 0; spent < 200; spent = cpu_milliseconds()) {
    for (double end = milliseconds(CLOCK_MONOTONIC) + 20; milliseconds(CLOCK_MONOTONIC) < end;)
      steps(20);
  }
}
