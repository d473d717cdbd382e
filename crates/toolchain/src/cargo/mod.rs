//! Rust programs and libraries, built by cargo in a target folder of their own.

mod arguments;
mod crate_ids;
mod flags;
mod folders;
mod linker;
mod metadata;
mod request;
mod samples;
mod selection;
mod settings;
mod symbols;
pub(crate) mod wrapper;

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use updraft_binary::Binary;
use updraft_io::{read_text, shell_word};
use updraft_process::TreeLock;

use crate::discovery::on_path;
use crate::error::{cannot, fail, shown};
use crate::key::Key;
use crate::linked::Unmapped;
use crate::wrapper::{Dialect, Plan};
use crate::{
    Built, Ending, Error, ErrorKind, Inputs, OLDEST_LLVM, Pgo, Placement, Project, Rustc, Stage,
    Tool, Toolchain, WorkFolder, files, ledger,
};
pub use flags::Rust;
use metadata::{Metadata, Target};
pub use request::CargoRequest;
pub(crate) use samples::SampleOptions;
use selection::{Choice, Scope, Selection};
pub use settings::PackageSettings;

/// Programs and libraries in a cargo workspace.
pub struct CargoProject {
    request: CargoRequest,
    binaries: Selection,
    benches: Selection,
    turn: Turn,
    rustc: Rustc,
    plan: Plan,
    root: PathBuf,
    output_folder: PathBuf,
    _lock: TreeLock,
}

/// Which of a stage's cargo commands is next.
///
/// Benchmarks have a command of their own, so that no dev-dependency turns a feature on in the
/// result. It replaces the package's programs, which the last command brings back.
enum Turn {
    Binaries,
    Benches,
    BinariesAgain(Vec<Built>),
}

#[derive(Deserialize)]
struct Artifact {
    target: Target,
    executable: Option<PathBuf>,
    filenames: Vec<PathBuf>,
}

impl CargoProject {
    /// Chooses the targets, checks the compiler, and opens the work folder.
    pub fn open(request: CargoRequest) -> Result<(Self, WorkFolder), Error> {
        let metadata = Metadata::read(&request)?;
        let scope = Scope::new(&metadata, &request);
        let (binaries, benches) = (scope.binaries()?, scope.benches()?);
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
        let root = metadata.workspace_root.clone();
        ledger::hold(&mut lock, &root.canonicalize().map_err(cannot("read", &root))?)?;
        let output_folder =
            request.target_folder.as_ref().unwrap_or(&metadata.target_directory).join("updraft");
        std::fs::create_dir_all(&output_folder).map_err(cannot("create", &output_folder))?;
        let work = WorkFolder::open(request.work.as_ref().unwrap_or(&output_folder.join(".work")))?;
        Dialect::Rustc.install(&work.path().join("rustc-wrapper"), None)?;
        // The C driver looks for `ld.lld` in a folder, and the one on PATH may be `ld.lld-22`.
        let is_plain = lld.path.ends_with("ld.lld");
        let lld = if is_plain { lld.path } else { lld.path.canonicalize().unwrap_or(lld.path) };
        let objcopy = Some(rustc.tools.join("rust-objcopy")).filter(|path| path.exists());
        let plan = Plan {
            work: work.path().to_owned(),
            names: binaries
                .choices
                .iter()
                .chain(&benches.choices)
                .map(Choice::crate_name)
                .collect(),
            linkers: vec![("rustc".into(), lld)],
            strip: objcopy.or_else(|| on_path("strip")),
            sample_options: SampleOptions::of_rustc(),
            ..Plan::default()
        };
        let turn = Turn::Binaries;
        Ok((
            Self {
                request,
                binaries,
                benches,
                turn,
                rustc,
                plan,
                root,
                output_folder,
                _lock: lock,
            },
            work,
        ))
    }

    /// Where the first optimized binary goes by default.
    pub fn default_output(&self) -> PathBuf {
        self.default_outputs().remove(0)
    }

