//! What each [`Step`] does. A step of more than a few lines has its own file here.

mod build;
mod carry_over;
mod count;
mod export;
mod generated;
mod lay_out;
mod order;
mod verify;

use std::path::{Path, PathBuf};

use updraft_toolchain::{Capability, Layout, Pgo, shown};

use crate::candidate::{Candidate, RECORDINGS};
use crate::error::{cannot, fail};
use crate::run::Run;
use crate::saved::SAMPLE_PROFILE;
use crate::{Error, Method, PhaseKind, Recipe, Step, training};
use verify::HAS_LAYOUT;

impl Run<'_> {
    /// Fails if the toolchain cannot take a step, or lacks a tool for it.
    pub(crate) fn check_tools(&self, recipe: &Recipe) -> Result<(), Error> {
        let mut needed = recipe.steps.iter().filter_map(Step::capability);
        if let Some(lacking) = needed.find(|&it| !self.can(it)) {
            // A search goes on with its next recipe by itself.
            let is_search = matches!(self.config.method, Method::Search(_));
            let advice = if is_search { "" } else { ". Choose another compiler or recipe" };
            fail!(
                Toolchain,
                "{} cannot {lacking}, which the recipe {} needs{advice}",
                self.project.toolchain().name(),
                recipe.name
            );
        }
        if recipe.steps.contains(&Step::Count) && !self.can(Capability::UnmergedCounts) {
            self.project.profdata()?;
        }
        Ok(())
    }

    pub(crate) fn can(&self, capability: Capability) -> bool {
        self.project.toolchain().capabilities().contains(&capability)
    }

    /// Fails if a step lacks a file or a command. This is asked before the first build.
    pub(crate) fn check_inputs(&self, recipe: &Recipe) -> Result<(), Error> {
        recipe.steps.iter().try_for_each(|step| self.check_step(step))
    }

    fn check_layout(&self, folder: &Path) -> Result<(), Error> {
        let (needed, maker) = match Layout::load(folder)?.orders_only_functions() {
            true => (Capability::FunctionOrder, "gcc"),
            false => (Capability::BlockLayout, "clang or rustc"),
        };
        if !self.can(needed) {
            fail!(
                Toolchain,
                "{} was saved for {maker}, and this build uses {}. Use that compiler, or train again",
                shown(folder),
                self.project.toolchain().name()
            );
        }
        Ok(())
    }

    fn check_step(&self, step: &Step) -> Result<(), Error> {
        let find = |file: &PathBuf| file.metadata().map(drop).map_err(cannot("read", file));
        match step {
            Step::UseCompilerProfile(_)
            | Step::UseSampleProfile(_)
            | Step::UseRecordings(_)
            | Step::UseRecordedBinary(_) => step.files().iter().try_for_each(find)?,
            Step::UseLayout(folder) => self.check_layout(folder)?,
            Step::Count => _ = self.config.require_training()?,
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
            | Step::CarryOver
            | Step::UseHugePages
            | Step::KeepHeap(_)
            | Step::OrderFunctions
            | Step::Verify
            | Step::VerifyOrder => {}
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
            Step::CarryOver => self.carry_over(candidate)?,
            Step::UseHugePages => candidate.layout.as_mut().expect(HAS_LAYOUT).use_huge_pages(),
            Step::KeepHeap(heap) => candidate.layout.as_mut().expect(HAS_LAYOUT).keep_heap(*heap),
            Step::UseSampleProfile(file) => {
                candidate.pgo = Pgo::UseSamples(candidate.keep(file, SAMPLE_PROFILE)?);
            }
            Step::OrderFunctions => self.order_functions(candidate)?,
            Step::Verify => self.verify(candidate)?,
            Step::VerifyOrder => self.verify_order(candidate)?,
            Step::UseCompilerProfile(path) => candidate.use_compiler_profile(path)?,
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
