//! The options of LLVM itself, which clang, rustc and lld all pass on.

use crate::{Pgo, Placement, Stage};

/// With exact counts, LLVM by default inlines a hot call only if it can foresee a saving. The second
/// option counts more calls as hot.
const EAGER_INLINING: [&str; 2] =
    ["-inline-enable-cost-benefit-analysis=false", "-profile-summary-cutoff-hot=999000"];
/// These spare work on a program that runs once. Counters go in before the main inliner runs, so
/// only a call that now reaches a library's copy of an inline function goes uncounted.
const QUICK_CODE: [&str; 2] = ["-inline-threshold=0", "-fast-isel"];
/// This finds a function's samples again after an edit has moved its lines.
const STALE_SAMPLES: &str = "-salvage-stale-profile";
/// A branch lets the processor run ahead where a conditional move would make it wait for a load.
/// LLVM has a pass that weighs the two, and leaves it off for x86.
const GUIDED_SELECTS: &str = "-disable-select-optimize=false";
const BLOCK_COUNTS: &str = "-pgo-analysis-map=func-entry-count,bb-freq,br-prob";

/// The options that shape the optimized bitcode. Under LTO the link needs them too.
pub(crate) fn optimizer_options(stage: &Stage) -> Vec<String> {
    let mut options = Vec::new();
    match stage.pgo {
        Pgo::Instrument(_) => options.extend(QUICK_CODE),
        Pgo::UseSamples(_) => options.push(STALE_SAMPLES),
        Pgo::Off | Pgo::Use(_) => {}
    }
    if stage.tuning.eager_inlining && matches!(stage.pgo, Pgo::Use(_) | Pgo::UseSamples(_)) {
        options.extend(EAGER_INLINING);
    }
    options.into_iter().map(String::from).collect()
}

/// The options that only the code generator reads.
pub(crate) fn code_generator_options(stage: &Stage) -> Vec<String> {
    let mut options = match &stage.placement {
        Placement::LaidOut(layout) => layout.llvm_options.clone(),
        Placement::Mapped if stage.tuning.block_counts => vec![BLOCK_COUNTS.into()],
        _ => Vec::new(),
    };
    options.extend(stage.tuning.guided_selects.then(|| GUIDED_SELECTS.into()));
    options
}
