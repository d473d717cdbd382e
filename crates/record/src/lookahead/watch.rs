//! Watches the threads of a process tree through `/proc`, to find those that are due for a sample.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::pace::Budget;
use super::space::Space;
use super::thread::Watched;
use crate::files::{BuildIds, Wanted};
use crate::tree::Tree;

/// With more threads than this, they take turns, so that looking leaves time for sampling.
const MAX_LOOKS: usize = 24;
/// This many threads keep their three files open, which fits the usual limit of 1,024.
const MAX_WITH_OPEN_FILES: usize = 128;

pub(super) struct Watch<'a> {
    pub(super) threads: FxHashMap<u32, Watched>,
    pub(super) spaces: FxHashMap<u32, Space>,
    pub(super) build_ids: BuildIds,
    pub(super) threads_seen: u64,
    only: Option<&'a Wanted>,
    tree: Tree,
    round: u64,
    /// `None` until the threads that are older than the recording have been found.
    discovered_at: Option<Instant>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(tree: Tree, is_attached: bool, only: Option<&'a Wanted>) -> Self {
        Self {
            threads: FxHashMap::default(),
            spaces: FxHashMap::default(),
            build_ids: BuildIds::default(),
            threads_seen: 0,
            only,
            tree,
            round: 0,
            discovered_at: (!is_attached).then(Instant::now),
        }
    }

    pub(super) fn discover(&mut self, random: &mut fastrand::Rng) {
        let previous = self.discovered_at.replace(Instant::now());
        for task in self.tree.discover() {
            let keep_files = self.threads.len() < MAX_WITH_OPEN_FILES;
            let mut thread = Watched::new(task, keep_files, previous, random);
            thread.next_round = self.round;
            self.threads.insert(task.tid, thread);
            self.threads_seen += 1;
        }
    }

    /// Updates the claims, and lists the runnable threads that are due, the most deserving first.
    pub(super) fn survey(&mut self, budget: &mut Budget) -> Vec<u32> {
        self.round += 1;
        let (round, interval) = (self.round, budget.interval());
        let mut chosen: Vec<_> =
            self.threads.values_mut().filter(|thread| thread.next_round <= round).collect();
        if chosen.len() > MAX_LOOKS {
            chosen.select_nth_unstable_by_key(MAX_LOOKS, |thread| thread.next_round);
            chosen.truncate(MAX_LOOKS);
        }
        let (mut due, mut gone) = (Vec::new(), Vec::new());
        for thread in chosen {
            let task = thread.task;
            let Some(look) = thread.look(round, interval, budget.has_slack()) else {
                gone.extend(thread.is_gone().then_some(task));
                continue;
            };
            if let Some(stat) = look.stat {
                thread.matters = stat.image.is_visible_and_64_bit() && {
                    let space =
                        self.spaces.entry(task.pid).or_insert_with(|| Space::new(stat.image));
                    space.follow_exec(stat.image);
                    self.only
                        .is_none_or(|wanted| space.has(wanted, task, &stat, &mut self.build_ids))
                };
            }
            if thread.matters {
                budget.cpu_time += look.cpu_used;
                due.extend(look.is_due.then_some((thread.claim.credit(), task.tid)));
            } else {
                thread.claim.forfeit();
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
