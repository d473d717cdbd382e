//! Reads the samples, builds graphs, lays them out, and describes the result in profiles.

use std::path::PathBuf;

use updraft_binary::{Binary, Lack};
use updraft_layout::{clone_paths, ext_tsp};
use updraft_layout_formats::{CcProfile, CcVersion, LdProfile};
use updraft_samples::{ReadOptions, Samples};

use crate::best::Evidence;
use crate::error::Failure;
use crate::graphs::{Graphs, build_graphs};
use crate::plan::Plan;
use crate::target::Target;
use crate::{
    Error, Options, Preset, Report, Statistics, best, directives, prefetch, safety, sequences,
};

/// The stages of [`generate`], in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Counting the recordings' samples.
    Reading,
    /// Mapping the counts to blocks and edges.
    Graphs,
    /// Ordering blocks and functions.
    Layout,
}

/// A layout, ready for the compiler and the linker.
#[derive(Debug)]
#[non_exhaustive]
pub struct Profiles {
    /// For the compiler.
    pub cc: CcProfile,
    /// For the linker.
    pub ld: LdProfile,
    /// The LLVM that they are meant for.
    pub llvm_major: u32,
    /// The encoding of the cc profile.
    pub cc_version: CcVersion,
    /// Code generator options, for `-mllvm`, that make the rebuild a little faster still. The
    /// profiles are valid without them.
    pub llvm_options: Vec<&'static str>,
    /// What went in, and what came of it.
    pub report: Report,
    /// More figures, if [`Options::statistics`] asked for them.
    pub statistics: Option<Statistics>,
}

impl Profiles {
    /// The cc profile in the encoding that its LLVM reads.
    pub fn cc_text(&self) -> Vec<u8> {
        self.cc.to_text(self.cc_version)
    }
}

/// Lays `binary` out from its recordings. `progress` gets the phase and its share done, from any thread.
pub fn generate(
    binary: &Binary,
    recordings: &[PathBuf],
    options: &Options,
    progress: &(dyn Fn(Phase, f64) + Sync),
) -> Result<Profiles, Error> {
    generate_with_plan(binary, recordings, options, progress).map(|(profiles, _)| profiles)
}

/// Like [`generate`], but also returns the plan that the profiles describe.
pub fn generate_with_plan<'a>(
    binary: &'a Binary,
    recordings: &[PathBuf],
    options: &Options,
    progress: &(dyn Fn(Phase, f64) + Sync),
) -> Result<(Profiles, Plan<'a>), Error> {
    binary.require_block_map()?;
    let mut report = Report::default();
    if !binary.has_code() {
        let warning = "this is a debug file with no code, and its program is not beside it. The \
                       layout will be worse than the program's own (give the file that ran)";
        report.warnings.push(warning.to_owned());
    }
    let target = Target::checked(binary, options, &mut report.warnings)?;
    let reading = |share| progress(Phase::Reading, share);
    let mut samples = updraft_samples::read(binary, recordings, &read_options(options), &reading)?;
    report.coverage = Some(samples.coverage());
    progress(Phase::Graphs, 0.0);
    let graphs = build_graphs(binary, &mut samples.counts, options, &mut report)?;
    progress(Phase::Layout, 0.0);
    let plan = lay_out(binary, graphs, &mut samples, options, &mut report)?;
    let finished = finish(plan, samples, options, target, report)?;
    progress(Phase::Layout, 1.0);
    Ok(finished)
}

