// busy MILLISECONDS: works for that long.
// busy serve: prints its id, works until its input ends, and prints "done".
// busy crash: works, and dies of a bad pointer.
#include "common.h"
#include <poll.h>
#include <sys/resource.h>

int main(int argc, char **argv) {
  CHECK(argc == 2);
  if (!strcmp(argv[1], "serve")) {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    printf("%d\n", getpid());
    fflush(stdout);
    for (struct pollfd input = {0, POLLIN}; poll(&input, 1, 2) <= 0;) work(1);
    puts("done");
  } else if (!strcmp(argv[1], "crash")) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    work(200);
    *(volatile int *)8 = 1;
  } else {
    work(atof(argv[1]));
  }
}
