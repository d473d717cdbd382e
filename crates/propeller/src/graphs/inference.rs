//! Infers straight runs from branches that were sampled one at a time.

use std::collections::BTreeMap;

use updraft_binary::{Binary, BlockId, Machine};
use updraft_samples::Counts;

const AARCH64_INSTRUCTION: u64 = 4;

#[derive(Default)]
struct Flow {
    /// Taken branches in, less taken branches out.
    balance: i128,
    /// How often the block's last instruction was seen to run on.
    measured: Option<u64>,
}

/// Gives each run's first block, last block and weight.
pub(super) fn runs(binary: &Binary, counts: &Counts) -> Vec<(BlockId, BlockId, u64)> {
    let map = binary.block_map();
    let mut flows = BTreeMap::<BlockId, Flow>::new();
    for (&(from, to), &count) in &counts.isolated_branches {
        let (source, target) =
            (from.and_then(|it| map.source_block(it)), to.and_then(|it| map.target_block(it)));
        for (block, sign) in [(source, -1), (target, 1)] {
            if let Some(block) = block {
                flows.entry(block).or_default().balance += sign * i128::from(count);
            }
        }
    }
    // Elsewhere, an address alone does not tell whether its instruction ends the block.
    if binary.machine() == Machine::AArch64 {
        let taken = counts.isolated_branches.keys().filter_map(|&(from, _)| Some((from?, 0)));
        for (address, count) in
            taken.chain(counts.untaken_branches.iter().map(|(&at, &count)| (at, count)))
        {
            let ended = map
                .source_block(address)
                .filter(|&it| map[it].end().0 - address.0 == AARCH64_INSTRUCTION);
            if let Some(block) = ended {
                flows.entry(block).or_default().measured = Some(count);
            }
        }
    }

    let runs_on =
        |block: u32| !map[BlockId(block)].ends_range && map[BlockId(block)].flags.falls_through();
    let (mut runs, mut carried, mut flows) = (Vec::new(), 0, flows.into_iter().peekable());
    while let Some((block, flow)) = flows.next() {
        let estimate = flow.balance + i128::from(std::mem::take(&mut carried));
        let weight = flow.measured.unwrap_or(estimate.clamp(0, u64::MAX.into()) as u64);
        if weight > 0 && runs_on(block.0) {
            let reached =
                flows.peek().map(|(next, _)| *next).filter(|next| (block.0..next.0).all(runs_on));
            carried = if reached.is_some() { weight } else { 0 };
            runs.push((block, reached.unwrap_or(BlockId(block.0 + 1)), weight));
        }
    }
    runs
}
