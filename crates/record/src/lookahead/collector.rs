//! Takes bursts within the limit on pauses, and hands the finished ones to the journal.

use std::time::{Duration, Instant};

use libc::user_regs_struct;
use rustc_hash::FxHashMap;

use super::burst::{Burst, Ending, Piece};
use super::journal::{Entry, Journal};
use super::length::{Cut, Length, Quota};
use super::pace::Budget;
use super::pool::Pool;
use super::space::Space;
use super::stack::StackCopy;
use super::stopped::SystemCall;
use super::thinning::Slowdown;
use crate::options::Settings;
use crate::procfs::Task;
use crate::sys::{self, process::Stop};
use crate::{Stops, Summary};

/// The most system calls that one burst goes past.
const MAX_PIECES: u32 = 32;
/// The rest of a pause is left for checking the burst and releasing the thread.
const INTERPRETING_SHARE: f64 = 0.85;
/// A stop is not worth making for less time than this. A late one gets it all the same.
const SHORTEST_PIECE: Duration = Duration::from_micros(50);

pub(super) struct Collector<'a> {
    pub(super) journal: Journal<'a>,
    pub(super) stops: Stops,
    settings: &'a Settings,
    /// The part of each pause that we cannot time.
    pub(super) unseen_cost: Duration,
    pool: Pool,
    length: Length,
    slowdown: Slowdown,
    random: fastrand::Rng,
    endings: FxHashMap<Ending, u64>,
}

/// A thread that has stopped in its own code.
pub(super) struct Arrival<'a> {
    pub(super) stop: Stop,
    pub(super) task: Task,
    pub(super) registers: &'a user_regs_struct,
    pub(super) stopped_at: Instant,
}

impl<'a> Collector<'a> {
    pub(super) fn new(settings: &'a Settings, unseen_cost: Duration, journal: Journal<'a>) -> Self {
        Self {
            journal,
            stops: Stops::default(),
            settings,
            unseen_cost,
            pool: Pool::new(),
            length: Length::new(settings.burst),
            slowdown: Slowdown::new(settings.wanted_branches),
            random: fastrand::Rng::new(),
            endings: FxHashMap::default(),
        }
    }

    /// A new burst, for the branches that are `owed` if there are any.
    pub(super) fn begin(&self, arrival: &Arrival<'_>, owed: Option<Quota>, space: &Space) -> Burst {
        let copy = || StackCopy::take(arrival.task.tid, arrival.registers, space.image);
        Burst::new(owed.unwrap_or(self.length.quota()), self.settings.call_stacks.then(copy), space)
    }

    /// Takes the next piece. Returns the system call after which there is time for another.
    ///
    /// The pieces share one pause, since they can all delay one request to a server.
    pub(super) fn extend(
        &mut self,
        burst: &mut Burst,
        arrival: &Arrival<'_>,
        space: &mut Space,
    ) -> Option<SystemCall> {
        let Arrival { stop, task, registers, stopped_at } = *arrival;
        let spent = burst.paused + self.unseen_cost;
        let left = |pause: Duration| pause.mul_f64(INTERPRETING_SHARE).saturating_sub(spent);
        let limit = self.settings.max_pause.map(|pause| stopped_at + left(pause));
        let deadline = limit.map(|limit| limit.max(Instant::now() + SHORTEST_PIECE));
        let piece = Piece { stop, task, registers, deadline };
        let call = burst.extend(&piece, space, &mut self.pool)?;
        let has_time = |limit| Instant::now() + self.unseen_cost + SHORTEST_PIECE < limit;
        if burst.pieces < MAX_PIECES && limit.is_none_or(has_time) {
            return Some(call);
        }
        (burst.ending, burst.cut) = (Ending::PauseLimit, Some(Cut::AtSystemCall));
        None
    }

    /// Stores a burst, and returns what it still owes. `is_urgent` if it has new mappings.
    pub(super) fn finish(
        &mut self,
        burst: Burst,
        task: Task,
        name: Vec<u8>,
        is_urgent: bool,
        budget: &mut Budget,
    ) -> Option<Quota> {
        let Burst { quota, branches, stack, space, regions, ending, cut, .. } = burst;
        let taken = branches.len();
        *self.endings.entry(ending).or_default() += 1;
        if taken > 0 {
            let share = taken as f64 / self.length.quota().branches as f64;
            let stretch = budget.stretch;
            let period = budget.interval().mul_f64(share / stretch).as_nanos() as u64;
            let time = sys::timestamp();
            let entry =
                Entry { task, name, space, regions, time, period, stretch, stack, branches };
            self.journal.add(entry, is_urgent);
            budget.stretch = self.slowdown.count(taken);
        }
        self.stops.cut_bursts += u64::from(cut.is_some());
        self.length.learn(quota, cut);
        if ending.leaves_debt() { quota.after(taken, &mut self.random) } else { None }
    }

    pub(super) fn describe_in(mut self, summary: &mut Summary) {
        let named = self
            .endings
            .iter()
            .map(|(ending, &count)| (ending.to_string(), count, ending.is_early()));
        let mut endings: Vec<_> = named.collect();
        endings.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        for (name, count, is_early) in endings {
            if is_early {
                self.stops.early_ends += count;
                self.stops.early_end_reason.get_or_insert_with(|| name.clone());
            }
            summary.burst_ends.push((name, count));
        }
        summary.stops = Some(self.stops);
    }
}
