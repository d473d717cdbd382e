//! Flags that only some families understand.

use std::cell::OnceCell;
use std::path::PathBuf;

use anyhow::{Result, bail};
use updraft_binary::Binary;

use super::abc::{Bytecode, load_abc};
use super::family::Family;
use super::input::{Input, shown};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flag {
    Binary,
    Abc,
    Dex,
    Package,
    Threshold,
    HotRate,
    HotCount,
    /// Only `merge` has it.
    Weight,
}

/// Which build a profile should belong to.
#[derive(clap::Args, Clone, Default)]
pub(super) struct Build {
    /// The program or library that a recording, merged counts or a cc profile is of
    #[arg(long, value_name = "ELF", conflicts_with = "abc")]
    binary: Option<PathBuf>,
    /// ArkCompiler: the bytecode, as an .abc file, a .hap package or a folder of those. Repeatable
    #[arg(long, value_name = "PATH")]
    abc: Vec<PathBuf>,
    /// Maple: use only the modules whose name is part of NAME, as the compiler does for a dex file
    #[arg(long, value_name = "NAME")]
    pub(super) dex: Option<String>,
    /// Maple: the app that the profile must be of
    #[arg(long, value_name = "NAME")]
    pub(super) package: Option<String>,
}

/// What counts as hot.
#[derive(clap::Args, Clone, Copy, Default)]
pub(super) struct Heat {
    /// ArkCompiler, dynamic: leave out methods that never turned hot and have a count below N [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) hotness_threshold: Option<u32>,
    /// Maple: the share of functions that is hot, in millionths [default: 500000]
    #[arg(long, value_name = "PPM")]
    pub(super) hot_rate: Option<u32>,
    /// Maple: the call count from which a function is hot. It overrides --hot-rate
    #[arg(long, value_name = "N")]
    pub(super) hot_count: Option<u32>,
}

pub(crate) struct Flags {
    pub(super) build: Build,
    pub(super) heat: Heat,
    bytecode: OnceCell<Vec<Bytecode>>,
    binary: OnceCell<Binary>,
}

impl Flags {
    pub(super) fn new(build: &Build, heat: Heat) -> Self {
        Self { build: build.clone(), heat, bytecode: OnceCell::new(), binary: OnceCell::new() }
    }

    /// Fails on a flag that would silently do nothing.
    pub(super) fn ensure_apply(&self, family: &dyn Family, input: &Input) -> Result<()> {
        let Self { build, heat, .. } = self;
        for (flag, name, is_given) in [
            (Flag::Binary, "--binary", build.binary.is_some()),
            (Flag::Abc, "--abc", !build.abc.is_empty()),
            (Flag::Dex, "--dex", build.dex.is_some()),
            (Flag::Package, "--package", build.package.is_some()),
            (Flag::Threshold, "--hotness-threshold", heat.hotness_threshold.is_some()),
            (Flag::HotRate, "--hot-rate", heat.hot_rate.is_some()),
            (Flag::HotCount, "--hot-count", heat.hot_count.is_some()),
        ] {
            if is_given && !family.flags().contains(&flag) {
                bail!(
                    "{} is {}, to which {name} does not apply. Leave the flag out",
                    shown(input.path()),
                    family.name()
                );
            }
        }
        Ok(())
    }

    /// The file that `--binary` names, loaded once however many profiles are checked.
    pub(super) fn binary(&self) -> Result<Option<&Binary>> {
        let Some(path) = self.build.binary.as_ref().filter(|_| self.binary.get().is_none()) else {
            return Ok(self.binary.get());
        };
        let binary = Binary::open(path)?;
        Ok(Some(self.binary.get_or_init(|| binary)))
    }

    /// The files that `--abc` names, loaded once however many profiles are checked.
    pub(super) fn bytecode(&self) -> Result<&[Bytecode]> {
        if let Some(files) = self.bytecode.get() {
            return Ok(files);
        }
        let mut files = Vec::new();
        for path in &self.build.abc {
            // Damaged bytecode is an error, and no verdict on a profile.
            files.extend(load_abc(path).map_err(|error| anyhow::anyhow!("{error:#}"))?);
        }
        Ok(self.bytecode.get_or_init(|| files))
    }
}
