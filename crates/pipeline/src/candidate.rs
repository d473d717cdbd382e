//! One version of the program, with the folder and the products of its recipe's steps.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use updraft_export::Peaks;
use updraft_report::Page;
use updraft_toolchain::{
    Built, Layout, LayoutFiles, Pgo, Stage, Tuning, WorkFolder, copy_counts, link_or_copy,
};

use crate::copies::{copy_all, numbered};
use crate::error::cannot;
use crate::missed::Heat;
use crate::{Error, Findings, saved};

const CANDIDATES: &str = "candidates";
pub(crate) const MAPPED: &str = "mapped";
pub(crate) const RECORDINGS: &str = "recordings";
pub(crate) const LAYOUT: &str = "layout";
pub(crate) const PROGRAM: &str = "program";
/// The files of the leading candidate that users also find at the top of the work folder, and
/// their names there.
const PUBLISHED: [(&str, &str); 4] =
    [(MAPPED, MAPPED), (RECORDINGS, RECORDINGS), (LAYOUT, LAYOUT), (PROGRAM, "optimized")];

/// What is known of a sample profile that this run has made.
#[derive(Clone, Default)]
pub(crate) struct Profiled {
    /// The files that ran in its recordings.
    pub(crate) binaries: Vec<PathBuf>,
    pub(crate) peaks: Peaks,
}

/// What the steps of one recipe have made so far.
///
/// The folder is never emptied as a whole, since an earlier run's files may be this run's inputs.
pub(crate) struct Candidate<'a> {
    work: &'a WorkFolder,
    pub(crate) name: String,
    /// The files that this run has written for it or for a candidate that it builds on, by name.
    written: BTreeMap<&'static str, Vec<PathBuf>>,
    pub(crate) pgo: Pgo,
    pub(crate) profiled: Profiled,
    pub(crate) tuning: Tuning,
    /// The settings of the last build.
    pub(crate) stage: Stage,
    /// The last build, in the project's tree.
    pub(crate) built: Option<Built>,
    /// Copies of the binaries that ran the training, stripped if the project strips them.
    pub(crate) trained_programs: Option<Vec<PathBuf>>,
    pub(crate) recordings: Vec<PathBuf>,
    pub(crate) recorded_binaries: Vec<PathBuf>,
    /// Whether those are the user's files, and no build of this run.
    pub(crate) are_recorded_binaries_given: bool,
    pub(crate) layout: Option<Layout>,
    /// How many symbols of a new order of functions the recorded build had in that order by chance.
    pub(crate) placed_unasked: Option<usize>,
    pub(crate) heat: Option<Heat>,
    pub(crate) page: Option<Page>,
    pub(crate) findings: Findings,
}

impl<'a> Candidate<'a> {
    pub(crate) fn open(work: &'a WorkFolder, name: &str) -> Result<Self, Error> {
        let folder = work.path().join(CANDIDATES).join(name);
        fs::create_dir_all(&folder).map_err(cannot("create", &folder))?;
        Ok(Self {
            work,
            name: name.to_owned(),
            written: BTreeMap::new(),
            pgo: Pgo::Off,
            profiled: Profiled::default(),
            tuning: Tuning::default(),
            stage: Stage::default(),
            built: None,
            trained_programs: None,
            recordings: Vec::new(),
            recorded_binaries: Vec::new(),
            are_recorded_binaries_given: false,
            layout: None,
            placed_unasked: None,
            heat: None,
            page: None,
            findings: Findings::default(),
        })
    }

    /// A candidate that goes on from where this one ended. What its steps found stays here.
    pub(crate) fn continued_as(&self, name: &str) -> Result<Self, Error> {
        let mut next = Self::open(self.work, name)?;
        next.written.clone_from(&self.written);
        (next.pgo, next.tuning) = (self.pgo.clone(), self.tuning);
        next.profiled.clone_from(&self.profiled);
        next.built.clone_from(&self.built);
        next.recordings.clone_from(&self.recordings);
        next.recorded_binaries.clone_from(&self.recorded_binaries);
        next.are_recorded_binaries_given = self.are_recorded_binaries_given;
        next.layout.clone_from(&self.layout);
        Ok(next)
    }

