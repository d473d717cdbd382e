//! The counts that the compiler has written into the block map.
//!
//! With a sample profile of an earlier build, the compiler carries each count over to the new blocks,
//! by source position and by the calls that it inlines. So the new build needs no recording.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use updraft_binary::{Binary, BlockMap, Function, FunctionId};
use updraft_layout::{BlockRef, Edge, EdgeKind};
use updraft_samples::Counts;

use super::Graphs;
use super::decode::{Call, decode};
use crate::{Error, Options};

/// The compiler's probabilities are fractions of this.
const CERTAIN: f64 = (1_u64 << 31) as f64;
/// Inlining shares a count out among the copies, so code that was seen once can have less than 1.
const NEVER_RAN: f64 = 0.2;
/// No block can have run this many times as often as the hottest line of the whole profile.
const IMPOSSIBLE: f64 = 4.0;

/// The counts of each function of the graphs.
pub(crate) struct CompilerCounts(pub(crate) Vec<FunctionCounts>);

pub(crate) struct FunctionCounts {
    pub(crate) blocks: Vec<f64>,
    /// All branches, with those through jump tables and those that never ran.
    pub(crate) branches: Vec<Branch>,
    /// The block of each direct call, and the position of the callee's graph.
    pub(crate) calls: Vec<(u32, u32)>,
}

pub(crate) struct Branch {
    pub(crate) source: u32,
    pub(crate) target: u32,
    pub(crate) probability: f64,
    pub(crate) count: f64,
}

impl CompilerCounts {
    /// The weight that the graphs give to a count of 1.
    pub(crate) const UNIT: f64 = 1.0 / NEVER_RAN;

    /// Also returns graphs without counts, for the functions that ran. `peaks` has the profile's
    /// largest count in each function of the block map.
    pub(crate) fn read(
        binary: &Binary,
        peaks: &[u64],
        options: &Options,
    ) -> Result<(Self, Graphs), Error> {
        let map = binary.block_map();
        let has_run = |it: &&Function| estimates(map, it).any(|count| count > NEVER_RAN);
        // A hit of 0 gives a function its graph, and counts for nothing.
        let mut selection = Counts::default();
        selection.hits = map.functions().iter().filter(has_run).map(|it| (it.address, 0)).collect();
        let mut graphs = Graphs::build(binary, &selection, options)?;
        let calls = decode(binary, &mut graphs.program.functions, &graphs.origins)?;
        let limit = IMPOSSIBLE * peaks.iter().copied().max().unwrap_or(0) as f64;

        let counts = |(&id, calls): (&FunctionId, Vec<Call>)| {
            let estimated: Vec<_> = estimates(map, &map[id]).collect();
            let blocks = tamed(&estimated, limit, peaks[id.0 as usize] as f64);
            let branch = |(source, target, probability): (u32, u32, f64)| {
                let [from, to] = [source, target].map(|it| it as usize);
                // The way out of a tamed loop keeps its flow, which was right all along.
                let is_exit = estimated[from] > limit && estimated[to] <= limit;
                let count = probability * if is_exit { estimated[from] } else { blocks[from] };
                Branch { source, target, probability, count }
            };
            let branches = branches(map, &map[id]).into_iter().map(branch).collect();
            let call = |Call { source, callee }| {
                Some((source, graphs.node(map, map[callee].block_ids().next()?)?.function))
            };
            FunctionCounts { blocks, branches, calls: calls.into_iter().filter_map(call).collect() }
        };
        Ok((Self(graphs.origins.iter().zip(calls).map(counts).collect()), graphs))
    }

    /// Gives the graphs their edges and frequencies.
    pub(crate) fn fill(self, graphs: &mut Graphs) {
        for ((function, graph), counts) in (0..).zip(&mut graphs.program.functions).zip(self.0) {
            let mut edges = BTreeMap::<_, f64>::new();
            for Branch { source, target: block, count, .. } in counts.branches {
                let target = BlockRef { function, block };
                *edges.entry((source, target, EdgeKind::Branch)).or_default() += count;
            }
            for (source, function) in counts.calls {
                let call = (source, BlockRef { function, block: 0 }, EdgeKind::Call);
                *edges.entry(call).or_default() += counts.blocks[source as usize];
            }
            let edge = |((from, to, kind), count)| Edge::new(from, to, kind, weight(count));
            graph.edges = edges.into_iter().map(edge).filter(|edge| edge.weight > 0).collect();
            for (block, count) in graph.blocks.iter_mut().zip(counts.blocks) {
                block.frequency = weight(count);
            }
        }
        updraft_layout::connect_to_entries(&mut graphs.program);
    }
}

/// The map has each function's number of calls, and its blocks' frequencies on a scale of their own.
fn estimates<'a>(map: &'a BlockMap, function: &Function) -> impl Iterator<Item = f64> + use<'a> {
    let frequency = |id| map.profile(id).and_then(|it| it.frequency).unwrap_or(0) as f64;
    let entry = function.block_ids().next().map_or(0.0, frequency);
    let scale = function.entry_count.unwrap_or(0) as f64 / entry.max(1.0);
    function.block_ids().map(move |id| frequency(id) * scale)
}

/// A loop whose exit has no sample gets up to a billion turns, and would outweigh the whole program.
/// So the counts above `limit` are scaled down until the largest is the function's `peak`.
fn tamed(counts: &[f64], limit: f64, peak: f64) -> Vec<f64> {
    let largest = counts.iter().copied().fold(limit, f64::max);
    let tame = |count: f64| if count > limit { (count / largest * peak).max(1.0) } else { count };
    counts.iter().copied().map(tame).collect()
}

/// The positions of each branch's source and target, and its probability.
fn branches(map: &BlockMap, function: &Function) -> Vec<(u32, u32, f64)> {
    let blocks = (0..).zip(map.blocks_of(function));
    let positions: FxHashMap<_, u32> = blocks.map(|(at, block)| (block.number, at)).collect();
    let mut found = Vec::new();
    for (source, id) in (0..).zip(function.block_ids()) {
        for successor in map.profile(id).iter().flat_map(|it| &it.successors).flatten() {
            let probability = f64::from(successor.probability) / CERTAIN;
            found.extend(positions.get(&successor.number).map(|&to| (source, to, probability)));
        }
    }
    found
}

fn weight(count: f64) -> u64 {
    if count > NEVER_RAN { (count * CompilerCounts::UNIT) as u64 } else { 0 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_endless_loop_keeps_its_proportions_and_the_rest_its_counts() {
        let counts = super::tamed(&[90.0, 8e9, 2e9, 1e6, 700.0, 0.0], 4000.0, 400.0);
        assert_eq!(counts, [90.0, 400.0, 100.0, 1.0, 700.0, 0.0]);
    }
}
