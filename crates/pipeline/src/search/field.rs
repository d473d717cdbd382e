//! Makes the candidates of a search, as far as the budget goes, and keeps those that pass.

use std::path::PathBuf;
use std::time::Instant;

use updraft_binary::{Binary, Machine};
use updraft_toolchain::{Capability, Pgo};

use super::budget::Budget;
use super::heap::{HeapTrial, HeapUse};
use super::plan::{COUNTING, Series, with_heap, without_heap};
use super::yardstick::Yardstick;
use super::{Contest, Entry, Search, Standing};
use crate::candidate::Candidate;
use crate::reach::Reach;
use crate::run::Run;
use crate::{Build, Error, ErrorKind, PhaseKind, Recipe, Step, WarningKind, interrupt};

/// Less hot code than this fits the first-level TLB of any current processor with room to spare.
const LEAST_HOT_BYTES_FOR_HUGE_PAGES: u64 = 96 << 10;
/// Each recipe would give these warnings again.
const REPEATED: [WarningKind; 4] =
    [WarningKind::Training, WarningKind::Layout, WarningKind::MissedCode, WarningKind::Stale];

pub(super) struct Field<'a> {
    /// The ordinary build is the first.
    pub(super) passed: Vec<Passed<'a>>,
    pub(super) contest: Contest,
    pub(super) yardstick: Yardstick<'a>,
    pub(super) budget: Budget,
    /// The candidate whose build the project's tree holds, unless that is a dropped one.
    in_tree: Option<usize>,
    /// The profiles of instrumented builds, by whether they were for LTO, which changes Rust's names.
    counts: [Option<PathBuf>; 2],
    /// The setting that each layout gets, until one fails with it.
    heap: Option<HeapTrial<'a>>,
}

/// A candidate that behaves as the ordinary build does.
pub(super) struct Passed<'a> {
    pub(super) candidate: Candidate<'a>,
    /// The one that it builds on.
    pub(super) base: Option<usize>,
    pub(super) has_huge_pages: bool,
    heap: Option<HeapUse>,
}

impl<'a> Field<'a> {
    /// Leaves a build that passed in the tree, since its libraries serve all timed runs.
    pub(super) fn make(run: &mut Run<'a>, search: &Search) -> Result<Self, Error> {
        let mut field = Self::with_ordinary_build(run)?;
        let reach = Reach::of(run.project.toolchain());
        if search.allows_kept_heap && reach != Reach::Nothing {
            let ordinary = field.candidate(0);
            field.heap = HeapTrial::of(run, ordinary, search.allows_huge_pages, &field.yardstick)?;
        }
        let mut plan = search.plan(reach);
        while !plan.is_empty() {
            let series = plan.remove(0);
            let before = field.passed.len();
            let failure = field.follow_series(run, &series)?;
            let has_layout = field.passed[before..].iter().any(|it| it.candidate.layout.is_some());
            if has_layout && run.config.compared_workload().is_none() {
                break;
            }
            // LTO is the likeliest cause of a broken build or program.
            let is_broken = [ErrorKind::Build, ErrorKind::Behaviour, ErrorKind::Test].map(Some);
            if series.has_lto && field.passed.len() == before && is_broken.contains(&failure) {
                plan.sort_by_key(|series| series.has_lto);
            }
            run.reporter.mute_repeats(&REPEATED);
        }
        if field.in_tree.is_none() {
            field.put_in_tree(run, field.passed.len() - 1)?;
        }
        Ok(field)
    }

    fn with_ordinary_build(run: &mut Run<'a>) -> Result<Self, Error> {
        let (recipe, started) = (Recipe::baseline(), Instant::now());
        let mut candidate = Candidate::open(run.work, &recipe.name)?;
        run.follow(&recipe, &mut candidate)?;
        let mut budget = Budget::new(run.config.budget);
        budget.note(&Step::Build(Build::Ordinary), started.elapsed());
        let entries = vec![entry(&candidate, started, Standing::Passed)];
        let yardstick = Yardstick::of(run, &candidate)?;
        budget.timed_run = yardstick.timed_run();
        run.look_for_busy_libraries(&candidate)?;
        Ok(Self {
            contest: Contest { entries, winner: recipe.name, ..Contest::default() },
            passed: vec![Passed { candidate, base: None, has_huge_pages: false, heap: None }],
            yardstick,
            budget,
            in_tree: Some(0),
            counts: Default::default(),
            heap: None,
        })
    }

