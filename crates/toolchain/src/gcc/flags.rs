//! gcc's flags for each stage.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Linker;
use crate::key::Key;
use crate::{Capability, Error, Flags, Pgo, SampleFormat, Stage, Toolchain};

pub(super) const LTO: &str = "-flto=auto";
pub(super) const LINE_TABLES: &str = "-g1";
/// gcc writes no section that would tell our objects from the user's, so they get this local symbol.
pub(crate) const MARK: &str = "__built_by_updraft";
/// gcc optimizes all but the hottest 99% of the execution for size. This makes that 99.9%.
const MORE_HOT_CODE: &str = "--param=hot-bb-count-ws-permille=999";
/// From this release on, a function without samples counts as never run.
const FIRST_WITH_COLD_UNSAMPLED: u32 = 16;

/// One release of gcc, with the linker that a build uses.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Gcc {
    pub(crate) major: u32,
    pub(crate) linker: Linker,
    /// The names of `.gcda` files leave this folder out, so that they fit another copy of it.
    pub(crate) root: Option<PathBuf>,
}

impl Toolchain for Gcc {
    fn name(&self) -> &str {
        "gcc"
    }

    fn capabilities(&self) -> &[Capability] {
        &[
            Capability::FunctionOrder,
            Capability::Instrumentation,
            Capability::CompilerProfile,
            Capability::UnmergedCounts,
            Capability::SampleProfile,
            Capability::LinkCache,
        ]
    }

    fn flags(&self, stage: &Stage) -> Flags {
        let order = stage.layout().map(|layout| self.linker.order_flags(layout));
        let link = order.into_iter().flatten().chain(self.link_flags(stage));
        let link = link.chain(stage.start_up_inputs());
        Flags { compile: self.compile_flags(stage), link: link.collect() }
    }

    fn check(&self, stage: &Stage) -> Result<(), Error> {
        stage.check_files(self.name(), true)
    }

    fn sample_format(&self) -> SampleFormat {
        SampleFormat::Gcov(self.major)
    }
}

impl Gcc {
    pub(super) fn compile_flags(&self, stage: &Stage) -> Vec<String> {
        let mut flags = self.code_flags(stage);
        flags.extend((!stage.is_ordinary()).then(|| format!("-Wa,--defsym={MARK}=1")));
        if let Pgo::Use(_) = stage.pgo {
            // The build's other programs have no counts, and a saved profile may be stale.
            let warnings = ["missing-profile", "coverage-mismatch"];
            flags.extend(warnings.map(|name| format!("-Wno-error={name}")));
        }
        flags
    }

    /// The flags of a link, without those of the layout.
    pub(super) fn link_flags(&self, stage: &Stage) -> Vec<String> {
        let mut flags = self.code_flags(stage);
        flags.extend((!stage.is_ordinary()).then(|| "-Wl,--build-id".into()));
        flags
    }

    /// The key of what `stage` compiles to. It leaves out the layout, which only the linker reads.
    pub(crate) fn object_key(&self, stage: &Stage) -> Result<Key, Error> {
        let without_profile = Stage { pgo: Pgo::Off, ..stage.clone() };
        Ok(Key::of_pgo(&stage.pgo)?.and_flags(&self.code_flags(&without_profile)))
    }

    /// Under LTO the link generates the code, so it needs these too.
    fn code_flags(&self, stage: &Stage) -> Vec<String> {
        let mut flags = self.profile_flags(&stage.pgo);
        if stage.is_mapped() {
            flags.push("-ffunction-sections".into());
            flags.extend(stage.tuning.lto.then(|| LTO.into()));
            flags.extend(stage.tuning.eager_inlining.then(|| MORE_HOT_CODE.into()));
        }
        flags.extend(stage.tuning.line_tables.then(|| LINE_TABLES.into()));
        flags
    }

    fn profile_flags(&self, pgo: &Pgo) -> Vec<String> {
        let root = self.root.iter().map(|it| format!("-fprofile-prefix-path={}", it.display()));
        match pgo {
            Pgo::Off => Vec::new(),
            Pgo::Instrument(folder) => {
                root.chain([format!("-fprofile-generate={}", folder.display())]).collect()
            }
            // Threads lose some of each other's counts, which gcc would otherwise reject.
            Pgo::Use(folder) => root
                .chain([
                    format!("-fprofile-use={}", folder.display()),
                    "-fprofile-correction".into(),
                ])
                .collect(),
            Pgo::UseSamples(file) => {
                let mut flags = vec![format!("-fauto-profile={}", file.display())];
                let is_partial = self.major >= FIRST_WITH_COLD_UNSAMPLED;
                flags.extend(is_partial.then(|| "-fprofile-partial-training".into()));
                flags
            }
        }
    }
}
