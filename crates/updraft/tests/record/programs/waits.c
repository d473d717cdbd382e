// Alternates between work and the timed waits that a stop breaks. None may fail or end early.
#include "common.h"
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/time.h>

static volatile sig_atomic_t alarms;
static void on_alarm(int number) { alarms++; }

int main(void) {
  int poller = epoll_create1(0), sockets[2];
  struct epoll_event event;
  sigset_t never;
  sigemptyset(&never);
  sigaddset(&never, SIGUSR2);
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0);
  setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 1000}, sizeof(struct timeval));
  prctl(PR_SET_TIMERSLACK, 1);

  for (int round = 0; round < 800; round++) {
    steps(round * 7919 % 20000);
    double start = milliseconds(CLOCK_MONOTONIC);
    CHECK(epoll_wait(poller, &event, 1, 1) == 0);
    CHECK(milliseconds(CLOCK_MONOTONIC) - start >= 1);
    for (int repeat = 0; repeat < 10; repeat++) {
      steps(2000);
      CHECK(sigtimedwait(&never, NULL, &(struct timespec){0, 10000}) == -1 && errno == EAGAIN);
    }
    if (round % 20 == 0) CHECK(read(sockets[0], &event, 1) == -1 && errno == EAGAIN);
  }

  // The program's own signals must still interrupt it.
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
  sigset_t alarm_only, nothing;
  sigemptyset(&nothing);
  sigemptyset(&alarm_only);
  sigaddset(&alarm_only, SIGALRM);
  sigprocmask(SIG_BLOCK, &alarm_only, NULL);
  for (int round = 1; round <= 2000; round++) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 50}}, NULL);
    steps(round * 7919 % 20000);
    CHECK(epoll_pwait(poller, &event, 1, 60000, &nothing) == -1 && errno == EINTR && alarms == round);
  }
}
