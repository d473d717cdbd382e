//! Runs builds on one command, and keeps their times, their figures and what they print.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Comparison, FEWEST_PAIRS, Figure, Times};
use crate::error::{cannot, fail};
use crate::phase::Phase;
use crate::{Achievement, Error, Progress, Workload, log};

/// The name of the timed workload in messages.
pub(crate) const BENCHMARK: &str = "the benchmark";
/// Without a budget, timing that does not settle ends after this long.
const TIME_FOR: Duration = Duration::from_secs(40);
/// A figure is looked for in this much of the end of each stream.
const SEARCHED_BYTES: u64 = 16 << 20;

/// How two builds are timed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Benchmark {
    /// The command that is timed.
    pub workload: Workload,
    /// How many pairs of runs to time. By default timing goes on until the verdict is clear or the
    /// time is spent, for 10 to 200 pairs.
    pub pairs: Option<u32>,
    /// A figure that the command prints, which then decides in place of its time. What the command
    /// prints is then not compared.
    pub figure: Option<Figure>,
}

impl Benchmark {
    /// Times `workload` for the default number of pairs.
    pub fn new(workload: Workload) -> Self {
        Self { workload, pairs: None, figure: None }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        match self.pairs {
            Some(pairs @ ..FEWEST_PAIRS) => {
                fail!(Config, "{pairs} pairs can show no difference. Time {FEWEST_PAIRS} or more")
            }
            _ => Ok(()),
        }
    }
}

/// How long two builds are timed.
#[derive(Clone, Copy)]
pub(crate) enum Length {
    Pairs(u32),
    /// Until the verdict is clear, or this time has passed.
    UntilSettled(Duration),
}

impl Length {
    pub(crate) fn of(pairs: Option<u32>, time: Option<Duration>) -> Self {
        pairs.map_or(Self::UntilSettled(time.unwrap_or(TIME_FOR)), Self::Pairs)
    }
}

/// How long a run that has taken `elapsed` may go on timing while its verdict stays open.
pub(crate) fn time_for_verdict(
    budget: Option<Duration>,
    elapsed: Duration,
    is_search: bool,
) -> Duration {
    match budget {
        Some(budget) => budget.saturating_sub(elapsed),
        // A search throws its work away if the verdict stays open, so a long one is more patient.
        None if is_search => TIME_FOR.max(elapsed / 4),
        None => TIME_FOR,
    }
}

/// How the standard outputs of two builds compare.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outputs {
    /// Every run printed the same.
    Same,
    /// The ordinary build always printed one thing, and the candidate printed another.
    Different,
    /// The ordinary build's own output varies, so there is nothing to compare with.
    Varying,
}

/// The runs of one build.
pub(crate) struct Runs {
    pub(super) name: String,
    pub(crate) times: Times,
    /// The hashes of what they printed, unless that holds a figure.
    outputs: HashSet<u64>,
}

impl Runs {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), times: Times::default(), outputs: HashSet::new() }
    }

    pub(crate) fn outputs_against(&self, ordinary: &Self) -> Option<Outputs> {
        match ordinary.outputs.len() {
            0 => None,
            1 if ordinary.outputs == self.outputs => Some(Outputs::Same),
            1 => Some(Outputs::Different),
            _ => Some(Outputs::Varying),
        }
    }
}

/// The command that builds are run on.
pub(crate) struct Stopwatch<'a> {
    pub(crate) workload: &'a Workload,
    pub(crate) figure: Option<&'a Figure>,
    /// This folder gets what each build printed last.
    pub(crate) folder: PathBuf,
    /// A run that takes longer is ended, and has failed.
    pub(crate) patience: Option<Duration>,
}

impl Stopwatch<'_> {
    /// Adds a run of `binaries` to `runs`. `what` names the command in an error.
    pub(crate) fn run(
        &self,
        phase: &Phase,
        what: &str,
        binaries: &[PathBuf],
        runs: &mut Runs,
    ) -> Result<(), Error> {
        let name = &runs.name;
        let (what, output) =
            (format!("{what} of the {name} build"), self.folder.join(format!("{name}.out")));
        let job = self.workload.job(phase, &what, &binaries[0]);
        let usage = job.printing_to(&output).within(self.patience).measure(binaries)?;
        if let Some(figure) = self.figure {
            runs.times.add_figure(read_figure(figure, phase, &what, &output)?, &figure.scale);
        } else {
            runs.outputs.insert(hash_of(&output).map_err(cannot("read", &output))?);
        }
        runs.times.add(usage);
        Ok(())
    }
}

/// Times the first build against the second. `run` adds a run of the build at that index.
pub(crate) fn time_pairs(
    phase: &Phase,
    mut runs: [Runs; 2],
    length: Length,
    mut run: impl FnMut(usize, &mut Runs) -> Result<(), Error>,
) -> Result<Timed, Error> {
    for pair in 0.. {
        phase.show(Progress::Pair(pair));
        for side in if pair % 2 == 0 { [0, 1] } else { [1, 0] } {
            run(side, &mut runs[side])?;
        }
        let [before, after] = runs.each_mut().map(|it| &mut it.times);
        // Pair 0 only warms the caches.
        if pair == 0 {
            (*before, *after) = Default::default();
        }
        let is_done = match length {
            Length::Pairs(pairs) => pair >= pairs,
            Length::UntilSettled(limit) => {
                after.are_settled_against(before) || after.are_enough() && phase.elapsed() > limit
            }
        };
        if is_done {
            break;
        }
    }
    let [before, after] = &runs;
    let are_pairs_fixed = matches!(length, Length::Pairs(_));
    let comparison = Comparison::of(&before.times, &after.times, are_pairs_fixed);
    Ok(Timed { outputs: after.outputs_against(before), comparison })
}

/// What timing two builds showed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Timed {
    /// Whether they printed the same. It is `None` for a benchmark that prints a figure.
    pub outputs: Option<Outputs>,
    /// The second against the first.
    pub comparison: Comparison,
}

impl Timed {
    pub(crate) fn achievement(&self) -> Achievement {
        Achievement::Timed(self.comparison.pairs)
    }
}

/// Finds the figure in what the last command wrote to `output` and to the phase's log.
pub(crate) fn read_figure(
    figure: &Figure,
    phase: &Phase,
    what: &str,
    output: &Path,
) -> Result<f64, Error> {
    let streams = [output, phase.log_path()];
    let printed = streams.map(|file| log::end_of(file, SEARCHED_BYTES)).join(&b'\n');
    figure.read(&String::from_utf8_lossy(&printed)).map_err(|flaw| {
        let quoted = streams.into_iter().find_map(log::quote);
        let quoted = quoted.as_deref().unwrap_or(", which is empty");
        phase.failure(format!("in the output of {what}, {flaw}{quoted}"))
    })
}

pub(crate) fn hash_of(path: &Path) -> io::Result<u64> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut hasher = DefaultHasher::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.write(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_search_without_a_budget_waits_longer_for_its_verdict() {
        let seconds = |budget: Option<u64>, elapsed, is_search| {
            let budget = budget.map(Duration::from_secs);
            time_for_verdict(budget, Duration::from_secs(elapsed), is_search).as_secs()
        };
        assert_eq!([60, 800].map(|elapsed| seconds(None, elapsed, true)), [40, 200]);
        assert_eq!(seconds(None, 800, false), 40);
        assert_eq!([790, 900].map(|elapsed| seconds(Some(800), elapsed, true)), [10, 0]);
    }
}
