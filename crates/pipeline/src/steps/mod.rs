//! What each [`Step`] does. A step of more than a few lines has its own file here.

mod build;
mod carry_over;
mod count;
mod export;
mod generated;
mod lay_out;
mod verify;

use std::path::PathBuf;

use updraft_toolchain::{Layout, Pgo};

use crate::candidate::{Candidate, RECORDINGS};
use crate::error::{cannot, fail};
use crate::run::Run;
use crate::saved::{COMPILER_PROFILE, SAMPLE_PROFILE};
use crate::{Error, PhaseKind, Recipe, Step, training};

impl Run<'_> {
    /// Fails if a step lacks a file, a tool or a command. This is asked before the first build.
    pub(crate) fn check_inputs(&self, recipe: &Recipe) -> Result<(), Error> {
        recipe.steps.iter().try_for_each(|step| self.check_step(step, &recipe.name))
    }

    fn check_step(&self, step: &Step, recipe: &str) -> Result<(), Error> {
        let toolchain = self.project.toolchain();
        if let Some(needed) = step.capability()
            && !toolchain.capabilities().contains(&needed)
        {
            fail!(
                Toolchain,
                "{} cannot {needed}, which the recipe {recipe} needs. Choose another compiler or recipe",
                toolchain.name()
            );
        }
        let find = |file: &PathBuf| file.metadata().map(drop).map_err(cannot("read", file));
        match step {
            Step::UseCompilerProfile(file) | Step::UseSampleProfile(file) => find(file)?,
            Step::UseRecordings(files) | Step::UseRecordedBinary(files) => {
                files.iter().try_for_each(find)?
            }
            Step::UseLayout(folder) => drop(Layout::load(folder)?),
            Step::Count => {
                self.config.require_training()?;
                self.project.profdata()?;
            }
            Step::Record => {
                self.config.require_training()?;
                if let Some(source) = self.config.training.source {
                    updraft_record::check(source).map_err(updraft_record::Error::from)?;
                }
            }
            Step::Tune(_)
            | Step::Build(_)
            | Step::Export
            | Step::LayOut
            | Step::LayOutByCompilerCounts
            | Step::UseHugePages
            | Step::Verify => {}
        }
        Ok(())
    }

    pub(crate) fn take(&mut self, step: &Step, candidate: &mut Candidate) -> Result<(), Error> {
        match step {
            Step::Build(build) => self.build(*build, PhaseKind::Build(*build), candidate)?,
            Step::Count => self.count(candidate)?,
            Step::Record => self.record(candidate)?,
            Step::Tune(tuning) => candidate.tuning = *tuning,
            Step::Export => self.export(candidate)?,
            Step::LayOut => self.lay_out(candidate)?,
            Step::LayOutByCompilerCounts => self.carry_over(candidate)?,
            Step::UseHugePages => {
                candidate.layout.as_mut().expect("a checked recipe has one").use_huge_pages();
            }
            Step::UseSampleProfile(file) => {
                candidate.pgo = Pgo::UseSamples(candidate.keep(file, SAMPLE_PROFILE)?);
            }
            Step::Verify => self.verify(candidate)?,
            Step::UseCompilerProfile(file) => {
                candidate.pgo = Pgo::Use(candidate.keep(file, COMPILER_PROFILE)?);
            }
            Step::UseRecordings(files) => candidate.recordings = files.clone(),
            Step::UseRecordedBinary(files) => {
                candidate.recorded_binaries.clone_from(files);
                candidate.are_recorded_binaries_given = true;
            }
            Step::UseLayout(folder) => {
                candidate.layout = Some(Layout::load(folder)?);
                candidate.findings.is_layout_reused = true;
            }
        }
        Ok(())
    }

    fn record(&self, candidate: &mut Candidate) -> Result<(), Error> {
        let folder = candidate.fresh(RECORDINGS)?;
        let programs: Vec<_> =
            candidate.built().with_trainers().map(|it| it.path.clone()).collect();
        candidate.trained_programs = Some(candidate.keep_all(&programs, "trained")?);
        let recorded = training::record_runs(
            &self.reporter,
            &self.config.training,
            self.config.require_training()?,
            &programs,
            &folder,
        )?;
        self.name_busy_libraries(&recorded.files);
        candidate.recordings = recorded.files.clone();
        candidate.findings.recorded = Some(recorded);
        Ok(())
    }
}
