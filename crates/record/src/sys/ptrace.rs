//! Stopping, inspecting and releasing an x86-64 thread.

use std::io;

use libc::{c_int, c_void, user_regs_struct};
use updraft_interpreter::Span;

use super::checked;
use super::process::Stop;
use crate::procfs::Task;

/// # Safety
///
/// `address` and `data` must be what `request` expects.
unsafe fn ptrace(request: u32, tid: u32, address: usize, data: *mut c_void) -> io::Result<()> {
    // SAFETY: the caller vouches for the arguments.
    checked(unsafe { libc::ptrace(request as _, tid as libc::pid_t, address, data) }).map(drop)
}

/// Attaches to a thread and asks it to stop. Neither sends a signal.
pub(crate) fn seize_and_interrupt(Task { pid, tid }: Task) -> io::Result<()> {
    with_number(libc::PTRACE_SEIZE as _, tid, libc::PTRACE_O_TRACESYSGOOD)?;
    // If the thread was in `exec`, attaching has waited for that, and it now has the id `pid`.
    interrupt(tid).or_else(|_| interrupt(pid))
}

pub(crate) fn interrupt(tid: u32) -> io::Result<()> {
    with_number(libc::PTRACE_INTERRUPT as _, tid, 0)
}

/// Makes one of the requests that take a signal or options.
fn with_number(request: u32, tid: u32, number: c_int) -> io::Result<()> {
    // SAFETY: such requests follow no pointer.
    unsafe { ptrace(request, tid, 0, std::ptr::without_provenance_mut(number as usize)) }
}

impl Stop {
    /// The signal that the thread was about to receive, or 0.
    pub(crate) fn signal(self) -> c_int {
        if self.code < 0x80 { self.code } else { 0 }
    }

    pub(crate) fn is_at_system_call(self) -> bool {
        self.code == libc::SIGTRAP | 0x80
    }

    /// Whether our request alone stopped the thread, rather than a signal or job control.
    pub(crate) fn is_ours(self) -> bool {
        self.code == libc::PTRACE_EVENT_STOP << 8 | libc::SIGTRAP
    }

    /// Lets the thread go, with its signal. If job control stopped its process, it stays stopped.
    ///
    /// It fails if the thread was killed, which then stays traced until it is collected.
    pub(crate) fn detach(self) -> io::Result<()> {
        with_number(libc::PTRACE_DETACH as _, self.tid, self.signal())
    }

    /// Lets the thread run, with its signal, until it enters or leaves a system call.
    pub(crate) fn run_to_system_call(self) {
        let _ = with_number(libc::PTRACE_SYSCALL as _, self.tid, self.signal());
    }

    pub(crate) fn registers(self) -> io::Result<user_regs_struct> {
        // SAFETY: all zeros are valid registers, and the request writes one such structure.
        unsafe {
            let mut registers: user_regs_struct = std::mem::zeroed();
            ptrace(libc::PTRACE_GETREGS as _, self.tid, 0, (&raw mut registers).cast())?;
            Ok(registers)
        }
    }

    pub(crate) fn set_registers(self, mut registers: user_regs_struct) -> io::Result<()> {
        // SAFETY: the request reads one such structure.
        unsafe { ptrace(libc::PTRACE_SETREGS as _, self.tid, 0, (&raw mut registers).cast()) }
    }

    /// Linux says `ENODEV` if the thread has none, and `EINVAL` if no thread can have one.
    pub(crate) fn may_have_shadow_stack(self) -> bool {
        const NT_X86_SHSTK: usize = 0x204;
        let error = self.register_set(NT_X86_SHSTK, &mut [0; 8]).err();
        !matches!(error.and_then(|error| error.raw_os_error()), Some(libc::ENODEV | libc::EINVAL))
    }

    /// Fills the start of `buffer` with the `XSAVE` image, and returns that part.
    pub(crate) fn vector_state(self, buffer: &mut [u8]) -> io::Result<&[u8]> {
        const NT_X86_XSTATE: usize = 0x202;
        self.register_set(NT_X86_XSTATE, buffer)
    }

    fn register_set(self, set: usize, buffer: &mut [u8]) -> io::Result<&[u8]> {
        let mut place = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
        // SAFETY: the kernel writes at most `iov_len` bytes, and lowers it to the number written.
        unsafe {
            ptrace(libc::PTRACE_GETREGSET as _, self.tid, set, (&raw mut place).cast())?;
        }
        Ok(&buffer[..place.iov_len])
    }
}

/// Copies `spans` of a thread's memory into `buffer`, up to the first unreadable byte.
pub(crate) fn read_memory(tid: u32, spans: &[Span], buffer: &mut [u8]) -> io::Result<usize> {
    let local = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
    // SAFETY: `local` covers `buffer`, and a `Span` is laid out like an `iovec`.
    let copied = unsafe {
        libc::process_vm_readv(tid as i32, &local, 1, spans.as_ptr().cast(), spans.len() as _, 0)
    };
    Ok(checked(copied)? as usize)
}
