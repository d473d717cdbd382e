//! Estimates what a layout saves, by replaying a trace through a model of the instruction cache.

use std::ops::Range;

use crate::assemble::{Extent, assemble, original};
use crate::ids::{BlockId, IdVec, RunId};
use crate::per_block::PerBlock;
use crate::{EdgeKind, Encoding, Layout, Program, Run, Trace};

const LINE_BYTES: u64 = 64;
const SETS: usize = 64;
const WAYS: usize = 8;
/// This bit of a line's number keeps fixed code apart from the code that moves.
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
        cache_misses: misses_of_paths(trace, extents).iter().sum(),
        taken_branches: taken_branches(program, extents),
    };
    let old = original(program);
    let (before, after) = rayon::join(|| cost(&old), || cost(&assemble(program, layout, encoding)));
    let size_of = |run| spans(run, &old).map(|span| u64::from(span.size)).sum();
    let sizes: IdVec<RunId, u64> = trace.runs.iter().map(size_of).collect();
    let measured = trace.paths.iter().flat_map(|path| &path[warm_up_length(path)..]);
    Prediction { before, after, fetched_bytes: measured.map(|&run| sizes[RunId(run)]).sum() }
}

pub(crate) fn taken_branches(program: &Program, extents: &PerBlock<Extent>) -> u64 {
    let mut total = 0u64;
    for (source, edge) in program.edges() {
        let is_taken = match edge.kind {
            EdgeKind::Branch => extents[source].next != Some(edge.target_id()),
            EdgeKind::Call => true,
            EdgeKind::Return => false,
        };
        if is_taken {
            total = total.saturating_add(edge.weight);
        }
    }
    total
}

/// Consecutive bytes of code.
struct Span {
    address: u64,
    size: u32,
}

/// The bytes that a run executes, block by block.
fn spans<'a>(run: &Run, extents: &'a PerBlock<Extent>) -> impl Iterator<Item = Span> + 'a {
    let (blocks, skipped, until, fixed) = match *run {
        Run::Blocks { first, skipped, last, until } => {
            (extents.range(first, BlockId(last)), skipped, until, None)
        }
        Run::Fixed { start, size } => {
            (&[][..], 0, None, Some(Span { address: start.into(), size }))
        }
    };
    let of_blocks = blocks.iter().enumerate().map(move |(position, block)| {
        let start = if position == 0 { skipped } else { 0 };
        let end = match until {
            Some(until) if position + 1 == blocks.len() => until.min(block.size),
            _ => block.size,
        };
        Span { address: block.address.wrapping_add(start.into()), size: end.saturating_sub(start) }
    });
    of_blocks.chain(fixed)
}

/// The cache lines that each run touches, in order.
struct RunLines {
    ranges: IdVec<RunId, Range<usize>>,
    lines: Vec<u32>,
}

impl RunLines {
    fn new(trace: &Trace, extents: &PerBlock<Extent>) -> Self {
        let mut ranges = IdVec::default();
        let mut lines = Vec::new();
        for run in &trace.runs {
            let start = lines.len();
            let space = if matches!(run, Run::Fixed { .. }) { FIXED } else { 0 };
            for Span { address, size } in spans(run, extents).filter(|span| span.size > 0) {
                let last = address.saturating_add(u64::from(size) - 1) / LINE_BYTES;
                for line in (address / LINE_BYTES..=last).take(SETS * WAYS) {
                    let line = line as u32 & !FIXED | space;
                    if lines[start..].last() != Some(&line) {
                        lines.push(line);
                    }
                }
            }
            ranges.push(start..lines.len());
        }
        Self { ranges, lines }
    }

    fn of(&self, run: RunId) -> &[u32] {
        &self.lines[self.ranges[run].clone()]
    }
}

/// A set-associative LRU cache. Each set starts with its most recently used line.
struct Cache([[u32; WAYS]; SETS]);

impl Cache {
    /// Returns whether the line was in the cache.
    #[inline]
    fn access(&mut self, line: u32) -> bool {
        let mut displaced = line;
        for way in &mut self.0[line as usize % SETS] {
            std::mem::swap(way, &mut displaced);
            if displaced == line {
                return true;
            }
        }
        false
    }

    /// Returns the number of misses.
    fn replay(&mut self, runs: &[u32], lines: &RunLines) -> u64 {
        let mut misses = 0;
        for &run in runs {
            for &line in lines.of(RunId(run)) {
                misses += u64::from(!self.access(line));
            }
        }
        misses
    }
}

pub(crate) fn misses_of_paths(trace: &Trace, extents: &PerBlock<Extent>) -> Vec<u64> {
    let lines = RunLines::new(trace, extents);
    let mut cache = Cache([[u32::MAX; WAYS]; SETS]);
    let misses = |path: &Vec<u32>| {
        let (warm_up, measured) = path.split_at(warm_up_length(path));
        cache.replay(warm_up, &lines);
        cache.replay(measured, &lines)
    };
    trace.paths.iter().map(misses).collect()
}

/// The cache holds another path's lines when a path starts, so its first part only warms it up.
fn warm_up_length(path: &[u32]) -> usize {
    path.len() * 2 / 3
}
