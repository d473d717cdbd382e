static unsigned original(unsigned value) { return value / 7; }

unsigned aliased(unsigned) __attribute__((alias("original")));
