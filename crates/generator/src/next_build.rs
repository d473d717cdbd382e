//! Lays out a build that has never run, from recordings of the one whose profile it was built with.

use std::path::PathBuf;

use updraft_binary::Binary;
use updraft_layout::{BlockRef, Params, Run, ext_tsp};
use updraft_samples::{Counts, Samples};

use crate::best::{self, Evidence};
use crate::carry::{Carried, carry};
use crate::error::Failure;
use crate::generate::{finish, read_options};
use crate::graphs::CompilerCounts;
use crate::plan::Plan;
use crate::target::Target;
use crate::{Error, Options, Outline, Preset, Profiles, Report};

/// If fewer of the recorded source positions are found, the paths are of another program.
const LEAST_FOUND: f64 = 1.0 / 3.0;
/// Beside carried paths, the compiler's counts have this weight. They decide where the paths are silent.
const COMPILERS_WEIGHT: f64 = 1.0 / 16.0;

/// The build that ran, and what is known of its runs.
#[derive(Clone, Copy)]
pub struct Deployed<'a> {
    /// It needs debug information, and no block map.
    pub binary: &'a Binary,
    /// Its recordings.
    pub recordings: &'a [PathBuf],
    /// The largest count that the sample profile of those has in the function of a name.
    pub peak_of: &'a dyn Fn(&[u8]) -> u64,
}

/// Lays out `binary`, which was built with the sample profile of `deployed`, with line tables and
/// with `-pgo-analysis-map`.
///
/// Long recorded paths are carried over to its blocks. Without them, the layout comes from the
/// counts that the compiler has stored. The preset of `options` plays no part.
pub fn generate_for_next_build(
    binary: &Binary,
    deployed: Deployed<'_>,
    options: &Options,
) -> Result<(Profiles, Outline), Error> {
    binary.require_block_map()?;
    let mut options = Options { preset: Preset::Best, ..options.clone() };
    let mut report = Report::default();
    let target = Target::checked(binary, &options, &mut report.warnings)?;
    let functions = binary.block_map().functions().iter();
    let peaks = functions.map(|it| binary.names(it).map(deployed.peak_of).max().unwrap_or(0));
    let (mut counts, mut graphs) = CompilerCounts::read(binary, &Vec::from_iter(peaks), &options)?;

    let reading = read_options(&options);
    let samples = updraft_samples::read(deployed.binary, deployed.recordings, &reading, &|_| {})?;
    let carried = best::are_useful(&samples.paths)
        .then(|| carry(deployed.binary, &samples.paths, binary, &graphs, &counts))
        .transpose()?;
    let found_share = |it: &Carried| it.found as f64 / it.positions.max(1) as f64;
    let carried = carried.filter(|it| found_share(it) >= LEAST_FOUND);
    report.carried_share = carried.as_ref().map(found_share);
    let evidence = carried.map(|carried| blend(carried, &samples, &mut counts));
    counts.fill(&mut graphs);
    if !graphs.program.functions.iter().any(|function| function.has_run()) {
        return Err(Failure::NoCompilerCounts { binary: binary.path().to_owned() }.into());
    }

    let mut plan = Plan::new(binary, graphs, &Counts::default())?;
    if let Some(evidence) = evidence {
        best::lay_out(&mut plan, evidence, &options, &mut report);
    } else {
        // A random walk over the compiler's counts orders code worse than Ext-TSP does.
        options.preset = Preset::Propeller(Params::default());
        (plan.layout, plan.merges) = ext_tsp(&plan.graphs.program, &plan.params);
    }
    let (profiles, plan) = finish(plan, Samples::default(), &options, target, report)?;
    Ok((profiles, Outline::of(plan)))
}

/// Makes `counts` those of the carried paths, with a little of what they were.
fn blend(carried: Carried, samples: &Samples, counts: &mut CompilerCounts) -> Evidence {
    let Carried { mut trace, branches, .. } = carried;
    let observations: usize = samples.paths.as_slice().iter().map(|path| path.runs.len()).sum();
    // A long recording has more branches than are kept as paths, and the compiler has seen them all.
    let all: f64 = samples.counts.branches.values().map(|&count| count as f64).sum();
    let weight = (all / observations as f64).max(1.0);
    for (function, counts) in (0..).zip(&mut counts.0) {
        counts.blocks.iter_mut().for_each(|count| *count *= COMPILERS_WEIGHT);
        for branch in &mut counts.branches {
            let ends = (BlockRef { function, block: branch.source }, branch.target);
            let taken = branches.get(&ends).copied().unwrap_or(0);
            branch.count = COMPILERS_WEIGHT * branch.count + weight * taken as f64;
        }
    }
    for &run in trace.paths.iter().flatten() {
        if let Run::Blocks { first, .. } = trace.runs[run as usize] {
            counts.0[first.function as usize].blocks[first.block as usize] += weight;
        }
    }
    trace.steps_in_counts = (CompilerCounts::UNIT * weight * trace.steps() as f64) as u64;
    Evidence { trace, observations: observations as u64, unmoved_branches: 0, is_inferred: false }
}
