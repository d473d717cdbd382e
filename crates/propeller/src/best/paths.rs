//! Restates recorded paths in terms of blocks.

use rustc_hash::FxHashMap;
use updraft_binary::{BlockMap, LinkAddress};
use updraft_layout::{Run, Trace};
use updraft_samples::{Paths, RunSpan};

use crate::graphs::Graphs;

/// A run's end is the start of a branch, which is about this long.
const BRANCH_BYTES: u32 = 4;

/// Paths shorter than this say too little about what is in the cache together.
const SHORTEST_USEFUL: usize = 256;

/// `branches` is the total that the paths are a part of.
pub(super) fn trace(map: &BlockMap, graphs: &Graphs, paths: &Paths, branches: u64) -> Trace {
    let mut trace = Trace::default();
    let steps: usize = paths.as_slice().iter().map(|path| path.runs.len()).sum();
    if steps < SHORTEST_USEFUL * paths.as_slice().len() {
        return trace;
    }
    let (mut runs, mut numbers) = (Vec::new(), FxHashMap::default());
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
    (trace.runs, trace.steps_in_counts) = (runs, branches);
    trace
}

fn in_blocks(map: &BlockMap, graphs: &Graphs, start: LinkAddress, end: LinkAddress) -> Option<Run> {
    let (first, last) =
        (graphs.node(map, map.target_block(start)?)?, graphs.node(map, map.source_block(end)?)?);
    let (skipped, reached) =
        (start.0 - graphs.program[first].address, end.0 - graphs.program[last].address);
    let block = &graphs.program[last];
    let until = Some(reached as u32 + BRANCH_BYTES)
        .filter(|&until| until < block.size.saturating_sub(block.jump_bytes.into()));
    (first.function == last.function && first.block <= last.block).then_some(Run::Blocks {
        first,
        skipped: skipped as u32,
        last: last.block,
        until,
    })
}
