//! One thread's running totals.

use rustc_hash::FxHashMap;
use updraft_binary::{LinkAddress, RuntimeAddress};

use crate::counts::{ELSEWHERE, add, place};
use crate::perf::{Sample, StackEntry};
use crate::spe::{Outcome, Record};
use crate::target::{Window, translate};
use crate::{Counts, Place, ReadStats};

#[derive(Default)]
pub(crate) struct Tally {
    /// By the previous target, the source and the target, so that one lookup counts a run and its branch.
    steps: FxHashMap<(u64, u64, u64), u64>,
    repeats: FxHashMap<(LinkAddress, LinkAddress), u64>,
    hits: FxHashMap<LinkAddress, u64>,
    isolated: FxHashMap<(Place, Place), u64>,
    untaken: FxHashMap<LinkAddress, u64>,
    pub(crate) stats: ReadStats,
}

impl Tally {
    pub(crate) fn count(&mut self, sample: &Sample<'_>, windows: Option<&[Window]>) {
        self.stats.samples += 1;
        self.stats.matched_samples += u64::from(windows.is_some());
        let Some(stack) = sample.branches() else {
            if let Some(address) = sample.address.and_then(|address| translate(windows?, address)) {
                *self.hits.entry(address).or_default() += 1;
            }
            return;
        };
        self.stats.entries += stack.len() as u64;
        let is_empty = |ends| ends == (RuntimeAddress(0), RuntimeAddress(0));
        let Some(windows) = windows else {
            self.stats.empty_entries += stack.filter(|entry| is_empty(entry.ends())).count() as u64;
            return;
        };
        self.stats.matched_entries += stack.len() as u64;
        let mut newest = stack.clone().rev().map(StackEntry::ends);
        if let Some((from, to)) = newest.next().filter(|&ends| newest.next() == Some(ends))
            && let Some(ends) = translate(windows, from).zip(translate(windows, to))
        {
            *self.repeats.entry(ends).or_default() += 1;
        }
        let link = |address| translate(windows, address).map_or(ELSEWHERE, |address| address.0);
        let mut previous = ELSEWHERE;
        for ends in stack.map(StackEntry::ends) {
            self.stats.empty_entries += u64::from(is_empty(ends));
            let (from, to) = (link(ends.0), link(ends.1));
            *self.steps.entry((previous, from, to)).or_default() += 1;
            previous = to;
        }
    }

    pub(crate) fn count_spe(&mut self, record: &Record, windows: Option<&[Window]>) {
        self.stats.samples += 1;
        let Some(windows) = windows else { return };
        self.stats.matched_samples += 1;
        match record.outcome() {
            Some(Outcome::Taken(from, to)) => {
                let ends = (translate(windows, from), to.and_then(|to| translate(windows, to)));
                *self.isolated.entry(ends).or_default() += 1;
            }
            Some(Outcome::Untaken(address)) => {
                if let Some(address) = translate(windows, address) {
                    *self.untaken.entry(address).or_default() += 1;
                }
            }
            None => {}
        }
    }

    pub(crate) fn add_to(self, counts: &mut Counts, stats: &mut ReadStats) {
        stats.add(&self.stats);
        // Sorted insertion keeps the trees in cache.
        let mut steps: Vec<_> = self.steps.into_iter().collect();
        steps.sort_unstable();
        for ((previous, from, to), count) in steps {
            add(&mut counts.branches, (place(from), place(to)), count);
            match place(previous) {
                Some(start) if previous <= from => {
                    add(&mut counts.fallthroughs, (start, place(from)), count)
                }
                Some(_) => stats.backward_runs += count,
                None => {}
            }
        }
        self.repeats.into_iter().for_each(|(ends, count)| add(&mut counts.repeats, ends, count));
        self.isolated.into_iter().for_each(|(ends, count)| counts.add_isolated(ends, count));
        self.untaken
            .into_iter()
            .for_each(|(at, count)| add(&mut counts.untaken_branches, at, count));
        self.hits.into_iter().for_each(|(address, count)| add(&mut counts.hits, address, count));
    }
}