    /// Takes over what the candidate that this one builds on has found about the layout.
    pub(crate) fn inherit(&mut self, base: Self) {
        let (own, earlier) = (&mut self.findings, base.findings);
        (own.recorded, own.layout, own.missed) = (earlier.recorded, earlier.layout, earlier.missed);
        own.portions = earlier.portions;
        own.left_out_functions += earlier.left_out_functions;
        self.page = base.page;
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.work.path().join(CANDIDATES).join(&self.name)
    }

    /// The copies of the last build's binaries, which exist once the recipe is done.
    pub(crate) fn programs(&self) -> Vec<PathBuf> {
        numbered(&self.program(), self.built.as_ref().map_or(0, |it| it.all().count()))
    }

    /// The first of those.
    pub(crate) fn program(&self) -> PathBuf {
        self.folder().join(PROGRAM)
    }

    pub(crate) fn built(&self) -> &Built {
        self.built.as_ref().expect("a checked recipe builds before it uses a build")
    }

    /// The last build's binaries with their symbols.
    pub(crate) fn unstripped(&self) -> Vec<PathBuf> {
        self.built().all().map(|it| it.unstripped.clone()).collect()
    }

    /// An empty folder inside the candidate's.
    pub(crate) fn fresh(&mut self, name: &'static str) -> Result<PathBuf, Error> {
        let folder = self.work.fresh(&format!("{CANDIDATES}/{}/{name}", self.name))?;
        self.written.insert(name, vec![folder.clone()]);
        Ok(folder)
    }

    /// Copies a file into the folder, where the next build cannot replace it.
    pub(crate) fn keep(&mut self, file: &Path, name: &'static str) -> Result<PathBuf, Error> {
        Ok(self.keep_all(&[file.to_owned()], name)?.remove(0))
    }

    /// Does the same for each binary of a build.
    pub(crate) fn keep_all(
        &mut self,
        files: &[PathBuf],
        name: &'static str,
    ) -> Result<Vec<PathBuf>, Error> {
        let kept = copy_all(files, &self.folder().join(name))?;
        self.written.insert(name, kept.clone());
        Ok(kept)
    }

    /// Gives the later builds a copy of this `.profdata` file, or of this folder of gcc's counts.
    pub(crate) fn use_compiler_profile(&mut self, path: &Path) -> Result<(), Error> {
        let mut kept = self.folder().join(saved::GCC_COUNTS);
        if path.is_dir() {
            copy_counts(path, &kept)?;
        } else {
            kept = self.keep(path, saved::COMPILER_PROFILE)?;
        }
        self.pgo = Pgo::Use(kept);
        Ok(())
    }

    /// Keeps the last build as the candidate's result.
    pub(crate) fn keep_programs(&mut self) -> Result<(), Error> {
        self.keep_all(&self.built().paths(), PROGRAM).map(drop)
    }

    /// Keeps a program that must not be used from being published as the result.
    pub(crate) fn reject(&mut self) {
        self.written.remove(PROGRAM);
    }

    /// Writes the layout into `folder`, with the settings and the profile that it was made under.
    pub(crate) fn save_layout(&self, folder: &Path) -> Result<Option<LayoutFiles>, Error> {
        saved::save(folder, &self.pgo, self.tuning, self.layout.as_ref())
    }

    /// Gives this run's files their documented names at the top of the work folder. These are hard
    /// links, as `cp -r` would not follow a symbolic one.
    pub(crate) fn publish(&self) -> Result<(), Error> {
        for (name, public_name) in PUBLISHED {
            let Some(own) = self.written.get(name) else { continue };
            if let [own] = &own[..]
                && own.is_dir()
            {
                let public = self.work.fresh(public_name)?;
                for entry in fs::read_dir(own).map_err(cannot("read", own))? {
                    let entry = entry.map_err(cannot("read", own))?;
                    let copy = if entry.path().is_dir() { copy_counts } else { link_or_copy };
                    copy(&entry.path(), &public.join(entry.file_name()))?;
                }
            } else {
                let public = numbered(&self.work.path().join(public_name), own.len());
                own.iter().zip(&public).try_for_each(|(own, public)| link_or_copy(own, public))?;
            }
        }
        Ok(())
    }
}
