//! The state of one thread, which is read many times a second.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use super::{Task, field, number, words};

/// Where a process has its program and its stack. It changes with `exec`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Image {
    code_start: u64,
    code_end: u64,
    stack_start: u64,
    arguments_start: u64,
}

impl Image {
    /// False also during `exec` and exit, and when the kernel hides the addresses from us.
    pub(crate) fn is_visible_and_64_bit(&self) -> bool {
        self.stack_start > u64::from(u32::MAX) && self.code_end > 1
    }

    /// The address above the frames of the first thread.
    pub(crate) fn stack_start(&self) -> u64 {
        self.stack_start
    }

    pub(crate) fn has_code_in(&self, addresses: &Range<u64>) -> bool {
        addresses.start < self.code_end && self.code_start < addresses.end
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stat {
    pub(crate) name: Vec<u8>,
    /// On a CPU or waiting for one, to run the program.
    pub(crate) runnable: bool,
    pub(crate) ended: bool,
    pub(crate) parent: u32,
    /// Its user and its system time, in steps of 10 ms.
    pub(crate) times: [u64; 2],
    pub(crate) virtual_size: u64,
    /// Where it runs, or waits, or last ran.
    pub(crate) cpu: u32,
    pub(crate) image: Image,
}

/// The scheduler's account of a thread. For one that is on a CPU, it lags by up to a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    pub(crate) cpu_time: Duration,
    pub(crate) waited_for_cpu: Duration,
    /// How often it has been given a CPU.
    pub(crate) turns: u64,
}

/// How often a thread has left a CPU.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Switches {
    pub(crate) voluntary: u64,
    pub(crate) forced: u64,
}

/// What a thread would do with a signal. Each mask has bit 0 for signal 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SignalState {
    pub(crate) blocked: u64,
    pub(crate) ignored: u64,
    pub(crate) caught: u64,
    /// Whether its user is far from the limit on queued signals.
    pub(crate) queue_has_room: bool,
}

impl SignalState {
    pub(crate) fn bit(signal: i32) -> u64 {
        1 << (signal - 1)
    }

    pub(crate) fn catches(&self, signal: i32) -> bool {
        self.caught & Self::bit(signal) != 0
    }

    /// Whether the signal has no effect. The kernel then queues it only for a traced thread.
    pub(crate) fn discards(&self, signal: i32) -> bool {
        let harmless = [libc::SIGCHLD, libc::SIGCONT, libc::SIGURG, libc::SIGWINCH];
        self.ignored & Self::bit(signal) != 0
            || (harmless.contains(&signal) && !self.catches(signal))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub(crate) switches: Switches,
    pub(crate) signals: SignalState,
    /// Its real and its saved user.
    pub(crate) users: [u32; 2],
    pub(crate) is_traced: bool,
    pub(crate) has_seccomp_filter: bool,
    /// The signals that wait for it or for its process.
    pending: u64,
}

/// A thread's files. Opening one costs more than reading it, so they can be kept open.
pub(crate) struct ThreadFiles {
    task: Task,
    keep: bool,
    open: Vec<(&'static str, File)>,
}

impl ThreadFiles {
    pub(crate) fn new(task: Task, keep: bool) -> Self {
        Self { task, keep, open: Vec::new() }
    }

    pub(crate) fn stat(&mut self) -> Option<Stat> {
        self.read("stat", Stat::parse)
    }

    pub(crate) fn schedule(&mut self) -> Option<Schedule> {
        let precise = self.read("schedstat", |text| {
            let mut numbers = words(text).map(number);
            let (cpu_time, waited, turns) = (numbers.next()??, numbers.next()??, numbers.next()??);
            let (cpu_time, waited_for_cpu) =
                (Duration::from_nanos(cpu_time), Duration::from_nanos(waited));
            // A kernel without these statistics lacks the file, or fills it with zeros.
            (turns > 0).then_some(Schedule { cpu_time, waited_for_cpu, turns })
        });
        precise.or_else(|| {
            let [user, system] = self.stat()?.times;
            let cpu_time = Duration::from_millis(user.saturating_add(system).saturating_mul(10));
            Some(Schedule { cpu_time, ..Schedule::default() })
        })
    }

