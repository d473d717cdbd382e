//! clang's flags for each stage.

use crate::key::Key;
use crate::{Capability, Error, Flags, Pgo, Stage, Toolchain, lld, llvm};

pub(super) const UNIQUE_NAMES: &str = "-funique-internal-linkage-names";
pub(super) const LTO: &str = "-flto=thin";
pub(super) const LINE_TABLES: &str = "-gline-tables-only";

/// clang with lld. Its flags work with and without LTO.
#[derive(Debug, Clone, Copy)]
pub struct Clang;

impl Toolchain for Clang {
    fn name(&self) -> &str {
        "clang"
    }

    fn capabilities(&self) -> &[Capability] {
        &[
            Capability::BlockMap,
            Capability::BlockLayout,
            Capability::Instrumentation,
            Capability::CompilerProfile,
            Capability::SampleProfile,
            Capability::LinkCache,
        ]
    }

    fn flags(&self, stage: &Stage) -> Flags {
        Flags { compile: stage.compile_flags(), link: stage.link_flags() }
    }

    fn check(&self, stage: &Stage) -> Result<(), Error> {
        stage.check_files(self.name(), false)
    }
}

impl Stage {
    /// What clang needs to compile, with or without LTO.
    pub fn compile_flags(&self) -> Vec<String> {
        let mut flags = bitcode_flags(self);
        if let Some(layout) = self.layout() {
            flags.push(format!("-fbasic-block-sections=list={}", layout.cc.display()));
        }
        flags.extend(for_llvm(llvm::code_generator_options(self)));
        flags.extend(pgo_flag(&self.pgo));
        if let Pgo::Use(_) | Pgo::UseSamples(_) = self.pgo {
            // The build's other programs have no counts, or a `main` that does not fit them.
            let warnings =
                ["backend-plugin", "profile-instr-unprofiled", "profile-instr-out-of-date"];
            flags.extend(warnings.map(|name| format!("-Wno-{name}")));
        }
        flags
    }

    /// What clang needs to link. lld accepts the `--lto-` options without LTO too.
    pub fn link_flags(&self) -> Vec<String> {
        let mut options = lld::options(self);
        if self.is_mapped() {
            options.push("--lto-basic-block-address-map".into());
            let layout = self.layout().map(|it| it.cc.display());
            options.extend(layout.map(|cc| format!("--lto-basic-block-sections={cc}")));
            let of_llvm = [llvm::optimizer_options(self), llvm::code_generator_options(self)];
            options.extend(of_llvm.iter().flatten().map(|option| format!("-mllvm={option}")));
        }
        let mut flags = lld::through_driver(self, options);
        flags.extend(has_lto(self).then(|| LTO.into()));
        if let Pgo::Instrument(_) | Pgo::UseSamples(_) = self.pgo {
            flags.extend(pgo_flag(&self.pgo));
        }
        flags.extend(self.start_up_inputs());
        flags
    }
}

/// Counters go in before anything that LTO changes, so the instrumented build saves itself the time.
fn has_lto(stage: &Stage) -> bool {
    stage.tuning.lto && stage.is_mapped()
}

/// The key of the bitcode that `stage` compiles to under LTO. It leaves out the layout, because
/// the link generates the code.
pub(crate) fn bitcode_key(stage: &Stage) -> Result<Key, Error> {
    Ok(Key::of_pgo(&stage.pgo)?.and_flags(&bitcode_flags(stage)))
}

/// The key of what a link's code generation depends on, but for each function's directives.
pub(super) fn code_key(stage: &Stage) -> Result<Key, Error> {
    let key = bitcode_key(stage)?.and(&[stage.layout().is_some().into()]);
    Ok(key.and_flags(&llvm::code_generator_options(stage)))
}

fn bitcode_flags(stage: &Stage) -> Vec<String> {
    let mut flags = Vec::new();
    // The compiler's profile is keyed by name, so the instrumented build needs the same names.
    if !stage.is_ordinary() && !stage.tuning.plain_names {
        flags.push(UNIQUE_NAMES.into());
    }
    if stage.is_mapped() {
        flags.extend(["-fbasic-block-address-map".into(), "-ffunction-sections".into()]);
    }
    flags.extend(has_lto(stage).then(|| LTO.into()));
    if stage.tuning.line_tables {
        flags.extend([LINE_TABLES.into(), "-fdebug-info-for-profiling".into()]);
    }
    flags.extend(for_llvm(llvm::optimizer_options(stage)));
    flags.extend(stage.layout().iter().flat_map(|layout| layout.clang_options.clone()));
    flags
}

fn for_llvm(options: Vec<String>) -> impl Iterator<Item = String> {
    options.into_iter().flat_map(|option| ["-mllvm".into(), option])
}

fn pgo_flag(pgo: &Pgo) -> Option<String> {
    match pgo {
        Pgo::Off => None,
        Pgo::Instrument(folder) => Some(format!("-fprofile-generate={}", folder.display())),
        Pgo::Use(file) => Some(format!("-fprofile-use={}", file.display())),
        Pgo::UseSamples(file) => Some(format!("-fprofile-sample-use={}", file.display())),
    }
}
