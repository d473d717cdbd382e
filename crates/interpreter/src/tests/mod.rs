//! Tests that look inside the interpreter. Those that need the real processor run on x86-64 Linux.

mod bursts;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod cpu;