/// Makes a layout safe, and describes it in profiles.
pub(crate) fn finish<'a>(
    mut plan: Plan<'a>,
    samples: Samples,
    options: &Options,
    target: Target,
    mut report: Report,
) -> Result<(Profiles, Plan<'a>), Error> {
    let binary = plan.binary;
    safety::guard(&mut plan, options, target, &mut report)?;
    let (mut functions, ld) = directives::describe(&plan);
    let lost = prefetch::add(&mut functions, &options.prefetches, binary, &plan.graphs, target);
    if lost > 0 {
        report.warnings.push(format!(
            "prefetches dropped because an end is in no block that a profile can name: {lost}"
        ));
    }
    plan.functions = functions;
    let cc = directives::assemble(&plan, options, target);
    if cc.functions.is_empty() {
        return Err(explain_empty(binary, &samples, &plan.graphs).into());
    }
    let statistics = options.statistics.then(|| Statistics::gather(&plan, &samples)).transpose()?;
    let Target { llvm_major, version: cc_version } = target;
    if !plan.layout.clusters.is_empty() || samples.stats.files > 0 {
        report.describe(binary, samples, &plan.graphs, &plan.layout, llvm_major, options);
    }
    let llvm_options = plan.llvm_options.clone();
    Ok((Profiles { cc, ld, llvm_major, cc_version, llvm_options, report, statistics }, plan))
}

pub(crate) fn read_options(options: &Options) -> ReadOptions {
    let mut read_options = ReadOptions::default();
    read_options.identify = options.identify.clone();
    read_options.event = options.event.clone();
    read_options.accept = options.accept;
    read_options.as_recorded = matches!(options.preset, Preset::Propeller(_));
    read_options.path_budget = match options.preset {
        Preset::Best => best::PATH_BUDGET,
        _ if options.cloning.is_some() => sequences::PATH_BUDGET,
        _ => 0,
    };
    read_options
}

fn lay_out<'a>(
    binary: &'a Binary,
    graphs: Graphs,
    samples: &mut Samples,
    options: &Options,
    report: &mut Report,
) -> Result<Plan<'a>, Error> {
    let mut plan = Plan::new(binary, graphs, &samples.counts)?;
    match &options.preset {
        // Prefetches need no recording.
        _ if samples.stats.files == 0 => {}
        Preset::Best => {
            let evidence = Evidence::recorded(binary, &plan.graphs, samples);
            best::lay_out(&mut plan, evidence, options, report);
        }
        Preset::Propeller(params) => {
            if let Some(cloning) = &options.cloning {
                let paths = std::mem::take(&mut samples.paths);
                if paths.as_slice().is_empty() {
                    report
                        .warnings
                        .push("nothing was cloned, because that needs branch stacks".into());
                }
                let mut profiles = sequences::profiles(binary.block_map(), &plan.graphs, &paths);
                drop(paths);
                for (function, profile) in profiles.iter_mut().enumerate() {
                    if !plan.may_clone_in(function) {
                        profile.sequences.clear();
                    }
                }
                plan.cloned = clone_paths(&mut plan.graphs.program, &profiles, params, cloning);
            }
            (plan.layout, plan.merges) = ext_tsp(&plan.graphs.program, params);
            plan.params = params.clone();
        }
    }
    Ok(plan)
}

fn explain_empty(binary: &Binary, samples: &Samples, graphs: &Graphs) -> Failure {
    let read = &samples.stats;
    let mapped = &graphs.stats;
    let own = samples.counts.own_branches().saturating_add(samples.counts.own_hits());
    let stages = format!(
        "The recordings have {} samples, {} of them in processes that ran it. {own} branches or hits fall in its code, \
         in {} functions with a block map, of which {} can be named in a profile",
        read.samples,
        read.matched_samples,
        mapped.sampled_functions,
        graphs.origins.len()
    );
    let advice = if read.files == 0 {
        "Give a recording, or prefetches within its blocks for LLVM 22 or newer".to_owned()
    } else if own == 0 {
        format!(
            "Record a longer run that exercises it. The binaries in the recording are {}",
            samples.binaries_present()
        )
    } else if mapped.sampled_functions == 0 {
        format!("The code that runs has no block map. {}", binary.remedy(Lack::BlockMap))
    } else if mapped.functions_in_other_sections == mapped.sampled_functions {
        "All are outside .text. Take out their section attributes, or in Google's options message \
         set filter_non_text_functions: false"
            .to_owned()
    } else if graphs.origins.is_empty() {
        format!("Keep its symbols. {}", binary.remedy(Lack::UniqueNames))
    } else {
        "Record a longer run".to_owned()
    };
    Failure::Empty { binary: binary.path().to_owned(), stages, advice }
}
