//! The hardware and timer sources, where the kernel takes the samples.

mod attribute;
mod record;
mod rings;
mod transcript;
pub(crate) mod trial;

use std::time::Duration;

use crate::options::Settings;
use crate::output::Output;
use crate::sys::signals::Signals;
use crate::sys::{self, process};
use crate::target::{Request, Target};
use crate::{Error, Source, Summary, Unavailable, procfs};
use record::Body;
use rings::Rings;
use transcript::Transcript;
use trial::Trial;

const DRAIN_PERIOD: Duration = Duration::from_millis(20);
/// A record can reach its ring this many nanoseconds after its timestamp, if its CPU is held up.
const LATENESS: u64 = 10_000_000;
/// The cost is measured with warm caches, which a real program does not leave us.
const MARGIN: f64 = 0.8;

pub(crate) fn record(
    request: Request,
    settings: &Settings,
    signals: Signals,
    output: Output,
    trial: &Trial,
) -> Result<Summary, Error> {
    let frequency = frequency(trial, settings.overhead);
    let mut rings = Rings::map(trial.source, trial.kind, frequency)?;
    let mut transcript = Transcript::new(output, settings.only.as_ref());
    let refused = |cause| Unavailable::events(trial.source, &cause);
    if request.attached_pid().is_none() {
        rings.follow(0).map_err(refused)?;
    }
    let mut target = Target::start(request, signals)?;
    if target.is_attached() {
        follow_running(&target, &mut rings, &mut transcript).map_err(refused)?;
    }
    let mut cpu_time = Duration::ZERO;
    while !target.is_over(transcript.output.has_failed()) {
        target.wait(DRAIN_PERIOD, &rings.files());
        target.suspend_if_asked();
        // Nothing is traced, so this only collects the command when it ends.
        target.next_change();
        target.check();
        let drained_at = sys::timestamp();
        rings.drain(&mut transcript.queue);
        transcript.write_until(drained_at.saturating_sub(LATENESS));
        transcript.output.flush_if_due();
        if transcript.output.has_failed() {
            cpu_time += rings.stop();
        }
    }
    cpu_time += rings.stop();
    rings.drain(&mut transcript.queue);
    transcript.write_until(u64::MAX);

    // A timer also interrupts the kernel, where it takes no sample.
    let ticks =
        if trial.source == Source::Timer { cpu_time.as_secs_f64() * frequency as f64 } else { 0.0 };
    let summary = &mut transcript.output.summary;
    summary.held = trial.sample_cost.mul_f64(ticks.max(transcript.interruptions as f64));
    summary.cpu_time = cpu_time.saturating_sub(summary.held);
    target.describe_in(summary);
    transcript.output.finish(transcript.threads_seen)
}

/// Samples per second of CPU time.
fn frequency(trial: &Trial, overhead: f64) -> u64 {
    let affordable = (MARGIN * overhead / trial.sample_cost.as_secs_f64()) as u64;
    // A sample with branches is 20 times as large. Primes keep clear of the program's own periods.
    let useful = if trial.source == Source::Timer { 59_999 } else { 9973 };
    let allowed =
        procfs::setting("kernel/perf_event_max_sample_rate").map_or(useful, i64::unsigned_abs);
    affordable.min(useful).min(allowed).max(1)
}

/// Opens events on the threads that exist. Later ones inherit them.
fn follow_running(
    target: &Target,
    rings: &mut Rings,
    transcript: &mut Transcript<'_>,
) -> std::io::Result<()> {
    process::allow_many_files();
    let time = sys::timestamp();
    let mut tree = target.tree();
    // A thread that started meanwhile has inherited events only if its parent had them by then.
    for _ in 0..3 {
        let tasks = tree.list_all();
        rings.drain(&mut transcript.queue);
        for task in tasks {
            let mut forks =
                transcript.queue.iter().filter(|record| matches!(record.body, Body::Fork { .. }));
            if forks.any(|fork| fork.context.tid == task.tid) {
                continue;
            }
            match rings.follow(task.tid) {
                Ok(()) => transcript.introduce(task, time),
                // It has ended, or it belongs to another user.
                Err(cause) if matches!(cause.raw_os_error(), Some(libc::ESRCH | libc::EACCES)) => {}
                Err(cause) => return Err(cause),
            }
        }
    }
    Ok(())
}
