//! Stops the threads that are due, and turns each stop into a sample.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use updraft_interpreter::{Branch, End};
use updraft_samples::perf_writer::{BranchEntry, Context};

use super::pace::{Budget, Lengths};
use super::pool::Pool;
use super::repair::{self, Position};
use super::transfer::Transfer;
use super::watch::Watch;
use super::{PROMPT_STOP, burst, space};
use crate::options::Settings;
use crate::output::Output;
use crate::procfs::{Task, ThreadFiles};
use crate::sys::process::{self, Change, Stop};
use crate::sys::{self, ptrace, signals};
use crate::target::Target;
use crate::{Error, Summary};

/// Threads that wait for a CPU stop when they get one. Too many at once would queue up for us.
const MAX_UNDERWAY: usize = 8;
/// A stop that takes this long may never come.
const OVERDUE: Duration = Duration::from_millis(100);

/// A stop that was requested and has not arrived.
struct Underway {
    task: Task,
    requested_at: Instant,
    waited_for_cpu: Duration,
}

pub(super) struct Sampler<'a> {
    pub(super) output: Output,
    watch: Watch<'a>,
    pool: Pool,
    budget: Budget,
    lengths: Lengths,
    started: Instant,
    random: fastrand::Rng,
    underway: FxHashMap<u32, Underway>,
    transfers: FxHashMap<u32, Transfer>,
    transfers_must_end: bool,
    /// The process of each thread that we have seized and not released, even if it was killed.
    traced: FxHashMap<u32, u32>,
    /// The last moment at which no thread was waiting for us.
    all_running_at: Instant,
    last_timestamp: u64,
    branches: Vec<Branch>,
    ends: FxHashMap<End, u64>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(target: &Target, settings: &'a Settings, output: Output) -> Self {
        let expected_hold = Duration::from_nanos(50_000 + 250 * settings.burst as u64);
        Self {
            output,
            watch: Watch::new(target.tree(), target.is_attached(), settings.only.as_ref()),
            pool: Pool::default(),
            budget: Budget::new(settings.overhead, expected_hold),
            lengths: Lengths::new(settings.burst),
            started: Instant::now(),
            random: fastrand::Rng::new(),
            underway: FxHashMap::default(),
            transfers: FxHashMap::default(),
            transfers_must_end: false,
            traced: FxHashMap::default(),
            all_running_at: Instant::now(),
            last_timestamp: 0,
            branches: Vec::new(),
            ends: FxHashMap::default(),
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.underway.is_empty()
    }

    pub(super) fn has_transfers(&self) -> bool {
        !self.transfers.is_empty()
    }

    pub(super) fn traces_nothing(&self) -> bool {
        self.is_idle() && !self.has_transfers()
    }

    /// Makes transfers end at their next stop, and brings that about. `false` takes it back.
    pub(super) fn end_transfers(&mut self, must_end: bool) {
        self.transfers_must_end = must_end;
        self.transfers.retain(|&tid, _| ptrace::interrupt(tid).is_ok());
    }

    pub(super) fn is_stopping(&self, tid: u32) -> bool {
        self.underway.contains_key(&tid)
    }

    /// The threads that are due, and the pause before the next survey.
    pub(super) fn survey(&mut self) -> (Vec<u32>, Duration) {
        self.watch.discover(&mut self.random);
        let started = sys::thread_cpu_time();
        let due = self.watch.survey(&mut self.budget);
        self.tidy();
        let pause = self.budget.pause(sys::thread_cpu_time() - started, self.started.elapsed());
        (due, pause.mul_f64(0.5 + self.random.f64()))
    }

    /// Deals with threads that ended, or changed their id in `exec`, instead of stopping.
    fn tidy(&mut self) {
        let threads = &self.watch.threads;
        self.transfers.retain(|tid, _| threads.contains_key(tid));
        self.underway.retain(|tid, underway| {
            let ask_again =
                || underway.task.is_alive_and_traced() && ptrace::interrupt(*tid).is_ok();
            let is_recent = underway.requested_at.elapsed() < OVERDUE;
            threads.contains_key(tid) && (is_recent || ask_again())
        });
        for (_, pid) in self.traced.extract_if(|tid, _| !threads.contains_key(tid)) {
            // It may live on as the first thread. If we do not trace that one, this does nothing.
            if !self.transfers.contains_key(&pid) {
                let _ = ptrace::interrupt(pid);
            }
        }
    }

    /// Asks a thread to stop, if it still runs and the budget allows. Tells whether it is on
    /// another CPU than ours.
    pub(super) fn request_stop(&mut self, tid: u32) -> Option<bool> {
        let underway = self.underway.len();
        if underway >= MAX_UNDERWAY || self.is_stopping(tid) || !self.budget.allows_stop(underway) {
            return None;
        }
        let task = self.watch.threads.get(&tid)?.task;
        let siblings = self.traced_siblings(task);
        self.watch.spaces.get_mut(&task.pid)?.refresh_if_old(task);
        let thread = self.watch.threads.get_mut(&tid)?;
        // Nothing slow may come between this look and the request, or we would wake a sleeper.
        let stat =
            thread.stat().filter(|stat| stat.runnable && stat.image.is_visible_and_64_bit())?;
        let seized = signals::collecting(&siblings, || ptrace::seize_and_interrupt(task));
        let requested_at = Instant::now();
        thread.claim.pay(&mut self.random);
        seized?.ok()?;
        // It was not traced, so a transfer under its id is that of a thread that has gone.
        self.transfers.remove(&tid);
        self.traced.insert(tid, task.pid);
        let waited_for_cpu = thread.schedule.waited_for_cpu;
        self.underway.insert(tid, Underway { task, requested_at, waited_for_cpu });
        Some(process::current_cpu() != Some(stat.cpu))
    }

    /// The traced threads of the same process, less the first one, which `exec` does not wait for.
    fn traced_siblings(&self, task: Task) -> Vec<u32> {
        let siblings = self.traced.iter().filter(|&(&tid, &pid)| pid == task.pid && tid != pid);
        siblings.map(|(&tid, _)| tid).collect()
    }

    fn release(&mut self, stop: Stop) {
        if stop.detach().is_ok() {
            self.traced.remove(&stop.tid);
        }
    }

    pub(super) fn handle_stops(&mut self, target: &mut Target) {
        let noticed_at = Instant::now();
        while let Some(change) = target.next_change() {
            match change {
                Change::Stopped(stop) => self.handle(stop, noticed_at),
                Change::Ended { tid, .. } => {
                    self.underway.remove(&tid);
                    self.transfers.remove(&tid);
                    self.traced.remove(&tid);
                }
            }
        }
        self.all_running_at = Instant::now();
    }

    fn handle(&mut self, stop: Stop, noticed_at: Instant) {
        if let Some(transfer) = self.transfers.get_mut(&stop.tid) {
            let started = Instant::now();
            if transfer.step(stop, self.transfers_must_end) {
                self.transfers.remove(&stop.tid);
                self.release(stop);
            }
            self.budget.held += started.elapsed().min(PROMPT_STOP);
            return;
        }
        let underway = self.underway.remove(&stop.tid);
        let burst = self.inspect(stop, underway.as_ref().map(|underway| underway.task));
        let stopped_at = underway.as_ref().map(|underway| self.stop_time(underway, noticed_at));
        let released_at = Instant::now();
        match self.transfers.get(&stop.tid) {
            Some(transfer) => transfer.resume(stop),
            None => self.release(stop),
        }
        // If the released thread took our CPU, it was not held meanwhile.
        let released_at = Instant::now().min(released_at + Duration::from_micros(20));
        self.budget.charge(released_at - stopped_at.unwrap_or(noticed_at));
        if let Some(thread) = self.watch.threads.get_mut(&stop.tid) {
            thread.note_release(released_at);
        }
        if let Some((underway, name)) = underway.zip(burst) {
            self.write(underway.task, &name);
        }
    }

    /// When the thread stopped. It was not held while it waited for a CPU or slept in the kernel.
    fn stop_time(&self, underway: &Underway, noticed_at: Instant) -> Instant {
        let earliest = underway.requested_at.max(self.all_running_at);
        if noticed_at < earliest + PROMPT_STOP {
            return earliest;
        }
        let waited =
            ThreadFiles::new(underway.task, false).schedule().unwrap_or_default().waited_for_cpu;
        let got_cpu_at = underway.requested_at + waited.saturating_sub(underway.waited_for_cpu);
        got_cpu_at.clamp(earliest, noticed_at)
    }

    /// Does all that needs the thread stopped. If a burst came of it, returns the thread's name.
    fn inspect(&mut self, stop: Stop, task: Option<Task>) -> Option<Vec<u8>> {
        const CODE_SEGMENT_64: u64 = 0x33;
        let saved = stop.registers().ok().filter(|saved| saved.cs == CODE_SEGMENT_64)?;
        let position = repair::position(&saved);
        if position == Position::BrokenCall {
            stop.set_registers(repair::restarted(saved)).ok()?;
        }
        if position == Position::AfterCall
            && stop.is_ours()
            && let Some(transfer) = Transfer::cut_short(stop.tid, &saved)
        {
            self.transfers.insert(stop.tid, transfer);
            return None;
        }
        let registers = burst::registers(&saved);
        let runs_on = matches!(position, Position::InProgram | Position::AfterCall);
        if !stop.is_ours() || !runs_on {
            return None;
        }
        let task = task?;
        let stat = self.watch.threads.get_mut(&task.tid)?.stat()?;
        let space = self.watch.spaces.get_mut(&task.pid)?;
        space.follow_exec(stat.image);
        let length = self.lengths.take(position == Position::AfterCall, &mut self.random);
        let end =
            burst::run(stop, task, &registers, space, &mut self.pool, length, &mut self.branches);
        if end == End::SystemCall {
            self.lengths.give_up(length.saturating_sub(self.branches.len()));
        }
        *self.ends.entry(end).or_default() += 1;
        (!self.branches.is_empty()).then_some(stat.name)
    }

    fn write(&mut self, task: Task, name: &[u8]) {
        let Some(space) = self.watch.spaces.get_mut(&task.pid) else { return };
        let time = sys::timestamp().max(self.last_timestamp + 2);
        let context = Context { pid: task.pid, tid: task.tid, time };
        space.announce(context, name, &mut self.watch.build_ids, &mut self.output);
        self.output.name_thread(context, name);
        let context = Context { time: time + 1, ..context };
        let entries: Vec<BranchEntry> = self.branches.iter().map(burst::entry).collect();
        let period = self.budget.interval().as_nanos() as u64;
        self.last_timestamp = self.output.writer.path(context, period, &entries);
        let places = self
            .branches
            .iter()
            .filter_map(|branch| space::find(&space.regions, branch.to)?.place(branch.to));
        self.output.count(context, entries.len(), places);
    }

    pub(super) fn finish(mut self) -> Result<Summary, Error> {
        let summary = &mut self.output.summary;
        summary.held = self.budget.held;
        summary.cpu_time = self.budget.cpu_time;
        summary.burst_ends =
            self.ends.iter().map(|(end, &count)| (end.to_string(), count)).collect();
        summary.burst_ends.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        self.output.finish(self.watch.threads_seen)
    }
}
