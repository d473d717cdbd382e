//! Measures a command's time, and the CPU time and memory of one program among its processes.
//!
//! The kernel gives the exact total of all processes that were waited for. A client or a test driver
//! is taken out of it by reading `/proc` during the run. Tracing would be exact, but would slow
//! signals down and take away the privileges of `sudo`.

pub(crate) mod children;

use std::collections::BTreeMap;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use libc::pid_t;

use crate::interrupt;
use crate::procfs::{Identity, children_of, identity, peak_bytes, runs, stat};

/// A reading misses what a process does after it, so readings are at most 1% of the run apart.
const READINGS: u32 = 100;
const SHORTEST_WAIT: Duration = Duration::from_millis(10);

/// What one run of a command took.
#[derive(Debug, Clone, Copy)]
pub struct Usage {
    /// How the command ended.
    pub status: ExitStatus,
    /// The time from its start to its end.
    pub wall: Duration,
    /// The CPU time of the processes that ran the program, in user mode and in the kernel. If none
    /// was seen, as for a library, it is that of all processes.
    pub cpu: Duration,
    /// The part of `cpu` that the kernel took, from 0 to 1.
    pub kernel_share: f64,
    /// The page faults of those processes that needed no disk.
    pub page_faults: u64,
    /// The most resident memory that one of them was seen to have had. It is 0 if none was seen.
    pub peak_bytes: u64,
}

/// CPU time, the kernel's part of it, and page faults.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spent {
    all: Duration,
    kernel: Duration,
    page_faults: u64,
}

impl Spent {
    pub(crate) fn without(self, part: Self) -> Self {
        Self {
            all: self.all.saturating_sub(part.all),
            kernel: self.kernel.saturating_sub(part.kernel),
            page_faults: self.page_faults.saturating_sub(part.page_faults),
        }
    }

    pub(crate) fn usage(self, status: ExitStatus, wall: Duration, peak_bytes: u64) -> Usage {
        let Self { all: cpu, kernel, page_faults } = self;
        let kernel_share = kernel.div_duration_f64(cpu.max(Duration::from_nanos(1))).min(1.0);
        Usage { status, wall, cpu, kernel_share, page_faults, peak_bytes }
    }
}

impl From<libc::rusage> for Spent {
    fn from(usage: libc::rusage) -> Self {
        let [user, kernel] = [usage.ru_utime, usage.ru_stime]
            .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000));
        Self { all: user + kernel, kernel, page_faults: usage.ru_minflt as u64 }
    }
}

impl std::iter::Sum for Spent {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let add = |one: Self, other: Self| Self {
            all: one.all + other.all,
            kernel: one.kernel + other.kernel,
            page_faults: one.page_faults + other.page_faults,
        };
        parts.fold(Self::default(), add)
    }
}

/// The last reading of a process.
#[derive(Clone, Copy, Default)]
struct Seen {
    spent: Spent,
    file: Option<Identity>,
    runs_program: bool,
    peak_bytes: u64,
    has_ended: bool,
}

/// Runs `command` as [`interrupt::run`] does. `programs` are the files whose processes count.
pub fn run_measured(command: &mut Command, programs: &[PathBuf]) -> io::Result<Usage> {
    let programs: Vec<_> = programs.iter().filter_map(|it| identity(it)).collect();
    let started = Instant::now();
    let id = command.process_group(0).spawn()?.id() as pid_t;
    let wait = || (interrupt::passing_signals_to(-id, || wait_for(id)), started.elapsed());
    let ((ended, wall), seen) = reading_during(id, &programs, wait);
    let (status, total) = ended?;
    // The kernel's own peak would include this process's memory, which the child had before `exec`.
    let peak = seen.values().map(|it| it.peak_bytes).max().unwrap_or(0);
    Ok(of_program(total, &seen).usage(status, wall, peak))
}

/// Runs `work`, and meanwhile reads the process `id` and its descendants.
fn reading_during<T>(
    id: pid_t,
    programs: &[Identity],
    work: impl FnOnce() -> T,
) -> (T, BTreeMap<pid_t, Seen>) {
    let (started, (done, waiting)) = (Instant::now(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let reader = scope.spawn(move || {
            let mut seen = BTreeMap::from([(id, Seen::default())]);
            let wait = || (started.elapsed() / READINGS).max(SHORTEST_WAIT);
            while waiting.recv_timeout(wait()) == Err(RecvTimeoutError::Timeout) {
                read_all(&mut seen, programs);
            }
            seen
        });
        let result = work();
        drop(done);
        (result, reader.join().unwrap_or_default())
    })
}

