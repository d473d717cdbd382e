//! Decides whether a function's fresh order is better than its earlier one, beyond the noise.

use rustc_hash::FxHashMap;

use super::{DEVIATIONS, Spread};
use crate::assemble::Extent;
use crate::ids::{BlockId, FunctionId};
use crate::per_block::PerBlock;
use crate::sets::DisjointSets;
use crate::{BlockRef, Layout, Program};

/// A change must save this share of the whole program's taken branches.
const SHARE_OF_PROGRAM: f64 = 2e-4;
/// It must also save this share of the branches in its function. A layout gives up some fallthroughs
/// for locality, and two of the same work choose different ones.
const SHARE_OF_FUNCTION: f64 = 0.02;

/// A number of taken branches that the fresh order saves.
#[derive(Clone, Copy, Default)]
struct Saving {
    branches: f64,
    variance: f64,
}

impl Saving {
    fn if_clear(self) -> f64 {
        if self.branches.abs() > DEVIATIONS * self.variance.sqrt() { self.branches } else { 0.0 }
    }
}

pub(super) struct Judge<'a> {
    program: &'a Program,
    had_place: PerBlock<bool>,
    /// The blocks under the earlier layout, and under the fresh one.
    extents: [&'a PerBlock<Extent>; 2],
    spread: &'a Spread,
    least_gain: f64,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        program: &'a Program,
        earlier: &Layout,
        extents: [&'a PerBlock<Extent>; 2],
        spread: &'a Spread,
        taken_branches: u64,
    ) -> Self {
        let mut had_place = PerBlock::new(program, false);
        earlier.blocks().for_each(|block| had_place[block] = true);
        let least_gain = SHARE_OF_PROGRAM * taken_branches as f64;
        Self { program, had_place, extents, spread, least_gain }
    }

    pub(super) fn gains_clearly(&self, id: FunctionId) -> bool {
        let branches = self.program.function(id).hot_branches().map(|edge| edge.weight as f64);
        let gain = self.by_fallthroughs(id) + self.by_leaving_the_cold_part(id);
        gain > self.least_gain.max(SHARE_OF_FUNCTION * branches.sum::<f64>())
    }

    /// Fallthroughs that compete for a block form one decision. Each decision is judged by itself,
    /// since the fresh order wins every near tie, and many such wins would add up to a false gain.
    fn by_fallthroughs(&self, id: FunctionId) -> f64 {
        let function = self.program.function(id);
        let count = function.blocks.len() as u32;
        // Each block has two ends, and its start comes after the ends of all blocks.
        let mut decisions = DisjointSets::<BlockId>::new(2 * count as usize);
        let mut changes = Vec::new();
        for edge in function.hot_branches() {
            let source = BlockRef::new(id, edge.source_id());
            let [before, after] = self.extents.map(|it| it[source].next == Some(edge.target_id()));
            if before != after {
                decisions.union(edge.source_id(), BlockId(count + edge.target.block));
                changes.push((source, edge.weight as f64, if after { 1.0 } else { -1.0 }));
            }
        }
        let mut savings = FxHashMap::<_, Saving>::default();
        for (source, weight, sign) in changes {
            let saving = savings.entry(decisions.find(source.block_id())).or_default();
            saving.branches += sign * weight;
            saving.variance += self.spread.variance(source, weight);
        }
        savings.into_values().map(Saving::if_clear).sum()
    }

    /// A block that runs among cold code costs a line of the cache, which is about a taken branch.
    fn by_leaving_the_cold_part(&self, id: FunctionId) -> f64 {
        let blocks = self.program.function(id).block_ids().map(|block| BlockRef::new(id, block));
        let saving = |block: BlockRef| {
            let branches = self.program[block].frequency as f64;
            Saving { branches, variance: self.spread.variance(block, branches) }.if_clear()
        };
        blocks.filter(|&block| !self.had_place[block]).map(saving).sum()
    }
}
