//! A candidate's recipe and profiles in a folder, from which one build makes it again.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use updraft_io::{read_text, replace_file};
use updraft_toolchain::{
    Layout, LayoutFiles, Pgo, Placement, Stage, Tuning, copy_counts, copy_file, remove_counts,
    shown,
};

use crate::error::{cannot, fail};
use crate::{Build, Error, Recipe, Step};

/// The compiler's own profile, from an instrumented build.
pub(crate) const COMPILER_PROFILE: &str = "pgo.profdata";
/// The same for gcc, which reads a folder.
pub(crate) const GCC_COUNTS: &str = "gcc-counts";
pub(crate) const SAMPLE_PROFILE: &str = "samples.prof";
const RECIPE: &str = "recipe.json";
const FORMAT: u32 = 1;

/// What the other files of the folder do not tell. It is left out if it has only the defaults.
#[derive(PartialEq, Serialize, Deserialize)]
struct Settings {
    format: u32,
    tuning: Tuning,
    has_layout: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { format: FORMAT, tuning: Tuning::default(), has_layout: true }
    }
}

/// What a run has saved in a folder.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Saved {
    /// The profile that the compiler reads. A layout fits only a build that has the same.
    pub pgo: Pgo,
    tuning: Tuning,
    layout: Option<PathBuf>,
}

impl Saved {
    /// Reads the recipe in `folder`. Its profiles are read only when they are used.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let absolute = std::path::absolute(folder).map_err(cannot("read", folder))?;
        let existing = |name| Some(absolute.join(name)).filter(|path| path.exists());
        let settings = existing(RECIPE).map_or_else(|| Ok(Settings::default()), |it| read(&it))?;
        let pgo = existing(COMPILER_PROFILE).or_else(|| existing(GCC_COUNTS)).map(Pgo::Use);
        Ok(Self {
            pgo: pgo.or_else(|| existing(SAMPLE_PROFILE).map(Pgo::UseSamples)).unwrap_or_default(),
            tuning: settings.tuning,
            layout: settings.has_layout.then(|| folder.to_owned()),
        })
    }

    /// The steps that make the program again.
    pub fn recipe(&self) -> Recipe {
        let mut steps = vec![Step::Tune(self.tuning)];
        match &self.pgo {
            Pgo::Use(file) => steps.push(Step::UseCompilerProfile(file.clone())),
            Pgo::UseSamples(file) => steps.push(Step::UseSampleProfile(file.clone())),
            _ => {}
        }
        match &self.layout {
            Some(folder) => {
                let layout = Step::UseLayout(folder.clone());
                steps.extend([layout, Step::Build(Build::LaidOut), Step::Verify]);
            }
            None if self.is_ordinary() => steps.push(Step::Build(Build::Ordinary)),
            None => steps.push(Step::Build(Build::Mapped)),
        }
        Recipe { name: "optimized".into(), steps }
    }

    /// The settings of that recipe's build, for a build that the user runs.
    pub fn stage(&self) -> Result<Stage, Error> {
        let placement = match &self.layout {
            Some(folder) => Placement::LaidOut(Layout::load(folder)?.files_in(folder)?),
            None if self.is_ordinary() => Placement::Ordinary,
            None => Placement::Mapped,
        };
        let mut stage = Stage::new(placement, self.pgo.clone());
        stage.tuning = self.tuning;
        Ok(stage)
    }

    fn is_ordinary(&self) -> bool {
        self.pgo == Pgo::Off && self.tuning == Tuning::default()
    }
}

fn read(path: &Path) -> Result<Settings, Error> {
    let cause = match serde_json::from_str::<Settings>(&read_text(path, 1 << 16)?) {
        Ok(settings) if settings.format == FORMAT => return Ok(settings),
        Ok(settings) => format!("it has format {}, of a newer updraft", settings.format),
        Err(cause) => format!("it is damaged ({})", updraft_io::printable(&cause.to_string())),
    };
    fail!(File, "{}: {cause}. Save the layout again", shown(path))
}

/// Writes all that a build needs into `folder`, in place of what an earlier run saved there.
pub(crate) fn save(
    folder: &Path,
    pgo: &Pgo,
    tuning: Tuning,
    layout: Option<&Layout>,
) -> Result<Option<LayoutFiles>, Error> {
    fs::create_dir_all(folder).map_err(cannot("create", folder))?;
    let files = layout.map(|layout| layout.save(folder)).transpose()?;
    let profile = match pgo {
        Pgo::Use(counts) if counts.is_dir() => Some((GCC_COUNTS, counts)),
        Pgo::Use(file) => Some((COMPILER_PROFILE, file)),
        Pgo::UseSamples(file) => Some((SAMPLE_PROFILE, file)),
        _ => None,
    };
    for name in [COMPILER_PROFILE, GCC_COUNTS, SAMPLE_PROFILE] {
        match profile.filter(|it| it.0 == name) {
            Some((GCC_COUNTS, counts)) => copy_counts(counts, &folder.join(name))?,
            Some((_, file)) => copy_file(file, &folder.join(name))?,
            None if name == GCC_COUNTS => remove_counts(&folder.join(name))?,
            None => remove(&folder.join(name))?,
        }
    }
    let settings = Settings { format: FORMAT, tuning, has_layout: layout.is_some() };
    if settings == Settings::default() {
        remove(&folder.join(RECIPE))?;
    } else {
        let json = serde_json::to_string_pretty(&settings).expect("it has only numbers and flags");
        replace_file(&folder.join(RECIPE), (json + "\n").as_bytes())?;
    }
    Ok(files)
}

fn remove(path: &Path) -> Result<(), Error> {
    if path.exists() { fs::remove_file(path).map_err(cannot("remove", path)) } else { Ok(()) }
}
