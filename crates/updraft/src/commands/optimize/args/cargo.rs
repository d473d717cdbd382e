//! The command line of `cargo updraft`.

use std::ffi::OsString;

use updraft_toolchain::CargoRequest;

use super::SharedArgs;

const CARGO: &str = "Passed to cargo";

/// Build, record, lay out, rebuild and verify a Rust program
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo updraft --effort full -- input.txt
  cargo updraft -- input.txt
  cargo updraft --bin server --train './load-test {}' --bench './measure {}' --pgo")]
pub(in crate::commands) struct CargoArgs {
    #[command(flatten)]
    pub(in crate::commands) shared: SharedArgs,
    /// The program to optimize
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    bin: Option<String>,
    /// An example to optimize instead
    #[arg(long, value_name = "NAME", conflicts_with = "bin", help_heading = CARGO)]
    example: Option<String>,
    /// The package that has it
    #[arg(short, long, value_name = "NAME", help_heading = CARGO)]
    package: Option<String>,
    /// The build profile
    #[arg(long, value_name = "NAME", default_value = "release", help_heading = CARGO)]
    profile: OsString,
    #[arg(short, long, hide = true, conflicts_with = "profile")]
    release: bool,
    /// Features to turn on
    #[arg(short = 'F', long, help_heading = CARGO)]
    features: Vec<OsString>,
    /// Turn on every feature
    #[arg(long, help_heading = CARGO)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long, help_heading = CARGO)]
    no_default_features: bool,
    /// The target to build for
    #[arg(long, value_name = "TRIPLE", help_heading = CARGO)]
    target: Option<OsString>,
    /// The number of parallel jobs
    #[arg(short, long, value_name = "N", help_heading = CARGO)]
    jobs: Option<OsString>,
    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH", help_heading = CARGO)]
    manifest_path: Option<OsString>,
    /// A setting, such as profile.release.lto=true
    #[arg(long, value_name = "KEY=VALUE", help_heading = CARGO)]
    config: Vec<OsString>,
    /// Fail if Cargo.lock would change
    #[arg(long, help_heading = CARGO)]
    locked: bool,
    /// Use no network
    #[arg(long, help_heading = CARGO)]
    offline: bool,
    /// Both --locked and --offline
    #[arg(long, help_heading = CARGO)]
    frozen: bool,
    /// The arguments of the training run, in place of --train
    #[arg(last = true, value_name = "ARGS", conflicts_with_all = ["train", "recording", "layout", "server"])]
    pub(in crate::commands) arguments: Vec<OsString>,
}

impl CargoArgs {
    pub(in crate::commands) fn request(&self) -> CargoRequest {
        fn options(valued: &[(&str, &[OsString])], switches: &[(&str, bool)]) -> Vec<OsString> {
            let valued = valued.iter().flat_map(|&(name, values)| {
                values.iter().flat_map(move |value| [name.into(), value.clone()])
            });
            valued.chain(switches.iter().filter(|it| it.1).map(|it| it.0.into())).collect()
        }
        let mut request = CargoRequest::default();
        request.bin = self.bin.clone();
        request.example = self.example.clone();
        request.package = self.package.clone();
        request.work = self.shared.work_dir.clone();
        request.common_options = options(
            &[("--manifest-path", self.manifest_path.as_slice()), ("--config", &self.config)],
            &[("--locked", self.locked), ("--offline", self.offline), ("--frozen", self.frozen)],
        );
        request.build_options = options(
            &[
                ("--profile", std::slice::from_ref(&self.profile)),
                ("--features", &self.features),
                ("--target", self.target.as_slice()),
                ("--jobs", self.jobs.as_slice()),
            ],
            &[
                ("--all-features", self.all_features),
                ("--no-default-features", self.no_default_features),
            ],
        );
        request
    }
}
