//! `--effort full`: makes candidates by several recipes, and keeps the one that times best.

mod budget;
mod contest;
mod field;
mod heap;
mod interface;
mod plan;
mod race;
mod survey;
mod yardstick;

use updraft_toolchain::Ending;

use crate::candidate::Candidate;
use crate::reach::Reach;
use crate::run::Run;
use crate::timing::Bench;
use crate::verdict::BENCH;
use crate::{
    Checks, Error, ErrorKind, Outputs, PhaseKind, Timed, Trial, Verdict, WarningKind, Workload,
};
pub use contest::{Contest, Entry, Standing};
use field::{Field, Passed};
pub use heap::HeapUse;
pub use plan::Search;
use race::Runner;
pub use survey::TimeShare;

impl<'a> Run<'a> {
    /// Fails on the user's own mistakes. A missing tool only drops the recipes that need it.
    pub(crate) fn check_search(&self, search: &Search) -> Result<(), Error> {
        let plan = search.plan(Reach::of(self.project.toolchain()));
        plan.iter().flat_map(|series| &series.recipes).try_for_each(|it| self.check_inputs(it))
    }

    pub(crate) fn search(
        &mut self,
        search: &Search,
        checks: &mut Checks,
    ) -> Result<Candidate<'a>, Error> {
        let mut field = Field::make(self, search)?;
        let winner = match self.config.compared_workload() {
            Some(workload) => self.choose(workload, &mut field, checks)?,
            None if field.passed.len() == 1 => 0,
            None => {
                let message = "nothing was timed, so the most promising recipe was taken on trust. \
                    Give --bench to have it compared with the ordinary build";
                self.reporter.warn(WarningKind::Timing, message);
                field.passed.len() - 1
            }
        };
        if self.config.ending == Ending::KeepBuild {
            field.put_in_tree(self, winner)?;
        }
        checks.trial = self.config.repeatable_training().map(|_| Trial::Passed);
        checks.is_tested = self.config.test.is_some();
        let (candidate, contest) = field.end_with(winner);
        checks.contest = Some(contest);
        Ok(candidate)
    }

    /// Returns the place in `field.passed` of the candidate to deliver.
    fn choose(
        &self,
        workload: &Workload,
        field: &mut Field,
        checks: &mut Checks,
    ) -> Result<usize, Error> {
        let place = field.place();
        let patience = field.yardstick.patience();
        let bench = |folder| {
            let mut bench = self.bench(workload, &place, folder)?;
            bench.stopwatch.patience = patience;
            Ok::<_, Error>(bench)
        };
        let mut runners = self.race(&bench(BENCH)?, field)?;
        let mut winner = 0;
        // The ordinary build may have won by luck, so the best of the others always gets its chance.
        while let Some(best) = race::leader(&runners, 1..runners.len()) {
            let programs = [0, best].map(|index| field.passed[index].candidate.programs());
            let failure = match self.time(&bench(BENCH)?, programs.each_ref().map(|it| &**it)) {
                Ok(Timed { outputs: Some(Outputs::Different), .. })
                    if !field.yardstick.timed_output_varies() =>
                {
                    Error::new(ErrorKind::Behaviour, race::OTHER_OUTPUT.into())
                }
                Ok(Timed { outputs, comparison }) => {
                    checks.outputs = match outputs {
                        Some(Outputs::Same) => outputs,
                        Some(_) => Some(Outputs::Varying),
                        None => field.yardstick.training_outputs(),
                    };
                    winner = if comparison.verdict() == Verdict::Faster { best } else { 0 };
                    checks.comparison = Some(comparison);
                    break;
                }
                Err(error) if error.kind() == ErrorKind::Benchmark => error,
                Err(error) => return Err(error),
            };
            field.drop_passed(self, best, &failure);
            runners[best].failure = Some(failure);
        }
        let program = field.passed[winner].candidate.programs();
        self.compare_with_shipped(&place, &program, checks)?;
        if let Some(comparison) = &checks.comparison {
            let (bench, phase) = (bench("survey")?, self.reporter.start(PhaseKind::Survey)?);
            // This only explains the result, so a machine that cannot record it goes without.
            let shares = survey::survey(&bench, phase, &program, comparison.kernel_share);
            field.contest.time_shares = shares.unwrap_or_default();
        }
        Ok(winner)
    }

    fn race(&self, bench: &Bench, field: &mut Field) -> Result<Vec<Runner>, Error> {
        let mut runners = Vec::new();
        for (index, passed) in field.passed.iter().enumerate() {
            let runs = bench.enter(&passed.candidate.name, &passed.candidate.programs())?;
            // A tie goes against huge pages, which have other costs, and to a layout, which seldom hurts.
            let is_layout_of_it = |it: &Passed| it.base == Some(index) && !it.has_huge_pages;
            let with_layout = field.passed.iter().position(is_layout_of_it);
            let must_beat = if passed.has_huge_pages { passed.base } else { with_layout };
            runners.push(Runner { runs, must_beat, failure: None });
        }
        if runners.len() == 1 {
            return Ok(runners);
        }
        let (phase, limit) = (
            self.reporter.start(PhaseKind::Race)?,
            field.budget.time_to_race(self.started.elapsed()),
        );
        race::race(bench, phase, &mut runners, limit, field.yardstick.timed_output_varies())?;
        let measure = race::measure(&runners);
        field.contest.measure = Some(measure);
        field.contest.scale = self.config.figure().map(|figure| figure.scale.clone());
        for (index, Runner { runs, failure, .. }) in runners.iter().enumerate() {
            if let Some(failure) = failure {
                field.drop_passed(self, index, failure);
            } else {
                let (median, ratio) = (runs.times.median(measure), race::ratio(&runners, index));
                *field.standing_of(index) = Standing::Timed { median, ratio };
            }
        }
        Ok(runners)
    }
}
