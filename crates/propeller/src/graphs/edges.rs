//! Turns counted branches and straight runs into edges.

use rustc_hash::FxHashMap;
use updraft_binary::{Binary, BlockId, BlockMap, LinkAddress};
use updraft_layout::{BlockRef, Edge, EdgeKind};
use updraft_samples::{Counts, Place};

use super::{GraphStats, Graphs, Stubs, inference};

pub(super) fn add(graphs: &mut Graphs, binary: &Binary, counts: &Counts, stubs: &Stubs) {
    let (map, stats) = (binary.block_map(), std::mem::take(&mut graphs.stats));
    let mut runs = inference::runs(binary, counts);
    runs.retain(|&(first, ..)| graphs.node(map, first).is_some());
    let mut builder = Builder { graphs, map, stats, edges: FxHashMap::default(), runs };
    for (from, to, weight) in stubs.bypass(counts) {
        builder.branch(from, to, weight);
    }
    for (&(start, end), &weight) in &counts.fallthroughs {
        let ends = builder
            .selected(map.target_block(start))
            .zip(builder.selected(end.and_then(|end| map.source_block(end))));
        builder.runs.extend(ends.map(|(first, last)| (first, last, weight)));
    }
    builder.spread_runs();

    let Builder { stats, edges, .. } = builder;
    let mut edges: Vec<_> = edges.into_iter().collect();
    edges.sort_unstable_by_key(|&(ends, _)| ends);
    for ((source, target), (kind, weight)) in edges {
        graphs.program.functions[source.function as usize].edges.push(Edge::new(
            source.block,
            target,
            kind,
            weight,
        ));
    }
    graphs.stats = stats;
}

struct Builder<'a> {
    graphs: &'a Graphs,
    map: &'a BlockMap,
    stats: GraphStats,
    edges: FxHashMap<(BlockRef, BlockRef), (EdgeKind, u64)>,
    runs: Vec<(BlockId, BlockId, u64)>,
}

fn grow(total: &mut u64, weight: u64) {
    *total = total.saturating_add(weight);
}

impl Builder<'_> {
    fn selected(&self, block: Option<BlockId>) -> Option<BlockId> {
        block.filter(|&block| self.graphs.node(self.map, block).is_some())
    }

    fn edge(&mut self, source: BlockId, target: BlockId, kind: EdgeKind, weight: u64) {
        if let Some(ends) =
            self.graphs.node(self.map, source).zip(self.graphs.node(self.map, target))
        {
            let edge = self.edges.entry(ends).or_insert((kind, 0));
            self.stats.conflicting_edges += u64::from(edge.0 != kind);
            grow(&mut edge.1, weight);
        }
    }

    fn branch(&mut self, from: Place, to: Place, weight: u64) {
        let map = self.map;
        let Some((to, landed)) = to.and_then(|to| Some((to, self.selected(map.target_block(to))?)))
        else {
            return;
        };
        let source = self.selected(from.and_then(|from| map.source_block(from)));
        let is_call = to == map[map[landed].function].address;
        let is_at_start = to == map[landed].address;
        let stays_inside = source
            .is_some_and(|it| map[it].function == map[landed].function && !map[it].flags.returns());
        let mut target = landed;
        if !is_call
            && is_at_start
            && !stays_inside
            && let Some(caller) = self.block_calling_until(landed, to)
        {
            self.runs.push((caller, landed, weight));
            target = caller;
        }
        let Some(source) = source else { return };
        let kind = match () {
            () if is_call => EdgeKind::Call,
            () if is_at_start && stays_inside => EdgeKind::Branch,
            () => EdgeKind::Return,
        };
        grow(&mut self.stats.mapped_branches, weight);
        if !is_at_start && !map[source].flags.returns() {
            grow(&mut self.stats.branches_into_blocks, weight);
        }
        self.edge(source, target, kind, weight);
    }

    /// The block before `next`, if it may end in a call that returns to `address`. Otherwise
    /// control came from the unwinder or from an interrupt.
    fn block_calling_until(&self, next: BlockId, address: LinkAddress) -> Option<BlockId> {
        let map = self.map;
        let previous = BlockId(next.0.checked_sub(1)?);
        let block = &map[previous];
        let ends_in_call = match map.call_offsets(previous) {
            Some(calls) if map[block.function].version == 3 => !calls.is_empty(),
            Some(calls) => calls.last() == Some(&block.size) && block.end() == address,
            None => true,
        };
        (ends_in_call && !block.ends_range && !map[next].flags.is_landing_pad()).then_some(previous)
    }

    /// Sweeps over the runs in order, so that the work does not depend on their lengths.
    fn spread_runs(&mut self) {
        let map = self.map;
        self.runs.sort_unstable();
        let (mut barrier, mut range_end) = (BlockId(0), BlockId(0));
        let mut steps = Vec::new();
        for &(first, last, weight) in &self.runs {
            (barrier, range_end) = (barrier.max(first), range_end.max(first));
            while !map[barrier].ends_range && map[barrier].flags.falls_through() {
                barrier.0 += 1;
            }
            while !map[range_end].ends_range {
                range_end.0 += 1;
            }
            if last < first || last > range_end {
                grow(&mut self.stats.runs_across_functions, weight);
            } else if last > barrier {
                grow(&mut self.stats.runs_past_a_jump, weight);
            } else {
                grow(&mut self.stats.mapped_runs, weight);
                steps.extend([(first, i128::from(weight)), (last, -i128::from(weight))]);
            }
        }
        steps.sort_unstable();
        let mut flow = 0;
        for (&(start, change), &(end, _)) in steps.iter().zip(steps.iter().skip(1)) {
            flow += change;
            for block in if flow > 0 { start.0..end.0 } else { 0..0 } {
                self.edge(
                    BlockId(block),
                    BlockId(block + 1),
                    EdgeKind::Branch,
                    flow.try_into().unwrap_or(u64::MAX),
                );
            }
        }
    }
}
