//! C and C++ programs, built in place by the user's own command.

mod builtins;
mod compilers;
mod flags;
mod lto_cache;
mod names;
mod refusals;
mod reuse;
mod settings;
pub(crate) mod wrapper;

use std::cmp::Reverse;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use updraft_binary::Binary;

use crate::discovery::{answer, on_path};
use crate::error::{cannot, fail, shown};
use crate::key::Key;
use crate::ledger::{Note, Tree, is_shared_library};
use crate::linked::Unmapped;
use crate::wrapper::Plan;
use crate::{Built, Ending, Error, ErrorKind, Project, Stage, Tool, WorkFolder, files, linked};
use compilers::Compilers;
pub use flags::Clang;
use lto_cache::LtoCache;

/// The programs and shared libraries that a shell command builds with `$CC` and `$CXX`.
pub struct ClangProject {
    command: OsString,
    binaries: Vec<PathBuf>,
    compilers: Compilers,
    plan: Plan,
    tree: Tree,
    /// The key of the bitcode that the last build has left in the tree.
    bitcode: Option<Key>,
    lto_cache: LtoCache,
}

impl ClangProject {
    /// Puts back the files of any earlier run that was killed, and checks the compilers.
    ///
    /// Until it is dropped, no other run can work in the current folder.
    pub fn open(command: &OsStr, binary: &Path, work: &WorkFolder) -> Result<Self, Error> {
        let mut tree = Tree::open(work)?;
        let compilers = Compilers::choose()?;
        compilers.install(&work.path().join("bin"))?;
        let binaries = vec![checked(binary)?];
        let strip =
            on_path("strip").or_else(|| Some(compilers.clang().companion("llvm-strip")?.path));
        let plan = Plan {
            work: work.path().to_owned(),
            names: vec![name_of(binary)],
            linkers: compilers.linkers(),
            strip,
            ..Plan::default()
        };
        tree.begin()?;
        let command = command.to_owned();
        Ok(Self {
            command,
            binaries,
            compilers,
            plan,
            tree,
            bitcode: None,
            lto_cache: LtoCache::default(),
        })
    }

    /// Optimizes one more program or library of the same build.
    pub fn add_binary(&mut self, binary: &Path) -> Result<(), Error> {
        self.binaries.push(checked(binary)?);
        self.plan.names.push(name_of(binary));
        Ok(())
    }

    /// Lets the build start with gcc or an old clang. By default that ends the run at once.
    pub fn allow_mixed_compilers(&mut self) {
        self.plan.allows_mixing = true;
    }

    /// A sentence on the programs and libraries that the build has linked.
    fn list_links(&self) -> String {
        const MOST: usize = 8;
        let mut paths = self.tree.linked_files();
        // The user most likely means a file of the same name, or else the largest program.
        paths.sort_by_cached_key(|path| {
            let size = path.metadata().map_or(0, |metadata| metadata.len());
            (!self.plan.is_target(path), Reverse(size), path.clone())
        });
        let names: Vec<_> = paths.iter().take(MOST).map(|path| shown(path).to_string()).collect();
        match paths.len() {
            0 => "It linked nothing with $CC, $CXX or a compiler from PATH".into(),
            1..=MOST => format!("It linked {}", names.join(", ")),
            all => format!("It linked {} and {} more", names.join(", "), all - MOST),
        }
    }

    /// The binaries' paths, with the links resolved of those that exist.
    fn resolved_binaries(&self) -> Vec<PathBuf> {
        self.binaries.iter().map(|it| it.canonicalize().unwrap_or_else(|_| it.clone())).collect()
    }

    /// Fails unless the build has made this binary as `stage` asks.
    fn inspect(&self, path: PathBuf, stage: &Stage) -> Result<Built, Error> {
        let unstripped = linked::unstripped(&self.plan.links(), &path);
        let binary = Binary::open(&unstripped)?;
        let has_map = binary.require_block_map().is_ok();
        if !has_map && stage.is_mapped() && unstripped != path && binary.symbols().is_empty() {
            fail!(Build, "the build strips {} of its symbols. Take that step out", shown(&path));
        }
        if self.tree.ledger.noted(Note::FitCompiler).is_empty() || stage.is_mapped() && !has_map {
            fail!(Build, "{} cannot be optimized: {}", shown(&path), self.explain_no_map());
        }
        let warning = Unmapped::if_notable(&binary).filter(|_| has_map).map(|Unmapped { percent, .. }| {
            format!(
                "{percent}% of the code keeps its layout, as this build did not compile it with clang: \
                 prebuilt libraries, assembly, or objects that only a clean build would redo"
            )
        });
        let unoptimized = self.tree.ledger.noted(Note::OptimizingCompiler).is_empty().then(|| {
            "the build does not optimize, and -O2 would gain far more than a layout. Add it to the \
             flags, or for CMake add -DCMAKE_BUILD_TYPE=Release"
                .to_owned()
        });
        Ok(Built { unstripped, warning: unoptimized.or(warning), ..Built::new(path) })
    }

