//! Trains an instrumented build, for the compiler's own profile.

use std::fs;
use std::process::Stdio;

use updraft_toolchain::{Capability, Pgo, shown};

use crate::candidate::Candidate;
use crate::error::{cannot, fail};
use crate::run::Run;
use crate::saved::COMPILER_PROFILE;
use crate::workload::TRAINING;
use crate::{Achievement, Error, PhaseKind};

/// The folder that an instrumented program writes to.
pub(super) const COUNTS: &str = "counts";
/// These variables would send the counts elsewhere.
const REDIRECTING: [&str; 3] = ["LLVM_PROFILE_FILE", "GCOV_PREFIX", "GCOV_PREFIX_STRIP"];

impl Run<'_> {
    pub(super) fn count(&self, candidate: &mut Candidate) -> Result<(), Error> {
        // The folder is emptied, because tools that ran during the build have written counts too.
        let counts = candidate.fresh(COUNTS)?;
        let program = &candidate.built().path;

        let phase = self.reporter.start(PhaseKind::Count)?;
        let training = self.config.require_training()?;
        training.job(&phase, TRAINING, program).without(&REDIRECTING).run()?;
        let is_filled = |entry: fs::DirEntry| entry.metadata().is_ok_and(|it| it.len() > 0);
        if !fs::read_dir(&counts).map_err(cannot("read", &counts))?.flatten().any(is_filled) {
            fail!(
                Training,
                "{TRAINING} left no counts for the compiler. Check that it runs {}, which must end by \
                 exit() rather than by a signal, and may write to {}{}",
                shown(program),
                shown(&counts),
                training.advice_on_exit()
            );
        }
        if self.can(Capability::UnmergedCounts) {
            phase.finish(Achievement::Done);
            return candidate.use_compiler_profile(&counts);
        }
        let profile = candidate.folder().join(COMPILER_PROFILE);
        let mut merge = self.project.merge_counts(&counts, &profile)?;
        let tool = shown(merge.get_program().as_ref()).to_string();
        phase.run(&tool, merge.stdin(Stdio::null()).stderr(phase.log()?))?;
        phase.finish(Achievement::Done);
        candidate.pgo = Pgo::Use(profile);
        Ok(())
    }
}