    /// Where each optimized binary goes by default.
    pub fn default_outputs(&self) -> Vec<PathBuf> {
        self.binaries.choices.iter().map(|it| self.output_folder.join(it.file_name())).collect()
    }

    /// Whether the first binary is a library, which only another program can run.
    pub fn is_library(&self) -> bool {
        self.binaries.choices[0].is_library()
    }

    /// A shell command that runs the training benchmarks as `cargo bench` would, if there are any.
    pub fn bench_command(&self, arguments: &[OsString]) -> Option<OsString> {
        let word = |path: &Path| shell_word(path.as_os_str().as_bytes()).to_vec();
        let run = |bench: &Choice| {
            let mut words = vec![b"cd".to_vec(), word(&bench.package_folder), b"&&".to_vec()];
            words.push(b"CARGO_MANIFEST_DIR=\"$PWD\"".to_vec());
            // Criterion would otherwise replace the user's baseline with these slowed runs.
            words.push([b"CRITERION_HOME=", &*word(&self.plan.work.join("criterion"))].concat());
            words.extend([word(&self.bench_path(bench)), b"--bench".to_vec()]);
            words.extend(arguments.iter().map(|it| word(it.as_ref())));
            words.join(&b' ')
        };
        let runs: Vec<_> = self.benches.choices.iter().map(run).collect();
        (!runs.is_empty()).then(|| OsString::from_vec(runs.join(&b" && "[..])))
    }

    /// Cargo's own name for it has a hash that differs between stages.
    fn bench_path(&self, bench: &Choice) -> PathBuf {
        self.plan.work.join(format!("bench-{}", bench.name))
    }

    fn messages(&self) -> PathBuf {
        self.plan.work.join("messages.json")
    }

    /// The files that the last command has made for `selection`.
    fn find(&self, selection: &Selection, stage: &Stage) -> Result<Vec<Built>, Error> {
        let messages = self.messages();
        let text = read_text(&messages, 1 << 30)?;
        let artifacts: Vec<_> = text.lines().flat_map(serde_json::from_str::<Artifact>).collect();
        let find = |choice: &Choice| {
            let own = artifacts.iter().filter(|it| choice.is(&it.target));
            let mut files = own.flat_map(|artifact| {
                let library = artifact.filenames.iter().find(|it| it.ends_with(choice.file_name()));
                artifact.executable.as_ref().or(library)
            });
            let Some(path) = files.next() else {
                let (name, messages) = (choice.file_name(), shown(&messages));
                fail!(Build, "cargo built no {name}. Its messages are in {messages}");
            };
            self.inspect(path.clone(), stage)
        };
        selection.choices.iter().map(find).collect()
    }

    fn inspect(&self, path: PathBuf, stage: &Stage) -> Result<Built, Error> {
        let unstripped = symbols::find(&path, &folders::target(&self.plan.work));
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
        Ok(Built { unstripped, warning, ..Built::new(path) })
    }

