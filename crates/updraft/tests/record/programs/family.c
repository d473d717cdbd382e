// Processes and threads in several shapes, chosen by the first argument.
#include "common.h"
#include <sys/resource.h>

static char **arguments;
static volatile int finished;

static pthread_barrier_t start;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

// All threads compete for the CPUs at first, and then they work one at a time.
static void *together_then_alone(void *unused) {
  pthread_barrier_wait(&start);
  work(2);
  pthread_mutex_lock(&turn);
  work(6);
  pthread_mutex_unlock(&turn);
  return NULL;
}

static void *exec_again(void *unused) {
  char left[16];
  work(2);
  snprintf(left, sizeof left, "%d", atoi(arguments[2]) - 1);
  CHECK(execl(arguments[0], arguments[0], "execs", left, NULL) == 0);
  return NULL;
}

static void *forever(void *unused) { for (;;) steps(1000); }

static void *replace_program(void *unused) {
  work(60);
  CHECK(execv(arguments[2], arguments + 2) == 0);
  return NULL;
}

// Always runnable, but it gets less of the CPU that it shares. Prints what it got.
static void *compete(void *niceness) {
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + (long)niceness);
  while (!finished) {
    steps(40000);
    if (cpu_milliseconds() > 800) finished = 1;
  }
  printf("%d %.0f\n", gettid(), cpu_milliseconds());
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t threads[200];
  arguments = argv;
  if (!strcmp(argv[1], "threads")) {
    pthread_barrier_init(&start, NULL, 200);
    for (int index = 0; index < 200; index++) {
      CHECK(!pthread_create(&threads[index], NULL, together_then_alone, NULL));
    }
    for (int index = 0; index < 200; index++) pthread_join(threads[index], NULL);
  } else if (!strcmp(argv[1], "storm")) {
    for (int wave = 0; wave < 60; wave++) {
      pid_t children[8];
      for (int index = 0; index < 8; index++) {
        CHECK((children[index] = fork()) >= 0);
        if (children[index] == 0) work(1), _exit(index);
      }
      for (int index = 0, status; index < 8; index++) {
        CHECK(waitpid(children[index], &status, WUNTRACED) > 0 && status == index << 8);
      }
    }
  } else if (!strcmp(argv[1], "exec")) {
    // The first thread ends, and a later one takes over its id.
    pthread_create(&threads[0], NULL, forever, NULL);
    pthread_create(&threads[1], NULL, replace_program, NULL);
    pthread_exit(NULL);
  } else if (!strcmp(argv[1], "execs")) {
    if (atoi(argv[2]) == 0) return 0;
    for (int index = 0; index < 3; index++) {
      pthread_create(&threads[index], NULL, index == 0 ? exec_again : forever, NULL);
    }
    forever(NULL);
  } else if (!strcmp(argv[1], "compete")) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    for (long index = 0; index < 2; index++) pthread_create(&threads[index], NULL, compete, (void *)(6 * index));
    for (int index = 0; index < 2; index++) pthread_join(threads[index], NULL);
  } else if (!strcmp(argv[1], "daemon")) {
    // Prints the id of an orphan in a session of its own, and waits until it has been collected.
    int channel[2];
    pid_t orphan;
    CHECK(pipe(channel) == 0);
    pid_t middle = fork();
    if (middle == 0) {
      setsid();
      if ((orphan = fork()) == 0) work(200), _exit(0);
      _exit(write(channel[1], &orphan, sizeof orphan) < 0);
    }
    expect_success(middle);
    CHECK(read(channel[0], &orphan, sizeof orphan) > 0);
    printf("%d\n", orphan);
    for (int tries = 0; kill(orphan, 0) == 0; tries++) CHECK(usleep(10000) == 0 && tries < 6000);
  } else {
    // A server with workers that exist before the recording. It only waits for them.
    CHECK(!strcmp(argv[1], "pool"));
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    for (int index = 0; index < 3; index++) {
      if (fork() == 0) CHECK(execv(argv[2], argv + 2) == 0);
    }
    for (int index = 0, status; index < 3; index++) CHECK(wait(&status) > 0 && status == 0);
  }
}
