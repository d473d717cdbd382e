//! Sees the crashes that a command's exit status hides, as in `program | tail`.

use std::collections::HashSet;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP, c_int, c_long, pid_t};

use crate::interrupt;

pub(crate) const CRASHES: [c_int; 7] = [SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS];

/// How a command and its descendants ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ended {
    /// The command's own status.
    pub status: ExitStatus,
    /// The signal of each process that crashed, the command's included.
    pub crashes: Vec<c_int>,
}

impl Ended {
    /// Whether the command itself crashed.
    pub fn has_crashed(&self) -> bool {
        self.status.signal().is_some_and(|signal| CRASHES.contains(&signal))
    }
}

/// Runs `command`, and traces its descendants to see how each ends.
///
/// It stays in our process group, as under the recorder, so that it can use the terminal. Where
/// tracing is forbidden, only a crash of the command itself is seen.
pub fn run_counting_crashes(command: &mut Command) -> io::Result<Ended> {
    ask_to_be_traced(command);
    // The tracer is a new thread, so that it waits only for its own tracees. When it ends, the
    // kernel releases those that remain.
    let tracer = || {
        let id = command.spawn()?.id() as pid_t;
        interrupt::passing_signals_to(id, || follow(id))
    };
    let joined = std::thread::scope(|scope| scope.spawn(tracer).join());
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The thread that starts the command must then [`follow`] it.
pub(crate) fn ask_to_be_traced(command: &mut Command) -> &mut Command {
    let ask = || {
        trace(libc::PTRACE_TRACEME as _, 0, 0);
        Ok(())
    };
    // SAFETY: the closure makes one system call, which is safe after `fork`.
    unsafe { command.pre_exec(ask) }
}

pub(crate) fn follow(command: pid_t) -> io::Result<Ended> {
    let mut started = HashSet::new();
    let mut threads = HashSet::new();
    let mut crashes = Vec::new();
    let mut status = None;
    // After the command's end, only the reports that are already waiting are read.
    while let Some((id, report)) = next_report(status.is_none())? {
        let Some(signal) = report.stopped_signal() else {
            started.remove(&id);
            crashes.extend(report.signal().filter(|it| CRASHES.contains(it)).map(|it| (id, it)));
            if id == command {
                status = Some(report);
            }
            continue;
        };
        let event = report.into_raw() >> 16;
        if event == libc::PTRACE_EVENT_CLONE {
            let mut new: libc::c_ulong = 0;
            trace(libc::PTRACE_GETEVENTMSG as _, id, &raw mut new as usize);
            threads.insert(new as pid_t);
        }
        // Tracing starts with a signal that is not meant for the program.
        let first_signal = if id == command { SIGTRAP } else { libc::SIGSTOP };
        let is_first = event == 0 && signal == first_signal && started.insert(id);
        if is_first && id == command {
            let options = libc::PTRACE_O_TRACEFORK
                | libc::PTRACE_O_TRACEVFORK
                | libc::PTRACE_O_TRACECLONE
                | libc::PTRACE_O_TRACEEXEC;
            trace(libc::PTRACE_SETOPTIONS as _, id, options as usize);
        }
        let passed_on = if is_first || event != 0 { 0 } else { signal };
        let request = if status.is_some() { libc::PTRACE_DETACH } else { libc::PTRACE_CONT };
        trace(request as _, id, passed_on as usize);
    }
    // Every thread of a process reports the crash, which must count only once.
    crashes.retain(|(id, _)| !threads.contains(id));
    let status = status.ok_or_else(|| io::Error::other("another thread took its exit status"))?;
    Ok(Ended { status, crashes: crashes.into_iter().map(|(_, signal)| signal).collect() })
}

/// The next stop or end of one of this thread's children or tracees.
fn next_report(waits: bool) -> io::Result<Option<(pid_t, ExitStatus)>> {
    let flags = libc::__WALL | libc::__WNOTHREAD | if waits { 0 } else { libc::WNOHANG };
    loop {
        let mut status = 0;
        // SAFETY: `status` is valid for the write.
        let id = unsafe { libc::waitpid(-1, &mut status, flags) };
        if id >= 0 {
            return Ok((id > 0).then(|| (id, ExitStatus::from_raw(status))));
        }
        let error = io::Error::last_os_error();
        match error.raw_os_error() {
            Some(libc::EINTR) => {}
            Some(libc::ECHILD) => return Ok(None),
            _ => return Err(error),
        }
    }
}

/// A request fails only if tracing is forbidden or the tracee has died, so failures are ignored.
fn trace(request: c_long, id: pid_t, data: usize) {
    // SAFETY: `data` is a number, or for `PTRACE_GETEVENTMSG` the address of a live `c_ulong`.
    unsafe { libc::syscall(libc::SYS_ptrace, request, c_long::from(id), 0 as c_long, data) };
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(script: &str) -> (Option<i32>, Vec<c_int>) {
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!("ulimit -c 0; exec 2>/dev/null; {script}"));
        let ended = run_counting_crashes(&mut command).unwrap();
        (ended.status.code(), ended.crashes)
    }

    #[test]
    fn only_a_death_by_a_fault_is_a_crash() {
        assert_eq!(run("sh -c 'kill -ABRT $$' | cat"), (Some(0), vec![SIGABRT]));
        assert_eq!(run("sh -c 'kill -TRAP $$' & wait; exit 3"), (Some(3), vec![SIGTRAP]));
        assert_eq!(run("kill -ILL $$"), (None, vec![SIGILL]));
        assert_eq!(run("trap 'exit 4' SEGV; kill -SEGV $$"), (Some(4), vec![]));
        assert_eq!(run("yes | head -n 0; sleep 99 & kill $!; wait"), (Some(0), vec![]));
    }

    #[test]
    fn a_process_with_threads_crashes_once() {
        let python = "import os, threading, time\n\
            threading.Thread(target=time.sleep, args=[99]).start(); os.abort()";
        assert_eq!(run(&format!("python3 -c '{python}'; true")), (Some(0), vec![SIGABRT]));
    }
}
