extern "C" int printf(const char *, ...);
extern "C" int atoi(const char *);
extern int cleanups;
unsigned parse(unsigned value, unsigned poison);

int main(int, char **arguments) {
  unsigned rounds = atoi(arguments[1]), poison = atoi(arguments[2]), sum = 0;
  for (unsigned value = 1; value < rounds; value++) {
    try {
      sum += parse(value, poison);
    } catch (double amount) {
      printf("caught %g at %u\n", amount, value);
    }
  }
  printf("%u %d\n", sum, cleanups);
}
