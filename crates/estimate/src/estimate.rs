//! An estimate, and how it is made from the samples.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use updraft_binary::Binary;

use crate::advice::{self, Training};
use crate::places::Division;
use crate::tally::{File, Site, Tally};
use crate::{Code, Compiler, Error, Gain, Outlook, Place, PlaceKind, Warning};

/// With fewer samples a share can be a fifth off.
const FEWEST_SAMPLES: f64 = 25.0;
const FEW_SAMPLES: f64 = 100.0;
/// A library with this share of the time gets an assessment of its own.
const BUSY_LIBRARY: f64 = 0.25;

/// What to estimate.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The programs and libraries that count as its own code. By default the busiest program does.
    pub binaries: Vec<PathBuf>,
}

impl Options {
    pub(crate) fn open_binaries(&self) -> Result<Vec<Binary>, Error> {
        Ok(self.binaries.iter().map(|path| Binary::open(path)).collect::<Result<_, _>>()?)
    }
}

/// Where a program's time goes, and what it is likely to gain. It displays as a summary.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename = "estimate")]
#[non_exhaustive]
pub struct Estimate {
    /// The samples in the program's processes.
    pub samples: u64,
    /// The places that have 1% of the CPU time or more, the largest first.
    pub places: Vec<Place>,
    /// Of the program's own code. It is `None` if that hardly ran.
    pub own: Option<Assessment>,
    /// Of a library that holds much of the work, unless it is the system's.
    pub library: Option<Assessment>,
    /// For each second of CPU time. Only a command's are known.
    pub page_faults_per_second: Option<f64>,
    /// What makes the estimate less sure.
    pub warnings: Vec<Warning>,
}

/// What some files are likely to gain.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// Where they were when they ran, the busiest first.
    pub paths: Vec<String>,
    /// What built the busiest, if that file is here and shows it.
    #[serde(serialize_with = "serialize_compiler")]
    pub compiler: Option<Compiler>,
    /// Their share of the CPU time, from 0 to 1.
    pub share: f64,
    /// What their code is like.
    #[serde(flatten)]
    pub code: Code,
    /// What building them again is likely to gain, as a part of the whole CPU time.
    #[serde(flatten)]
    pub outlook: Outlook,
    /// The command that optimizes them, if a gain is likely.
    pub next_step: Option<String>,
}

fn serialize_compiler<S: Serializer>(it: &Option<Compiler>, out: S) -> Result<S::Ok, S::Error> {
    it.map(crate::text::name_of).serialize(out)
}

/// Judges a program by recordings or merged counts.
pub fn estimate_profiles(profiles: &[PathBuf], options: &Options) -> Result<Estimate, Error> {
    let named = options.open_binaries()?;
    let tally = Tally::read(profiles)?;
    Estimate::of(&Division::of(&tally, &named), &named, None)
}

impl Estimate {
    /// What the program's own code is likely to gain from `--effort full`.
    pub fn full_effort(&self) -> Gain {
        self.own.as_ref().map_or(Gain::Little, |own| own.outlook.full)
    }

    pub(crate) fn of(
        division: &Division<'_>,
        named: &[Binary],
        training: Option<Training<'_>>,
    ) -> Result<Self, Error> {
        let Division { tally, own, samples, .. } = division;
        let kernel = division.share_of(Site::KERNEL);
        // The kernel's share of a command is measured, so only the rest needs samples.
        let sampled_share = 1.0 - kernel.filter(|_| training.is_some()).unwrap_or(0.0);
        if (*samples as f64) < (FEWEST_SAMPLES * sampled_share).floor() {
            return Err(Error::TooFewSamples(*samples));
        }
        let places = division.places();
        // A thin program may have been loaded, and have no sample of its own.
        let has_run = |binary: &&Binary| tally.files.iter().any(|file| file.is(binary));
        if let Some(absent) = named.iter().find(|binary| !has_run(binary)) {
            let present = Vec::from_iter(places.iter().take(8).map(|it| &*it.name)).join(", ");
            return Err(Error::NeverRan { path: absent.path().into(), present });
        }

        let assess = |indices: &[usize]| Assessment::of(division, indices, named, training);
        let library = division.shares.iter().find_map(|&(site, share)| match site {
            Site::File(index) if share >= BUSY_LIBRARY => {
                (division.kind_of(site) == PlaceKind::Library).then_some(index)
            }
            _ => None,
        });
        let (own, library) = (assess(own), assess(library.as_slice()));
        let is_assumed = own.iter().chain(&library).any(|it| it.code.density.is_none());
        let has_few = (*samples as f64) < FEW_SAMPLES * sampled_share;
        let warnings = [
            has_few.then_some(Warning::FewSamples(*samples)),
            is_assumed.then_some(Warning::NoBranches),
            kernel.is_none().then_some(Warning::UserModeOnly),
            division.other_programs(),
        ];
        let warnings = tally.warnings.iter().cloned().chain(warnings.into_iter().flatten());
        let (page_faults_per_second, warnings) = (None, warnings.collect());
        Ok(Self { samples: *samples, places, own, library, page_faults_per_second, warnings })
    }
}

impl Assessment {
    fn of(
        division: &Division<'_>,
        indices: &[usize],
        named: &[Binary],
        training: Option<Training<'_>>,
    ) -> Option<Self> {
        let files = Vec::from_iter(indices.iter().map(|&index| &division.tally.files[index]));
        let compiler = compiler_of(files.first()?, named);
        let shares = indices.iter().filter_map(|&index| division.share_of(Site::File(index)));
        let share = shares.sum::<f64>().min(1.0);
        let code = Code::of(&Vec::from_iter(files.iter().map(|file| &file.code)));
        let outlook = Outlook::of(code, share, compiler);
        let next_step =
            (outlook.full > Gain::Little).then(|| advice::command(&files, compiler, training));
        let paths = files.iter().map(|file| file.path.clone()).collect();
        Some(Self { paths, compiler, share, code, outlook, next_step })
    }
}

/// The file that ran is one that was named, or else may still be where it was.
fn compiler_of(file: &File, named: &[Binary]) -> Option<Compiler> {
    let in_place = Some(Path::new(&file.path)).filter(|path| path.is_absolute());
    let in_place = in_place.and_then(|path| Binary::open(path).ok());
    updraft_export::compiler_of(named.iter().chain(&in_place).find(|binary| file.is(binary))?)
        .ok()?
}