    /// Why the build would have compiled nothing with our flags.
    fn explain_no_map(&self) -> String {
        if let Some(compiler) = self.tree.ledger.noted(Note::UnfitCompiler).first() {
            wrapper::explain_unfit(compiler)
        } else if let Some(reason) = settings::noted_obstacle(&self.plan) {
            reason
        } else {
            "the build did not compile it with $CC, $CXX or a compiler from PATH. If it was configured \
             earlier, with a compiler's full path, let --build configure a new folder, as in \
             'cmake -B build-updraft && cmake --build build-updraft'. If it was up to date, let \
             --build clean first"
                .to_owned()
        }
    }
}

impl Project for ClangProject {
    fn compiler(&self) -> String {
        format!("clang {} ({})", self.compilers.clang().major, shown(&self.compilers.clang().path))
    }

    fn profdata(&self) -> Result<Tool, Error> {
        // The build may have asked for another clang by name.
        let used = self.tree.ledger.noted(Note::FitCompiler).iter().find_map(|path| Tool::at(path));
        let clang = used.as_ref().unwrap_or(self.compilers.clang());
        let major = clang.major;
        let runtime = answer(&clang.path, &["--rtlib=compiler-rt", "-print-libgcc-file-name"]);
        if runtime.is_some_and(|it| !Path::new(&it.replace("rt.builtins", "rt.profile")).exists()) {
            fail!(
                Tool,
                "PGO needs clang's profile runtime. Install compiler-rt (libclang-rt-{major}-dev)"
            );
        }
        clang.companion("llvm-profdata").ok_or_else(|| {
            Error::new(
                ErrorKind::Tool,
                format!("PGO needs llvm-profdata {major}. Install LLVM's tools (llvm-{major})"),
            )
        })
    }

    fn prepare(&mut self, stage: &Stage, log: File) -> Result<Command, Error> {
        let bitcode = flags::bitcode_key(stage)?;
        let keeps_bitcode = self.bitcode.take() == Some(bitcode);
        self.tree.start_build(&self.resolved_binaries(), keeps_bitcode)?;
        if !keeps_bitcode {
            files::empty_folder(&self.plan.kept_bitcode())?;
        }
        self.bitcode = Some(bitcode);
        self.lto_cache.prepare(stage, &self.plan.lto_cache())?;
        self.plan.stage = stage.clone();

        let mut build = Command::new("sh");
        build.arg("-c").arg(&self.command);
        build.stdout(log.try_clone().map_err(cannot("write", &self.plan.work))?).stderr(log);
        self.plan.apply_to(&mut build)?;
        self.compilers.offer_to(&mut build, &self.plan.work.join("bin"));
        // A cache in front of a wrapper cannot see the flags that it adds.
        build.env("CCACHE_DISABLE", "1");
        build.env("SCCACHE_C_CUSTOM_CACHE_BUSTER", files::digest(SystemTime::now()));
        Ok(build)
    }

    fn collect(&mut self, stage: &Stage) -> Result<Option<Built>, Error> {
        let paths = self.resolved_binaries();
        for (index, path) in paths.iter().enumerate() {
            if !path.exists() {
                fail!(
                    Build,
                    "the build succeeded, but did not make {}. {}. Give --binary the path of the \
                     program or shared library to optimize",
                    shown(path),
                    self.list_links()
                );
            }
            if paths[..index].contains(path) {
                fail!(Build, "--binary names {} twice. Leave one out", shown(path));
            }
        }
        self.tree.end_build(&paths)?;
        if self.tree.add_stray_roots()? {
            return Ok(None);
        }
        let binaries = paths.into_iter().map(|path| self.inspect(path, stage));
        let built = Built::together(binaries.collect::<Result<_, _>>()?);
        Ok(Some(Built { refused: refusals::noted(&self.plan)?, ..built }))
    }

    fn finish(&mut self, ending: Ending) -> Result<(), Error> {
        // This comes first, as it makes room.
        let scratch = [self.plan.links(), self.plan.lto_cache(), self.plan.kept_bitcode()];
        let removed = scratch.iter().try_for_each(|folder| files::remove_folder(folder));
        self.tree.close(ending).and(removed)
    }

    fn origins(&self, functions: &[&[u8]]) -> Vec<Option<PathBuf>> {
        crate::origins::find(functions, &self.tree.linkable_files())
    }

    fn other_libraries(&self) -> Vec<(PathBuf, String)> {
        let named = self.resolved_binaries();
        let mut linked = self.tree.linked_files();
        linked.retain(|path| is_shared_library(path) && !named.contains(path));
        let with_option = |path: PathBuf| {
            let option = format!("--binary {}", shown(&path));
            (path, option)
        };
        linked.into_iter().map(with_option).collect()
    }

    fn remedy_for_missed_code(&self) -> String {
        "If the build skips it, as behind a stamp file, let --build clean it first, as in 'make \
         distclean && make'. If it is prebuilt, let --build compile it with $CC"
            .into()
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.tree.take_warnings()
    }
}

/// The binary is about to be set aside, which must not happen to a file that was named by mistake.
fn checked(binary: &Path) -> Result<PathBuf, Error> {
    if binary.exists() {
        Binary::open(binary)?;
    }
    std::path::absolute(binary).map_err(cannot("find", binary))
}

fn name_of(binary: &Path) -> String {
    binary.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
