//! Times the candidates against each other, and lets those that fall behind drop out.
//!
//! A race only chooses. Its winner is the one that was luckiest too, so its times prove nothing.

use std::time::Duration;

use crate::phase::Phase;
use crate::timing::{BENCHMARK, Bench, Runs, Times};
use crate::{Achievement, Error, ErrorKind, Measure, Outputs, Progress, Verdict};

/// Five unanimous rounds have a risk of 6%.
const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 40;
/// A mistake only swaps two candidates that are close, so it may be likelier than in a verdict.
const RISK: f64 = 0.1;
/// Each round is another chance to beat a rival by luck, so ending that duel early takes more proof.
const RISK_OF_AN_EARLY_WIN: f64 = 0.004;
/// A candidate that cannot be faster than the leader by more than this is not worth more rounds.
const NEGLIGIBLE_GAIN: f64 = 0.005;

/// A ratio of wall times that is this far below that of CPU times shows less waiting.
const LESS_WAITING: f64 = 0.1;

pub(super) const OTHER_OUTPUT: &str = "it prints something else in some runs of the benchmark";

/// A candidate in a race. The first is the ordinary build.
pub(super) struct Runner {
    pub(super) runs: Runs,
    /// The runner that it must clearly beat to win.
    pub(super) must_beat: Option<usize>,
    pub(super) failure: Option<Error>,
}

/// Runs rounds until one runner is left, or until `limit` has passed.
pub(super) fn race(
    bench: &Bench,
    phase: Phase,
    runners: &mut [Runner],
    limit: Duration,
    output_varies: bool,
) -> Result<(), Error> {
    let mut live: Vec<_> = (0..runners.len()).collect();
    let mut round = 0;
    bench.with_place(|place| {
        while round < FEWEST_ROUNDS
            || live.len() > 1 && round < MOST_ROUNDS && phase.elapsed() < limit
        {
            round += 1;
            phase.show(Progress::Round(round as u32));
            // Each runner takes each position in turn.
            for &index in live.iter().cycle().skip(round).take(live.len()) {
                match bench.run(&phase, BENCHMARK, place, &mut runners[index].runs) {
                    Err(error) if index == 0 || error.kind() == ErrorKind::Interrupted => {
                        return Err(error);
                    }
                    result => runners[index].failure = result.err(),
                }
            }
            live.retain(|&index| runners[index].failure.is_none());
            if round >= FEWEST_ROUNDS {
                live = still_in_reach(runners, &live);
            }
        }
        Ok(())
    })?;
    phase.finish(Achievement::Raced(round));
    let (ordinary, others) = runners.split_first_mut().expect("the ordinary build runs");
    for runner in others.iter_mut().filter(|it| it.failure.is_none() && !output_varies) {
        if runner.runs.outputs_against(&ordinary.runs) == Some(Outputs::Different) {
            runner.failure = Some(Error::new(ErrorKind::Behaviour, OTHER_OUTPUT.into()));
        }
    }
    Ok(())
}

/// The measure of a race. It is chosen by the runner that went furthest, unless one saves time in a
/// way that its CPU time does not show.
pub(super) fn measure(runners: &[Runner]) -> Measure {
    let ordinary = &runners[0].runs.times;
    if ordinary.have_figures() {
        return Measure::Figure;
    }
    let others = runners[1..].iter().filter(|it| it.failure.is_none()).map(|it| &it.runs.times);
    let waits_less = |times: &Times| {
        let [wall, cpu] = [Measure::Wall, Measure::Cpu].map(|it| times.over(ordinary, it, RISK));
        wall.verdict() == Verdict::Faster && wall.estimate < cpu.estimate - LESS_WAITING
    };
    if others.clone().any(waits_less) {
        return Measure::Wall;
    }
    let furthest = others.max_by_key(|times| times.runs());
    furthest.map_or(Measure::Cpu, |times| times.deciding_measure(ordinary))
}

