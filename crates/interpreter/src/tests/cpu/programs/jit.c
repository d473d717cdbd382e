// Rewrites a function in writable memory again and again, and calls each version.
#include <string.h>
#include <sys/mman.h>

int main(void) {
  int protection = PROT_READ | PROT_WRITE | PROT_EXEC;
  unsigned char *pages = mmap(0, 8192, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  unsigned char *code = pages + 4090;
  for (unsigned value = 1;; value = value * 1103515245 + 12345) {
    // mov eax, edi; test al, BITS; jz or jnz +3; add eax, STEP; ret
    unsigned char version[] = {0x89, 0xf8, 0xa8, value >> 8, 0x74 + (value >> 20 & 1), 3,
                               0x83, 0xc0, value >> 24, 0xc3};
    memcpy(code, version, sizeof version);
    for (unsigned calls = value >> 16 & 255; calls; calls--)
      value = ((unsigned (*)(unsigned))code)(value) + calls;
  }
}
