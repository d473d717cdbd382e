//! Ext-TSP's greedy merging of chains.
//!
//! The plain algorithm rescores every neighbour of a chain after each merge, over all the chain's
//! edges, which is quadratic or worse. But an edge scores only within a short reach. So here a cut
//! is scored from the nodes near it, and a merge rescores only the neighbours that touch the nodes
//! near its seams. The merges, and their order, are those of the plain algorithm.

mod arrangement;
mod chains;
mod queue;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::Params;
use crate::score::Pull;
use arrangement::{Arrangement, Scorer};
use chains::Chains;
use queue::Queue;

/// Nodes are numbered in the order that breaks ties.
pub(crate) type NodeId = u32;
/// Where a chain is stored. Unlike its id, this stays with the larger side of a merge.
type Slot = u32;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub(crate) size: u32,
    pub(crate) function: u32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub(crate) source: NodeId,
    pub(crate) target: NodeId,
    pub(crate) pull: Pull,
}

#[derive(Debug, Default)]
pub(crate) struct Problem {
    pub(crate) nodes: Vec<Node>,
    pub(crate) links: Vec<Link>,
    /// The first chains: runs that are never cut, and that together hold both ends of every link.
    pub(crate) bundles: Vec<Vec<NodeId>>,
    /// The start of a bundle that must stay at the front of its chain.
    pub(crate) entry: Option<NodeId>,
}

#[derive(Debug)]
pub(crate) struct Chain<T = NodeId> {
    pub(crate) id: T,
    pub(crate) nodes: Vec<T>,
}

/// What the merging of chains did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergeStats {
    /// Merges by arrangement: S U, S2 S1 U, S1 U S2, U S2 S1 and S2 U S1.
    pub merges: [u64; 5],
    /// First chains that had one block.
    pub single_block_chains: u64,
    /// First chains that had more.
    pub multi_block_chains: u64,
}

impl MergeStats {
    pub(crate) fn add(&mut self, other: &Self) {
        self.merges.iter_mut().zip(other.merges).for_each(|(total, count)| *total += count);
        self.single_block_chains += other.single_block_chains;
        self.multi_block_chains += other.multi_block_chains;
    }
}

/// Merges chains while that raises the score, and returns them by id.
pub(crate) fn merge_chains(
    problem: &Problem,
    params: &Params,
    stats: &mut MergeStats,
) -> Vec<Chain> {
    let singles = problem.bundles.iter().filter(|bundle| bundle.len() == 1).count() as u64;
    stats.single_block_chains += singles;
    stats.multi_block_chains += problem.bundles.len() as u64 - singles;

    let mut merger = Merger::new(problem, params);
    while let Some((split, whole, promised)) = merger.queue.best() {
        // Gains that a merge can only have lowered are corrected here, when they matter.
        match merger.evaluate(split, whole) {
            Some(arrangement) if arrangement.gain == promised => {
                stats.merges[arrangement.order as usize] += 1;
                merger.merge(split, whole, arrangement);
            }
            found => merger.queue.offer(split, whole, found.map(|it| it.gain)),
        }
    }
    merger.chains.finish()
}

struct Merger<'a> {
    params: &'a Params,
    chains: Chains<'a>,
    scorer: Scorer<'a>,
    queue: Queue,
    /// For each chain, its neighbours and the position in `shared_links` of the links to them.
    neighbours: Vec<FxHashMap<Slot, usize>>,
    shared_links: Vec<Vec<Link>>,
}

