#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

unsigned steps(unsigned long value) {
    unsigned taken = 0;
    for (; value != 1; taken++) {
        if (value >= ULONG_MAX / 3) {
            fputs("overflow\n", stderr);
            exit(1);
        }
        value = value % 2 ? 3 * value + 1 : value / 2;
    }
    return taken;
}
