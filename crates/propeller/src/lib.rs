//! Turns a binary and its samples into compiler and linker layout profiles.