fn of_program(total: Spent, seen: &BTreeMap<pid_t, Seen>) -> Spent {
    if !seen.values().any(|it| it.runs_program) {
        return total;
    }
    let [own, others] = [true, false].map(|wanted| {
        seen.values().filter(|it| it.runs_program == wanted).map(|it| it.spent).sum::<Spent>()
    });
    let rest = total.without(others);
    // A server that nobody waited for is not in the total.
    if rest.all > own.all { rest } else { own }
}

/// Reads each process that still runs, and the children that it has gained.
fn read_all(seen: &mut BTreeMap<pid_t, Seen>, programs: &[Identity]) {
    let mut pending: Vec<_> = seen.iter().filter(|it| !it.1.has_ended).map(|it| *it.0).collect();
    while let Some(id) = pending.pop() {
        let process = seen.entry(id).or_default();
        let Some(spent) = spent_by(id) else {
            process.has_ended = true;
            continue;
        };
        process.spent = spent;
        if let Some(file) = runs(id) {
            (process.file, process.runs_program) = (Some(file), programs.contains(&file));
        }
        if process.runs_program {
            process.peak_bytes = process.peak_bytes.max(peak_bytes(id));
        }
        pending.extend(children_of(id).filter(|child| !seen.contains_key(child)));
    }
}

/// The time of the children that a process has waited for is known only in ticks.
pub(crate) fn spent_with_ended_children(id: pid_t) -> Option<Spent> {
    // SAFETY: the call takes no pointer.
    let ticks_a_second = unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as u32;
    let [page_faults, ticks @ ..] = stat(id, [11, 16, 17])?.map(|it| it.parse().unwrap_or(0));
    let [user, kernel] = ticks.map(|ticks| Duration::from_secs(ticks) / ticks_a_second);
    Some([spent_by(id)?, Spent { all: user + kernel, kernel, page_faults }].into_iter().sum())
}

/// Linux gives each process three clocks, which any user may read. The first two advance by ticks.
fn spent_by(id: pid_t) -> Option<Spent> {
    let read = |kind: libc::clockid_t| {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `time` is valid for the write.
        let result = unsafe { libc::clock_gettime(!id << 3 | kind, &mut time) };
        (result == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    };
    let (user, both, exact) = (read(1)?, read(0)?, read(2)?);
    let [page_faults] = stat(id, [10])?.map(|it| it.parse().unwrap_or(0));
    Some(Spent { all: exact, kernel: both.saturating_sub(user), page_faults })
}

fn wait_for(id: pid_t) -> io::Result<(ExitStatus, Spent)> {
    // SAFETY: all zeros are a valid `rusage`.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are valid for the writes.
    while unsafe { libc::wait4(id, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok((ExitStatus::from_raw(status), usage.into()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The seconds that count for a copy of bash, which the limit ends after 1 s of CPU time.
    fn seconds_of_copy(script: &str) -> f64 {
        let folder = updraft_testkit::scratch();
        let mut command = Command::new("bash");
        let prelude = "cp /bin/bash own; ulimit -c 0 -t 1; exec 2>&-; spin='while :; do :; done'";
        command.arg("-c").arg(format!("{prelude}; {script}")).current_dir(folder.path());
        let program = folder.path().join("own");
        fs::write(&program, "").unwrap();
        fs::set_permissions(&program, fs::metadata("/bin/bash").unwrap().permissions()).unwrap();
        run_measured(&mut command, &[program]).unwrap().cpu.as_secs_f64()
    }

    #[test]
    fn only_the_program_counts_whether_or_not_it_is_waited_for() {
        for script in [
            r#"./own -c "$spin" & bash -c "$spin"; wait"#,
            r#"sh -c './own -c "$0" & echo $! >id; sleep 0.3' "$spin"; bash -c "$spin"
            while [ -e /proc/$(cat id)/exe ]; do sleep 0.1; done"#,
        ] {
            let seconds = seconds_of_copy(script);
            assert!((0.6..1.5).contains(&seconds), "{seconds} s for {script}");
        }
    }

    #[test]
    fn every_process_counts_if_none_runs_the_program() {
        assert!(seconds_of_copy(r#"bash -c "$spin" & bash -c "$spin"; wait"#) > 1.5);
    }
}
