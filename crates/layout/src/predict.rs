//! Estimates what a layout saves, by replaying a trace through a model of the instruction cache.

use crate::assemble::{Extent, assemble, original};
use crate::graph::PerBlock;
use crate::{EdgeKind, Encoding, Layout, Program, Run, Trace};

const LINE_BYTES: u64 = 64;
const SETS: usize = 64;
const WAYS: usize = 8;
/// Keeps lines of fixed code apart from those that move.
const FIXED: u32 = 1 << 31;

/// The cost of fetching a program's instructions, before and after a layout.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// With the blocks where they were.
    pub before: Cost,
    /// With the layout.
    pub after: Cost,
    /// The bytes of code that ran while misses were counted.
    pub fetched_bytes: u64,
}

/// The cost of one arrangement of the code.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// Misses over the trace, in a 32 KiB, 8-way cache with 64-byte lines.
    pub cache_misses: u64,
    /// The weight of the calls, and of the branch edges that do not fall through.
    pub taken_branches: u64,
}

/// Compares `layout` with the original order.
pub fn predict(
    program: &Program,
    layout: &Layout,
    trace: &Trace,
    encoding: Encoding,
) -> Prediction {
    let cost = |extents: &PerBlock<Extent>| Cost {
        cache_misses: misses(trace, extents),
        taken_branches: taken(program, extents),
    };
    let old = original(program);
    let (before, after) = rayon::join(|| cost(&old), || cost(&assemble(program, layout, encoding)));
    let sizes: Vec<u64> = trace
        .runs
        .iter()
        .map(|run| pieces(run, &old).map(|(_, size)| u64::from(size)).sum())
        .collect();
    Prediction {
        before,
        after,
        fetched_bytes: trace
            .paths
            .iter()
            .flat_map(|path| split(path).1)
            .map(|&run| sizes[run as usize])
            .sum(),
    }
}

fn taken(program: &Program, extents: &PerBlock<Extent>) -> u64 {
    let is_taken = |(source, edge): &(_, &crate::Edge)| match edge.kind {
        EdgeKind::Branch => extents[*source].next != Some(edge.target.block),
        EdgeKind::Call => true,
        EdgeKind::Return => false,
    };
    program.edges().filter(is_taken).fold(0, |total, (_, edge)| edge.weight.saturating_add(total))
}

/// The address and size of each block's share of a run.
fn pieces<'a>(run: &Run, extents: &'a PerBlock<Extent>) -> impl Iterator<Item = (u64, u32)> + 'a {
    let (blocks, skipped, until, fixed) = match *run {
        Run::Blocks { first, skipped, last, until } => {
            (extents.run(first, last), skipped, until, None)
        }
        Run::Fixed { start, size } => (&[][..], 0, None, Some((start.into(), size))),
    };
    let shares = blocks.iter().enumerate().map(move |(position, block)| {
        let start = if position == 0 { skipped } else { 0 };
        let end = until
            .filter(|_| position + 1 == blocks.len())
            .map_or(block.size, |until| until.min(block.size));
        (block.address.wrapping_add(start.into()), end.saturating_sub(start))
    });
    shares.chain(fixed)
}

/// The lines that each run touches are `lines[starts[run]..starts[run + 1]]`.
fn lines_of_runs(trace: &Trace, extents: &PerBlock<Extent>) -> (Vec<usize>, Vec<u32>) {
    let (mut starts, mut lines) = (vec![0], Vec::new());
    for run in &trace.runs {
        let (space, mut previous) =
            (if matches!(run, Run::Fixed { .. }) { FIXED } else { 0 }, None);
        for (address, size) in pieces(run, extents).filter(|&(_, size)| size > 0) {
            let touched = (address / LINE_BYTES
                ..=address.saturating_add(u64::from(size) - 1) / LINE_BYTES)
                .take(SETS * WAYS);
            lines.extend(
                touched
                    .map(|line| line as u32 & !FIXED | space)
                    .filter(|&line| previous.replace(line) != Some(line)),
            );
        }
        starts.push(lines.len());
    }
    (starts, lines)
}

fn misses(trace: &Trace, extents: &PerBlock<Extent>) -> u64 {
    let (starts, lines) = lines_of_runs(trace, extents);
    let mut sets = [[u32::MAX; WAYS]; SETS];
    let mut replay = |runs: &[u32]| {
        let mut misses = 0;
        for &line in
            runs.iter().flat_map(|&run| &lines[starts[run as usize]..starts[run as usize + 1]])
        {
            // Each set is ordered from the most recently used.
            let mut displaced = line;
            let is_hit = sets[line as usize % SETS].iter_mut().any(|way| {
                std::mem::swap(way, &mut displaced);
                displaced == line
            });
            misses += u64::from(!is_hit);
        }
        misses
    };
    let of_path = |(warm_up, measured)| {
        replay(warm_up);
        replay(measured)
    };
    trace.paths.iter().map(|path| split(path)).map(of_path).sum()
}

/// The cache holds another path's lines when a path starts, so its first part only warms it up.
fn split(path: &[u32]) -> (&[u32], &[u32]) {
    path.split_at(path.len() * 2 / 3)
}