impl<'a> Merger<'a> {
    fn new(problem: &'a Problem, params: &'a Params) -> Self {
        let chains = Chains::new(problem, params);
        let mut neighbours = vec![FxHashMap::default(); problem.bundles.len()];
        let (mut shared_links, mut pairs) = (Vec::<Vec<Link>>::new(), Vec::new());
        for link in &problem.links {
            let (from, to) = (chains.slot_of(link.source), chains.slot_of(link.target));
            if from != to {
                let shared = *neighbours[from as usize].entry(to).or_insert(shared_links.len());
                if shared == shared_links.len() {
                    neighbours[to as usize].insert(from, shared);
                    shared_links.push(Vec::new());
                    pairs.push((from, to));
                }
                shared_links[shared].push(*link);
            }
        }
        let queue = Queue::new(problem.bundles.iter().map(|bundle| bundle[0]));
        let mut merger = Self {
            params,
            chains,
            scorer: Scorer::new(problem, params),
            queue,
            neighbours,
            shared_links,
        };
        pairs.into_iter().for_each(|(one, other)| merger.rescore(one, other));
        merger
    }

    fn evaluate(&mut self, split: Slot, whole: Slot) -> Option<Arrangement> {
        let links = &self.shared_links[*self.neighbours[split as usize].get(&whole)?];
        self.scorer.best(&self.chains, split, whole, links)
    }

    fn rescore(&mut self, one: Slot, other: Slot) {
        for (split, whole) in [(one, other), (other, one)] {
            let gain = self.evaluate(split, whole).map(|arrangement| arrangement.gain);
            self.queue.offer(split, whole, gain);
        }
    }

    fn merge(&mut self, split: Slot, whole: Slot, arrangement: Arrangement) {
        let (kept, gone) = self.chains.larger_first(split, whole);
        let before = self.chains[kept].clone();
        let wrapped_before = self.scorer.wrapping_links(&self.chains, kept).to_vec();
        let seams = self.chains.join(split, whole, arrangement, kept);
        self.queue.absorb(kept, gone, self.chains[kept].id);
        let mut stale = self.adopt_neighbours(kept, gone);

        let after = &self.chains[kept];
        let tried_at_every_cut =
            before.bundles.min(after.bundles) <= self.params.chain_split_threshold;
        // Links between a chain's two ends count in every rotation of it.
        let wrapped = self.scorer.wrapping_links(&self.chains, kept);
        let neighbours = &self.neighbours[kept as usize];
        if tried_at_every_cut
            || neighbours.len() <= 4
            || !wrapped.is_empty() && wrapped != wrapped_before
        {
            stale.extend(neighbours.keys());
        } else {
            let mut touch =
                |node| stale.extend(self.chains.linked_chains(node).filter(|&slot| slot != kept));
            for seam in seams {
                self.chains.before(seam).chain(self.chains.from(seam)).for_each(&mut touch);
            }
            // A new id changes ties, and only chains linked to an end can hold this one whole.
            let is_renamed = after.id != before.id;
            if is_renamed || after.first != before.first {
                self.chains.from(after.first).for_each(&mut touch);
            }
            if is_renamed || after.last != before.last {
                self.chains.back_from(after.last).for_each(&mut touch);
            }
        }
        stale.sort_unstable();
        stale.dedup();
        stale.into_iter().for_each(|neighbour| self.rescore(kept, neighbour));
    }

    /// Gives the neighbours of `gone` to `kept`, and returns them.
    fn adopt_neighbours(&mut self, kept: Slot, gone: Slot) -> Vec<Slot> {
        let mut adopted = std::mem::take(&mut self.neighbours[gone as usize]);
        adopted.remove(&kept);
        self.neighbours[kept as usize].remove(&gone);
        for (&neighbour, &shared) in &adopted {
            self.queue.offer(neighbour, gone, None);
            self.neighbours[neighbour as usize].remove(&gone);
            match self.neighbours[kept as usize].entry(neighbour) {
                Entry::Occupied(existing) => {
                    let links = std::mem::take(&mut self.shared_links[shared]);
                    self.shared_links[*existing.get()].extend(links);
                }
                Entry::Vacant(vacant) => {
                    vacant.insert(shared);
                    self.neighbours[neighbour as usize].insert(kept, shared);
                }
            }
        }
        adopted.into_keys().collect()
    }
}

#[cfg(test)]
mod tests;
