// forbid RULE... -- COMMAND...: runs a command under seccomp filters, as a container does.
// Rules: ptrace, perf (both fail), kill-perf, ring=BYTES (larger shared mappings fail).
#include "common.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS(test, value, skip) BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, skip)
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define INSTALL(...)                                                                      \
  do {                                                                                    \
    struct sock_filter code[] = {__VA_ARGS__, RETURN(SECCOMP_RET_ALLOW)};                 \
    struct sock_fprog program = {sizeof code / sizeof *code, code};                       \
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);                     \
  } while (0)

int main(int argc, char **argv) {
  const unsigned refuse = SECCOMP_RET_ERRNO | EPERM;
  CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  for (argv++; strcmp(*argv, "--"); argv++) {
    unsigned size;
    if (sscanf(*argv, "ring=%u", &size) == 1) {
      INSTALL(LOAD(nr), UNLESS(BPF_JEQ, SYS_mmap, 5), LOAD(args[3]), UNLESS(BPF_JEQ, MAP_SHARED, 3),
              LOAD(args[1]), UNLESS(BPF_JGT, size, 1), RETURN(refuse));
    } else {
      unsigned call = strstr(*argv, "perf") ? SYS_perf_event_open : SYS_ptrace;
      unsigned action = strstr(*argv, "kill") ? SECCOMP_RET_KILL_PROCESS : refuse;
      INSTALL(LOAD(nr), UNLESS(BPF_JEQ, call, 1), RETURN(action));
    }
  }
  CHECK(execvp(argv[1], argv + 1) == 0);
}
