//! The builds that a program goes through, in terms that no compiler owns.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{fail, shown};
use crate::{Error, files};

/// The first bytes of a profile for gcc's `-fauto-profile`.
const GCC_SAMPLES: &[u8; 4] = b"adcg";

/// One build of a program.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    /// Who decides where code goes.
    pub placement: Placement,
    /// What the compiler's own profile-guided optimization does.
    pub pgo: Pgo,
    /// What else changes in the compiler's settings.
    #[serde(default)]
    pub tuning: Tuning,
}

/// Settings that change how a program is optimized, and never what it does.
///
/// Saved recipes store these, so a field must keep its meaning.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Tuning {
    /// Optimizes across source files, unless the build has made its own choice.
    pub lto: bool,
    /// Lets the profile choose between a conditional move and a branch.
    pub guided_selects: bool,
    /// Inlines more of the calls that the profile shows to be warm.
    pub eager_inlining: bool,
    /// Adds the line tables from which a sample profile is made, and by which it is read.
    pub line_tables: bool,
    /// Leaves the names of static functions as they are, for a profile that has them so.
    pub plain_names: bool,
    /// Stores the compiler's count for each block in the block map.
    pub block_counts: bool,
}

/// Who decides where code goes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Placement {
    /// The compiler places the code.
    #[default]
    Ordinary,
    /// The compiler places the code, and the program can be recorded. LLVM writes a block map.
    Mapped,
    /// The code follows a layout. The result can be recorded too.
    LaidOut(LayoutFiles),
}

/// A [`Layout`](crate::Layout) on disk.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayoutFiles {
    pub(crate) cc: PathBuf,
    pub(crate) ld: PathBuf,
    pub(crate) llvm_options: Vec<String>,
    #[serde(default)]
    pub(crate) clang_options: Vec<String>,
    /// A linker script that adds to the default one, or to the project's.
    #[serde(default)]
    pub(crate) script: Option<PathBuf>,
    /// The assembly file that asks for huge pages when the program starts.
    #[serde(default)]
    pub(crate) huge_pages: Option<PathBuf>,
    /// The assembly file that lets `malloc` keep freed memory.
    #[serde(default)]
    pub(crate) kept_heap: Option<PathBuf>,
}

/// The steps of the compiler's own profile-guided optimization.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pgo {
    /// The compiler neither counts nor reads counts.
    #[default]
    Off,
    /// The program writes its counts into this folder.
    Instrument(PathBuf),
    /// The compiler reads this `.profdata` file, or gcc this folder of `.gcda` files.
    Use(PathBuf),
    /// The compiler reads this sample profile, which needs [`Tuning::line_tables`].
    UseSamples(PathBuf),
}

impl Stage {
    /// A build with these settings.
    pub fn new(placement: Placement, pgo: Pgo) -> Self {
        Self { placement, pgo, tuning: Tuning::default() }
    }

    /// Whether this is the user's own build, to which no flag is added.
    pub fn is_ordinary(&self) -> bool {
        // The pattern names every field, so that a new one cannot be forgotten here.
        matches!(self, Self { placement: Placement::Ordinary, pgo: Pgo::Off, tuning }
            if *tuning == Tuning::default())
    }

    /// Fails if `compiler` is gcc and a file is not for gcc, or the other way round.
    pub(crate) fn check_files(&self, compiler: &str, is_gcc: bool) -> Result<(), Error> {
        let profile = match &self.pgo {
            // clang also takes a folder, and reads the file of this name in it.
            Pgo::Use(path) => {
                Some((&**path, path.is_dir() && !path.join("default.profdata").exists()))
            }
            Pgo::UseSamples(path) => Some((&**path, files::starts_with(path, GCC_SAMPLES))),
            _ => None,
        };
        let layout = self.layout().map(|layout| (&*layout.ld, !layout.cc.exists()));
        let mut existing = profile.into_iter().chain(layout).filter(|it| it.0.exists());
        if let Some((path, _)) = existing.find(|it| it.1 != is_gcc) {
            fail!(
                File,
                "{} was not made for {compiler}. Train again, or set CC to the compiler that it was made for",
                shown(path)
            );
        }
        Ok(())
    }

    /// The assembly files that a link gets, with code that runs when the program starts. The
    /// compiler knows them by their extension.
    pub(crate) fn start_up_inputs(&self) -> Vec<String> {
        let files = self.layout().into_iter().flat_map(|it| [&it.huge_pages, &it.kept_heap]);
        files.flatten().map(|path| path.display().to_string()).collect()
    }

    pub(crate) fn is_mapped(&self) -> bool {
        self.placement != Placement::Ordinary
    }

    pub(crate) fn layout(&self) -> Option<&LayoutFiles> {
        if let Placement::LaidOut(files) = &self.placement { Some(files) } else { None }
    }
}
