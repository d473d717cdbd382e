//! C and C++ programs, built in place by the user's own command.

use std::cmp::Reverse;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use updraft_binary::{Binary, Compiler};

use super::Compilers;
use super::wrapper::explain_unfit;
use crate::build_command::{checked, shell};
use crate::clang::{self, LtoCache};
use crate::discovery::on_path;
use crate::error::{fail, shown};
use crate::key::Key;
use crate::ledger::{Note, Reuse, Tree, is_shared_library};
use crate::linked::Unmapped;
use crate::wrapper::Plan;
use crate::{
    Built, Clang, Ending, Error, Inputs, Project, Stage, Tool, Toolchain, WorkFolder, files, gcc,
    linked,
};

/// The first name of [`CcProject`], from when it took only clang.
pub type ClangProject = CcProject;

/// The programs and shared libraries that a shell command builds with `$CC` and `$CXX`, which are
/// clang or gcc.
pub struct CcProject {
    command: OsString,
    binaries: Vec<PathBuf>,
    given_compiler: Option<OsString>,
    compilers: Compilers,
    plan: Plan,
    tree: Tree,
    /// The key of the objects that the last build has left in the tree.
    objects: Option<Key>,
    lto_cache: LtoCache,
}

impl CcProject {
    /// Puts back the files of any earlier run that was killed, and checks the compilers.
    ///
    /// Until it is dropped, no other run can work in the current folder.
    pub fn open(command: &OsStr, binary: &Path, work: &WorkFolder) -> Result<Self, Error> {
        Self::open_with(None, command, binary, work)
    }

    pub(crate) fn open_with(
        given_compiler: Option<OsString>,
        command: &OsStr,
        binary: &Path,
        work: &WorkFolder,
    ) -> Result<Self, Error> {
        let mut tree = Tree::open(work)?;
        let compilers = Compilers::choose(given_compiler.as_deref())?;
        compilers.install(work.path())?;
        let binaries = vec![checked(binary)?];
        let strip =
            on_path("strip").or_else(|| Some(compilers.main().companion("llvm-strip")?.path));
        let plan = Plan {
            work: work.path().to_owned(),
            names: vec![name_of(binary)],
            linkers: compilers.linkers(),
            gcc: compilers.gcc(),
            strip,
            ..Plan::default()
        };
        tree.begin()?;
        let command = command.to_owned();
        Ok(Self {
            command,
            binaries,
            given_compiler,
            compilers,
            plan,
            tree,
            objects: None,
            lto_cache: LtoCache::default(),
        })
    }

    /// Optimizes one more program or library of the same build.
    pub fn add_binary(&mut self, binary: &Path) -> Result<(), Error> {
        self.binaries.push(checked(binary)?);
        self.plan.names.push(name_of(binary));
        Ok(())
    }

