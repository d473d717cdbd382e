//! The default preset: layout by what runs together, and a forecast of its effect.

mod earlier;
mod evidence;
mod paths;
mod tails;

use updraft_binary::Machine;
use updraft_layout::{Encoding, Layout, Program, Spread, Trace, by_locality, predict};

use crate::plan::Plan;
use crate::report::Kept;
use crate::{Forecast, Options, Report};
use earlier::ClonePaths;
pub(crate) use earlier::EarlierProfiles;
pub use earlier::keep_close_to;
pub(crate) use evidence::Evidence;
pub(crate) use paths::are_useful;

/// This many branches are kept as paths, which is enough to fill the layout's windows.
pub(crate) const PATH_BUDGET: u64 = 3_000_000;
/// A trace of fewer branches per hot block leaves most warm blocks out, so a random walk does better.
const LEAST_STEPS_PER_BLOCK: usize = 16;
const WALKED_STEPS_PER_BLOCK: usize = 150;
/// A short sample repeats the blocks of a loop too, and without paths it is not known how often.
const UNSEEN_REPEATS: f64 = 4.0;
/// A recorded branch counts for about this many edges, with the fallthroughs before it.
const EDGES_PER_BRANCH: f64 = 2.0;
const BYTES_PER_INSTRUCTION: f64 = 4.0;

/// Alignment padding takes cache space. The first option packs functions, and the others loops.
const X86_PACKING: [&str; 3] = [
    "-align-all-functions=1",
    "-x86-experimental-pref-innermost-loop-alignment=0",
    "-max-bytes-for-alignment=1",
];

/// Gives the plan its layout, its clones and the code generator options that suit them.
pub(crate) fn lay_out(
    plan: &mut Plan<'_>,
    evidence: Evidence,
    options: &Options,
    report: &mut Report,
) {
    let Evidence { mut trace, observations, unmoved_branches: unmoved, is_inferred } = evidence;
    let program = &plan.graphs.program;
    let earlier = options
        .earlier
        .as_ref()
        .map(|it| (it.restate(plan.binary, &plan.graphs), spread(program, &trace, observations)));
    let blocks = program.functions.iter().flat_map(|function| &function.blocks);
    let hot_blocks = blocks.filter(|it| it.frequency > 0).count();
    let is_from_paths =
        trace.paths.len() >= 16 && trace.steps() >= LEAST_STEPS_PER_BLOCK * hot_blocks;
    if !is_from_paths {
        let steps = (WALKED_STEPS_PER_BLOCK * hot_blocks).clamp(200_000, 2_000_000);
        trace = Trace::random_walk(program, steps, 1);
    }
    let held_out = hold_out(&mut trace);

    let is_x86 = matches!(plan.binary.machine(), Machine::X86_64 | Machine::I386);
    let aligned = if is_x86 { Encoding::X86 } else { Encoding::AARCH64 };
    let mut layout = by_locality(program, &trace, aligned);
    let mut kept_clones = vec![None; program.functions.len()];
    if let Some(((earlier, clones), spread)) = earlier {
        if let Some(steadied) = earlier.steady(program, &layout, &spread, &held_out, aligned) {
            layout = steadied.layout;
            let kept = clones.into_iter().zip(steadied.is_kept);
            kept_clones = kept.map(|(paths, is_kept)| is_kept.then_some(paths)).collect();
        }
        report.kept = Some(count_kept(&layout, &kept_clones));
    }

    let forecast = |encoding| {
        let cost = predict(program, &layout, &held_out, encoding);
        let ratio = |after: u64, before: u64| after.max(1) as f64 / before.max(1) as f64;
        Forecast {
            cache_misses: ratio(cost.after.cache_misses, cost.before.cache_misses),
            taken_branches: ratio(
                cost.after.taken_branches.saturating_add(unmoved),
                cost.before.taken_branches.saturating_add(unmoved),
            ),
            miss_rate: 1000.0 * BYTES_PER_INSTRUCTION * cost.before.cache_misses as f64
                / cost.fetched_bytes.max(1) as f64,
            is_from_paths,
            lacks_samples: false,
            branches_before: cost.before.taken_branches.saturating_add(unmoved),
        }
    };
    // Where the cache is no problem, tight loops are better off with the compiler's alignment.
    let mut packed = aligned;
    packed.function_alignment = 2;
    let if_packed = is_x86.then(|| forecast(packed)).filter(Forecast::is_fetch_bound);
    report.forecast = Some(if_packed.unwrap_or_else(|| forecast(aligned)));
    plan.llvm_options = if if_packed.is_some() { X86_PACKING.to_vec() } else { Vec::new() };
    plan.layout = layout;
    // Counts inferred from timer samples are too rough to spend cache space on.
    if is_x86 && !is_inferred {
        tails::duplicate(plan, &kept_clones, options, report);
    }
}

/// The noise of counts that rest on so many `observations`, of which `trace` has a share.
fn spread(program: &Program, trace: &Trace, observations: u64) -> Spread {
    let weight: f64 = program.edges().map(|(_, edge)| edge.weight as f64).sum();
    let unit = (weight / (EDGES_PER_BRANCH * observations.max(1) as f64)).max(1.0);
    Spread::new(program, trace, if trace.paths.is_empty() { UNSEEN_REPEATS * unit } else { unit })
}

fn count_kept(layout: &Layout, kept_clones: &[Option<ClonePaths>]) -> Kept {
    let placed = || layout.blocks().filter(|it| it.block == 0);
    let functions = placed().filter(|it| kept_clones[it.function as usize].is_some()).count();
    Kept { functions: functions as u64, fresh_functions: (placed().count() - functions) as u64 }
}

/// Holds out a fifth of the paths for the prediction. It would be too optimistic on the paths that the
/// layout was made from.
fn hold_out(trace: &mut Trace) -> Trace {
    let group_length = (trace.paths.len() / 40).clamp(1, 16);
    let mut positions = 0..;
    let mut held_out = Trace::default();
    held_out.paths = trace
        .paths
        .extract_if(.., |_| positions.next().is_some_and(|it| it / group_length % 5 == 2))
        .collect();
    held_out.runs.clone_from(&trace.runs);
    held_out
}
