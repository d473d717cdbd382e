//! A run from start to end: make the candidate, try it, time it, tidy up and deliver it.

use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use updraft_io::replace_file;
use updraft_report::Page;
use updraft_toolchain::{Ending, Project, WorkFolder, shown};

use crate::candidate::Candidate;
use crate::displaced::write_result;
use crate::error::cannot;
use crate::phase::Reporter;
use crate::{
    Achievement, Checks, Config, Error, ErrorKind, Method, Observer, Outcome, PhaseKind, Recipe,
    Task, WarningKind, interrupt,
};

pub(crate) const LOGS: &str = "logs";
const PAGE: &str = "report.html";

/// Makes `project` as the configuration says, and writes the result to its output.
///
/// The project's files are put back whether it succeeds or not, and after an error the output is
/// as it was. Call [`interrupt::catch`] first for that to hold after Ctrl-C too.
///
/// Runs in one process take turns, and other threads must start no children while one records.
pub fn optimize(
    project: &mut dyn Project,
    work: &WorkFolder,
    config: &Config,
    observer: &dyn Observer,
) -> Result<Outcome, Error> {
    let _turn = take_turn();

    let config = &config.suited_to(project.toolchain());
    let reporter = Reporter::new(observer, work.path().join(LOGS), config.timeout);
    let mut run = Run { project, work, config, reporter, started: Instant::now() };
    if let Err(error) = run.check() {
        run.finish(Ending::Failed);
        return Err(error);
    }
    observer.run_started(&run.project.compiler());
    run.pass_on_warnings();
    let made = run.make_and_publish();
    // Whatever failed after a signal, the signal is the cause.
    let made = interrupt::check().and(made);

    let phase = run.reporter.start_even_if_interrupted(PhaseKind::Tidy);
    if made.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
        // A compiler that outlived its shell would write into the restored folders.
        let _ = updraft_process::end_supervised();
    }
    run.finish(if made.is_ok() { config.ending } else { Ending::Failed });
    phase.finish(Achievement::Done);
    let (candidate, checks) = made?;
    interrupt::check()?;
    run.reporter.time(Task::Deliver, || run.deliver(candidate, checks))
}

/// Runs share the signal handler and the mark of their processes, so one goes at a time.
pub(crate) fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What every step of a run can use.
pub(crate) struct Run<'a> {
    pub(crate) project: &'a mut dyn Project,
    pub(crate) work: &'a WorkFolder,
    pub(crate) config: &'a Config,
    pub(crate) reporter: Reporter<'a>,
    pub(crate) started: Instant,
}

impl<'a> Run<'a> {
    /// Checks the configuration and the steps' inputs, and removes the logs and the page of an
    /// earlier run.
    fn check(&self) -> Result<(), Error> {
        self.config.check()?;
        match &self.config.method {
            Method::Recipe(recipe) => {
                self.check_tools(recipe).and_then(|()| self.check_inputs(recipe))?
            }
            Method::Search(search) => self.check_search(search)?,
        }
        self.keep_shipped()?;
        self.work.fresh(LOGS)?;
        let page = self.work.path().join(PAGE);
        if page.exists() {
            fs::remove_file(&page).map_err(cannot("remove", &page))?;
        }
        Ok(())
    }

    fn finish(&mut self, ending: Ending) {
        let finished = self.project.finish(ending);
        self.pass_on_warnings();
        if let Err(error) = finished {
            let message = format!("{error}. The next run will try again to put your files back");
            self.reporter.warn(WarningKind::Files, message);
        }
    }

    fn pass_on_warnings(&mut self) {
        for warning in self.project.take_warnings() {
            self.reporter.warn(WarningKind::Files, warning);
        }
    }

