//! Runs a candidate before it is delivered: on the training command, and on the user's test.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use updraft_process::Ended;
use updraft_toolchain::shown;

use crate::candidate::Candidate;
use crate::phase::Phase;
use crate::run::Run;
use crate::stand_in::borrow_place;
use crate::workload::TRAINING;
use crate::{Achievement, Error, ErrorKind, PhaseKind, WarningKind, Workload};

/// What running the result on the training command showed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Trial {
    /// It succeeded, with no crash that is new.
    Passed,
    /// It failed just as an earlier build did, so the command cannot be repeated.
    Inconclusive,
}

impl Run<'_> {
    /// Fails if the candidate crashes or fails on the training command, and `control` does not.
    /// `control` is a build without the layout. It runs only after the candidate has failed.
    pub(crate) fn try_on_training(
        &self,
        candidate: &Candidate,
        control: Option<&[PathBuf]>,
    ) -> Result<Option<Trial>, Error> {
        let Some(workload) = self.config.repeatable_training() else { return Ok(None) };
        let phase = self.reporter.start(PhaseKind::Try)?;
        let result = run(&phase, workload, &candidate.built().path)?;
        if result.status.success() && result.crashes.is_empty() {
            phase.finish(Achievement::Done);
            return Ok(Some(Trial::Passed));
        }
        let rejection = reject(&phase, &result, &candidate.program());
        drop(phase);
        let Some(control) = control else { return Err(rejection) };

        let phase = self.reporter.start(PhaseKind::Control)?;
        let before = self.in_place_of(&candidate.built().paths(), control, |program, _| {
            run(&phase, workload, program)
        })?;
        phase.finish(Achievement::Done);
        if new_crash(&result.crashes, &before.crashes).is_some() {
            return Err(rejection);
        }
        if result.status.success() {
            return Ok(Some(Trial::Passed));
        }
        if result.status != before.status {
            return Err(rejection);
        }
        let message = format!(
            "the result could not be tried, as {TRAINING} now fails with the earlier build too \
             ({}). Make it repeatable, or give --test a command that checks the result",
            before.status
        );
        self.reporter.warn(WarningKind::Behaviour, message);
        Ok(Some(Trial::Inconclusive))
    }

    /// Runs `action` while an `earlier` build stands at `place`. It gets that path, and an empty folder.
    pub(crate) fn in_place_of<T>(
        &self,
        place: &[PathBuf],
        earlier: &[PathBuf],
        action: impl FnOnce(&Path, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let folder = self.work.fresh("trial")?;
        borrow_place(place, &folder, |place| {
            place.give_to(earlier)?;
            action(place.path(), &folder)
        })
    }

    pub(crate) fn test(&self, test: &Workload, candidate: &Candidate) -> Result<(), Error> {
        let phase = self.reporter.start(PhaseKind::Test)?;
        test.job(&phase, "--test", &candidate.built().path).run().map_err(|error| {
            let program = candidate.program();
            error.context(format_args!("the result was not written, and is {}", shown(&program)))
        })?;
        phase.finish(Achievement::Done);
        Ok(())
    }
}

fn run(phase: &Phase, workload: &Workload, program: &Path) -> Result<Ended, Error> {
    workload.job(phase, TRAINING, program).trace()
}

/// The first crash beyond as many as an earlier build had.
pub(crate) fn new_crash(seen: &[i32], earlier: &[i32]) -> Option<ExitStatus> {
    seen.get(earlier.len()).map(|&signal| ExitStatus::from_raw(signal))
}

fn reject(phase: &Phase, result: &Ended, program: &Path) -> Error {
    let what = match new_crash(&result.crashes, &[]) {
        Some(crash) => format!("crashes on {TRAINING} ({crash})"),
        None => format!("fails on {TRAINING} ({})", result.status),
    };
    let message = format!(
        "the optimized program {what}, so it was not written{}\n\
         Debug it as {}. Code that relies on the order or the addresses of functions, or has \
         undefined behaviour, can break when it moves",
        phase.quote_log().unwrap_or_else(|| ".".into()),
        shown(program)
    );
    Error::new(ErrorKind::Behaviour, message)
}
