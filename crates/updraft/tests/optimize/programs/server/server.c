// A server on the socket `socket` of the current folder, and its client.
//   app serve [deaf | daemon | fragile]    runs until SIGTERM, or until the request 0
//   app ask ROUNDS...                      prints the answer to each request
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#ifndef EFFORT
#define EFFORT 1
#endif

static const struct sockaddr_un address = {AF_UNIX, "socket"};
static volatile sig_atomic_t is_ending;

static void end(int signal) { is_ending = signal; }

__attribute__((noinline)) static unsigned long step(unsigned long state) {
  if (state == 0) return puts("stuck");
  return state * 6364136223846793005 + 1442695040888963407;
}

__attribute__((noinline)) static unsigned long answer(long rounds) {
  unsigned long state = 1, sum = 0;
  for (long round = 0; round < rounds; round++) {
    state = step(state);
    sum += state >> 60 ? state >> 40 : step(sum + 1) >> 50;
  }
  return sum;
}

static int serve(const char *mode) {
  struct sigaction action = {.sa_handler = strcmp(mode, "deaf") ? end : SIG_IGN};
  sigaction(SIGTERM, &action, NULL);
  if (!strcmp(mode, "daemon") && daemon(1, 1)) return 1;
  FILE *ids = fopen("ids", "a");
  fprintf(ids, "%d\n", getpid());
  fclose(ids);
  int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  // A limit on the wait covers a signal that comes just before it.
  setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 100000}, sizeof(struct timeval));
  unlink(address.sun_path);
  if (bind(listener, (const void *)&address, sizeof address) || listen(listener, 8)) return 1;
  puts("listening");
  fflush(stdout);
  while (!is_ending) {
    long rounds;
    int client = accept(listener, NULL, NULL);
    if (client < 0) continue;
    if (read(client, &rounds, sizeof rounds) == sizeof rounds) {
      if (rounds > 1 && !strcmp(mode, "fragile")) abort();
      volatile unsigned long sum;
      for (volatile int pass = 0; pass < EFFORT; pass++) sum = answer(rounds + EFFORT - 1 - pass);
      dprintf(client, "%lu\n", sum);
      is_ending |= rounds == 0;
    }
    close(client);
  }
  return 0;
}

static int ask(long rounds) {
  char reply[32] = "";
  int server = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(server, (const void *)&address, sizeof address)) return perror("connect"), 1;
  if (write(server, &rounds, sizeof rounds) < 0 || read(server, reply, 31) <= 0) return 1;
  return fputs(reply, stdout) < 0 || close(server);
}

int main(int count, char **arguments) {
  if (!strcmp(arguments[1], "serve")) return serve(count > 2 ? arguments[2] : "");
  for (int at = 2; at < count; at++)
    if (ask(atol(arguments[at]))) return 1;
  return 0;
}
