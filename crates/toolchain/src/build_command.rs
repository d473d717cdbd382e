//! A build that the user gives as a shell command, and the choice of the project that drives it.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use updraft_binary::Binary;

use crate::cc::Compilers;
use crate::error::{cannot, fail};
use crate::go::{Go, GoProject, is_go_build};
use crate::wrapper::Plan;
use crate::{CcProject, Clang, Error, Project, Toolchain, WorkFolder};

/// What `updraft optimize` is told of a build.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct BuildRequest {
    /// The shell command that runs it.
    pub command: OsString,
    /// The programs and shared libraries to optimize.
    pub binaries: Vec<PathBuf>,
    /// The C compiler, in place of `CC` and `CXX`.
    pub compiler: Option<OsString>,
    /// Whether a C build may start with another compiler than the chosen one.
    pub allows_mixed_compilers: bool,
}

impl BuildRequest {
    /// The project for this build: Go, or else C and C++ with the compiler that `CC` and `CXX` name.
    pub fn open(self, work: &WorkFolder) -> Result<Box<dyn Project>, Error> {
        if self.is_go() {
            return Ok(Box::new(GoProject::open(self, work)?));
        }
        let Some((first, others)) = self.binaries.split_first() else {
            fail!(Selection, "give --binary the program that the build makes");
        };
        let mut project = CcProject::open_with(self.compiler, &self.command, first, work)?;
        others.iter().try_for_each(|other| project.add_binary(other))?;
        if self.allows_mixed_compilers {
            project.allow_mixed_compilers();
        }
        Ok(Box::new(project))
    }

    /// The toolchain that [`open`](Self::open) would choose, for a build that the user runs. The
    /// request may be empty. If no compiler is found, it is clang, which may be on another machine.
    pub fn toolchain(&self) -> Result<Box<dyn Toolchain>, Error> {
        if self.is_go() {
            return Ok(Box::new(Go));
        }
        let gcc = Compilers::choose(self.compiler.as_deref())
            .ok()
            .map(|it| it.gcc_for_own_build())
            .transpose()?;
        Ok(gcc.flatten().map_or(Box::new(Clang), |gcc| Box::new(gcc)))
    }

    fn is_go(&self) -> bool {
        is_go_build(&self.command, self.binaries.first().map(PathBuf::as_path))
    }
}

/// The absolute path of a binary that a build will replace.
pub(crate) fn checked(binary: &Path) -> Result<PathBuf, Error> {
    if binary.exists() {
        // It is about to be set aside, which must not happen to a file that was named by mistake.
        Binary::open(binary)?;
    }
    std::path::absolute(binary).map_err(cannot("find", binary))
}

/// The command that runs `script` under `plan`, with the folder `wrappers` first on its `PATH`.
pub(crate) fn shell(
    script: &OsStr,
    plan: &Plan,
    wrappers: &Path,
    log: File,
) -> Result<Command, Error> {
    let mut path = wrappers.as_os_str().to_owned();
    path.push(":");
    path.push(env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into()));
    let mut build = Command::new("sh");
    build.arg("-c").arg(script).env("PATH", path);
    build.stdout(log.try_clone().map_err(cannot("write", &plan.work))?).stderr(log);
    plan.apply_to(&mut build)?;
    Ok(build)
}
