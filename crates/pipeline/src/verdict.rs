//! Compares the result with the ordinary build and with the shipped one, and holds it to the user's
//! requirements.

use std::path::{Path, PathBuf};

use updraft_toolchain::shown;

use crate::copies::{copy_all, numbered};
use crate::error::fail;
use crate::phase::Reporter;
use crate::recipe::BASELINE;
use crate::requirement::{require_faster, require_same_output};
use crate::run::Run;
use crate::timing::{Bench, Length, Pair, Stopwatch, read_figure, time_for_verdict};
use crate::{
    Achievement, Benchmark, Checks, Comparison, Error, Method, Outputs, PhaseKind, Requirement,
    Shipped, Timed, WarningKind, Workload,
};

/// The folder with what each build printed last.
pub(crate) const BENCH: &str = "bench";
const OPTIMIZED: &str = "optimized";
const SHIPPED: &str = "shipped";

impl Run<'_> {
    /// Copies the files of `--baseline`, which may be the very ones that the builds replace.
    pub(crate) fn keep_shipped(&self) -> Result<(), Error> {
        copy_all(&self.config.shipped, &self.work.path().join(SHIPPED)).map(drop)
    }

    fn shipped_copies(&self) -> Vec<PathBuf> {
        numbered(&self.work.path().join(SHIPPED), self.config.shipped.len())
    }

    /// Runs the benchmark once, so that a mistake in it shows before the other builds.
    pub(crate) fn rehearse(&self, benchmark: &Benchmark, program: &Path) -> Result<(), Error> {
        let phase = self.reporter.start(PhaseKind::Rehearse)?;
        let what = "the benchmark of the ordinary build";
        let job = benchmark.workload.job(&phase, what, program);
        if let Some(figure) = &benchmark.figure {
            let output = phase.log_path().with_extension("out");
            job.printing_to(&output).run()?;
            read_figure(figure, &phase, what, &output)?;
        } else {
            job.run()?;
        }
        phase.finish(Achievement::Done);
        Ok(())
    }

    /// A bench for `workload` at `place`, with the empty folder `name`.
    pub(crate) fn bench<'b>(
        &'b self,
        workload: &'b Workload,
        place: &'b [PathBuf],
        name: &str,
    ) -> Result<Bench<'b>, Error> {
        let (figure, folder) = (self.config.figure(), self.work.fresh(name)?);
        Ok(Bench { stopwatch: Stopwatch { workload, figure, folder, patience: None }, place })
    }

    /// Compares the result of one recipe with the ordinary build, which is the first of `programs`.
    pub(crate) fn compare(
        &self,
        place: &[PathBuf],
        programs: [&[PathBuf]; 2],
        checks: &mut Checks,
    ) -> Result<(), Error> {
        let config = self.config;
        if let Some(benchmark) = &config.benchmark {
            let bench = self.bench(&benchmark.workload, place, BENCH)?;
            let timed = self.time(&bench, programs).map_err(|error| {
                error.context(format_args!("the untimed result is in {}", shown(&programs[1][0])))
            })?;
            (checks.outputs, checks.comparison) = (timed.outputs, Some(timed.comparison));
        }
        if checks.outputs.is_none()
            && config.requires(Requirement::SameOutput)
            && let Some(training) = config.repeatable_training()
        {
            let mut bench = self.bench(training, place, BENCH)?;
            bench.stopwatch.figure = None;
            let phase = self.reporter.start(PhaseKind::Compare)?;
            checks.outputs = bench.compare_outputs(phase, against_ordinary(programs))?;
        }
        if checks.outputs == Some(Outputs::Different) && !config.requires(Requirement::SameOutput) {
            warn_of_other_output(&self.reporter, &self.work.path().join(BENCH));
        }
        self.compare_with_shipped(place, programs[1], checks)
    }

    /// Times the ordinary build, which is the first of `programs`, against the second.
    pub(crate) fn time(&self, bench: &Bench, programs: [&[PathBuf]; 2]) -> Result<Timed, Error> {
        self.time_pair(bench, PhaseKind::Time, against_ordinary(programs))
    }

    pub(crate) fn compare_with_shipped(
        &self,
        place: &[PathBuf],
        result: &[PathBuf],
        checks: &mut Checks,
    ) -> Result<(), Error> {
        let config = self.config;
        let Some((file, workload)) = config.shipped.first().zip(config.compared_workload()) else {
            return Ok(());
        };
        let (bench, copy) = (self.bench(workload, place, "bench-shipped")?, self.shipped_copies());
        let pair = [(SHIPPED, &*copy), (OPTIMIZED, result)];
        let timed = self.time_pair(&bench, PhaseKind::TimeShipped, pair).map_err(|error| {
            let (file, result) = (shown(file), shown(&result[0]));
            error.context(format_args!("the result, {result}, cannot be timed against {file}"))
        })?;
        checks.shipped = Some(Shipped { file: file.clone(), timed });
        Ok(())
    }

    fn time_pair(&self, bench: &Bench, phase: PhaseKind, pair: Pair) -> Result<Timed, Error> {
        let is_search = matches!(self.config.method, Method::Search(_));
        let time_left = time_for_verdict(self.config.budget, self.started.elapsed(), is_search);
        let pairs = self.config.benchmark.as_ref().and_then(|benchmark| benchmark.pairs);
        let length = Length::of(pairs, Some(time_left));
        let timed = bench.time(self.reporter.start(phase)?, pair, length)?;
        warn_of_noise(&self.reporter, &timed.comparison);
        Ok(timed)
    }

    /// Fails unless the user's requirements hold.
    pub(crate) fn judge(&self, checks: &Checks) -> Result<(), Error> {
        let unwritten = |error: Error| error.context("no result was written");
        if self.config.requires(Requirement::SameOutput) {
            // A search that delivers the ordinary build may have had nothing to compare it with.
            let outputs = checks.outputs.unwrap_or(Outputs::Same);
            require_same_output(outputs, &self.work.path().join(BENCH)).map_err(unwritten)?;
        }
        if !self.config.requires(Requirement::Faster) {
            return Ok(());
        }
        match (&checks.shipped, &checks.comparison) {
            (Some(shipped), _) => require_faster(&shipped.timed.comparison, shown(&shipped.file)),
            (None, Some(comparison)) => require_faster(comparison, "the ordinary build"),
            (None, None) => fail!(
                Requirement,
                "no result was written: --require faster does not hold: no candidate passed its \
                 checks. Mend what they were dropped for, or raise --budget"
            ),
        }
        .map_err(unwritten)
    }
}

fn against_ordinary([ordinary, optimized]: [&[PathBuf]; 2]) -> Pair<'_> {
    [(BASELINE, ordinary), (OPTIMIZED, optimized)]
}

pub(crate) fn warn_of_other_output(reporter: &Reporter, folder: &Path) {
    let message = format!("the two builds print different things. Compare {}/*.out", shown(folder));
    reporter.warn(WarningKind::Behaviour, message);
}

pub(crate) fn warn_of_noise(reporter: &Reporter, comparison: &Comparison) {
    if comparison.is_too_noisy() {
        let message = format!(
            "the machine is too noisy to decide: after {} pairs the ratio is {}. Time it when the \
             machine is idle, or allow more time with --budget",
            comparison.pairs,
            comparison.deciding_ratio()
        );
        reporter.warn(WarningKind::Timing, message);
    }
}