    /// Tells why the series ended early, if a candidate was dropped.
    fn follow_series(
        &mut self,
        run: &mut Run<'a>,
        series: &Series,
    ) -> Result<Option<ErrorKind>, Error> {
        let mut base = None;
        for planned in &series.recipes {
            let plain = self.reusing_counts(planned, series.has_lto);
            let recipe = self.heap.and_then(|it| with_heap(&plain, it.kept)).unwrap_or(plain);
            let has_huge_pages = recipe.steps.contains(&Step::UseHugePages);
            if has_huge_pages && !self.may_gain_from_huge_pages(run) {
                break;
            }
            let has_tools = run.check_tools(&recipe);
            if has_tools.is_ok() && !self.has_time_for(run, &recipe, series.has_lto) {
                self.contest.untried.push(recipe.name);
                break;
            }
            let mut candidate = match base {
                Some(index) => self.candidate(index).continued_as(&recipe.name)?,
                None => Candidate::open(run.work, &recipe.name)?,
            };
            let mut checked = self.enter(run, &recipe, &mut candidate, has_tools);
            interrupt::check()?;
            // The heap may be to blame, so a new layout gets a second chance without it.
            let is_new_layout = candidate.layout.is_some() && !has_huge_pages;
            if checked.is_err() && is_new_layout && self.heap.take().is_some() {
                let (recipe, failed) = (without_heap(&recipe), candidate);
                candidate = failed.continued_as(&recipe.name)?;
                candidate.inherit(failed);
                checked = self.enter(run, &recipe, &mut candidate, Ok(()));
                interrupt::check()?;
            }
            let heap = match checked {
                Ok(heap) => heap,
                Err(error) => return Ok(Some(error.kind())),
            };
            if candidate.layout.is_some() {
                self.budget.settle(run.started.elapsed(), self.passed.len() + 1);
            }
            self.passed.push(Passed { candidate, base, has_huge_pages, heap });
            base = Some(self.passed.len() - 1);
            self.in_tree = base;
        }
        Ok(None)
    }

    fn has_time_for(&self, run: &Run, recipe: &Recipe, has_lto: bool) -> bool {
        // Huge pages change only the link. With gcc that is all that is redone, and with LLVM if
        // it has a cache for LTO.
        let only_links =
            run.can(Capability::FunctionOrder) || has_lto && run.can(Capability::LinkCache);
        let is_free = only_links && recipe.steps.contains(&Step::UseHugePages);
        let costly = if is_free { &[] } else { &recipe.steps[..] };
        self.budget.allows(costly, run.started.elapsed(), self.passed.len())
    }

    /// Makes and checks a candidate, and gives it an entry whether it passes or not.
    fn enter(
        &mut self,
        run: &mut Run<'a>,
        recipe: &Recipe,
        candidate: &mut Candidate,
        has_tools: Result<(), Error>,
    ) -> Result<Option<HeapUse>, Error> {
        let started = Instant::now();
        let made = has_tools.and_then(|()| {
            run.reporter.observer().candidate_started(&recipe.name);
            self.follow(run, recipe, candidate)
        });
        let mut entry = entry(candidate, started, Standing::Passed);
        let checked = made.and_then(|()| {
            self.yardstick.check(run, candidate)?;
            // Huge pages for code leave the heap as it is in the candidate before.
            if recipe.steps.contains(&Step::UseHugePages) {
                return Ok(self.passed.last().and_then(|it| it.heap));
            }
            let trial = self.heap.filter(|_| candidate.layout.is_some());
            trial.map(|it| it.confirm(run, candidate)).transpose()
        });
        if let Err(error) = &checked
            && interrupt::check().is_ok()
        {
            run.reporter.observer().candidate_dropped(&recipe.name, &error.to_string());
            entry.standing = Standing::Dropped(error.to_string());
        }
        self.contest.entries.push(entry);
        checked
    }