    pub(crate) fn status(&mut self) -> Option<Status> {
        self.read("status", Status::parse)
    }

    fn read<T>(&mut self, name: &'static str, parse: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let Task { pid, tid } = self.task;
        let file = match self.open.iter().position(|(open, _)| *open == name) {
            Some(index) => self.open.swap_remove(index).1,
            None => File::open(format!("/proc/{pid}/task/{tid}/{name}")).ok()?,
        };
        let mut buffer = [0; 8192];
        let length = file.read_at(&mut buffer, 0).ok()?;
        if self.keep {
            self.open.push((name, file));
        }
        parse(&buffer[..length])
    }
}

impl Status {
    /// Whether a signal is about to reach it that only a traced thread is woken for.
    pub(crate) fn awaits_discarded_signal(&self) -> bool {
        let due = self.pending & !self.signals.blocked;
        (1..=64).any(|signal| due & SignalState::bit(signal) != 0 && self.signals.discards(signal))
    }

    fn parse(text: &[u8]) -> Option<Self> {
        let count = |name| field(text, name)?.parse::<u64>().ok();
        let mask = |name| u64::from_str_radix(field(text, name)?, 16).ok();
        let queue = || {
            let (queued, limit) = field(text, "SigQ:")?.split_once('/')?;
            Some((queued.parse::<u64>().ok()?, limit.parse::<u64>().ok()?))
        };
        let users: Vec<u32> = words(field(text, "Uid:")?.as_bytes()).filter_map(number).collect();
        Some(Self {
            switches: Switches {
                voluntary: count("voluntary_ctxt_switches:").unwrap_or(0),
                forced: count("nonvoluntary_ctxt_switches:").unwrap_or(0),
            },
            pending: mask("SigPnd:").unwrap_or(0) | mask("ShdPnd:").unwrap_or(0),
            // A kernel that does not tell leaves no signal that is safe to send.
            signals: SignalState {
                blocked: mask("SigBlk:").unwrap_or(u64::MAX),
                ignored: mask("SigIgn:").unwrap_or(0),
                caught: mask("SigCgt:").unwrap_or(u64::MAX),
                queue_has_room: queue().is_some_and(|(queued, limit)| queued + 64 < limit / 2),
            },
            users: [*users.first()?, *users.get(2)?],
            is_traced: count("TracerPid:")? != 0,
            has_seccomp_filter: count("Seccomp:").is_some_and(|mode| mode != 0),
        })
    }
}

impl Stat {
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        // The name can hold spaces and brackets of its own.
        let name_start = text.iter().position(|&byte| byte == b'(')? + 1;
        let name_end = text.iter().rposition(|&byte| byte == b')')?;
        let fields: Vec<&[u8]> = words(&text[name_end + 1..]).collect();
        // Numbered as in proc_pid_stat(5).
        let field = |index: usize| number::<u64>(fields.get(index - 3)?);
        let state = *fields.first()?;
        // The kernel's own threads in a process, as for io_uring, run none of its code.
        const IO_OR_USER_WORKER: u64 = 0x4010;
        let runs_program = field(9)? & IO_OR_USER_WORKER == 0;
        Some(Self {
            name: text.get(name_start..name_end)?.to_vec(),
            runnable: state == b"R" && runs_program,
            ended: state == b"Z" || state == b"X",
            parent: field(4)? as u32,
            times: [field(14)?, field(15)?],
            virtual_size: field(23)?,
            cpu: field(39)? as u32,
            image: Image {
                code_start: field(26)?,
                code_end: field(27)?,
                stack_start: field(28)?,
                arguments_start: field(48).unwrap_or(0),
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pose_as_fields() {
        let numbers: Vec<String> = (4..=52).map(|field| field.to_string()).collect();
        let stat =
            Stat::parse(format!("9 (a) R 1 (b) S {}\n", numbers.join(" ")).as_bytes()).unwrap();
        assert_eq!(stat.name, b"a) R 1 (b");
        assert!(!stat.runnable);
        assert_eq!((stat.parent, stat.virtual_size, stat.image.stack_start), (4, 23, 28));
    }
}
