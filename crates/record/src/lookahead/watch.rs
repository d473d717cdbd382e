//! Watches the threads of a process tree through `/proc`, to find those that are due for a sample.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::pace::{Budget, Claim};
use super::space::Space;
use crate::files::{BuildIds, Wanted};
use crate::procfs::{Schedule, Task};
use crate::tree::Tree;

/// A thread that stays asleep is looked at less and less often, down to once in this many rounds.
const MAX_SKIPPED_ROUNDS: u32 = 16;

/// With more threads than this, they take turns, so that looking leaves time for sampling.
const MAX_LOOKS: usize = 24;

pub(super) struct Watched {
    pub(super) task: Task,
    pub(super) claim: Claim,
    pub(super) schedule: Schedule,
    /// The last look at it, or the end of its last stop.
    pub(super) seen_at: Instant,
    was_missing: bool,
    quiet_looks: u32,
    next_round: u64,
}

pub(super) struct Watch<'a> {
    pub(super) threads: FxHashMap<u32, Watched>,
    pub(super) spaces: FxHashMap<u32, Space>,
    pub(super) build_ids: BuildIds,
    pub(super) threads_seen: u64,
    only: Option<&'a Wanted>,
    tree: Tree,
    round: u64,
    surveyed_at: Instant,
}

impl<'a> Watch<'a> {
    pub(super) fn new(tree: Tree, only: Option<&'a Wanted>) -> Self {
        Self {
            threads: FxHashMap::default(),
            spaces: FxHashMap::default(),
            build_ids: BuildIds::default(),
            threads_seen: 0,
            only,
            tree,
            round: 0,
            surveyed_at: Instant::now(),
        }
    }

    /// Adds new threads. Their CPU time so far counts unless they are `older` than the recording.
    pub(super) fn discover(&mut self, older: bool, random: &mut fastrand::Rng) {
        for task in self.tree.discover() {
            let earlier = older.then(|| schedule(task)).flatten().unwrap_or_default();
            let watched = Watched {
                task,
                claim: Claim::new(earlier.cpu_time, random),
                schedule: earlier,
                seen_at: self.surveyed_at,
                was_missing: false,
                quiet_looks: 0,
                next_round: self.round,
            };
            self.threads.insert(task.tid, watched);
            self.threads_seen += 1;
        }
    }

    /// Updates the claims, and lists the runnable threads that are due, the most deserving first.
    pub(super) fn survey(&mut self, budget: &mut Budget) -> Vec<u32> {
        self.round += 1;
        self.surveyed_at = Instant::now();
        let interval = budget.interval();
        let mut due = Vec::new();
        let mut gone = Vec::new();
        let round = self.round;
        let mut chosen: Vec<_> =
            self.threads.values_mut().filter(|thread| thread.next_round <= round).collect();
        if chosen.len() > MAX_LOOKS {
            chosen.select_nth_unstable_by_key(MAX_LOOKS, |thread| thread.next_round);
            chosen.truncate(MAX_LOOKS);
        }
        for thread in chosen {
            let task = thread.task;
            let Some(stat) = task.stat() else {
                // The first thread's id vanishes for a moment when another takes it in `exec`.
                if std::mem::replace(&mut thread.was_missing, true) {
                    gone.push(task);
                }
                continue;
            };
            thread.was_missing = false;
            let coarse = Schedule { cpu_time: stat.cpu_time, ..thread.schedule };
            thread.schedule = precise_schedule(task).unwrap_or(coarse);
            let now = Instant::now();
            let since = now - std::mem::replace(&mut thread.seen_at, now);
            let runnable_for = if stat.runnable { since } else { Duration::ZERO };
            let used = thread.claim.observe(thread.schedule.cpu_time, runnable_for, interval);
            let is_active = stat.runnable || !used.is_zero();
            thread.quiet_looks = if is_active { 0 } else { thread.quiet_looks + 1 };
            thread.next_round =
                self.round + u64::from((thread.quiet_looks / 4).min(MAX_SKIPPED_ROUNDS));
            if !is_active || !stat.image.is_visible_and_64_bit() {
                continue;
            }
            let space = self.spaces.entry(task.pid).or_insert_with(|| Space::new(stat.image));
            space.follow_exec(stat.image);
            if self.only.is_some_and(|wanted| !space.has(wanted, task, &stat, &mut self.build_ids))
            {
                thread.claim.forfeit();
                continue;
            }
            budget.cpu_time += used;
            if stat.runnable && thread.claim.credit() >= 1.0 {
                due.push((thread.claim.credit(), task.tid));
            }
        }
        for task in gone {
            self.threads.remove(&task.tid);
            if self.tree.forget(task) {
                self.spaces.remove(&task.pid);
            }
        }
        due.sort_by(|a, b| b.0.total_cmp(&a.0));
        due.into_iter().map(|(_, tid)| tid).collect()
    }
}

/// Kernels without scheduler statistics have no such file, or fill it with zeros.
fn precise_schedule(task: Task) -> Option<Schedule> {
    task.schedule().filter(|schedule| !schedule.cpu_time.is_zero())
}

fn schedule(task: Task) -> Option<Schedule> {
    precise_schedule(task)
        .or_else(|| Some(Schedule { cpu_time: task.stat()?.cpu_time, ..Schedule::default() }))
}