    fn follow(
        &mut self,
        run: &mut Run,
        recipe: &Recipe,
        candidate: &mut Candidate,
    ) -> Result<(), Error> {
        for step in &recipe.steps {
            if let Step::Build(_) = step {
                self.in_tree = None;
            }
            let started = Instant::now();
            run.take(step, candidate)?;
            self.budget.note(step, started.elapsed());
            if let (Step::Count, Pgo::Use(profile)) = (step, &candidate.pgo) {
                self.counts[usize::from(candidate.tuning.lto)] = Some(profile.clone());
            }
        }
        candidate.keep_programs()
    }

    fn reusing_counts(&self, recipe: &Recipe, has_lto: bool) -> Recipe {
        let mut recipe = recipe.clone();
        if let Some(profile) = &self.counts[usize::from(has_lto)]
            && let Some(at) = recipe.steps.windows(COUNTING.len()).position(|it| it == COUNTING)
        {
            recipe
                .steps
                .splice(at..at + COUNTING.len(), [Step::UseCompilerProfile(profile.clone())]);
        }
        recipe
    }

    /// This is about the latest candidate. Only timing can show a gain, so it needs a command to time.
    fn may_gain_from_huge_pages(&self, run: &Run) -> bool {
        let latest = self.candidate(self.passed.len() - 1);
        let hot_bytes = latest.findings.layout.as_ref().map_or(0, |report| report.hot_bytes);
        run.config.compared_workload().is_some()
            && hot_bytes >= LEAST_HOT_BYTES_FOR_HUGE_PAGES
            && Binary::open(&latest.program()).is_ok_and(|it| it.machine() == Machine::X86_64)
    }

    fn candidate(&self, index: usize) -> &Candidate<'a> {
        &self.passed[index].candidate
    }

    /// Where the build in the tree has put its binaries.
    pub(super) fn place(&self) -> Vec<PathBuf> {
        self.candidate(self.in_tree.unwrap_or(0)).built().paths()
    }

    /// Builds this candidate again, unless the tree holds it.
    pub(super) fn put_in_tree(&mut self, run: &mut Run, index: usize) -> Result<(), Error> {
        if self.in_tree.replace(index) != Some(index) {
            let candidate = &mut self.passed[index].candidate;
            candidate.built = Some(run.build_stage(&candidate.stage, PhaseKind::Restore)?);
        }
        Ok(())
    }

    pub(super) fn standing_of(&mut self, index: usize) -> &mut Standing {
        let name = &self.passed[index].candidate.name;
        let entry = self.contest.entries.iter_mut().find(|entry| entry.name == *name);
        &mut entry.expect("each candidate has an entry").standing
    }

    /// Notes that a candidate has failed while it was timed.
    pub(super) fn drop_passed(&mut self, run: &Run, index: usize, failure: &Error) {
        let reason = failure.to_string();
        run.reporter.observer().candidate_dropped(&self.candidate(index).name, &reason);
        *self.standing_of(index) = Standing::Dropped(reason);
    }

    pub(super) fn end_with(mut self, winner: usize) -> (Candidate<'a>, Contest) {
        let Passed { mut candidate, base, has_huge_pages, heap } = self.passed.remove(winner);
        if let Some(base) = base.filter(|_| has_huge_pages) {
            candidate.inherit(self.passed.remove(base).candidate);
        }
        self.contest.heap = heap;
        self.contest.winner.clone_from(&candidate.name);
        (candidate, self.contest)
    }
}

fn entry(candidate: &Candidate, started: Instant, standing: Standing) -> Entry {
    Entry {
        name: candidate.name.clone(),
        build_time: started.elapsed(),
        file_bytes: candidate
            .programs()
            .iter()
            .flat_map(|it| it.metadata())
            .map(|it| it.len())
            .sum(),
        standing,
    }
}
