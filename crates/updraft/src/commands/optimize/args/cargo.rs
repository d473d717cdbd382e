//! The command line of `cargo updraft`.

use std::ffi::OsString;
use std::path::PathBuf;

use updraft_toolchain::CargoRequest;

use super::SharedArgs;

const CARGO: &str = "Passed to cargo";

/// Build, record, lay out, rebuild and verify a Rust program or cdylib
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo updraft --effort full -- input.txt
  cargo updraft -- input.txt
  cargo updraft --lib --train 'ln -sf {} ext.so && python3 typical.py'
  cargo updraft --bin server --train './load-test {}' --bench './measure {}' --pgo")]
pub(in crate::commands) struct CargoArgs {
    #[command(flatten)]
    pub(in crate::commands) shared: SharedArgs,
    /// Train on this benchmark of the workspace, which gets the ARGS. It can be repeated
    #[arg(long, value_name = "NAME", conflicts_with_all = ["train", "recording", "layout", "server"])]
    train_bench: Vec<String>,
    /// A program to optimize. Repeat it for several, of which {} is the first
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    bin: Vec<String>,
    /// Optimize all programs
    #[arg(long, help_heading = CARGO)]
    bins: bool,
    /// An example to optimize
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    example: Vec<String>,
    /// Optimize the package's cdylib, such as a Python extension
    #[arg(long, help_heading = CARGO)]
    lib: bool,
    /// A package to choose from
    #[arg(short, long, value_name = "NAME", help_heading = CARGO)]
    package: Vec<String>,
    /// Choose from all packages. Alone, it takes each program and cdylib
    #[arg(long, conflicts_with = "package", help_heading = CARGO)]
    workspace: bool,
    /// A package that --workspace leaves out
    #[arg(long, value_name = "NAME", requires = "workspace", help_heading = CARGO)]
    exclude: Vec<String>,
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
    /// The folder under which the builds and the results go
    #[arg(long, value_name = "DIR", help_heading = CARGO)]
    target_dir: Option<PathBuf>,
    /// Build with a rustc that is older than the package asks for
    #[arg(long, help_heading = CARGO)]
    ignore_rust_version: bool,
    /// Compile as much as possible after an error
    #[arg(long, help_heading = CARGO)]
    keep_going: bool,
    /// An unstable flag of cargo
    #[arg(short = 'Z', long, value_name = "FLAG", help_heading = CARGO)]
    unstable: Vec<OsString>,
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
        request.bins = self.bin.clone();
        request.examples = self.example.clone();
        request.packages = self.package.clone();
        (request.all_bins, request.lib, request.workspace) = (self.bins, self.lib, self.workspace);
        request.excluded = self.exclude.clone();
        request.training_benches = self.train_bench.clone();
        request.target_folder = self.target_dir.clone();
        request.work = self.shared.work_dir.clone();
        request.common_options = options(
            &[
                ("--manifest-path", self.manifest_path.as_slice()),
                ("--config", &self.config),
                ("-Z", &self.unstable),
            ],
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
                ("--ignore-rust-version", self.ignore_rust_version),
                ("--keep-going", self.keep_going),
                ("--no-default-features", self.no_default_features),
            ],
        );
        request
    }
}
