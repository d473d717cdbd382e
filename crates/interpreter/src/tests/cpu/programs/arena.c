// Maps one page of code and two of data at fixed addresses, then hands over to the tracer.
#include <signal.h>
#include <sys/mman.h>

int main(void) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
  mmap((void *)0x100000, 4096, PROT_READ | PROT_EXEC, flags, -1, 0);
  mmap((void *)0x200000, 8192, PROT_READ | PROT_WRITE, flags, -1, 0);
  return raise(SIGTRAP);
}
