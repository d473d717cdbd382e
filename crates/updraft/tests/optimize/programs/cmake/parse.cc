extern int cleanups;
int cleanups;

namespace {
struct Guard {
  ~Guard() { cleanups++; }
};

__attribute__((noinline)) unsigned check(unsigned value, unsigned poison) {
  if (value == poison) throw 1.5;
  if (value % 4096 == 0) throw 7;
  return value >> 3;
}
}

unsigned parse(unsigned value, unsigned poison) {
  Guard outer;
  unsigned sum = 0;
  for (unsigned digit = 0; digit < value % 16 + 1; digit++) {
    try {
      Guard inner;
      sum += check(value + digit, poison);
    } catch (int code) {
      sum += code;
    }
  }
  return sum;
}