    fn make_and_publish(&mut self) -> Result<(Candidate<'a>, Checks), Error> {
        let config = self.config;
        let mut checks = Checks::default();
        let (mut candidate, made) = match &config.method {
            Method::Recipe(recipe) => {
                let mut candidate = Candidate::open(self.work, &recipe.name)?;
                let made = self.make(recipe, &mut candidate, &mut checks);
                (candidate, made)
            }
            Method::Search(search) => (self.search(search, &mut checks)?, Ok(())),
        };
        let mut made = made.and_then(|()| self.judge(&checks));
        if let Some(folder) = &config.save_layout {
            made = made.and_then(|()| candidate.save_layout(folder).map(drop));
        }
        let rejections = [ErrorKind::Behaviour, ErrorKind::Test, ErrorKind::Requirement];
        let is_rejected = made.as_ref().is_err_and(|error| rejections.contains(&error.kind()));
        if is_rejected {
            candidate.reject();
        }
        // The recordings of a run that failed later are still worth having.
        let published = candidate.publish();
        match made {
            Err(error) if is_rejected => {
                Err(error.rejecting(self.outcome(candidate.programs(), &mut candidate, checks)))
            }
            made => made.and(published).map(|()| (candidate, checks)),
        }
    }

    fn make(
        &mut self,
        recipe: &Recipe,
        candidate: &mut Candidate,
        checks: &mut Checks,
    ) -> Result<(), Error> {
        let config = self.config;
        let ordinary = config.compared_workload().map(|_| self.make_baseline()).transpose()?;
        self.follow(recipe, candidate)?;

        let control = ordinary.as_deref().or(candidate.trained_programs.as_deref());
        checks.trial = self.try_on_training(candidate, control)?;
        if let Some(test) = &config.test {
            self.test(test, candidate)?;
            checks.is_tested = true;
        }
        let Some(ordinary) = ordinary else { return Ok(()) };
        self.compare(&candidate.built().paths(), [&ordinary, &candidate.programs()], checks)
    }

    /// Returns the ordinary build's binaries.
    fn make_baseline(&mut self) -> Result<Vec<PathBuf>, Error> {
        let recipe = Recipe::baseline();
        let mut ordinary = Candidate::open(self.work, &recipe.name)?;
        self.follow(&recipe, &mut ordinary)?;
        if let Some(benchmark) = &self.config.benchmark {
            self.rehearse(benchmark, &ordinary.built().path)?;
        }
        Ok(ordinary.programs())
    }

    pub(crate) fn follow(
        &mut self,
        recipe: &Recipe,
        candidate: &mut Candidate,
    ) -> Result<(), Error> {
        recipe.steps.iter().try_for_each(|step| self.take(step, candidate))?;
        candidate.keep_programs()
    }

    fn outcome(
        &self,
        mut files: Vec<PathBuf>,
        candidate: &mut Candidate,
        checks: Checks,
    ) -> Outcome {
        let (output, folder) = (files.remove(0), candidate.folder());
        let (findings, warnings) =
            (std::mem::take(&mut candidate.findings), self.reporter.warnings());
        let (other_outputs, renamed_libraries, page) = (files, Vec::new(), None);
        Outcome {
            output,
            other_outputs,
            renamed_libraries,
            folder,
            findings,
            checks,
            page,
            warnings,
        }
    }

    fn deliver(&self, mut candidate: Candidate, checks: Checks) -> Result<Outcome, Error> {
        for (program, output) in candidate.programs().iter().zip(self.config.outputs()) {
            let warn = |message| self.reporter.warn(WarningKind::Files, message);
            write_result(program, &output, warn).map_err(|error| {
                error.context(format_args!("the result is only in {}", shown(program)))
            })?;
        }
        let mut outcome = self.outcome(self.config.outputs(), &mut candidate, checks);
        if self.config.ending != Ending::KeepBuild {
            let pairs = self.config.outputs().into_iter().zip(candidate.built().all());
            outcome.renamed_libraries = pairs
                .filter(|(output, it)| {
                    it.is_shared_library() && output.file_name() != it.path.file_name()
                })
                .map(|(output, it)| (output, it.path.clone()))
                .collect();
        }
        let plain_page = || outcome.checks.contest.as_ref().map(|_| Page::default());
        if let Some(mut page) = candidate.page.or_else(plain_page) {
            outcome.describe_in(&mut page);
            let path = self.work.path().join(PAGE);
            match replace_file(&path, page.to_html().as_bytes()) {
                Ok(()) => outcome.page = Some(path),
                Err(error) => self.reporter.warn(WarningKind::Files, error),
            }
            outcome.warnings = self.reporter.warnings();
        }
        Ok(outcome)
    }
}
