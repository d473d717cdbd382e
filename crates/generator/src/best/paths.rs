//! Restates recorded paths in terms of blocks.

use rustc_hash::FxHashMap;
use updraft_binary::{BlockMap, LinkAddress};
use updraft_layout::{Run, Trace};
use updraft_samples::{Paths, RunSpan};

use crate::graphs::Graphs;

/// A run ends at the first byte of a branch instruction, which has about this many.
const BRANCH_BYTES: u32 = 4;

/// Paths shorter than this say too little about what is in the cache together.
const SHORTEST_USEFUL: usize = 256;

pub(crate) fn are_useful(paths: &Paths) -> bool {
    let steps: usize = paths.as_slice().iter().map(|path| path.runs.len()).sum();
    steps >= SHORTEST_USEFUL * paths.as_slice().len().max(1)
}

/// `branches` is the number in the whole recording, of which the paths are a sample.
pub(super) fn trace(map: &BlockMap, graphs: &Graphs, paths: &Paths, branches: u64) -> Trace {
    let mut trace = Trace::default();
    if !are_useful(paths) {
        return trace;
    }
    let mut runs = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut number = |&recorded| {
        *numbers.entry(recorded).or_insert_with(|| {
            runs.push(match paths.locate(recorded) {
                RunSpan::Own(start, end) => {
                    in_blocks(map, graphs, start, end).unwrap_or(Run::Fixed {
                        start: start.0 as u32,
                        size: end.0.wrapping_sub(start.0) as u32 + BRANCH_BYTES,
                    })
                }
                RunSpan::Foreign { start, length } => {
                    Run::Fixed { start, size: length + BRANCH_BYTES }
                }
            });
            runs.len() as u32 - 1
        })
    };
    trace.paths =
        paths.as_slice().iter().map(|path| path.runs.iter().map(&mut number).collect()).collect();
    trace.runs = runs;
    trace.steps_in_counts = branches;
    trace
}

fn in_blocks(map: &BlockMap, graphs: &Graphs, start: LinkAddress, end: LinkAddress) -> Option<Run> {
    let first = graphs.node(map, map.target_block(start)?)?;
    let last = graphs.node(map, map.source_block(end)?)?;
    if first.function != last.function || first.block > last.block {
        return None;
    }
    let skipped = (start.0 - graphs.program[first].address) as u32;
    let block = &graphs.program[last];
    let reached = (end.0 - block.address) as u32 + BRANCH_BYTES;
    let ends_early = reached < block.size.saturating_sub(block.jump_bytes.into());
    Some(Run::Blocks { first, skipped, last: last.block, until: ends_early.then_some(reached) })
}
