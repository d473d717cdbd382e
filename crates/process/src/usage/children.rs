//! Measures the CPU time of processes that other code starts and waits for, as the recorder does.

use std::collections::BTreeMap;
use std::time::Duration;

use libc::pid_t;

use super::{Seen, Spent, of_program, reading_during};

/// The CPU time of this process's descendants.
pub struct ChildTimes {
    /// The exact total of those that were waited for.
    waited_for: Spent,
    last_readings: BTreeMap<pid_t, Seen>,
}

impl ChildTimes {
    /// Their CPU time, the kernel's part of it and their page faults, without the processes that
    /// are `left_out`.
    ///
    /// A process that stays in the kernel gives no sample to judge it by. So those are left out too
    /// that run another executable than any which `is_wanted`.
    pub fn without(
        &self,
        left_out: impl Fn(u32) -> bool,
        is_wanted: impl Fn(u32) -> bool,
    ) -> (Duration, Duration, u64) {
        let seen = self.last_readings.iter();
        let wanted = seen.clone().filter(|it| is_wanted(*it.0 as u32));
        let files: Vec<_> = wanted.filter_map(|it| it.1.file).collect();
        let seen = seen.map(|(&id, it)| {
            let is_other = !files.is_empty() && it.file.is_some_and(|file| !files.contains(&file));
            (id, Seen { runs_program: !is_other && !left_out(id as u32), ..*it })
        });
        let Spent { all, kernel, page_faults } = of_program(self.waited_for, &seen.collect());
        (all, kernel.min(all), page_faults)
    }
}

/// Runs `work`, and measures the processes that it starts. No other thread may start any meanwhile.
pub fn measure_children<T>(work: impl FnOnce() -> T) -> (T, ChildTimes) {
    let (own, before) = (std::process::id() as pid_t, waited_for());
    let (result, mut last_readings) = reading_during(own, &[], work);
    last_readings.remove(&own);
    (result, ChildTimes { waited_for: waited_for().without(before), last_readings })
}

fn waited_for() -> Spent {
    // SAFETY: all zeros are a valid `rusage`.
    let mut usage = unsafe { std::mem::zeroed::<libc::rusage>() };
    // SAFETY: the pointer is valid for the write.
    unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) };
    Spent::from(usage)
}
