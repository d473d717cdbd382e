//! Writes standard `perf.data` files.
