//! When each block runs. A trace is cut into windows that each fill much of the cache, so a line
//! costs about one miss for each window that touches it.

use crate::graph::PerBlock;
use crate::{Run, Trace};

/// Executed bytes, which with the unused parts of their lines fill most of a 32 KiB cache.
const WINDOW_BYTES: u64 = 16 << 10;
/// Bounds the time and memory of everything that compares usage.
const MOST_WINDOWS: usize = 2048;
const MOST_BYTES: usize = 16 << 20;

/// A set of windows for each of many things.
pub(super) struct Usage {
    pub(super) words: usize,
    bits: Vec<u64>,
}

impl Usage {
    pub(super) fn empty(rows: usize, words: usize) -> Self {
        Self { words, bits: vec![0; rows * words] }
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.words..][..self.words]
    }

    pub(super) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.bits[row * self.words..][..self.words]
    }

    /// The windows of the blocks that `rows` numbers, and how many steps of the trace they cover.
    pub(super) fn of_blocks(
        trace: &Trace,
        rows: &PerBlock<Option<u32>>,
        sizes: &[u32],
    ) -> (Self, usize) {
        let mut usage = Self::empty(
            sizes.len(),
            (MOST_BYTES / 8 / sizes.len().max(1)).clamp(2, MOST_WINDOWS / 64),
        );
        let windows = usage.words * 64;
        // Code that fits the cache never fills a window, so its windows end with time.
        let longest = (trace.steps() / (windows / 4)).max(1024);
        let mut last_window = vec![usize::MAX; trace.runs.len()];
        let (mut window, mut filled, mut window_start, mut steps) = (0, 0, 0, 0);
        for &run in scattered(&trace.paths).flatten() {
            steps += 1;
            if std::mem::replace(&mut last_window[run as usize], window) != window {
                filled += match trace.runs[run as usize] {
                    Run::Fixed { size, .. } => size.into(),
                    Run::Blocks { first, last, .. } => {
                        let rows = rows.run(first, last).iter().flatten().map(|&row| row as usize);
                        rows.filter(|&row| usage.insert(row, window))
                            .map(|row| u64::from(sizes[row]))
                            .sum::<u64>()
                    }
                };
            }
            if filled >= WINDOW_BYTES || steps - window_start >= longest {
                (window, filled, window_start) = (window + 1, 0, steps);
                if window == windows {
                    break;
                }
            }
        }
        (usage, steps)
    }

    /// Returns whether the window is new to the row.
    fn insert(&mut self, row: usize, window: usize) -> bool {
        let (word, bit) = (&mut self.row_mut(row)[window / 64], 1 << (window % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

/// An order in which any prefix is spread over the whole recording, in stretches of a few paths.
fn scattered<T>(paths: &[T]) -> impl Iterator<Item = &T> {
    let mut stretches: Vec<_> = (0u32..).zip(paths.chunks(4)).collect();
    stretches.sort_by_key(|(position, _)| position.reverse_bits());
    stretches.into_iter().flat_map(|(_, stretch)| stretch)
}

#[inline]
pub(super) fn count(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

#[inline]
pub(super) fn shared(one: &[u64], other: &[u64]) -> u32 {
    one.iter().zip(other).map(|(one, other)| (one & other).count_ones()).sum()
}

#[inline]
pub(super) fn include(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}
