//! One function's branches and layout, in a form that is cheap to change.

use std::collections::{BTreeMap, BTreeSet};

use super::Shares;
use crate::{Block, Function};

pub(super) struct Graph {
    pub(super) blocks: Vec<Block>,
    /// Weights above 0, by source and target.
    pub(super) branches: BTreeMap<(u32, u32), u64>,
    /// The same edges, by target and source.
    reversed: BTreeSet<(u32, u32)>,
    /// The layout, as the block that each falls through to.
    next: Vec<Option<u32>>,
    previous: Vec<Option<u32>>,
    /// Each clone's original.
    originals: Vec<u32>,
}

impl Graph {
    pub(super) fn new(function: &Function) -> Self {
        let weighted = function.hot_branches().map(|it| ((it.source, it.target.block), it.weight));
        let branches: BTreeMap<_, _> = weighted.collect();
        Self {
            blocks: function.blocks.clone(),
            reversed: branches.keys().map(|&(source, target)| (target, source)).collect(),
            branches,
            next: vec![None; function.blocks.len()],
            previous: vec![None; function.blocks.len()],
            originals: Vec::new(),
        }
    }

    pub(super) fn weight(&self, edge: (u32, u32)) -> u64 {
        self.branches.get(&edge).copied().unwrap_or(0)
    }

    pub(super) fn set_weight(&mut self, (source, target): (u32, u32), weight: u64) {
        if weight == 0 {
            self.branches.remove(&(source, target));
            self.reversed.remove(&(target, source));
        } else {
            self.branches.insert((source, target), weight);
            self.reversed.insert((target, source));
        }
    }

    pub(super) fn successors(&self, block: u32) -> impl Iterator<Item = u32> {
        self.branches.range((block, 0)..=(block, u32::MAX)).map(|(&(_, target), _)| target)
    }

    pub(super) fn predecessors(&self, block: u32) -> impl Iterator<Item = u32> {
        self.reversed.range((block, 0)..=(block, u32::MAX)).map(|&(_, source)| source)
    }

    pub(super) fn add_clone(&mut self, original: u32) {
        self.blocks.push(self.blocks[original as usize].clone());
        self.originals.push(original);
        self.next.push(None);
        self.previous.push(None);
    }

    pub(super) fn next(&self, block: u32) -> Option<u32> {
        *self.next.get(block as usize)?
    }

    pub(super) fn previous(&self, block: u32) -> Option<u32> {
        *self.previous.get(block as usize)?
    }

    /// Takes away the block that follows `block`.
    pub(super) fn cut_after(&mut self, block: u32) {
        if let Some(next) = self.next[block as usize].take() {
            self.previous[next as usize] = None;
        }
    }

    /// Notes that `chain` is laid out in this order.
    pub(super) fn place(&mut self, chain: &[u32]) {
        for (&block, &next) in chain.iter().zip(chain.iter().skip(1)) {
            if self.weight((block, next)) > 0 {
                self.cut_after(block);
                self.previous(next).into_iter().for_each(|other| self.cut_after(other));
                (self.next[block as usize], self.previous[next as usize]) =
                    (Some(next), Some(block));
            }
        }
    }

    pub(super) fn shares(&self) -> Shares {
        let inflow =
            |block| self.predecessors(block).map(|it| self.weight((it, block)) as f64).sum::<f64>();
        let mut shares = Shares::default();
        let first_clone = (self.blocks.len() - self.originals.len()) as u32;
        for (clone, &original) in (first_clone..).zip(&self.originals) {
            let copies =
                shares.entry(original).or_insert_with(|| vec![(original, inflow(original))]);
            copies.push((clone, inflow(clone)));
        }
        for copies in shares.values_mut() {
            let total: f64 = copies.iter().map(|&(_, flow)| flow).sum();
            copies.iter_mut().for_each(|(_, flow)| *flow /= total);
        }
        shares
    }
}
