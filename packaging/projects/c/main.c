// Prints the number below a limit that has the longest Collatz sequence.
#include <stdio.h>
#include <stdlib.h>

unsigned steps(unsigned long value);

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: collatz LIMIT\n", stderr);
        return 2;
    }
    unsigned long limit = strtoul(arguments[1], NULL, 10), best = 1;
    unsigned most = 0;
    for (unsigned long start = 1; start < limit; start++) {
        unsigned taken = steps(start);
        if (taken > most) best = start, most = taken;
    }
    printf("%lu takes %u steps\n", best, most);
    return 0;
}
