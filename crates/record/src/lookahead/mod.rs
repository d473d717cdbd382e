//! The look-ahead source: stop a running thread, predict its next branches, and let it go.
//!
//! A thread is traced only for the moment of its burst. Staying attached would turn each of its
//! signals into a stop, let ignored signals break its system calls, and keep debuggers and
//! set-user-id programs from working.

mod burst;
mod clock;
mod pace;
mod pool;
mod repair;
mod sampler;
mod space;
mod thread;
mod transfer;
pub(crate) mod trial;
mod watch;

use std::time::{Duration, Instant};

use crate::options::Settings;
use crate::output::Output;
use crate::sys::process;
use crate::sys::signals::{self, Signals};
use crate::target::{Request, Target};
use crate::{Error, Summary};
use sampler::Sampler;

/// A thread that is on a CPU stops within this time. One that takes longer waits for a CPU.
const PROMPT_STOP: Duration = Duration::from_micros(200);
/// How long to wait for such a stop without sleeping.
const SPIN: Duration = Duration::from_micros(60);
/// How long to wait at the end for stops that are underway, whose system calls may need repair.
const LAST_STOPS: Duration = Duration::from_secs(1);
const IDLE_WAIT: Duration = Duration::from_millis(20);

pub(crate) fn record(
    request: Request,
    settings: &Settings,
    signals: Signals,
    output: Output,
) -> Result<Summary, Error> {
    let mut target = Target::start(request, signals)?;
    process::become_prompt();
    signals::unblock_child_signal();
    let mut sampler = Sampler::new(&target, settings, output);
    while !target.is_over(sampler.output.has_failed()) {
        let pause = if sampler.output.has_failed() {
            IDLE_WAIT
        } else {
            take_samples(&mut sampler, &mut target)
        };
        if target.wants_to_suspend() {
            release_all(&mut sampler, &mut target);
            target.suspend_if_asked();
        }
        target.check();
        if sampler.is_idle() || sampler.output.is_overdue() {
            sampler.output.flush_if_due();
        }
        serve(&mut sampler, &mut target, pause, |_, target| {
            target.is_over(false) || target.wants_to_suspend()
        });
    }
    release_all(&mut sampler, &mut target);
    target.describe_in(&mut sampler.output.summary);
    sampler.finish()
}

/// Samples the threads that are due, one at a time, and returns the pause before the next round.
fn take_samples(sampler: &mut Sampler<'_>, target: &mut Target) -> Duration {
    let (due, pause) = sampler.survey();
    for tid in due {
        let Some(is_on_other_cpu) = sampler.request_stop(tid) else { continue };
        let deadline = Instant::now() + SPIN;
        // Going to sleep and being woken would hold the thread longer than its stop takes.
        while is_on_other_cpu && sampler.is_stopping(tid) && Instant::now() < deadline {
            sampler.handle_stops(target);
        }
        serve(sampler, target, PROMPT_STOP, |sampler, _| !sampler.is_stopping(tid));
    }
    pause
}

/// Waits until no thread is traced. A transfer that still blocks has to end with a short count.
fn release_all(sampler: &mut Sampler<'_>, target: &mut Target) {
    serve(sampler, target, LAST_STOPS, |sampler, _| sampler.traces_nothing());
    sampler.end_transfers(true);
    // A thread in the middle of a transfer has our values in its registers, so it cannot be left.
    while sampler.has_transfers() {
        serve(sampler, target, IDLE_WAIT, |sampler, _| !sampler.has_transfers());
        sampler.end_transfers(true);
    }
    sampler.end_transfers(false);
}

/// Handles stops as they come, until `done` or for at most `limit`.
fn serve<'a>(
    sampler: &mut Sampler<'a>,
    target: &mut Target,
    limit: Duration,
    done: impl Fn(&Sampler<'a>, &Target) -> bool,
) {
    let deadline = Instant::now() + limit;
    loop {
        sampler.handle_stops(target);
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() || done(sampler, target) {
            return;
        }
        target.wait(left, &[]);
    }
}