    /// Lets the build start with another compiler than the chosen one. By default that ends the run at once.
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
            0 => {
                "It linked nothing with $CC, $CXX or a compiler from PATH. A --build that has $CC \
                  needs single quotes"
                    .into()
            }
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
        // gcc writes no map, but a wrapper keeps a copy of each file that it links.
        let has_flags = if self.plan.gcc.is_some() { unstripped != path } else { has_map };
        if self.tree.ledger.noted(Note::FitCompiler).is_empty() || stage.is_mapped() && !has_flags {
            fail!(
                Build,
                "{} cannot be optimized: {}",
                shown(&path),
                self.explain_no_flags(&binary)
            );
        }
        let warning = Unmapped::if_notable(&binary).filter(|_| has_map).map(|Unmapped { percent, .. }| {
            format!(
                "{percent}% of the code keeps its layout, as this build did not compile it with clang: \
                 prebuilt libraries, assembly, or objects that only a clean build would redo"
            )
        });
        let unoptimized = self.tree.ledger.noted(Note::OptimizingCompiler).is_empty().then(|| {
            "the build does not optimize, and -O2 would gain far more than a layout. Add it to the \
             flags, or give CMake -DCMAKE_BUILD_TYPE=Release, or Meson --buildtype=release"
                .to_owned()
        });
        let warning =
            warning.or_else(|| self.plan.gcc.as_ref().and_then(|_| gcc::warning(&self.plan)));
        Ok(Built { unstripped, warning: unoptimized.or(warning), ..Built::new(path) })
    }

    /// Why the build would have compiled nothing with our flags.
    fn explain_no_flags(&self, binary: &Binary) -> String {
        if binary.compiler() == Some(Compiler::Go) {
            "it is a Go program, which updraft could not tell beforehand. Build it once by itself, \
             or let --build end with `go build`"
                .to_owned()
        } else if binary.compiler() == Some(Compiler::Rustc) {
            "it is a Rust program. Run `cargo updraft` in its crate".to_owned()
        } else if let Some(compiler) = self.tree.ledger.noted(Note::UnfitCompiler).first() {
            explain_unfit(&self.plan, compiler)
        } else if let Some(reason) = clang::settings::noted_obstacle(&self.plan) {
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

impl Project for CcProject {
    fn compiler(&self) -> String {
        self.compilers.to_string()
    }

    fn toolchain(&self) -> &dyn Toolchain {
        self.plan.gcc.as_ref().map_or(&Clang, |gcc| gcc)
    }

    fn profdata(&self) -> Result<Tool, Error> {
        if self.plan.gcc.is_some() {
            fail!(Tool, "gcc reads its counts as they are, and needs no llvm-profdata");
        }
        // The build may have asked for another clang by name.
        let used = self.tree.ledger.noted(Note::FitCompiler).iter().find_map(|path| Tool::at(path));
        let clang = used.as_ref().unwrap_or(self.compilers.main());
        clang::profdata(clang)
    }

    fn prepare(&mut self, stage: &Stage, log: File) -> Result<Command, Error> {
        self.toolchain().check(stage)?;
        let (objects, reuse) = match &self.plan.gcc {
            Some(gcc) => {
                gcc::check_linker(stage, &self.tree.ledger)?;
                (gcc.object_key(stage)?, Reuse::Objects)
            }
            None => (clang::bitcode_key(stage)?, Reuse::Bitcode),
        };
        let has_changed = self.objects.take() != Some(objects);
        self.tree.start_build(
            &self.resolved_binaries(),
            if has_changed { Reuse::Nothing } else { reuse },
        )?;
        if has_changed {
            files::empty_folder(&self.plan.kept_objects())?;
        }
        self.objects = Some(objects);
        match self.plan.gcc {
            Some(_) if has_changed => files::empty_folder(&self.plan.lto_cache())?,
            Some(_) => {}
            None => self.lto_cache.prepare(stage, &self.plan.lto_cache())?,
        }
        self.plan.stage = stage.clone();

        let wrappers = Compilers::wrappers(&self.plan.work);
        let mut build = shell(&self.command, &self.plan, &wrappers, log)?;
        self.compilers.offer_to(&mut build, &wrappers);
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
        Ok(Some(Built { refused: clang::refusals::noted(&self.plan)?, ..built }))
    }

    fn finish(&mut self, ending: Ending) -> Result<(), Error> {
        // This comes first, as it makes room.
        let scratch = [self.plan.links(), self.plan.lto_cache(), self.plan.kept_objects()];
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

    fn inputs(&self) -> Option<Inputs> {
        let mut settings = vec![self.command.clone(), self.compiler().into()];
        settings.extend(self.binaries.iter().map(OsString::from));
        settings.extend(self.given_compiler.clone());
        settings.extend(self.plan.allows_mixing.then(|| "mixed".into()));
        Some(Inputs::noted_in(&self.plan.work, settings))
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

fn name_of(binary: &Path) -> String {
    binary.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
