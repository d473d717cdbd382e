// Receives queued real-time signals while it works. Each must come once, in order, with its data.
#include "common.h"

enum { COUNT = 10000 };
static volatile sig_atomic_t received;
static volatile pid_t parent;

static void on_signal(int number, siginfo_t *info, void *context) {
  CHECK(info->si_code == SI_QUEUE && info->si_pid == parent && info->si_value.sival_int == received);
  received++;
}

int main(void) {
  parent = getpid();
  sigaction(SIGRTMIN + 3, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO}, NULL);
  pid_t child = fork();
  if (child == 0) {
    while (received < COUNT) {
      steps(1000);
      CHECK(cpu_milliseconds() < 30000);
    }
    return 0;
  }
  for (int sent = 0; sent < COUNT; sent++) {
    while (sigqueue(child, SIGRTMIN + 3, (union sigval){.sival_int = sent}) != 0) {
      CHECK(errno == EAGAIN);
      usleep(1000);
    }
    steps(10000);
  }
  expect_success(child);
}
