// Both epilogues of finish start alike, so LLVM moves that instruction above the jump to them.
volatile int seen;

__attribute__((noinline)) void note(int value) { seen += value; }

__attribute__((noinline)) void finish(int *values) {
  note(values[0]);
  int first = values[1];
  note(first);
  note(first + values[2]);
  if (__builtin_expect(values[3], 0)) note(values[3]);
}

int main(int argc, char **argv) { finish((int[]){1, 2, 3, argc}); }
