//! Decides where the compiler can be asked to duplicate code.

use updraft_layout::{BlockRef, repeat_tails};
use updraft_layout_formats::CcVersion;

use super::earlier::ClonePaths;
use crate::plan::Plan;
use crate::sequences::constraints;
use crate::target::Target;
use crate::{Options, Report};

/// This is for x86, since AArch64 has jump tables that cannot be copied. `kept` has the paths of each
/// function that stays as it was in an earlier layout.
pub(super) fn duplicate(
    plan: &mut Plan<'_>,
    kept: &[Option<ClonePaths>],
    options: &Options,
    report: &mut Report,
) {
    // Hashes and prefetches describe the original blocks.
    let needs_originals =
        options.write_hashes || options.write_counts || !options.prefetches.is_empty();
    if needs_originals || Target::of(plan.binary, options).version == CcVersion::V0 {
        return;
    }
    let map = plan.binary.block_map();
    let pinned: Vec<_> =
        plan.graphs.origins.iter().map(|&origin| constraints(map, origin).pinned).collect();
    let is_free: Vec<_> = (0..pinned.len()).map(|function| plan.may_clone_in(function)).collect();
    let may_clone = |it: BlockRef| {
        let function = it.function as usize;
        is_free[function] && pinned[function].binary_search(&it.block).is_err()
    };
    let given = |function: u32| kept[function as usize].clone();
    plan.cloned = repeat_tails(&mut plan.graphs.program, &mut plan.layout, may_clone, given);
    if let Some(forecast) = &mut report.forecast {
        let saved: f64 = plan.cloned.iter().flatten().map(|path| path.gain).sum();
        forecast.taken_branches -= saved / forecast.branches_before.max(1) as f64;
    }
}
