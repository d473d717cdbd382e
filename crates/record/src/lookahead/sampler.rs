//! Asks the threads that are due for a burst, serves their stops, and keeps the accounts.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::attachments::Attachments;
use super::collector::Collector;
use super::journal::Journal;
use super::pace::Budget;
use super::stop_clock::StopClock;
use super::thread::Watched;
use super::tracee::{Action, Awaited, Scene, Tracee};
use super::trial::Trial;
use super::trigger::Trigger;
use super::watch::Watch;
use super::way::{Choice, Way};
use crate::Summary;
use crate::options::Settings;
use crate::procfs::Task;
use crate::summary::competing_share;
use crate::sys::process::{self, Change, Stop};
use crate::sys::ptrace::Cause;
use crate::sys::{self, signals};
use crate::target::Target;

/// A live service must stay within its limit, and the caches that stops leave cold cannot be
/// measured. So only this share of the limit is spent on it.
const ATTACHED_SHARE: f64 = 0.75;
/// A thread that is on a CPU reaches its stop within this time, besides its timer's period.
/// We start nothing else meanwhile, or it would have to wait for us.
const PROMPT_STOP: Duration = Duration::from_micros(200);
/// A stop that has not come in this time is not about to.
const UNDERWAY: Duration = Duration::from_millis(10);
/// A thread that has not stopped in this time is asleep, and is to be released.
const LINGER: Duration = Duration::from_millis(100);
/// How long to wait at the end for calls that are being completed.
const LAST_STOPS: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Phase {
    Sampling,
    WindingDown,
    /// Even calls that are being completed have to end.
    Ending,
}

