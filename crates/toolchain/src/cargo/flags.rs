//! rustc's flags for each stage.

use super::SampleOptions;
use crate::Capability::{BlockLayout, BlockMap, CompilerProfile, Instrumentation, SampleProfile};
use crate::{Capability, Flags, Pgo, Stage, Toolchain, lld, llvm};

/// The flag that names the cc profile, without the path.
pub(super) const CLUSTERS: &str = "-Cllvm-args=-basic-block-sections=";

/// With `line-tables-only`, rustc leaves out the names and first lines that a profile is keyed by.
pub(super) const LINE_TABLES: &str = "-Cdebuginfo=1";

/// Unlike clang, rustc does not have LLVM infer the counts of the blocks without samples.
const INFERENCE: &str = "-Cllvm-args=-sample-profile-use-profi";

/// rustc with lld.
#[derive(Debug, Clone, Copy)]
pub struct Rust;

impl Toolchain for Rust {
    fn name(&self) -> &str {
        "rustc"
    }

    fn capabilities(&self) -> &[Capability] {
        &[BlockMap, BlockLayout, Instrumentation, CompilerProfile]
    }

    fn flags(&self, stage: &Stage) -> Flags {
        SampleOptions::default().flags(stage)
    }
}

/// One installation of rustc, which may read sample profiles too.
impl Toolchain for SampleOptions {
    fn name(&self) -> &str {
        if self.are_offered() { Rust.name() } else { "this stable rustc" }
    }

    fn capabilities(&self) -> &[Capability] {
        if self.are_offered() {
            &[BlockMap, BlockLayout, Instrumentation, CompilerProfile, SampleProfile]
        } else {
            Rust.capabilities()
        }
    }

    fn flags(&self, stage: &Stage) -> Flags {
        let debug = stage.tuning.line_tables.then(|| LINE_TABLES.to_owned());
        let compile =
            debug.into_iter().chain(optimizer_flags(stage, self)).chain(code_flags(stage));
        Flags { compile: compile.collect(), link: link_flags(stage) }
    }
}

impl Stage {
    /// What rustc needs for each crate.
    pub fn rustc_flags(&self) -> Vec<String> {
        let Flags { compile, link } = Rust.flags(self);
        [compile, link].concat()
    }
}

pub(super) fn code_flags(stage: &Stage) -> Vec<String> {
    let mut flags = Vec::new();
    if stage.is_mapped() {
        flags.push("-Cllvm-args=-basic-block-address-map".into());
    }
    if let Some(layout) = stage.layout() {
        flags.push(format!("{CLUSTERS}{}", layout.cc.display()));
    }
    flags.extend(for_llvm(llvm::code_generator_options(stage)));
    flags
}

fn for_llvm(options: Vec<String>) -> impl Iterator<Item = String> {
    options.into_iter().map(|option| format!("-Cllvm-args={option}"))
}

/// These assume that rustc links through a C compiler, as it does by default.
pub(super) fn link_flags(stage: &Stage) -> Vec<String> {
    let mut flags = lld::through_driver(stage, lld::options(stage));
    flags.extend(stage.start_up_inputs());
    flags.iter().map(|flag| format!("-Clink-arg={flag}")).collect()
}

/// The flags that every crate needs, even one that only makes bitcode.
pub(super) fn optimizer_flags(stage: &Stage, samples: &SampleOptions) -> Vec<String> {
    let mut flags = match &stage.pgo {
        Pgo::Off => Vec::new(),
        Pgo::Instrument(folder) => vec![format!("-Cprofile-generate={}", folder.display())],
        Pgo::Use(file) => vec![format!("-Cprofile-use={}", file.display())],
        Pgo::UseSamples(file) => vec![samples.to_read(file), INFERENCE.into()],
    };
    if stage.tuning.line_tables {
        flags.extend(samples.to_record());
    }
    flags.extend(for_llvm(llvm::optimizer_options(stage)));
    flags
}
