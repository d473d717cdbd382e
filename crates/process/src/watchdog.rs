//! Ends a run's descendants, even when the run itself was killed.
//!
//! A descendant can leave its process group and session, as Ninja's jobs and servers do, and can
//! clear or overwrite its environment. It keeps its resource limits through all that. So supervised
//! commands get a random number as their soft `RLIMIT_LOCKS`, which Linux has not enforced since
//! 2.4.25, and `/proc/PID/limits` shows which processes carry it.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// The watchdog is a shell script, so that it needs no second program of ours, and survives a kill
/// of every process with our name.
const SCRIPT: &str = include_str!("watchdog.sh");

/// The number that marks this process's supervised descendants, and no others.
pub fn run_mark() -> u64 {
    static MARK: LazyLock<u64> =
        LazyLock::new(|| 1 << 61 | RandomState::new().hash_one(std::process::id()) >> 3);
    *MARK
}

/// Marks `command` and all that it starts, for a [`Watchdog`] and [`end_supervised`] to find.
pub fn supervise(command: &mut Command) -> &mut Command {
    set_lock_limit(command, run_mark())
}

/// The processes that carry the mark now.
pub(crate) fn supervised() -> impl Iterator<Item = libc::pid_t> {
    let mark = run_mark().to_string();
    crate::procfs::processes().filter(move |id| {
        let limits = std::fs::read_to_string(format!("/proc/{id}/limits")).unwrap_or_default();
        let locks = limits.lines().find_map(|line| line.strip_prefix("Max file locks"));
        locks.and_then(|it| it.split_whitespace().next()) == Some(&mark)
    })
}

/// Sets the command's soft limit. If the hard limit is below `value`, the command runs unmarked.
fn set_lock_limit(command: &mut Command, value: u64) -> &mut Command {
    let set = move || {
        let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is valid for both calls.
        unsafe {
            libc::getrlimit64(libc::RLIMIT_LOCKS, &mut limit);
            limit.rlim_cur = value.min(limit.rlim_max);
            libc::setrlimit64(libc::RLIMIT_LOCKS, &limit);
        }
        Ok(())
    };
    // SAFETY: the closure makes only two system calls, which are safe after `fork`.
    unsafe { command.pre_exec(set) }
}

fn script(mode: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT, "watchdog", mode]).arg(run_mark().to_string());
    command.current_dir("/").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // It must survive the end of our process group, and of a run that supervises this one.
    set_lock_limit(&mut command, u64::MAX).process_group(0);
    command
}

/// Asks every supervised process to end, and kills those that are left after two seconds.
pub fn end_supervised() -> io::Result<()> {
    script("end").status().map(drop)
}

/// Runs `action`, and ends every supervised process if that takes longer than `limit`. The answer
/// is then `None`.
pub fn within<T>(limit: Duration, action: impl FnOnce() -> T) -> Option<T> {
    let (done, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let alarm = scope.spawn(move || {
            let is_late = waiting.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
            if is_late {
                let _ = end_supervised();
            }
            is_late
        });
        let result = action();
        drop(done);
        alarm.join().is_ok_and(|is_late| !is_late).then_some(result)
    })
}

/// A process that kills every supervised one if this process dies before dropping it.
#[derive(Debug)]
pub struct Watchdog(Child);

impl Watchdog {
    /// Starts it. It keeps `lock` open until the others are dead, and then creates the file at the
    /// absolute path `stamp`, whose time tells when the run stopped writing.
    pub fn start(lock: &File, stamp: &Path) -> io::Result<Self> {
        let mut command = script("watch");
        command.arg(stamp).stdin(Stdio::piped()).stdout(lock.try_clone()?).spawn().map(Self)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(mut lifeline) = self.0.stdin.take()
            && !std::thread::panicking()
        {
            let _ = lifeline.write_all(b"\n");
        }
        let _ = self.0.wait();
    }
}
