// An endless, deterministic mix of C library calls and loops that compilers vectorize.
#define _GNU_SOURCE
#include <math.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static uint64_t state = 1;
static _Atomic uint64_t total;
static jmp_buf escape;

static uint32_t below(uint32_t limit) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 33) % limit;
}

static int by_value(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static uint64_t strings(void) {
  char text[400], copy[400];
  wchar_t wide[400];
  int length = snprintf(text, sizeof text, "%*u,%x;%.*f %g", (int)below(90), below(1 << 30),
                        below(99999), (int)below(9), below(99999) / 7.0, exp(below(40)));
  strcpy(copy, text);
  memmove(copy + below(9), copy + below(9), length);
  copy[length] = 0;
  mbstowcs(wide, text, 400);
  return strlen(copy) + strcspn(text, ";.") + strspn(text, " 0123") + wcslen(wide) +
         !strstr(text, "12") + !strrchr(text, '7') + !memrchr(text, '3', length) +
         (strcasecmp(text, copy) < 0) + (memcmp(text, copy, length) < 0) +
         (strtod(strchr(text, ';') + 1, NULL) > 5000) + strtol(text, NULL, 10);
}

static uint64_t numbers(void) {
  double values[24];
  for (int i = 0; i < 24; i++) {
    double x = below(10000) / 100.0 + 0.5;
    values[i] = i % 3 ? sin(x) * log(x) + powf(x, 0.3f) : fmod(x, 7) - floor(sqrt(x)) + atan2(x, 9);
  }
  qsort(values, 24, sizeof *values, by_value);
  long double product = 1;
  for (int i = 0; i < 24; i++) product = product * (values[i] + 0.25L) / (i + 1) - 1;
  return lrint(values[below(24)] * 100) + (product > 3) + (long)(1e6 / (2 + product * product));
}

static uint64_t loops(void) {
  int count = 20 + below(100);
  int16_t shorts[120];
  uint8_t bytes[120];
  float floats[120], dot = 0;
  uint64_t sum = 0;
  for (int i = 0; i < count; i++) shorts[i] = (int)(i * (unsigned)state) >> 7;
  for (int i = 0; i < count; i++) bytes[i] = shorts[i] < 0 ? 0 : shorts[i] > 255 ? 255 : shorts[i];
  for (int i = 0; i < count; i++) floats[i] = shorts[i] * 0.37f + bytes[count - 1 - i];
  for (int i = 0; i < count; i++) dot += floats[i] * fabsf(floats[i]);
  for (int i = 0; i < count; i++) sum += __builtin_popcount(shorts[i]) + abs(shorts[i]) / 3;
  return sum + (dot > 0) + (uint64_t)(((unsigned __int128)state << 40) / (sum + 1));
}

static uint64_t blocks(void) {
  size_t size = 1 + below(below(20) ? 300 : 3000);
  char *volatile block = calloc(size, 2);
  memset(block, 1 + below(200), size);
  memcpy(block + size, block, size - 1);
  uint64_t length = strlen(block);
  free(block);
  if (length % 5 == 0) _longjmp(escape, 1);
  return length;
}

int main(void) {
  uint64_t (*const parts[])(void) = {strings, numbers, loops, blocks};
  _setjmp(escape);
  // Each result steers what runs next, so a wrong value becomes a wrong path.
  for (;;) state ^= atomic_fetch_add(&total, parts[below(4)]());
}