pub(super) struct Sampler<'a> {
    watch: Watch<'a>,
    budget: Budget,
    collector: Collector<'a>,
    tracees: FxHashMap<u32, Tracee>,
    attachments: Attachments,
    phase: Phase,
    /// The threads to ask next, from the end.
    due: Vec<u32>,
    next_survey: Instant,
    /// The thread whose stop is about to come, and until when to expect it.
    expected: Option<(u32, Instant)>,
    started: Instant,
    /// The CPU time of earlier tracing threads, and the part of all such time spent within stops.
    earlier_cpu_time: Duration,
    time_in_stops: Duration,
    /// Waking up for a survey can cost more than the survey itself, so it counts from here.
    cpu_time_before_sleep: Option<Duration>,
    random: fastrand::Rng,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(
        target: &Target<'_>,
        settings: &'a Settings,
        trial: &Trial,
        journal: Journal<'a>,
    ) -> Self {
        let interpreting = Duration::from_nanos(50_000 + 150 * settings.burst as u64);
        let expected_cost =
            trial.unseen_cost + interpreting.min(settings.max_pause.unwrap_or(Duration::MAX));
        let overhead = settings.overhead * if target.is_attached() { ATTACHED_SHARE } else { 1.0 };
        let mut collector = Collector::new(settings, trial.unseen_cost, journal);
        collector.stops.no_timer = trial.timers.as_ref().err().cloned();
        Self {
            watch: Watch::new(target, settings.only.as_ref(), trial.timers.is_ok()),
            budget: Budget::new(overhead, expected_cost),
            collector,
            tracees: FxHashMap::default(),
            attachments: Attachments::default(),
            phase: Phase::Sampling,
            due: Vec::new(),
            next_survey: Instant::now(),
            expected: None,
            started: Instant::now(),
            earlier_cpu_time: Duration::ZERO,
            time_in_stops: Duration::ZERO,
            cpu_time_before_sleep: None,
            random: fastrand::Rng::new(),
        }
    }

    /// Samples until the recording has to pause or end, or until sleepers have to be released.
    ///
    /// The calling thread must end afterwards, which releases whatever it still traces.
    pub(super) fn trace(&mut self, target: &mut Target<'_>) {
        let mut clock = StopClock::new(process::become_prompt());
        signals::unblock_child_signal();
        (self.phase, self.cpu_time_before_sleep) = (Phase::Sampling, None);
        loop {
            self.serve(target, &mut clock);
            target.check();
            if target.is_over(self.collector.journal.progress.has_failed())
                || target.wants_to_suspend()
            {
                self.wind_down(target, &mut clock);
                break;
            }
            let now = Instant::now();
            let free_at = self.expected.map_or(now, |(_, until)| until);
            let next_job =
                if self.due.is_empty() { free_at.max(self.next_survey) } else { free_at };
            if now < next_job {
                self.cpu_time_before_sleep = Some(sys::thread_cpu_time());
                clock.wait(target, next_job - now);
            } else if now >= self.next_survey {
                if self.should_abandon() {
                    break;
                }
                self.survey();
            } else if let Some(tid) = self.due.pop() {
                self.request(tid);
            }
        }
        for (_, tracee) in std::mem::take(&mut self.tracees) {
            self.conclude(tracee);
        }
        // A stop that came meanwhile may still need a repair.
        self.wind_down(target, &mut clock);
        self.attachments = Attachments::default();
        self.earlier_cpu_time += sys::thread_cpu_time();
    }

    /// Leaves the time of `absence` out of the accounts, so that no rush of stops makes up for it.
    pub(super) fn sit_out(&mut self, absence: impl FnOnce()) {
        let began = Instant::now();
        absence();
        self.started += began.elapsed();
        self.watch.threads.values_mut().for_each(Watched::skip_to_now);
    }

    /// Serves stops until every thread can be abandoned.
    fn wind_down(&mut self, target: &mut Target<'_>, clock: &mut StopClock) {
        let deadline = Instant::now() + LAST_STOPS;
        self.phase = Phase::WindingDown;
        loop {
            // A thread that waits for a CPU stops late. Released before that, it would get no repair.
            let has_stop_coming = self.attachments.have_stop_coming();
            let has_served = self.serve(target, clock);
            self.hurry(UNDERWAY);
            // A thread in the middle of a completion has our values in its registers.
            let is_completing = |it: &Tracee| matches!(it.awaited, Awaited::Completion(_));
            let is_done = match self.phase {
                Phase::Ending => !self.tracees.values().any(is_completing),
                _ if has_stop_coming || has_served => false,
                _ => self.tracees.values().all(Tracee::can_be_abandoned),
            };
            if is_done {
                return;
            }
            if Instant::now() >= deadline {
                self.phase = Phase::Ending;
            }
            if !has_served {
                clock.wait(target, UNDERWAY);
            }
        }
    }

    /// Forgets or interrupts the threads that cannot be abandoned and have not stopped for `time`.
    fn hurry(&mut self, time: Duration) {
        let is_late =
            |tracee: &Tracee| !tracee.can_be_abandoned() && tracee.since.elapsed() >= time;
        self.tracees.retain(|_, tracee| !is_late(tracee) || tracee.task.is_alive_and_traced());
        for tracee in self.tracees.values_mut().filter(|tracee| is_late(tracee)) {
            if self.phase == Phase::Ending || !matches!(tracee.awaited, Awaited::Completion(_)) {
                tracee.interrupt();
            }
        }
    }

    fn should_abandon(&mut self) -> bool {
        self.hurry(LINGER);
        self.tracees.values().any(|tracee| tracee.since.elapsed() >= LINGER)
            && self.tracees.values().all(Tracee::can_be_abandoned)
    }

    fn survey(&mut self) {
        let started = sys::thread_cpu_time();
        self.watch.discover(&mut self.random);
        self.due = self.watch.survey(&mut self.budget);
        let own_time = sys::thread_cpu_time();
        self.note_upkeep(self.earlier_cpu_time + own_time);
        let cost = own_time.saturating_sub(self.cpu_time_before_sleep.take().unwrap_or(started));
        let pause = self.budget.after_survey(cost, self.started.elapsed());
        self.next_survey = Instant::now() + pause.mul_f64(0.5 + self.random.f64());
    }

    fn note_upkeep(&mut self, tracing_time: Duration) {
        let own_time = tracing_time.saturating_sub(self.time_in_stops)
            + self.collector.journal.progress.cpu_time();
        let wanted_time = self.budget.cpu_time + self.budget.held;
        self.budget.upkeep = competing_share(own_time, wanted_time, self.started.elapsed());
    }

    /// Asks a thread for a burst, if the budget allows.
    fn request(&mut self, tid: u32) -> Option<()> {
        let is_idle = |tracee: &Tracee| {
            matches!(tracee.awaited, Awaited::Nothing) && tracee.can_be_abandoned()
        };
        let underway =
            self.tracees.values().filter(|it| !is_idle(it) && it.since.elapsed() < UNDERWAY);
        let thread = self.watch.threads.get(&tid)?;
        let (task, is_owed) = (thread.task, thread.owed.is_some());
        let is_free = self.tracees.get(&tid).is_none_or(is_idle);
        let is_affordable = is_owed || self.budget.allows_burst(underway.count());
        if !is_free || !is_affordable || !self.collector.journal.progress.takes_more() {
            return None;
        }
        let spaces = self.watch.spaces.len() as u32;
        self.watch.spaces.get_mut(&task.pid)?.refresh_if_old(task, spaces);
        match self.tracees.remove(&tid) {
            Some(idle) => self.conclude(idle),
            None => self.attachments.seize(task)?,
        }
        let tracee = self.tracees.entry(tid).or_insert(Tracee::new(task));
        let thread = self.watch.threads.get_mut(&tid)?;
        let way = thread.confirm_way();
        // Nothing slow may come between this look and an interrupt, or we would wake a sleeper.
        let stat = thread.stat().filter(|stat| stat.image.is_visible_and_64_bit())?;
        self.watch.spaces.get_mut(&task.pid)?.follow_exec(stat.image);
        let mut delay = PROMPT_STOP;
        match way {
            Way::Timer(signal) => {
                let period = thread.timer_period(self.budget.interval(), &mut self.random);
                let Ok(trigger) = Trigger::timer(tid, signal, period) else {
                    thread.choice = Choice::new(false);
                    return None;
                };
                (tracee.awaited, tracee.signal) = (Awaited::Timer(trigger, period), Some(signal));
                delay += period;
            }
            Way::Interrupt if stat.runnable => {
                tracee.interrupt();
                tracee.awaited = Awaited::Interrupt;
                thread.kernel_share.note_interrupt(stat.times);
                self.collector.stops.interrupts += 1;
            }
            _ => return None,
        }
        (tracee.name, tracee.owed) = (stat.name, thread.owed);
        self.expected = Some((tid, Instant::now() + delay));
        Some(())
    }

    /// Tells whether any thread had stopped or ended.
    fn serve(&mut self, target: &mut Target<'_>, clock: &mut StopClock) -> bool {
        let mut has_served = false;
        while let Some(change) = target.next_change() {
            has_served = true;
            match change {
                Change::Stopped(stop) => self.handle(stop, clock.stopped_at()),
                Change::Ended { tid, .. } => {
                    self.attachments.forget(tid);
                    self.tracees.remove(&tid).into_iter().for_each(|it| self.conclude(it))
                }
            }
        }
        clock.note_all_running();
        has_served
    }

    fn handle(&mut self, mut stop: Stop, earliest: Instant) {
        let (tid, began) = (stop.tid, Instant::now());
        self.cpu_time_before_sleep = None;
        let cause = stop.examine(self.tracees.get(&tid).and_then(|tracee| tracee.signal));
        if cause == Cause::Exec {
            // The new program has no handler for our signal, so no trigger may outlive the old one.
            let old: Vec<_> = self.tracees.extract_if(|_, tracee| tracee.task.pid == tid).collect();
            old.into_iter().for_each(|(_, tracee)| self.conclude(tracee));
        }
        let known = self.tracees.remove(&tid);
        let stopped_at = known.as_ref().map_or(earliest, |tracee| earliest.max(tracee.since));
        let mut tracee = known.unwrap_or_else(|| Tracee::new(Task { pid: tid, tid }));
        let space = self.watch.spaces.get_mut(&tracee.task.pid);
        let mut scene = Scene {
            collector: &mut self.collector,
            space: space.filter(|_| self.phase == Phase::Sampling),
            stopped_at,
            kernel_share: self.watch.threads.get_mut(&tid).map(|thread| &mut thread.kernel_share),
            must_end: self.phase == Phase::Ending,
        };
        let action = tracee.handle(stop, cause, &mut scene);
        if action == Action::Release {
            tracee.disarm(false);
        }
        // Stops cost a thread CPU time. If that earned it more stops, code with system calls would
        // get too many.
        if tracee.burst.is_some()
            && (action != Action::Release || tracee.cpu_time.is_some())
            && let Some(thread) = self.watch.threads.get_mut(&tid)
        {
            tracee.cpu_time = thread.excuse_since(tracee.cpu_time);
        }
        let released_at = self.leave(stop, action);
        self.account(&mut tracee, began, stopped_at, released_at);
        if action == Action::Release {
            self.conclude(tracee);
        } else {
            self.expected = Some((tid, released_at + PROMPT_STOP));
            self.tracees.insert(tid, tracee);
        }
    }

    /// Lets a thread run again, and returns when that was.
    fn leave(&mut self, stop: Stop, action: Action) -> Instant {
        let before = Instant::now();
        match action {
            Action::Release => self.attachments.detach(stop),
            Action::Resume => stop.resume(),
            Action::RunToSystemCall => stop.run_to_system_call(),
        }
        // If the thread took our CPU, it was not held meanwhile.
        Instant::now().min(before + Duration::from_micros(20))
    }

    fn account(
        &mut self,
        tracee: &mut Tracee,
        began: Instant,
        stopped_at: Instant,
        released_at: Instant,
    ) {
        let pause = released_at - stopped_at + self.collector.unseen_cost;
        self.budget.held += pause;
        self.time_in_stops += released_at - began;
        let stops = &mut self.collector.stops;
        stops.total += 1;
        stops.longest_pause = stops.longest_pause.max(pause);
        tracee.since = released_at;
        if let Some(burst) = &mut tracee.burst {
            burst.paused += pause;
        }
        if let Some(thread) = self.watch.threads.get_mut(&tracee.task.tid) {
            thread.note_stop(released_at);
        }
    }

    /// Ends a request: stores its burst, and lets its thread pay.
    fn conclude(&mut self, mut tracee: Tracee) {
        let missed_timer = matches!(tracee.disarm(false), Awaited::Timer(..));
        let Tracee { task, name, credits, burst, .. } = tracee;
        self.expected.take_if(|(tid, _)| *tid == task.tid);
        let owed = burst.map(|burst| {
            let space = self.watch.spaces.get_mut(&task.pid);
            let is_urgent = space.is_some_and(|space| std::mem::take(&mut space.has_news));
            self.collector.finish(burst, task, name, is_urgent, &mut self.budget)
        });
        if credits > 0 || owed.is_some() {
            self.budget.settle(credits);
        }
        let Some(thread) = self.watch.threads.get_mut(&task.tid) else { return };
        thread.claim.pay(credits, &mut self.random);
        thread.missed_timers = thread.missed_timers.saturating_add(missed_timer.into());
        if let Some(owed) = owed {
            (thread.owed, thread.missed_timers) = (owed, 0);
        }
        if let Some(Some(_)) = owed {
            // The debt is paid soon, while the thread is likely to run the same code.
            self.next_survey = self.next_survey.min(Instant::now() + PROMPT_STOP);
        }
    }

    /// Closes the journal, and returns the number of threads that were watched.
    pub(super) fn finish(mut self, summary: &mut Summary) -> u64 {
        self.note_upkeep(self.earlier_cpu_time);
        summary.held = self.budget.held;
        summary.cost = self.budget.cost();
        summary.cpu_time = self.budget.cpu_time;
        self.collector.describe_in(summary);
        self.watch.threads_seen
    }
}
