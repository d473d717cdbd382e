//! Chooses the fallthroughs of a function so that few branches are taken.
//!
//! Each block falls through to at most one block and is entered so by at most one: a matching.
//! The best matching is found exactly. Each loop in it is then opened where that costs least.

use crate::Function;

/// A block's possible fallthroughs, with their weights.
type Options = [Option<(u32, i128)>; 2];

/// Longer chains of displacement, and larger groups of rivals, are rare and would cost quadratic time.
const LONGEST_DISPLACEMENT: usize = 64;
const LARGEST_TRIAL: usize = 48;
const MOST_ROUNDS: usize = 24;

struct Matching {
    options: Vec<Options>,
    next: Vec<Option<u32>>,
    previous: Vec<Option<u32>>,
}

/// Returns the block that each block falls through to. `is_free` says which blocks may take part.
pub(super) fn fallthroughs(function: &Function, is_free: impl Fn(u32) -> bool) -> Vec<Option<u32>> {
    let count = function.blocks.len();
    let mut matching = Matching {
        options: vec![[None; 2]; count],
        next: vec![None; count],
        previous: vec![None; count],
    };
    for edge in function.hot_branches() {
        let (source, target) = (edge.source, edge.target.block);
        let slot =
            function.blocks[source as usize].successors.iter().position(|&it| it == Some(target));
        if let Some(slot) =
            slot.filter(|_| target != 0 && target != source && is_free(source) && is_free(target))
        {
            matching.options[source as usize][slot] = Some((target, edge.weight.into()));
        }
    }
    let (groups, group_of) = rivals(&matching.options);
    let mut changed: Vec<_> = (0..groups.len()).collect();
    for round in 1.. {
        for &group in &changed {
            matching.solve(&groups[group]);
        }
        changed.clear();
        for cycle in matching.cycles() {
            let is_last = round == MOST_ROUNDS;
            let loss = |&source: &u32| match &groups[group_of[source as usize]] {
                group if group.len() <= LARGEST_TRIAL && !is_last => {
                    matching.loss_without(source, group)
                }
                _ => matching.weight(source),
            };
            // Of equal cuts, the one before the loop's first block keeps the original order.
            let losses: Vec<_> = cycle.iter().map(loss).collect();
            let Some((_, &source)) = losses
                .iter()
                .zip(&cycle)
                .min_by_key(|&(loss, &it)| (loss, matching.next[it as usize]))
            else {
                continue;
            };
            matching.forbid(source);
            changed.extend((!is_last).then_some(group_of[source as usize]));
        }
        changed.sort_unstable();
        changed.dedup();
        if changed.is_empty() {
            break;
        }
    }
    matching.next
}

/// Groups the blocks that compete for a target, directly or through others.
fn rivals(options: &[Options]) -> (Vec<Vec<u32>>, Vec<usize>) {
    let targets = |source: u32| {
        options[source as usize].into_iter().flatten().map(|(target, _)| target as usize)
    };
    let mut suitors = vec![Vec::new(); options.len()];
    (0..options.len() as u32)
        .for_each(|source| targets(source).for_each(|target| suitors[target].push(source)));
    let (mut groups, mut group_of) = (Vec::new(), vec![usize::MAX; options.len()]);
    for start in (0..options.len() as u32).filter(|&start| targets(start).next().is_some()) {
        let (mut group, mut waiting) = (Vec::new(), vec![start]);
        while let Some(source) = waiting.pop() {
            if group_of[source as usize] == usize::MAX {
                group_of[source as usize] = groups.len();
                group.push(source);
                targets(source).for_each(|target| waiting.append(&mut suitors[target]));
            }
        }
        group.sort_unstable();
        groups.extend((!group.is_empty()).then_some(group));
    }
    (groups, group_of)
}

impl Matching {
    fn weight(&self, source: u32) -> i128 {
        let mut options = self.options[source as usize].into_iter().flatten();
        options
            .find(|&(target, _)| self.next[source as usize] == Some(target))
            .map_or(0, |(_, weight)| weight)
    }

    fn release(&mut self, source: u32) {
        if let Some(target) = self.next[source as usize].take() {
            self.previous[target as usize] = None;
        }
    }

    fn assign(&mut self, source: u32, target: u32) {
        self.release(source);
        if let Some(rival) = self.previous[target as usize].replace(source) {
            self.next[rival as usize] = None;
        }
        self.next[source as usize] = Some(target);
    }

    fn forbid(&mut self, source: u32) {
        let target = self.next[source as usize];
        for option in &mut self.options[source as usize] {
            option.take_if(|option| Some(option.0) == target);
        }
        self.release(source);
    }

    /// Finds a group's best matching, and returns its weight. Adding a block to a best matching
    /// takes one chain of displacements, and a displaced block has just one other choice.
    fn solve(&mut self, group: &[u32]) -> i128 {
        group.iter().for_each(|&source| self.release(source));
        let (mut total, mut moves, mut best_moves) = (0, Vec::new(), Vec::new());
        for &source in group {
            let mut best_gain = 0;
            best_moves.clear();
            for option in self.options[source as usize] {
                let (mut mover, mut choice, mut gain) = (source, option, 0);
                moves.clear();
                while let Some((target, weight)) = choice.take()
                    && moves.len() < LONGEST_DISPLACEMENT
                    && moves.iter().all(|&(_, taken)| taken != target)
                {
                    moves.push((mover, target));
                    gain += weight;
                    if let Some(rival) = self.previous[target as usize] {
                        gain -= self.weight(rival);
                        (mover, choice) = (
                            rival,
                            self.options[rival as usize]
                                .into_iter()
                                .flatten()
                                .find(|it| it.0 != target),
                        );
                    }
                    if gain > best_gain {
                        best_gain = gain;
                        best_moves.clone_from(&moves);
                    }
                }
            }
            best_moves.iter().for_each(|&(mover, target)| self.assign(mover, target));
            total += best_gain;
        }
        total
    }

    fn loss_without(&mut self, source: u32, group: &[u32]) -> i128 {
        let before: i128 = group.iter().map(|&it| self.weight(it)).sum();
        let (options, chosen): (_, Vec<_>) = (
            self.options[source as usize],
            group.iter().map(|&it| self.next[it as usize]).collect(),
        );
        self.forbid(source);
        let after = self.solve(group);
        self.options[source as usize] = options;
        group.iter().for_each(|&member| self.release(member));
        group.iter().zip(chosen).for_each(|(&member, target)| {
            target.into_iter().for_each(|it| self.assign(member, it))
        });
        before - after
    }

    fn cycles(&self) -> Vec<Vec<u32>> {
        let (mut cycles, mut seen) = (Vec::new(), vec![false; self.next.len()]);
        for start in 0..self.next.len() as u32 {
            let (mut walked, mut cursor) = (Vec::new(), Some(start));
            while let Some(block) =
                cursor.filter(|&block| !std::mem::replace(&mut seen[block as usize], true))
            {
                walked.push(block);
                cursor = self.next[block as usize];
            }
            if cursor == Some(start) && !walked.is_empty() {
                cycles.push(walked);
            }
        }
        cycles
    }
}
