//! Waiting for children and traced threads, and this thread's scheduling.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use libc::c_int;

use super::checked;

/// A traced thread that has stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub(crate) tid: u32,
    /// The signal in the low byte, and the `ptrace` event above it.
    pub(crate) code: c_int,
}

pub(crate) enum Change {
    Stopped(Stop),
    Ended { tid: u32, status: ExitStatus },
}

/// A change in one of the calling thread's children or tracees, if there is one now.
///
/// A stop is reported until the thread is resumed. Consuming the report would make the kernel
/// forget the signal that caused it, and that signal would be lost if we were killed.
pub(crate) fn next_change() -> Option<Change> {
    const OURS: c_int = libc::WNOHANG | libc::__WALL | libc::__WNOTHREAD;
    let (info, tid) = wait_id(libc::P_ALL, 0, libc::WEXITED | libc::WNOWAIT | OURS)?;
    if info.si_code == libc::CLD_TRAPPED {
        // SAFETY: `waitid` filled in the fields of `SIGCHLD`.
        return Some(Change::Stopped(Stop { tid, code: unsafe { info.si_status() } }));
    }
    let mut status = 0;
    // SAFETY: `status` is valid for the write.
    let collected = unsafe { libc::waitpid(tid as i32, &mut status, OURS) };
    (collected > 0).then(|| Change::Ended { tid, status: ExitStatus::from_raw(status) })
}

/// Removes a child or tracee of any of our threads, if it is a zombie.
pub(crate) fn collect_if_ended(pid: u32) {
    let flags = libc::WEXITED | libc::WNOHANG | libc::__WALL;
    let peeked = wait_id(libc::P_PID, pid, flags | libc::WNOWAIT);
    if peeked.is_some_and(|(info, _)| info.si_code != libc::CLD_TRAPPED) {
        wait_id(libc::P_PID, pid, flags);
    }
}

fn wait_id(kind: libc::idtype_t, id: u32, flags: c_int) -> Option<(libc::siginfo_t, u32)> {
    // SAFETY: all zeros are a valid `siginfo_t`, and the kernel leaves its pid 0 or sets it.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(kind, id, &mut info, flags);
        (info.si_pid() != 0).then(|| (info, info.si_pid() as u32))
    }
}

pub(crate) fn send_signal(pid: u32, signal: c_int) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::kill(pid as i32, signal) };
}

/// While it lives, orphans among our descendants become our children instead of init's.
pub(crate) struct Adoption {
    previous: c_int,
}

impl Adoption {
    pub(crate) fn begin() -> Self {
        let mut previous: c_int = 0;
        // SAFETY: the first call writes one `int`, and the second takes no pointer.
        unsafe {
            libc::prctl(libc::PR_GET_CHILD_SUBREAPER, &mut previous);
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        }
        Self { previous }
    }
}

impl Drop for Adoption {
    fn drop(&mut self) {
        // SAFETY: the call takes no pointer.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, self.previous as libc::c_ulong) };
    }
}

/// Lets the calling thread sleep for microseconds and, if it may, run ahead of ordinary threads, so
/// that a held thread does not wait while we wait for a CPU. Children inherit it, so start them first.
pub(crate) fn become_prompt() {
    // SAFETY: all zeros are a valid `sched_param`, and it outlives the call that reads it.
    unsafe {
        libc::prctl(libc::PR_SET_TIMERSLACK, 1000 as libc::c_ulong);
        let mut lowest: libc::sched_param = std::mem::zeroed();
        lowest.sched_priority = 1;
        libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_FIFO, &lowest);
    }
}

pub(crate) fn current_cpu() -> Option<u32> {
    // SAFETY: the call takes no pointer.
    unsafe { libc::sched_getcpu() }.try_into().ok()
}

/// Whether a descriptor of thread `tid` is a socket of bytes rather than of messages.
pub(crate) fn is_stream_socket(tid: u32, file: u32) -> bool {
    let path = format!("/proc/{tid}/fd/{file}\0");
    let mut protocol = [0u8; 32];
    // SAFETY: both strings are terminated, and the size is that of `protocol`.
    unsafe {
        let name = c"system.sockprotoname".as_ptr();
        libc::getxattr(path.as_ptr().cast(), name, protocol.as_mut_ptr().cast(), protocol.len());
    }
    protocol.starts_with(b"TCP") || protocol.starts_with(b"UNIX-STREAM")
}

/// Attaching takes a descriptor for each thread on each CPU. A command would inherit the change.
pub(crate) fn allow_many_files() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` is valid for both calls.
    unsafe {
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
        limit.rlim_cur = limit.rlim_max;
        libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
    }
}

/// A copy of this process, to try things on. It is killed when dropped.
pub(crate) struct Decoy {
    pub(crate) pid: u32,
}

impl Decoy {
    /// A child that sleeps.
    pub(crate) fn sleeping() -> io::Result<Self> {
        // SAFETY: the call takes no pointer, and is safe after `fork`.
        unsafe { Self::start(|| _ = libc::sleep(10)) }
    }

    /// # Safety
    ///
    /// `body` must do only what is safe between `fork` and `exec`.
    unsafe fn start(body: impl FnOnce()) -> io::Result<Self> {
        // SAFETY: the child runs `body` and ends.
        unsafe {
            let pid = checked(libc::fork())?;
            if pid == 0 {
                body();
                libc::_exit(0);
            }
            Ok(Self { pid: pid as u32 })
        }
    }
}

impl Drop for Decoy {
    fn drop(&mut self) {
        // Once it has been collected, its id may be another's.
        if self.pid != 0 {
            send_signal(self.pid, libc::SIGKILL);
            let is_stop = |(info, _): (libc::siginfo_t, u32)| info.si_code == libc::CLD_TRAPPED;
            while wait_id(libc::P_PID, self.pid, libc::WEXITED).is_some_and(is_stop) {}
        }
    }
}

/// Whether a seccomp filter answers this call by killing the caller, as systemd's do by default.
pub(crate) fn is_fatal(call: libc::c_long) -> bool {
    // SAFETY: with these arguments, the calls that we ask about fail before they do anything.
    let decoy = unsafe {
        if libc::prctl(libc::PR_GET_SECCOMP) == 0 {
            return false;
        }
        Decoy::start(|| {
            libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong);
            libc::syscall(call, -1isize, -1isize, -1isize, -1isize, -1isize, -1isize);
        })
    };
    decoy.is_ok_and(|mut decoy| {
        let ended = wait_id(libc::P_PID, std::mem::take(&mut decoy.pid), libc::WEXITED);
        ended.is_some_and(|(info, _)| info.si_code != libc::CLD_EXITED)
    })
}
