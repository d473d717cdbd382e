static volatile unsigned sinks[3];

__attribute__((noinline)) static unsigned work(unsigned value) {
  if (sinks[2])
    sinks[2] = value / sinks[2];
  // Both ways join in a short block, which is worth a clone.
  if (value & 256)
    sinks[0] = value;
  else
    value += sinks[1];
  return value ^ value >> 7;
}

unsigned other(unsigned value) { return work(value) + 1; }
