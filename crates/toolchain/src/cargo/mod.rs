//! Rust programs, built by cargo in a target folder of their own.

mod arguments;
mod flags;
mod linker;
mod samples;
mod selection;
pub(crate) mod wrapper;

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use serde::Deserialize;
use updraft_binary::Binary;
use updraft_io::read_text;
use updraft_process::TreeLock;

use crate::discovery::on_path;
use crate::error::{cannot, fail, shown};
use crate::key::Key;
use crate::linked::Unmapped;
use crate::wrapper::{Dialect, Plan};
use crate::{
    Built, Ending, Error, ErrorKind, OLDEST_LLVM, Project, Rustc, Stage, Tool, Toolchain,
    WorkFolder, files, ledger, linked,
};
use arguments::Arguments;
pub use flags::Rust;
pub(crate) use samples::SampleOptions;
use selection::{Metadata, Selection, Target};

/// Which program to build, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CargoRequest {
    /// As in `--bin`.
    pub bin: Option<String>,
    /// As in `--example`.
    pub example: Option<String>,
    /// As in `--package`.
    pub package: Option<String>,
    /// Options for every cargo command, such as `--manifest-path`.
    pub common_options: Vec<OsString>,
    /// Options for `cargo build` alone, such as `--profile`.
    pub build_options: Vec<OsString>,
    /// Where to work, instead of under cargo's target folder.
    pub work: Option<PathBuf>,
}

impl CargoRequest {
    /// The name of the build profile, as cargo reads it from the options.
    fn profile(&self) -> &str {
        let is_release = self.build_options.iter().any(|it| it == "--release" || it == "-r");
        let named = Arguments(&self.build_options).values("--profile").last();
        named.unwrap_or(if is_release { "release" } else { "dev" })
    }
}

/// A program in a cargo workspace.
pub struct CargoProject {
    request: CargoRequest,
    selection: Selection,
    rustc: Rustc,
    plan: Plan,
    output_folder: PathBuf,
    _lock: TreeLock,
}

#[derive(Deserialize)]
struct Artifact {
    target: Target,
    executable: PathBuf,
}

fn cargo(verb: &str, request: &CargoRequest) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(verb).args(&request.common_options).stdin(Stdio::null());
    command
}

fn metadata(request: &CargoRequest) -> Result<Metadata, Error> {
    let mut command = cargo("metadata", request);
    let output = command.args(["--no-deps", "--format-version=1"]).output();
    let output = output.map_err(cannot("run", command.get_program().as_ref()))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        fail!(
            Build,
            "cargo cannot read the workspace: {}",
            complaint.trim().trim_start_matches("error: ")
        );
    }
    serde_json::from_slice(&output.stdout).map_err(|cause| {
        Error::new(
            ErrorKind::Tool,
            format!("cargo's metadata is unreadable ({cause}). Update Rust"),
        )
    })
}

impl CargoProject {
    /// Chooses the program, checks the compiler, and opens the work folder.
    pub fn open(request: CargoRequest) -> Result<(Self, WorkFolder), Error> {
        let metadata = metadata(&request)?;
        let selection = metadata.select(&request)?;
        let Some(rustc) = Rustc::find() else {
            fail!(Tool, "rustc does not run. Check PATH and RUSTC")
        };
        if rustc.llvm_major < OLDEST_LLVM {
            fail!(
                Tool,
                "rustc {} is too old to verify a layout. Run `rustup update`",
                rustc.release
            );
        }
        let Some(lld) = rustc.lld() else {
            fail!(Tool, "lld orders the functions, and this Rust came without it. Install lld");
        };
        let mut lock = TreeLock::default();
        let root = &metadata.workspace_root;
        ledger::hold(&mut lock, &root.canonicalize().map_err(cannot("read", root))?)?;
        let output_folder = metadata.target_directory.join("updraft");
        std::fs::create_dir_all(&output_folder).map_err(cannot("create", &output_folder))?;
        let work = WorkFolder::open(request.work.as_ref().unwrap_or(&output_folder.join(".work")))?;
        Dialect::Rustc.install(&work.path().join("rustc-wrapper"), None)?;
        // The C driver looks for `ld.lld` in a folder, and the one on PATH may be `ld.lld-22`.
        let is_plain = lld.path.ends_with("ld.lld");
        let lld = if is_plain { lld.path } else { lld.path.canonicalize().unwrap_or(lld.path) };
        let objcopy = Some(rustc.tools.join("rust-objcopy")).filter(|path| path.exists());
        let plan = Plan {
            stage: Stage::default(),
            work: work.path().to_owned(),
            names: vec![selection.name.clone()],
            linkers: vec![("rustc".into(), lld)],
            strip: objcopy.or_else(|| on_path("strip")),
            allows_mixing: false,
            sample_options: SampleOptions::of_rustc(),
        };
        Ok((Self { request, selection, rustc, plan, output_folder, _lock: lock }, work))
    }

