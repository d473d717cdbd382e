//! The parts of the clock that the vDSO reads.

use std::io::{self, Read};
use std::os::fd::AsRawFd;

use super::checked;

pub(crate) fn cycle_counter() -> u64 {
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    unsafe { std::arch::x86_64::_rdtsc() }
}

/// Copies up to a page through a pipe, where a missing page is an error and not a signal.
pub(crate) fn copy_own_memory(address: u64, buffer: &mut [u8]) -> io::Result<usize> {
    let (mut reader, writer) = io::pipe()?;
    let source = std::ptr::without_provenance(address as usize);
    // SAFETY: the kernel checks the address, and only reads there. A page always fits a new pipe.
    let written =
        checked(unsafe { libc::write(writer.as_raw_fd(), source, buffer.len().min(4096)) })?
            as usize;
    reader.read_exact(&mut buffer[..written])?;
    Ok(written)
}
