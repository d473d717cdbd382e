//! The system calls that the standard library lacks.
#![allow(unsafe_code)]

use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;

pub(crate) fn thread_id() -> u32 {
    // SAFETY: the call takes no arguments and cannot fail.
    unsafe { libc::syscall(libc::SYS_gettid) as u32 }
}

/// The bytes that an ordinary user can still write, if the file system tells.
#[allow(clippy::useless_conversion, reason = "the fields are narrower on 32-bit targets")]
pub(crate) fn free_space(folder: &File) -> Option<u64> {
    let mut status = MaybeUninit::<libc::statvfs>::uninit();
    // SAFETY: the descriptor is open, and the buffer is read only after the call has filled it.
    let status = unsafe {
        (libc::fstatvfs(folder.as_raw_fd(), status.as_mut_ptr()) == 0).then(|| status.assume_init())
    }?;
    (status.f_blocks > 0).then(|| u64::from(status.f_bavail).saturating_mul(status.f_frsize.into()))
}
