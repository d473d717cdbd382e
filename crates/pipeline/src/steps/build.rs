//! Runs the project's own build.

use std::process::Stdio;

use updraft_toolchain::{Built, Pgo, Placement, Stage, shown};

use super::count::COUNTS;
use crate::candidate::{Candidate, LAYOUT, MAPPED};
use crate::phase::Phase;
use crate::run::Run;
use crate::{Achievement, Build, Error, ErrorKind, PhaseKind, Task, WarningKind};

impl Run<'_> {
    pub(super) fn build(
        &mut self,
        build: Build,
        phase: PhaseKind,
        candidate: &mut Candidate,
    ) -> Result<(), Error> {
        candidate.stage = stage(build, candidate)?;
        candidate.stage.tuning = candidate.tuning;
        let built = self.build_stage(&candidate.stage, phase)?;
        if build.role() == Build::Mapped {
            let unstripped: Vec<_> =
                built.with_trainers().map(|it| it.unstripped.clone()).collect();
            candidate.recorded_binaries = candidate.keep_all(&unstripped, MAPPED)?;
            candidate.are_recorded_binaries_given = false;
        }
        candidate.built = Some(built);
        Ok(())
    }

    pub(crate) fn build_stage(&mut self, stage: &Stage, phase: PhaseKind) -> Result<Built, Error> {
        let phase = self.reporter.start(phase)?;
        let Self { project, reporter, .. } = self;
        let built = loop {
            let log = phase.log()?;
            let mut command = reporter.time(Task::PrepareBuild, || project.prepare(stage, log))?;
            reporter
                .time(Task::RunBuild, || phase.run("the build", command.stdin(Stdio::null())))?;
            let collected = reporter.time(Task::CollectBuild, || project.collect(stage));
            if let Some(built) = collected.map_err(|it| naming_log(it.into(), &phase))? {
                break built;
            }
        };
        phase.finish(Achievement::Done);
        // Only the first warning is passed on, as later builds would repeat it.
        if let Some(warning) = &built.warning
            && !self.reporter.has_warned_of(WarningKind::Build)
        {
            self.reporter.warn(WarningKind::Build, warning);
        }
        Ok(built)
    }
}

/// A build can succeed although its commands have failed, and only its output tells.
fn naming_log(error: Error, phase: &Phase) -> Error {
    if error.kind() != ErrorKind::Build {
        return error;
    }
    phase.failure(format!("{error}\nThe build's output is in {}", shown(phase.log_path())))
}

/// Writes the files that the compiler will read or write into the candidate's folder.
fn stage(build: Build, candidate: &mut Candidate) -> Result<Stage, Error> {
    let pgo = candidate.pgo.clone();
    Ok(match build {
        Build::Ordinary => Stage::new(Placement::Ordinary, pgo),
        Build::Instrumented => {
            Stage::new(Placement::Ordinary, Pgo::Instrument(candidate.fresh(COUNTS)?))
        }
        Build::Mapped | Build::Recordable | Build::Guided => Stage::new(Placement::Mapped, pgo),
        Build::LaidOut | Build::Ordered => {
            let folder = candidate.fresh(LAYOUT)?;
            let files = candidate.save_layout(&folder)?.expect("a checked recipe has a layout");
            Stage::new(Placement::LaidOut(files), pgo)
        }
    })
}
