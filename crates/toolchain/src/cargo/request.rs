//! What the user asks cargo to build.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::arguments::Arguments;

/// Which programs and libraries to build, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CargoRequest {
    /// As in `--bin`.
    pub bin: Option<String>,
    /// As in `--example`.
    pub example: Option<String>,
    /// As in `--package`.
    pub package: Option<String>,
    /// More programs, after `bin`.
    pub bins: Vec<String>,
    /// More examples, after `example`.
    pub examples: Vec<String>,
    /// More packages, after `package`.
    pub packages: Vec<String>,
    /// As in `--bins`.
    pub all_bins: bool,
    /// As in `--lib`, for a `cdylib`.
    pub lib: bool,
    /// As in `--workspace`.
    pub workspace: bool,
    /// As in `--exclude`.
    pub excluded: Vec<String>,
    /// The benchmarks that stand in for the programs during training.
    pub training_benches: Vec<String>,
    /// Options for every cargo command, such as `--manifest-path`.
    pub common_options: Vec<OsString>,
    /// Options for `cargo build` alone, such as `--profile`.
    pub build_options: Vec<OsString>,
    /// As in `--target-dir`.
    pub target_folder: Option<PathBuf>,
    /// Where to work, instead of under cargo's target folder.
    pub work: Option<PathBuf>,
}

impl CargoRequest {
    /// The name of the build profile, as cargo reads it from the options.
    pub(super) fn profile(&self) -> &str {
        let is_release = self.build_options.iter().any(|it| it == "--release" || it == "-r");
        let named = Arguments(&self.build_options).values("--profile").last();
        named.unwrap_or(if is_release { "release" } else { "dev" })
    }

    pub(super) fn cargo(&self, verb: &str) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.arg(verb).args(&self.common_options).stdin(Stdio::null());
        command
    }
}
