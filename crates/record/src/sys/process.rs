//! Waiting for children and traced threads, and this thread's scheduling.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use libc::c_int;

use super::decoy::is_fatal;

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
        let code = unsafe { info.si_status() };
        // A thread that has changed its id in `exec` obeys no request until its report is consumed.
        if code >> 8 == libc::PTRACE_EVENT_EXEC {
            wait_id(libc::P_PID, tid, libc::WSTOPPED | OURS);
        }
        return Some(Change::Stopped(Stop { tid, code }));
    }
    let mut status = 0;
    // SAFETY: `status` is valid for the write.
    let collected = unsafe { libc::waitpid(tid as i32, &mut status, OURS) };
    (collected > 0).then(|| Change::Ended { tid, status: ExitStatus::from_raw(status) })
}

/// Removes a child or tracee of any of our threads, if it is a zombie.
pub(crate) fn collect_if_ended(pid: u32) {
    collect_status(pid);
}

/// Like [`collect_if_ended`], and tells how it ended.
pub(crate) fn collect_status(pid: u32) -> Option<ExitStatus> {
    let flags = libc::WNOHANG | libc::__WALL;
    let (info, _) = wait_id(libc::P_PID, pid, libc::WEXITED | libc::WNOWAIT | flags)?;
    let mut status = 0;
    // SAFETY: `status` is valid for the write.
    let is_collected = info.si_code != libc::CLD_TRAPPED
        && unsafe { libc::waitpid(pid as i32, &mut status, flags) } > 0;
    is_collected.then(|| ExitStatus::from_raw(status))
}

/// Waits until a traced child stops. `None` if it ends instead, and then it is not collected.
pub(crate) fn wait_for_stop(pid: u32) -> Option<Stop> {
    let (info, tid) = wait_id(libc::P_PID, pid, libc::WEXITED | libc::WNOWAIT)?;
    // SAFETY: `waitid` filled in the fields of `SIGCHLD`.
    (info.si_code == libc::CLD_TRAPPED).then(|| Stop { tid, code: unsafe { info.si_status() } })
}

pub(super) fn wait_id(
    kind: libc::idtype_t,
    id: u32,
    flags: c_int,
) -> Option<(libc::siginfo_t, u32)> {
    // SAFETY: all zeros are a valid `siginfo_t`, and the kernel leaves its pid 0 or sets it.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        while libc::waitid(kind, id, &mut info, flags) != 0
            && *libc::__errno_location() == libc::EINTR
        {}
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

/// Lets the calling thread sleep for microseconds and run ahead of ordinary threads, so that a held
/// thread does not wait while we wait for a CPU. Tells whether it got a real-time priority.
pub(crate) fn become_prompt() -> bool {
    // SAFETY: all zeros are valid for both structures, which outlive the calls that read them.
    unsafe {
        libc::prctl(libc::PR_SET_TIMERSLACK, 1000 as libc::c_ulong);
        let mut lowest: libc::sched_param = std::mem::zeroed();
        lowest.sched_priority = 1;
        if libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_FIFO, &lowest) == 0 {
            return true;
        }
        // Since Linux 6.12, any user can ask for a short slice, which runs sooner after waking.
        if !is_fatal(libc::SYS_sched_setattr) {
            let mut short: libc::sched_attr = std::mem::zeroed();
            short.size = size_of::<libc::sched_attr>() as u32;
            short.sched_nice = libc::getpriority(libc::PRIO_PROCESS, 0);
            short.sched_runtime = 1_000_000;
            libc::syscall(libc::SYS_sched_setattr, 0, &short, 0);
        }
        false
    }
}

/// glibc has a function for this only from 2.30 on.
pub(crate) fn own_thread_id() -> u32 {
    // SAFETY: the call takes no pointer.
    unsafe { libc::syscall(libc::SYS_gettid) as u32 }
}

pub(crate) fn own_user() -> u32 {
    // SAFETY: the call takes no pointer.
    unsafe { libc::geteuid() }
}

/// Makes `command` start with `signal` ignored. The C library refuses this for its own signals.
#[cfg(target_arch = "x86_64")]
pub(crate) fn ignore_in(command: &mut std::process::Command, signal: c_int) {
    let ignore = move || {
        // The kernel's structure has the handler, the flags, the restorer and the mask.
        let action = [libc::SIG_IGN, 0, 0, 0];
        // SAFETY: the call reads `action`, and writes nothing.
        unsafe { libc::syscall(libc::SYS_rt_sigaction, signal, &action, 0usize, 8usize) };
        Ok(())
    };
    // SAFETY: the closure makes one system call, which is safe after `fork`.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, ignore) };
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

pub(crate) fn open_file_limit() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` is valid for the write.
    unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) };
    limit.rlim_cur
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
