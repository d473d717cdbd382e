//! The link between a run and its compiler wrappers, which are scripts that call this program.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use serde::{Deserialize, Serialize};
use updraft_io::{read_file, shell_word};

use crate::cargo::SampleOptions;
use crate::error::{cannot, fail, shown};
use crate::gcc::Gcc;
use crate::{Error, ErrorKind, Stage, cargo, cc, files, gcc, go};

/// The subcommand under which the program that drives a [`Project`](crate::Project) must call
/// [`run_wrapper`], with the arguments after `--`.
pub const WRAPPER_COMMAND: &str = "run-compiler";

const PLAN_VARIABLE: &str = "UPDRAFT_PLAN";
const PROGRAM_VARIABLE: &str = "UPDRAFT_PROGRAM";

/// What the wrappers of one build need to know.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) stage: Stage,
    pub(crate) work: PathBuf,
    /// The file names of the binaries that are being optimized.
    pub(crate) names: Vec<String>,
    /// The lld for each clang, or the only one under cargo.
    pub(crate) linkers: Vec<(PathBuf, PathBuf)>,
    pub(crate) strip: Option<PathBuf>,
    /// The toolchain of a C build, unless that is clang.
    pub(crate) gcc: Option<Gcc>,
    /// The minor version of Go, in a build of that.
    pub(crate) go_minor: u32,
    /// Whether another compiler may compile objects before the chosen one has.
    pub(crate) allows_mixing: bool,
    /// How rustc is asked for sample profiles.
    pub(crate) sample_options: SampleOptions,
}

impl Plan {
    /// Makes the wrappers that `build` runs follow this plan.
    pub(crate) fn apply_to(&self, build: &mut Command) -> Result<(), Error> {
        let path = self.work.join("plan.json");
        let json =
            serde_json::to_vec(self).map_err(|cause| cannot("write", &path)(cause.into()))?;
        files::write(&path, &json)?;
        files::empty_folder(&self.links())?;
        let program = std::env::current_exe().map_err(cannot("find", "updraft".as_ref()))?;
        build.env(PLAN_VARIABLE, path).env(PROGRAM_VARIABLE, program);
        Ok(())
    }

    /// Where linked files are kept with their symbols, by build id.
    pub(crate) fn links(&self) -> PathBuf {
        self.work.join("links")
    }

    /// Where the code that LTO has generated is kept, so that a second link is quick.
    pub(crate) fn lto_cache(&self) -> PathBuf {
        self.work.join("lto-cache")
    }

    /// Where the wrappers keep the objects that they have compiled under the current flags.
    pub(crate) fn kept_objects(&self) -> PathBuf {
        self.work.join("bitcode")
    }

    /// Whether `output` has the name of a binary that is being optimized.
    pub(crate) fn is_target(&self, output: &Path) -> bool {
        self.names.iter().any(|name| output.ends_with(name))
    }

    pub(crate) fn linker_of(&self, compiler: &Path) -> Option<&Path> {
        self.linkers.iter().find(|pair| pair.0 == compiler).map(|pair| pair.1.as_path())
    }

    fn current() -> Result<Self, Error> {
        let Some(path) = std::env::var_os(PLAN_VARIABLE).map(PathBuf::from) else {
            fail!(Usage, "{WRAPPER_COMMAND} runs only inside a build that updraft started");
        };
        serde_json::from_slice(&read_file(&path, 1 << 20)?).map_err(|cause| {
            Error::new(
                ErrorKind::File,
                format!("{} is damaged ({cause}). Run updraft again", shown(&path)),
            )
        })
    }
}

/// How a wrapper treats its compiler.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Clang,
    Gcc,
    /// The program through which gcc's link runs LTO.
    GccLto,
    /// A C compiler that cannot take the flags of the chosen one.
    Unfit,
    Rustc,
    Go,
}

impl Dialect {
    fn word(self) -> &'static str {
        match self {
            Self::Clang => "clang",
            Self::Gcc => "gcc",
            Self::GccLto => "gcc-lto",
            Self::Go => "go",
            Self::Unfit => "unfit",
            Self::Rustc => "rustc",
        }
    }

    /// Writes a wrapper. Build systems remember its path, so outside a run it is the plain compiler.
    pub(crate) fn install(self, script: &Path, compiler: Option<&Path>) -> Result<(), Error> {
        let compiler = compiler.map(|path| shell_word(path.as_os_str().as_bytes()));
        let call = [compiler.as_deref().unwrap_or_default(), b" \"$@\"\n"].concat();
        let head = format!(
            "#!/bin/sh\n[ -z \"${PLAN_VARIABLE}\" ] || exec \"${PROGRAM_VARIABLE}\" {WRAPPER_COMMAND} -- {} ",
            self.word()
        );
        files::write_script(script, &[head.as_bytes(), &call, b"exec ", &call].concat())
    }
}

/// Runs a compiler with the current stage's flags, and gives the status to exit with.
pub fn run_wrapper(arguments: &[OsString]) -> Result<u8, Error> {
    let plan = Plan::current()?;
    let [word, compiler, arguments @ ..] = arguments else {
        fail!(Usage, "name a dialect and a compiler")
    };
    let compiler = Path::new(compiler);
    let status = if word == Dialect::Rustc.word() {
        cargo::wrapper::run(&plan, compiler, arguments)?
    } else if word == Dialect::Go.word() {
        go::wrapper::run(&plan, compiler, arguments)?
    } else if word == Dialect::GccLto.word() {
        gcc::lto_cache::run(&plan, compiler, arguments)?
    } else {
        // A build can remember the wrapper of an earlier run, which chose the other compiler.
        let chosen = if plan.gcc.is_some() { Dialect::Gcc } else { Dialect::Clang };
        cc::wrapper::run(&plan, compiler, word == chosen.word(), arguments)?
    };
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}

pub(crate) fn run_compiler(command: &mut Command) -> Result<ExitStatus, Error> {
    command.status().map_err(cannot("run", command.get_program().as_ref()))
}
