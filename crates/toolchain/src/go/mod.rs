//! Go programs, built in place by the user's own command.

mod detect;
pub(crate) mod wrapper;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use updraft_binary::{Binary, Compiler};

use crate::build_command::{BuildRequest, checked};
use crate::discovery::{GoTool, OLDEST_GO, answer};
use crate::error::{cannot, fail, shown};
use crate::ledger::{Note, Reuse, Tree};
use crate::wrapper::{Dialect, Plan};
use crate::{
    Built, Capability, Ending, Error, Flags, Inputs, Pgo, Project, SampleFormat, Stage, Tool,
    Toolchain, WorkFolder, files,
};
pub(crate) use detect::is_go_build;

/// Go's own compiler and linker, which take a profile and no layout.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Go;

impl Toolchain for Go {
    fn name(&self) -> &str {
        "Go"
    }

    fn capabilities(&self) -> &[Capability] {
        &[Capability::SampleProfile]
    }

    /// `go build` compiles and links, so it gets all flags as those for compiling.
    fn flags(&self, stage: &Stage) -> Flags {
        let mut flags = Flags::default();
        if let Pgo::UseSamples(file) = &stage.pgo {
            flags.compile.push(format!("-pgo={}", file.display()));
        }
        flags
    }

    fn sample_format(&self) -> SampleFormat {
        SampleFormat::Pprof
    }
}

/// A program that a shell command builds with the `go` of `PATH`.
pub(crate) struct GoProject {
    request: BuildRequest,
    binary: PathBuf,
    go: GoTool,
    plan: Plan,
    tree: Tree,
}

impl GoProject {
    pub(crate) fn open(request: BuildRequest, work: &WorkFolder) -> Result<Self, Error> {
        let mut tree = Tree::open(work)?;
        let Some(go) = GoTool::find() else {
            fail!(Tool, "this is a Go program, and no go on PATH runs. Put its folder on PATH");
        };
        if go.minor < OLDEST_GO {
            fail!(
                Tool,
                "{} is Go 1.{}, and `go build -pgo` needs 1.{OLDEST_GO}. Put a newer go first on PATH",
                shown(&go.path),
                go.minor
            );
        }
        let [binary] = &request.binaries[..] else {
            fail!(Selection, "Go takes a profile for each program. Give one --binary to each run");
        };
        let binary = checked(binary)?;
        Dialect::Go.install(&work.fresh("go-bin")?.join("go"), Some(&go.path))?;
        tree.begin()?;
        let plan = Plan { work: work.path().to_owned(), go_minor: go.minor, ..Plan::default() };
        Ok(Self { request, binary, go, plan, tree })
    }

    fn target(&self) -> PathBuf {
        self.binary.canonicalize().unwrap_or_else(|_| self.binary.clone())
    }

    /// Go notes its flags in each program, where stripping leaves them.
    fn has_profile(&self, program: &Path) -> bool {
        let noted = answer(&self.go.path, &["version", "-m", &program.to_string_lossy()]);
        noted.is_some_and(|settings| settings.contains("\tbuild\t-pgo="))
    }
}

impl Project for GoProject {
    fn compiler(&self) -> String {
        format!("Go 1.{} ({})", self.go.minor, shown(&self.go.path))
    }

    fn toolchain(&self) -> &dyn Toolchain {
        &Go
    }

    fn profdata(&self) -> Result<Tool, Error> {
        fail!(Tool, "Go has no instrumented builds. Its profile comes from a recording")
    }

    fn prepare(&mut self, stage: &Stage, log: File) -> Result<Command, Error> {
        self.tree.start_build(&[self.target()], Reuse::Nothing)?;
        self.plan.stage = stage.clone();
        let wrappers = self.plan.work.join("go-bin");
        crate::build_command::shell(&self.request.command, &self.plan, &wrappers, log)
    }

    fn collect(&mut self, stage: &Stage) -> Result<Option<Built>, Error> {
        let path = self.target();
        let name = shown(&path);
        if !path.exists() {
            fail!(
                Build,
                "the build succeeded, but did not make {name}. Give --binary the path that `go build \
                 -o` gets"
            );
        }
        self.tree.end_build(std::slice::from_ref(&path))?;
        if Binary::open(&path)?.compiler() != Some(Compiler::Go) {
            fail!(
                Build,
                "{name} is not a Go program, though its build looks like one. Build it once by \
                 itself, so that the next run can tell"
            );
        }
        let lacks_profile = matches!(stage.pgo, Pgo::UseSamples(_)) && !self.has_profile(&path);
        if self.tree.ledger.noted(Note::FitCompiler).is_empty() || lacks_profile {
            fail!(
                Build,
                "{name} cannot be optimized: the build did not make it with the go of PATH. Let it \
                 run `go build` by that name, without a folder"
            );
        }
        Ok(Some(Built::new(path.canonicalize().map_err(cannot("read", &path))?)))
    }

    fn finish(&mut self, ending: Ending) -> Result<(), Error> {
        let removed = files::remove_folder(&self.plan.links());
        self.tree.close(ending).and(removed)
    }

    fn inputs(&self) -> Option<Inputs> {
        let settings = vec![self.request.command.clone(), self.binary.clone().into()];
        let mut inputs = Inputs::noted_in(&self.plan.work, settings);
        inputs.installed.insert(self.go.path.clone());
        Some(inputs)
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.tree.take_warnings()
    }
}