/// The best of those in `field`, by duels in the order of the plan.
pub(super) fn leader(runners: &[Runner], field: impl Iterator<Item = usize>) -> Option<usize> {
    let measure = measure(runners);
    let times = |index: usize| -> &Times { &runners[index].runs.times };
    let ratio = |one, other| times(one).over(times(other), measure, RISK);
    let is_eligible = |&index: &usize| {
        let rival = runners[index].must_beat.filter(|&it| runners[it].failure.is_none());
        runners[index].failure.is_none()
            && rival.is_none_or(|rival| ratio(index, rival).verdict() == Verdict::Faster)
    };
    let duel = |best, next| if ratio(next, best).estimate < 1.0 { next } else { best };
    field.filter(is_eligible).reduce(duel)
}

/// A runner's time or figure over the ordinary build's. That build soon drops out, so the ratio goes
/// by way of the leader, and close rivals are compared on all the rounds that chose between them.
pub(super) fn ratio(runners: &[Runner], index: usize) -> f64 {
    let leader = leader(runners, 1..runners.len()).unwrap_or(0);
    let (best, measure) = (&runners[leader].runs.times, measure(runners));
    let over_best = |it: usize| runners[it].runs.times.stated_over(best, measure, 1.0).estimate;
    over_best(index) / over_best(0)
}

fn still_in_reach(runners: &[Runner], live: &[usize]) -> Vec<usize> {
    let Some(leader) = leader(runners, live.iter().copied()) else { return Vec::new() };
    let (best, measure) = (&runners[leader].runs.times, measure(runners));
    let is_in_reach = |&index: &usize| {
        let is_rival = runners[leader].must_beat == Some(index);
        let (risk, gain) =
            if is_rival { (RISK_OF_AN_EARLY_WIN, 0.0) } else { (RISK, NEGLIGIBLE_GAIN) };
        index == leader || runners[index].runs.times.over(best, measure, risk).low < 1.0 - gain
    };
    live.iter().copied().filter(is_in_reach).collect()
}

#[cfg(test)]
mod tests {
    use updraft_process::Usage;

    use super::*;

    fn taking(seconds: f64) -> Usage {
        let (status, kernel_share, page_faults, peak_bytes) = Default::default();
        let [wall, cpu] = [Duration::from_secs_f64(seconds); 2];
        Usage { status, wall, cpu, kernel_share, page_faults, peak_bytes }
    }

    /// How many of 400 races a build wins against the one that it must beat, at this ratio of times.
    fn wins(ratio: f64) -> usize {
        let mut random = fastrand::Rng::with_seed(1);
        let mut race = || {
            let mut runners = [None, None, Some(1)].map(|must_beat| Runner {
                runs: Runs::new(""),
                must_beat,
                failure: None,
            });
            let mut live = vec![0, 1, 2];
            for round in 1..=MOST_ROUNDS {
                for &index in live.iter().filter(|_| live.len() > 1) {
                    let seconds = [2.0, 1.0, ratio][index] * (1.0 + 0.2 * random.f64());
                    runners[index].runs.times.add(taking(seconds));
                }
                if round >= FEWEST_ROUNDS && live.len() > 1 {
                    live = still_in_reach(&runners, &live);
                }
            }
            leader(&runners, 1..3)
        };
        (0..400).filter(|_| race() == Some(2)).count()
    }

    #[test]
    fn a_runner_that_wins_late_has_the_best_ratio() {
        let late = [vec![1.1; 5], vec![0.9; 15]].concat();
        let runners = [vec![2.0; 5], vec![1.0; 20], late].map(|seconds| {
            let mut runs = Runs::new("");
            seconds.into_iter().for_each(|it| runs.times.add(taking(it)));
            Runner { runs, must_beat: None, failure: None }
        });
        assert_eq!(leader(&runners, 1..3), Some(2));
        let [ordinary, early, late] = [0, 1, 2].map(|index| ratio(&runners, index));
        assert!(ordinary == 1.0 && late < early && early < 0.7, "{ordinary} {early} {late}");
    }

    #[test]
    fn looking_after_each_round_does_not_turn_a_tie_into_a_win() {
        let (tied, ahead) = (wins(1.0), wins(0.9));
        assert!(tied <= 28 && ahead >= 390, "{tied} and {ahead}");
    }
}
