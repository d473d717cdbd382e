// Loops, a switch, tail calls, landing pads and an alias, with no headers so that it cross-compiles.
extern "C" int step(int);
static volatile int sink;

extern "C" int choose(int kind) {
  switch (kind) {
    case 0: return step(4);
    case 1: sink = 2; break;
    case 2: sink = step(1) + step(2); break;
    case 3: sink = 9; sink = 10; break;
    case 4: sink = sink * 3; break;
    case 5: sink = sink ^ 5; break;
    default: __builtin_trap();
  }
  return sink;
}
extern "C" int pick(int) __attribute__((alias("choose")));

extern "C" __attribute__((section("odd"))) int guarded(int rounds) {
  int total = 0;
  for (int round = 0; round < rounds; round++) {
    try { total += step(round); } catch (...) { total--; }
  }
  return total;
}
