//! The pipeline: samples, graphs, layout, directives.

use std::path::PathBuf;

use updraft_binary::Binary;
use updraft_samples::{ReadOptions, Samples};

use crate::error::Failure;
use crate::graphs::Graphs;
use crate::{CcProfile, CcVersion, Error, LdProfile, Options, Preset, Report, best, directives};

const OLDEST_LLVM: u32 = 14;
const NEWEST_LLVM: u32 = 22;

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
    /// Code generator options, for `-mllvm`, that make the rebuild a little faster still. The
    /// profiles are valid without them.
    pub llvm_options: Vec<&'static str>,
    /// What went in, and what came of it.
    pub report: Report,
}

impl Profiles {
    /// The cc profile in the encoding that its LLVM reads.
    pub fn cc_text(&self) -> Vec<u8> {
        self.cc.to_text(CcVersion::for_llvm(self.llvm_major))
    }
}

/// Lays `binary` out from its recordings. `progress` gets the phase and its share done, from any thread.
pub fn generate(
    binary: &Binary,
    recordings: &[PathBuf],
    options: &Options,
    progress: &(dyn Fn(Phase, f64) + Sync),
) -> Result<Profiles, Error> {
    binary.require_block_map()?;
    let llvm_major = options.llvm_major.or(binary.llvm_major()).unwrap_or(NEWEST_LLVM);
    if options.llvm_major.is_some() && llvm_major < OLDEST_LLVM {
        return Err(Failure::OldLlvm(llvm_major).into());
    }
    let mut read_options = ReadOptions::default();
    read_options.identify = options.identify.clone();
    if matches!(options.preset, Preset::Best) {
        read_options.path_budget = best::PATH_BUDGET;
    }
    let mut samples = updraft_samples::read(binary, recordings, &read_options, &|share| {
        progress(Phase::Reading, share)
    })?;

    progress(Phase::Graphs, 0.0);
    let mut report = Report::default();
    let graphs = best::build_graphs(binary, &mut samples.counts, options, &mut report)?;
    progress(Phase::Layout, 0.0);
    let (layout, llvm_options) = match &options.preset {
        Preset::Best => best::lay_out(binary, &graphs, &mut samples, &mut report),
        Preset::Propeller(params) => {
            (updraft_layout::ext_tsp(&graphs.program, params).0, Vec::new())
        }
    };
    if layout.clusters.is_empty() {
        return Err(explain_empty(binary, &samples, &graphs).into());
    }
    let (cc, ld) = directives::write(binary, &graphs, &layout);
    report.describe(binary, samples, &graphs, &layout, llvm_major);
    progress(Phase::Layout, 1.0);
    Ok(Profiles { cc, ld, llvm_major, llvm_options, report })
}

fn explain_empty(binary: &Binary, samples: &Samples, graphs: &Graphs) -> Failure {
    let (read, mapped) = (&samples.stats, &graphs.stats);
    let own = samples.counts.own_branches().saturating_add(samples.counts.own_hits());
    let stages = format!(
        "The recordings have {} samples, {} of them in processes that ran it. {own} branches or hits fall in its code, \
         in {} functions with a block map, of which {} can be named in a profile",
        read.samples,
        read.matched_samples,
        mapped.sampled_functions,
        graphs.origins.len()
    );
    let advice = if own == 0 {
        format!(
            "Record a longer run that exercises it. The binaries in the recording are {}",
            samples.binaries_present()
        )
    } else if mapped.sampled_functions == 0 {
        "Build the code that runs with -fbasic-block-address-map too".to_owned()
    } else if graphs.origins.is_empty() {
        "Keep its symbols, and build with -funique-internal-linkage-names".to_owned()
    } else {
        "Record a longer run".to_owned()
    };
    Failure::Empty { binary: binary.path().to_owned(), stages, advice }
}