    /// Where the optimized program goes by default.
    pub fn default_output(&self) -> PathBuf {
        self.output_folder.join(&self.selection.name)
    }

    fn messages(&self) -> PathBuf {
        self.plan.work.join("messages.json")
    }

    fn executable(&self, messages: &Path) -> Result<PathBuf, Error> {
        let Selection { name, kind, .. } = &self.selection;
        let text = read_text(messages, 1 << 30)?;
        let mut artifacts = text.lines().flat_map(serde_json::from_str::<Artifact>);
        match artifacts.find(|it| it.target.name == *name && it.target.kind == [*kind]) {
            Some(artifact) => Ok(artifact.executable),
            None => fail!(
                Build,
                "cargo built no program {name}. Its messages are in {}",
                shown(messages)
            ),
        }
    }
}

impl Project for CargoProject {
    fn compiler(&self) -> String {
        format!("rustc {} (LLVM {})", self.rustc.release, self.rustc.llvm_major)
    }

    fn toolchain(&self) -> &dyn Toolchain {
        &self.plan.sample_options
    }

    fn profdata(&self) -> Result<Tool, Error> {
        self.rustc.profdata().ok_or_else(|| {
            Error::new(
                ErrorKind::Tool,
                format!(
                    "PGO needs llvm-profdata {}. Run `rustup component add llvm-tools`",
                    self.rustc.llvm_major
                ),
            )
        })
    }

    fn prepare(&mut self, stage: &Stage, log: File) -> Result<Command, Error> {
        // The program is linked in every build, since only then is its unstripped copy kept.
        let build_key = files::digest(SystemTime::now());
        let optimizer_flags = flags::optimizer_flags(stage, &self.plan.sample_options);
        let pgo_key = Key::of_pgo(&stage.pgo)?.and_flags(&optimizer_flags);
        self.plan.stage = stage.clone();

        let mut build = cargo("build", &self.request);
        build.arg(format!("--{}={}", self.selection.kind, self.selection.name));
        build.args(self.selection.package.iter().map(|package| format!("--package={package}")));
        build.args(&self.request.build_options).arg("--message-format=json-render-diagnostics");
        if stage.tuning.lto {
            let profile = self.request.profile();
            let settings = ["lto='fat'", "codegen-units=1"];
            build.args(settings.map(|it| format!("--config=profile.{profile}.{it}")));
        }
        let target = self.plan.work.join("target");
        build.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
        // This replaces a cache such as sccache. Neither it nor rustc's own would see a new layout.
        build.env("RUSTC_WRAPPER", self.plan.work.join("rustc-wrapper"));
        build.env("CARGO_INCREMENTAL", "0");
        build.env(wrapper::BUILD_KEY, build_key).env(wrapper::PGO_KEY, pgo_key.to_string());
        self.plan.apply_to(&mut build)?;
        let messages = self.messages();
        build.stdout(File::create(&messages).map_err(cannot("write", &messages))?).stderr(log);
        Ok(build)
    }

    fn collect(&mut self, stage: &Stage) -> Result<Option<Built>, Error> {
        let path = self.executable(&self.messages())?;
        let unstripped = linked::unstripped(&self.plan.links(), &path);
        let mut warning = None;
        if stage.is_mapped() {
            let binary = Binary::open(&unstripped)?;
            if binary.require_block_map().is_err() {
                fail!(
                    Build,
                    "{} came out with no block map or no symbols. Take -Clinker-plugin-lto and any \
                     link argument that strips out of the rustflags",
                    shown(&path)
                );
            }
            warning = Unmapped::if_notable(&binary).map(explain_unmapped);
        }
        Ok(Some(Built { unstripped, warning, ..Built::new(path) }))
    }

    fn remedy_for_missed_code(&self) -> String {
        "`lto = true` in the profile brings the standard library in. C and assembly keep their layout"
            .into()
    }

    fn finish(&mut self, _: Ending) -> Result<(), Error> {
        files::remove_folder(&self.plan.links())
    }
}

fn explain_unmapped(Unmapped { percent, rust_percent }: Unmapped) -> String {
    const FOREIGN: &str = "code that rustc did not compile, such as C or assembly";
    const LTO: &str = "`lto = true` in the profile brings";
    let what = match rust_percent {
        90.. => format!("the precompiled standard library. {LTO} that in"),
        ..=10 => FOREIGN.into(),
        _ => format!("the precompiled standard library, and {FOREIGN}. {LTO} the former in"),
    };
    format!("{percent}% of the code keeps its layout: {what}")
}
