//! Derives the compiler's sample profile from recordings.

use updraft_binary::Binary;
use updraft_export::{Kind, Options, export_together};
use updraft_io::replace_file;
use updraft_toolchain::Pgo;

use crate::candidate::Candidate;
use crate::copies::open_all;
use crate::run::Run;
use crate::saved::SAMPLE_PROFILE;
use crate::{Achievement, Error, PhaseKind, WarningKind};

/// clang puts this into the name of a static function that it makes unique.
const UNIQUE: &[u8] = b".__uniq.";

impl Run<'_> {
    pub(super) fn export(&self, candidate: &mut Candidate) -> Result<(), Error> {
        let phase = self.reporter.start(PhaseKind::Export)?;
        let binaries = open_all(&candidate.recorded_binaries)?;
        let mut options = Options::default();
        options.kind = Some(Kind::Line);
        options.read.event.clone_from(&self.config.event);
        let exported = export_together(&binaries, &candidate.recordings, &options)?;
        let profile = candidate.folder().join(SAMPLE_PROFILE);
        replace_file(&profile, &exported.bytes)?;
        phase.finish(Achievement::Done);

        for warning in &exported.report.warnings {
            self.reporter.warn(WarningKind::Training, warning);
        }
        candidate.pgo = Pgo::UseSamples(profile);
        candidate.peaks = exported.report.peaks;
        // The next build must name its static functions as the recorded one did.
        let is_unique = |name: &[u8]| name.windows(UNIQUE.len()).any(|part| part == UNIQUE);
        candidate.tuning.plain_names =
            !binaries.iter().flat_map(Binary::symbols).any(|it| is_unique(&it.name));
        // Another profile gives other blocks, so no layout can come from these recordings.
        candidate.findings.is_layout_reused = false;
        Ok(())
    }
}
