//! Drives clang, lld and cargo, and verifies what they produced.