    /// The values by which cargo knows what a stage changes for it.
    fn keys(&self, stage: &Stage) -> Result<[(&'static str, String); 3], Error> {
        let optimizer_flags = flags::optimizer_flags(stage, &self.plan.sample_options);
        let pgo = Key::of_pgo(&stage.pgo)?.and_flags(&optimizer_flags);
        let mut code = pgo.and_flags(&flags::code_flags(stage));
        let mut link = code.and_flags(&flags::link_flags(stage)).and_flags(&self.plan.names);
        if let Some(layout) = stage.layout() {
            code = code.and_file(&layout.cc)?;
            link = layout
                .kept_heap
                .iter()
                .try_fold(link.and_file(&layout.ld)?, |key, it| key.and_file(it))?;
        }
        let keys = [(wrapper::PGO_KEY, pgo), (wrapper::CODE_KEY, code), (wrapper::LINK_KEY, link)];
        Ok(keys.map(|(name, key)| (name, key.to_string())))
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
        // A stage that failed halfway must not leave its turn to the next.
        if self.plan.stage != *stage {
            self.turn = Turn::Binaries;
        }
        folders::switch_to(stage, &self.plan.work)?;
        self.plan.stage = stage.clone();

        let mut build = self.request.cargo("build");
        if let Turn::Benches = self.turn {
            build.args(&self.benches.options).env(crate_ids::FOR_BENCHES, "1");
        } else {
            build.args(&self.binaries.options);
        }
        build.args(&self.request.build_options).arg("--message-format=json-render-diagnostics");
        if stage.tuning.lto {
            let profile = self.request.profile();
            let settings = ["lto='fat'", "codegen-units=1"];
            build.args(settings.map(|it| format!("--config=profile.{profile}.{it}")));
        }
        let target = folders::target(&self.plan.work);
        build.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
        // This replaces a cache such as sccache. Neither it nor rustc's own would see a new layout.
        build.env("RUSTC_WRAPPER", self.plan.work.join("rustc-wrapper"));
        build.env("CARGO_INCREMENTAL", "0");
        build.envs(self.keys(stage)?);
        self.plan.apply_to(&mut build)?;
        let messages = self.messages();
        build.stdout(File::create(&messages).map_err(cannot("write", &messages))?).stderr(log);
        Ok(build)
    }

    fn collect(&mut self, stage: &Stage) -> Result<Option<Built>, Error> {
        let is_trained =
            stage.placement == Placement::Mapped || matches!(stage.pgo, Pgo::Instrument(_));
        let trainers = match std::mem::replace(&mut self.turn, Turn::Binaries) {
            Turn::Binaries if is_trained && !self.benches.choices.is_empty() => {
                self.turn = Turn::Benches;
                return Ok(None);
            }
            Turn::Benches => {
                let mut trainers = self.find(&self.benches, stage)?;
                for (built, bench) in trainers.iter_mut().zip(&self.benches.choices) {
                    files::link_or_copy(&built.path, &self.bench_path(bench))?;
                    built.path = self.bench_path(bench);
                }
                self.turn = Turn::BinariesAgain(trainers);
                return Ok(None);
            }
            Turn::Binaries => Vec::new(),
            Turn::BinariesAgain(trainers) => trainers,
        };
        Ok(Some(Built { trainers, ..Built::together(self.find(&self.binaries, stage)?) }))
    }

    fn inputs(&self) -> Option<Inputs> {
        let CargoRequest { common_options, build_options, .. } = &self.request;
        let targets = self.binaries.options.iter().chain(&self.benches.options);
        let mut settings: Vec<_> = targets.chain(&self.plan.names).map(OsString::from).collect();
        settings.extend(common_options.iter().chain(build_options).cloned());
        settings.push(self.compiler().into());
        let mut inputs = Inputs::noted_in(&self.plan.work, settings);
        let here = std::env::current_dir().ok()?;
        let folders = here.ancestors().map(|it| it.join(".cargo")).chain([home()]);
        inputs.paths.extend(folders.flat_map(|it| [it.join("config.toml"), it.join("config")]));
        inputs.paths.insert(self.root.clone());
        inputs.installed.insert(self.rustc.tools.clone());
        Some(inputs)
    }

    fn remedy_for_missed_code(&self) -> String {
        "`lto = true` in the profile brings the standard library in. C and assembly keep their layout"
            .into()
    }

    fn finish(&mut self, _: Ending) -> Result<(), Error> {
        files::remove_folder(&self.plan.links())
    }
}

/// Where cargo keeps the user's settings and what it has fetched.
fn home() -> PathBuf {
    let usual = || std::env::home_dir().unwrap_or_default().join(".cargo");
    std::env::var_os("CARGO_HOME").map_or_else(usual, PathBuf::from)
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
