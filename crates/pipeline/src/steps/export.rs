//! Derives the compiler's sample profile from recordings.

use updraft_binary::{Binary, is_made_unique};
use updraft_export::{Format, Gcc, Kind, Options, export_together};
use updraft_io::replace_file;
use updraft_toolchain::{Pgo, SampleFormat};

use crate::candidate::{Candidate, Profiled};
use crate::copies::open_all;
use crate::run::Run;
use crate::saved::SAMPLE_PROFILE;
use crate::{Achievement, Error, PhaseKind, WarningKind};

impl Run<'_> {
    pub(super) fn export(&self, candidate: &mut Candidate) -> Result<(), Error> {
        let phase = self.reporter.start(PhaseKind::Export)?;
        let binaries = open_all(&candidate.recorded_binaries)?;
        let mut options = Options::default();
        match self.project.toolchain().sample_format() {
            SampleFormat::Gcov(major) => {
                (options.format, options.gcc) = (Format::Gcov, Gcc::Release(major))
            }
            SampleFormat::Pprof => options.format = Format::Pprof,
            _ => options.kind = Some(Kind::Line),
        }
        options.read.event.clone_from(&self.config.event);
        let exported = export_together(&binaries, &candidate.recordings, &options)?;
        let profile = candidate.folder().join(SAMPLE_PROFILE);
        replace_file(&profile, &exported.bytes)?;
        phase.finish(Achievement::Done);

        for warning in &exported.report.warnings {
            self.reporter.warn(WarningKind::Training, warning);
        }
        candidate.pgo = Pgo::UseSamples(profile);
        // The next build must name its static functions as the recorded one did.
        candidate.tuning.plain_names =
            !binaries.iter().flat_map(Binary::symbols).any(|it| is_made_unique(&it.name));
        // The next mapped build replaces the copies of this run's earlier one.
        let mut binaries = candidate.recorded_binaries.clone();
        if !candidate.are_recorded_binaries_given {
            binaries = candidate.keep_all(&binaries, "profiled")?;
        }
        candidate.profiled = Profiled { binaries, peaks: exported.report.peaks };
        Ok(())
    }
}
