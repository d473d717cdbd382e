// busy SECONDS WORKERS SLEEPERS CHILDREN: works for that much CPU time in each worker thread,
// beside threads that sleep. With CHILDREN, that many processes do so, one after another.
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

unsigned long work(unsigned long state);

static double seconds;

static void *run(void *unused) {
  volatile unsigned long state = getpid();
  struct timespec used;
  do {
    state = work(state);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  } while (used.tv_sec + used.tv_nsec / 1e9 < seconds);
  return unused;
}

static void *rest(void *unused) {
  for (;;) pause();
  return unused;
}

static int run_threads(int workers, int sleepers) {
  pthread_t threads[workers], sleeper;
  for (int i = 0; i < sleepers; i++)
    if (pthread_create(&sleeper, NULL, rest, NULL)) return 1;
  for (int i = 1; i < workers; i++)
    if (pthread_create(&threads[i], NULL, run, NULL)) return 1;
  run(NULL);
  for (int i = 1; i < workers; i++) pthread_join(threads[i], NULL);
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 5) return 2;
  seconds = atof(argv[1]);
  int workers = atoi(argv[2]), sleepers = atoi(argv[3]), children = atoi(argv[4]), status = 0;
  if (children == 0) return run_threads(workers, sleepers);
  while (children-- > 0 && status == 0) {
    pid_t child = fork();
    if (child == 0) _exit(run_threads(workers, sleepers));
    if (child < 0 || waitpid(child, &status, 0) < 0) return 1;
  }
  return status != 0;
}
