use std::process::ExitStatus;
use std::time::Duration;

use crate::{Source, Unavailable};

/// What a recording holds, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The source that was used.
    pub source: Source,
    /// The better sources that could not be used, if the choice was left to the recorder.
    pub passed_over: Vec<Unavailable>,
    /// How the command ended. `None` for a process that was attached to.
    pub status: Option<ExitStatus>,
    /// Whether a signal, such as Ctrl-C's, asked this process to end.
    pub interrupted: bool,
    /// The wall time of the recording.
    pub elapsed: Duration,
    /// The number of samples. A look-ahead burst counts as one.
    pub samples: u64,
    /// The number of taken branches in all samples.
    pub branches: u64,
    /// The number of processes with a sample.
    pub processes: u64,
    /// The number of threads with a sample.
    pub threads: u64,
    /// The CPU time that the threads were seen to use for their own work.
    pub cpu_time: Duration,
    /// The time that recording took from the threads.
    pub held: Duration,
    /// The number of records that the kernel dropped because we read them too late.
    pub lost_records: u64,
    /// Why look-ahead bursts ended, and how often, most frequent first.
    pub burst_ends: Vec<(String, u64)>,
    /// The estimated share of execution, from 0 to 1, in code that no sample reached.
    pub unseen_share: f64,
    /// If there are too few samples, about how many times as many are needed.
    pub shortfall: Option<u64>,
}

impl Summary {
    pub(crate) fn new(source: Source) -> Self {
        Self {
            source,
            status: None,
            interrupted: false,
            elapsed: Duration::ZERO,
            samples: 0,
            branches: 0,
            processes: 0,
            threads: 0,
            cpu_time: Duration::ZERO,
            held: Duration::ZERO,
            lost_records: 0,
            burst_ends: Vec::new(),
            passed_over: Vec::new(),
            unseen_share: 1.0,
            shortfall: None,
        }
    }

    /// The time that threads were held, as a percentage of the time that they ran or were held.
    pub fn overhead_percent(&self) -> f64 {
        let total = (self.cpu_time + self.held).as_secs_f64();
        if total > 0.0 { 100.0 * self.held.as_secs_f64() / total } else { 0.0 }
    }
}
