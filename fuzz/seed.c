// Compiled in several ways, to seed the ELF target.
static inline int step(int value) { return value & 1 ? 3 * value + 1 : value / 2; }

__attribute__((noinline)) static int count(int value) {
  int steps = 0;
  for (; value > 1; steps++) value = step(value);
  return steps;
}

int mangled(int (*visit)(int), int last) __asm__("_ZN4demo5visitEPFiiEi");
int mangled(int (*visit)(int), int last) {
  while (last-- > 0)
    if (count(last) > 100) return visit(last);
  return 0;
}
