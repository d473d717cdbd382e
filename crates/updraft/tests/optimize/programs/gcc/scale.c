unsigned scale(unsigned value) { return value * 3; }
