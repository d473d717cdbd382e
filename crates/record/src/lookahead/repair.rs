//! Hides a stop from a system call that it interrupted.
//!
//! Sleeping threads are never stopped, so this concerns a call that began in the microseconds
//! between our last look and our request. The kernel restarts most calls by itself.

use libc::user_regs_struct;

/// Restart the call, unless a signal handler runs first. Then the program gets its own `EINTR`.
const ERESTARTNOHAND: i64 = 514;
const RESTART_CODES: [i64; 4] = [512, 513, ERESTARTNOHAND, 516];

pub(super) const SYSCALL_LENGTH: u64 = 2;

/// The calls that signal(7) lists as failing after a stop, and others that wait on sockets.
/// Each has done nothing when it fails with `EINTR`.
const REPEATABLE: &[i64] = &[
    libc::SYS_epoll_wait,
    libc::SYS_epoll_pwait,
    libc::SYS_epoll_pwait2,
    libc::SYS_rt_sigtimedwait,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_io_getevents,
    libc::SYS_io_uring_enter,
    libc::SYS_accept,
    libc::SYS_accept4,
    libc::SYS_connect,
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_preadv2,
    libc::SYS_recvfrom,
    libc::SYS_recvmsg,
    libc::SYS_recvmmsg,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_pwritev2,
    libc::SYS_sendto,
    libc::SYS_sendmsg,
    libc::SYS_sendmmsg,
    libc::SYS_sendfile,
    libc::SYS_splice,
];

/// Where a stop found its thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    InProgram,
    AfterCall,
    /// The kernel will run the call again.
    RestartingCall,
    /// The call has failed because of the stop.
    BrokenCall,
}

pub(super) fn position(registers: &user_regs_struct) -> Position {
    let (call, error) = (registers.orig_rax as i64, (registers.rax as i64).wrapping_neg());
    // `syscall` leaves the return address in rcx. `int 0x80` does not, and has other numbers.
    if call < 0 || registers.rcx != registers.rip {
        Position::InProgram
    } else if RESTART_CODES.contains(&error) {
        Position::RestartingCall
    } else if error == libc::EINTR.into() && REPEATABLE.contains(&call) {
        Position::BrokenCall
    } else {
        Position::AfterCall
    }
}

pub(super) fn was_interrupted(result: i64) -> bool {
    result == -i64::from(libc::EINTR) || RESTART_CODES.contains(&-result)
}

/// The registers that make the kernel repeat a broken call. Nothing has to be undone later.
pub(super) fn restarted(registers: user_regs_struct) -> user_regs_struct {
    user_regs_struct { rax: -ERESTARTNOHAND as u64, ..registers }
}
