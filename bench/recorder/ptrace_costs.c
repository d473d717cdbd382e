// Measures what the alternatives to updraft's way of stopping a thread would cost.
//
//   ptrace_costs step COMMAND...   nanoseconds per taken branch when single-stepping COMMAND
//   ptrace_costs stop              nanoseconds per stop, and per signal that the target handles
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STRETCHES = 5, STEPS = 4000, STOPS = 1001, SIGNALS = 10000 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static long trace(int request, pid_t pid, long address, long data) {
  errno = 0;
  long result = ptrace(request, pid, address, data);
  if (errno) perror("ptrace"), exit(1);
  return result;
}

static void stop(pid_t pid) {
  trace(PTRACE_INTERRUPT, pid, 0, 0);
  waitpid(pid, NULL, 0);
}

static long position(pid_t pid) {
  return trace(PTRACE_PEEKUSER, pid, offsetof(struct user_regs_struct, rip), 0);
}

static int is_taken_branch(pid_t pid, long from, long to) {
  long word = trace(PTRACE_PEEKTEXT, pid, from, 0);
  unsigned char *start = (unsigned char *)&word, *code = start;
  while (code < start + 6 && ((*code & 0xf0) == 0x40 || memchr("\x2e\x3e\x66\x67\xf2\xf3", *code, 6))) code++;
  long opcode_at = from + (code - start);
  if ((*code & 0xf0) == 0x70) return to != opcode_at + 2;
  if (*code == 0x0f && (code[1] & 0xf0) == 0x80) return to != opcode_at + 6;
  if (*code == 0xff) return (code[1] >> 3 & 7) == 2 || (code[1] >> 3 & 7) == 4;
  return memchr("\xc2\xc3\xe8\xe9\xeb", *code, 5) != NULL;
}

// Only the steps are timed. Telling branches from other instructions is free for the stepper.
static void measure_stepping(char **command) {
  pid_t pid = fork();
  if (pid == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execvp(command[0], command);
    _exit(127);
  }
  static long path[STEPS + 1];
  double elapsed = 0, branches = 0;
  for (int stretch = 0; stretch < STRETCHES; stretch++) {
    usleep(100000);
    trace(PTRACE_SEIZE, pid, 0, PTRACE_O_EXITKILL);
    stop(pid);
    path[0] = position(pid);
    double start = now();
    for (int step = 1; step <= STEPS; step++) {
      trace(PTRACE_SINGLESTEP, pid, 0, 0);
      waitpid(pid, NULL, 0);
      path[step] = position(pid);
    }
    elapsed += now() - start;
    for (int step = 0; step < STEPS; step++) branches += is_taken_branch(pid, path[step], path[step + 1]);
    trace(PTRACE_DETACH, pid, 0, 0);
  }
  kill(pid, SIGKILL);
  waitpid(pid, NULL, 0);
  printf("%.0f\n", elapsed / branches);
}

static int rising(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static double median_stop(int stay_attached) {
  pid_t pid = fork();
  while (pid == 0) __asm__ volatile("");
  static double times[STOPS];
  if (stay_attached) trace(PTRACE_SEIZE, pid, 0, 0);
  for (int index = 0; index < STOPS; index++) {
    usleep(200);
    double start = now();
    if (!stay_attached) trace(PTRACE_SEIZE, pid, 0, 0);
    stop(pid);
    position(pid);
    trace(stay_attached ? PTRACE_CONT : PTRACE_DETACH, pid, 0, 0);
    times[index] = now() - start;
  }
  kill(pid, SIGKILL);
  waitpid(pid, NULL, 0);
  qsort(times, STOPS, sizeof *times, rising);
  return times[STOPS / 2];
}

static void do_nothing(int number) { (void)number; }

static double mean_signal(int stay_attached) {
  double start = now();
  pid_t pid = fork();
  if (pid == 0) {
    if (stay_attached) trace(PTRACE_TRACEME, 0, 0, 0);
    signal(SIGUSR1, do_nothing);
    for (int index = 0; index < SIGNALS; index++) raise(SIGUSR1);
    _exit(0);
  }
  for (int status; waitpid(pid, &status, 0) > 0 && WIFSTOPPED(status);) trace(PTRACE_CONT, pid, 0, SIGUSR1);
  return (now() - start) / SIGNALS;
}

int main(int argc, char **argv) {
  if (argc > 2 && !strcmp(argv[1], "step")) {
    measure_stepping(argv + 2);
  } else if (argc == 2 && !strcmp(argv[1], "stop")) {
    for (int stay = 0; stay < 2; stay++) printf("%.0f %.0f\n", median_stop(stay), mean_signal(stay));
  } else {
    return fputs("usage: ptrace_costs step COMMAND... | stop\n", stderr), 2;
  }
}
