//! Finds the work that is done outside the binaries that are being optimized.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use updraft_binary::Binary;
use updraft_io::printable;
use updraft_record::Source;
use updraft_samples::{Kind, Merged, MergedBinary};
use updraft_toolchain::shown;

use crate::candidate::Candidate;
use crate::missed::{hottest, percent};
use crate::run::Run;
use crate::workload::TRAINING;
use crate::{Achievement, Error, PhaseKind, WarningKind};

/// A few recordings show each file's share well enough, and a fleet can have thousands.
const RECORDINGS_READ: usize = 8;
/// A library of the project's own is worth naming from this share on.
const NOTABLE_SHARE: f64 = 0.1;

/// What ran in each file of some recordings.
struct Execution {
    merged: Merged,
    /// The heat of all files, and at least 1.
    total: f64,
}

fn heat(part: &MergedBinary) -> f64 {
    let rows = part.rows().into_iter().filter(|row| row.from.is_some());
    let counted =
        rows.filter(|it| matches!(it.kind, Kind::Branch | Kind::SampledBranch | Kind::Hit));
    counted.map(|row| row.count as f64).sum()
}

impl Execution {
    /// There is none for inputs that cannot be read a second time.
    fn read(recordings: &[PathBuf]) -> Option<Self> {
        let mut merged = Merged::default();
        for file in recordings.iter().filter(|file| file.is_file()).take(RECORDINGS_READ) {
            merged.add(Merged::read(file).ok()?, NonZeroU64::MIN);
        }
        let total = merged.binaries().iter().map(heat).sum::<f64>().max(1.0);
        Some(Self { merged, total })
    }

    fn share_of(&self, parts: &[MergedBinary]) -> f64 {
        parts.iter().map(heat).sum::<f64>() / self.total
    }

    fn share_of_file(&self, path: &Path) -> f64 {
        Binary::open(path).map_or(0.0, |binary| self.share_of(&self.merged.parts_of(&binary)))
    }
}

impl Run<'_> {
    /// Samples the ordinary build once if it has made other libraries, so that one that has the
    /// work is named before minutes of building.
    pub(crate) fn look_for_busy_libraries(&self, ordinary: &Candidate) -> Result<(), Error> {
        let Some(workload) = self.config.repeatable_training() else { return Ok(()) };
        if self.project.other_libraries().is_empty() {
            return Ok(());
        }
        let (phase, paths) = (self.reporter.start(PhaseKind::Survey)?, ordinary.built().paths());
        let file = self.work.fresh("survey")?.join("perf.data");
        let mut options = self.config.training.options(&paths, file);
        (options.source, options.preferred) = (None, Some(Source::Timer));
        (options.overhead_percent, options.wanted_branches) = (None, None);
        // This only gives advice, so a machine that cannot record goes without.
        let recorded = workload.job(&phase, TRAINING, &paths[0]).record(&options);
        phase.finish(Achievement::Done);
        if recorded.is_ok() {
            self.name_busy_libraries(&[options.output]);
        }
        Ok(())
    }

    /// Warns of the libraries that the last build made, that have much of the work, and that are
    /// not being optimized.
    pub(crate) fn name_busy_libraries(&self, recordings: &[PathBuf]) {
        let libraries = self.project.other_libraries();
        if libraries.is_empty() || self.reporter.has_warned_of(WarningKind::Library) {
            return;
        }
        let Some(execution) = Execution::read(recordings) else { return };
        for (library, option) in libraries {
            let share = execution.share_of_file(&library);
            if share >= NOTABLE_SHARE {
                let message = format!(
                    "{} of the recorded execution is in {}, which this build makes. Add {option} \
                     to optimize it too",
                    percent(share),
                    shown(library.file_name().unwrap_or_default().as_ref()),
                );
                self.reporter.warn(WarningKind::Library, message);
            }
        }
    }
}

/// A warning if most of the recorded execution is in other files than `binaries`.
pub(crate) fn warning_of_other_files(
    binaries: &[Binary],
    recordings: &[PathBuf],
) -> Option<String> {
    let execution = Execution::read(recordings)?;
    let own_parts: Vec<_> = binaries.iter().flat_map(|it| execution.merged.parts_of(it)).collect();
    let own = execution.share_of(&own_parts);
    if own == 0.0 || own >= 1.0 / 3.0 {
        return None;
    }
    let mut others = execution.merged.binaries();
    others.retain(|part| !own_parts.contains(part));
    let named = others.chunks(1).map(|part| {
        let path = part[0].paths().first().copied().unwrap_or("an unnamed file");
        (printable(path.rsplit('/').next().unwrap_or(path)).to_string(), execution.share_of(part))
    });
    Some(format!(
        "only {} of the recorded execution is in {}. The rest is in other programs and shared \
         libraries, which keep their layout: {}. Optimize one that you build too, or link it \
         statically",
        percent(own),
        if binaries.len() == 1 { "this file" } else { "these files" },
        hottest(named.collect())
    ))
}
