//! How much each count would differ in another recording of the same work.

use crate::ids::BlockId;
use crate::per_block::PerBlock;
use crate::{BlockRef, Program, Run, Trace};

/// For each block, the variance of its counts divided by their size.
///
/// That is 1 for independent observations. But a path that meets a loop counts it many times over,
/// so it is the number of times that a path usually repeats the block.
#[derive(Debug, Clone)]
pub struct Spread(PerBlock<f64>);

impl Spread {
    /// `trace` has recorded paths, or none if the recording is without them. `unit` is the weight
    /// that one observation has in the program's counts.
    pub fn new(program: &Program, trace: &Trace, unit: f64) -> Self {
        // The sum over all paths of the block's count, and of that count's square.
        let mut sums = PerBlock::new(program, [0.0, 0.0]);
        let mut in_path = PerBlock::new(program, (usize::MAX, 0.0));
        for (number, path) in trace.paths.iter().enumerate() {
            for &run in path {
                let Run::Blocks { first, skipped, last, .. } = trace.runs[run as usize] else {
                    continue;
                };
                // A run that resumes after a call is in a block that has been counted.
                for block in first.block + u32::from(skipped > 0)..=last {
                    let block = BlockRef::new(first.function_id(), BlockId(block));
                    let (latest, count) = in_path[block];
                    let count = if latest == number { count } else { 0.0 };
                    in_path[block] = (number, count + 1.0);
                    let [sum, squares] = sums[block];
                    sums[block] = [sum + 1.0, squares + 2.0 * count + 1.0];
                }
            }
        }
        Self(sums.map(|[sum, squares]: [f64; 2]| unit * (squares / sum.max(1.0)).max(1.0)))
    }

    /// The variance of a `count` of `block`, or of one of its edges.
    pub(super) fn variance(&self, block: BlockRef, count: f64) -> f64 {
        self.0[block] * count
    }
}
