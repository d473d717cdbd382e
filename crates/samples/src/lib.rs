//! Branch counts and paths, and the files that hold them.

pub mod perf_writer;
