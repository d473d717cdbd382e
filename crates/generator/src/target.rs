//! What the LLVM that will read the cc profile accepts.

use updraft_binary::{Binary, Lack};
use updraft_layout_formats::CcVersion;

use crate::error::Failure;
use crate::{Error, Options, Preset};

const OLDEST_LLVM: u32 = 14;
const NEWEST_LLVM: u32 = 22;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Target {
    pub(crate) llvm_major: u32,
    pub(crate) version: CcVersion,
}

impl Target {
    pub(crate) fn of(binary: &Binary, options: &Options) -> Self {
        let own = binary.llvm_major().filter(|&major| major >= OLDEST_LLVM);
        let llvm_major = options.llvm_major.or(own).unwrap_or(NEWEST_LLVM);
        let version =
            if options.version_0 { CcVersion::V0 } else { CcVersion::for_llvm(llvm_major) };
        Self { llvm_major, version }
    }

    /// Fails for options that can have no effect, and adds a warning for those that have less.
    pub(crate) fn checked(
        binary: &Binary,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let target @ Self { llvm_major, .. } = Self::of(binary, options);
        if llvm_major < OLDEST_LLVM {
            return Err(Failure::OldLlvm(llvm_major).into());
        }
        target.check(binary, options)?;
        let has_prefetches = !options.prefetches.is_empty();
        let left_out = [
            (options.all_module_names && !target.reads_modules(), "module names (m)"),
            (options.write_hashes && !target.reads_counts(), "block hashes (h)"),
            (has_prefetches && !target.reads_prefetch_targets(), "prefetch targets (t)"),
            (has_prefetches && !target.reads_prefetches(), "prefetches (i)"),
        ];
        let left_out: Vec<_> = left_out.iter().filter(|it| it.0).map(|it| it.1).collect();
        if !left_out.is_empty() {
            warnings.push(format!(
                "left out what LLVM {llvm_major} would reject: {}",
                left_out.join(", ")
            ));
        }
        if options.write_guids {
            warnings
                .push("left out function GUIDs (u), which no block map up to LLVM 22 holds".into());
        }
        Ok(target)
    }

    fn check(self, binary: &Binary, options: &Options) -> Result<(), Failure> {
        let asked = [
            (options.cloning.is_some(), "cloned paths"),
            (options.write_hashes, "block hashes"),
            (!options.prefetches.is_empty(), "prefetches"),
            (options.write_guids, "function GUIDs"),
        ];
        let map = binary.block_map();
        let has_hashes = || {
            map.functions().iter().any(|it| it.block_ids().take(1).any(|id| map.hash(id).is_some()))
        };
        match asked.iter().find(|it| it.0) {
            Some((_, what)) if self.version == CcVersion::V0 => Err(Failure::NeedsVersion1(what)),
            _ if options.cloning.is_some() && matches!(options.preset, Preset::Best) => {
                Err(Failure::CloningPreset)
            }
            _ if options.write_hashes && self.reads_counts() && !has_hashes() => {
                Err(Failure::NoHashes(binary.path().to_owned(), binary.remedy(Lack::BlockHashes)))
            }
            _ => Ok(()),
        }
    }

    fn reads_since(self, major: u32) -> bool {
        self.version == CcVersion::V1 && self.llvm_major >= major
    }

    pub(crate) fn reads_modules(self) -> bool {
        self.llvm_major >= 17
    }

    /// Counts and hashes.
    pub(crate) fn reads_counts(self) -> bool {
        self.reads_since(22)
    }

    /// The same releases leave a function without clusters alone. Older ones would give each of its
    /// blocks a section.
    pub(crate) fn reads_prefetch_targets(self) -> bool {
        self.reads_since(22)
    }

    /// Whether a split-off part gets the unwind state of its function on AArch64.
    pub(crate) fn describes_arm_parts(self) -> bool {
        self.llvm_major >= 20
    }

    pub(crate) fn reads_prefetches(self) -> bool {
        self.reads_since(23)
    }
}
