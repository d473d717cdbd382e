//! Decides whether there is time for another candidate.

use std::time::Duration;

use crate::Step;

/// Without a budget, a small program still gets this long.
const SHORTEST_DEFAULT: Duration = Duration::from_secs(60);
/// Without a budget, huge pages and a longer race get this share of the time that the first recipe took.
const SHARE_FOR_OTHERS: f64 = 0.1;
/// The runs that confirm the winner, and those that each candidate gets in the race.
const RUNS_TO_CONFIRM: u32 = 23;
const RUNS_TO_RACE: u32 = 6;

/// What the run may take, and what its steps have taken so far.
pub(super) struct Budget {
    limit: Option<Duration>,
    /// The time of the slowest step of each kind. The latest may have been a mere link.
    costs: Vec<(Step, Duration)>,
    /// One run of the timed command.
    pub(super) timed_run: Duration,
}

impl Budget {
    pub(super) fn new(limit: Option<Duration>) -> Self {
        Self { limit, costs: Vec::new(), timed_run: Duration::ZERO }
    }

    pub(super) fn note(&mut self, step: &Step, cost: Duration) {
        match self.costs.iter_mut().find(|(known, _)| known == step) {
            Some((_, slowest)) => *slowest = cost.max(*slowest),
            None => self.costs.push((step.clone(), cost)),
        }
    }

    /// A first build of its kind is taken to last as long as the longest so far.
    fn cost_of(&self, step: &Step) -> Duration {
        let is_build = |step: &Step| matches!(step, Step::Build(_));
        let known = self.costs.iter().find(|(known, _)| known == step);
        let builds = self.costs.iter().filter(|it| is_build(&it.0) && is_build(step));
        known.or_else(|| builds.max_by_key(|it| it.1)).map_or(Duration::ZERO, |it| it.1)
    }

    fn timing_of(&self, candidates: usize) -> Duration {
        self.timed_run * (RUNS_TO_CONFIRM + RUNS_TO_RACE * candidates as u32)
    }

    /// The default budget is unlimited until this is called, once a recipe has given its layout.
    pub(super) fn settle(&mut self, elapsed: Duration, candidates: usize) {
        let usual = elapsed.mul_f64(1.0 + SHARE_FOR_OTHERS) + self.timing_of(candidates);
        self.limit.get_or_insert(usual.max(SHORTEST_DEFAULT));
    }

    /// Whether there is time to take `steps`, and to time their result with so many other `candidates`.
    pub(super) fn allows(&self, steps: &[Step], elapsed: Duration, candidates: usize) -> bool {
        let cost: Duration = steps.iter().map(|step| self.cost_of(step)).sum();
        self.limit.is_none_or(|limit| elapsed + cost + self.timing_of(candidates + 1) <= limit)
    }

    /// The race gets half of the time that the confirmation can do without.
    pub(super) fn time_to_race(&self, elapsed: Duration) -> Duration {
        let limit = self.limit.unwrap_or(SHORTEST_DEFAULT);
        limit.saturating_sub(elapsed + self.timing_of(0)) / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Build;

    #[test]
    fn a_recipe_must_fit_with_the_timing_that_follows_it() {
        let seconds = Duration::from_secs;
        let steps = [Step::Build(Build::Mapped), Step::Record, Step::Build(Build::LaidOut)];
        let mut budget = Budget::new(None);
        budget.note(&Step::Build(Build::Ordinary), seconds(100));
        for cost in [100, 1] {
            budget.note(&steps[2], seconds(cost));
        }
        budget.timed_run = seconds(1);
        assert!(budget.allows(&steps, seconds(9000), 1));
        // The limit becomes 1,100 s and 29 runs. The recipe needs 200 s, and then 35 runs.
        budget.settle(seconds(1000), 1);
        assert!(budget.allows(&steps, seconds(894), 1) && !budget.allows(&steps, seconds(895), 1));
    }
}
