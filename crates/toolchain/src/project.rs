//! What the pipeline needs from a program's build system.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Clang, Error, Inputs, Stage, Tool, Toolchain};

/// A program with its build system.
pub trait Project {
    /// The compiler and its version, for the user to read.
    fn compiler(&self) -> String;

    /// The toolchain that builds it. The default is clang.
    fn toolchain(&self) -> &dyn Toolchain {
        &Clang
    }

    /// The `llvm-profdata` for this compiler, or an error that says what PGO needs installed.
    fn profdata(&self) -> Result<Tool, Error>;

    /// The command that merges the files in `counts`, which an instrumented build has written,
    /// into the compiler's `profile`.
    fn merge_counts(&self, counts: &Path, profile: &Path) -> Result<Command, Error> {
        let mut merge = Command::new(self.profdata()?.path);
        merge.args(["merge", "--failure-mode=all", "-o"]).arg(profile).arg(counts);
        Ok(merge)
    }

    /// Discards what does not fit `stage`, and gives the build command, which writes to `log`.
    fn prepare(&mut self, stage: &Stage, log: File) -> Result<Command, Error>;

    /// Finds the program once the command has succeeded. `None` means that the stage must be
    /// prepared and run once more, as when the build has linked old objects.
    fn collect(&mut self, stage: &Stage) -> Result<Option<Built>, Error>;

    /// Puts the user's files back, and disposes of what the builds made.
    fn finish(&mut self, ending: Ending) -> Result<(), Error>;

    /// The object or archive that the last build linked each of these functions from, where known.
    fn origins(&self, functions: &[&[u8]]) -> Vec<Option<PathBuf>> {
        vec![None; functions.len()]
    }

    /// The other shared libraries that the last build has linked, each with the option that would
    /// optimize it too.
    fn other_libraries(&self) -> Vec<(PathBuf, String)> {
        Vec::new()
    }

    /// What the builds depend on. Without an answer, no run is spared its builds.
    fn inputs(&self) -> Option<Inputs> {
        None
    }

    /// How the user can bring code that the builds did not compile into them.
    fn remedy_for_missed_code(&self) -> String {
        "Let the build compile it".into()
    }

    /// What the user should know about their files, since the last call.
    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// The result of one stage. It lasts until the next is prepared.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Built {
    /// The program or library where the build put it.
    pub path: PathBuf,
    /// The same code with its symbols and block map, even if the build strips them.
    pub unstripped: PathBuf,
    /// What the user should know about this build.
    pub warning: Option<String>,
    /// The functions that the compiler could not build as the layout asks, and built in its own order.
    pub refused: Vec<Box<[u8]>>,
    /// The other programs and libraries that are optimized with it, in the order of their naming.
    pub others: Vec<Built>,
    /// Programs that share its code and run the training in its place, such as benchmarks.
    pub trainers: Vec<Built>,
}

impl Built {
    /// A program at `path` that the build has not stripped.
    pub fn new(path: PathBuf) -> Self {
        let (warning, refused, others, trainers) = Default::default();
        Self { unstripped: path.clone(), path, warning, refused, others, trainers }
    }

    /// One result for all of `binaries`, with the first warning that any has.
    pub(crate) fn together(mut binaries: Vec<Self>) -> Self {
        let warning = binaries.iter_mut().find_map(|it| it.warning.take());
        let others = binaries.split_off(1);
        Self { warning, others, ..binaries.remove(0) }
    }

    /// Whether its name is that of a shared library.
    pub fn is_shared_library(&self) -> bool {
        crate::ledger::is_shared_library(&self.path)
    }

    /// This binary, and then the others.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.others)
    }

    /// All binaries, and then the trainers.
    pub fn with_trainers(&self) -> impl Iterator<Item = &Self> {
        self.all().chain(&self.trainers)
    }

    /// Where the build put each binary.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.all().map(|it| it.path.clone()).collect()
    }
}

/// What becomes of the files that the builds made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The user's files return, and the compilers' outputs go.
    Failed,
    /// The user's files return, but new programs and libraries stay, as the result may need them to run.
    Succeeded,
    /// The last build stays as it is.
    KeepBuild,
}
