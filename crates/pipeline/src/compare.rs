//! Times two existing binaries against each other.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use updraft_toolchain::{WorkFolder, shown};

use crate::config::require_file;
use crate::error::{cannot, fail};
use crate::phase::Reporter;
use crate::requirement::{require_faster, require_same_output};
use crate::run::{LOGS, take_turn};
use crate::timing::{BENCHMARK, Length, Runs, Stopwatch, time_pairs};
use crate::verdict::{BENCH, warn_of_noise, warn_of_other_output};
use crate::{Benchmark, Error, Observer, Outputs, PhaseKind, Requirement, Timed, Warning};

/// Two binaries, and how to time them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Duel {
    /// The second is compared with the first.
    pub files: [PathBuf; 2],
    /// The command to time, which must have a `{}` for them.
    pub benchmark: Benchmark,
    /// How long timing may go on after its fewest pairs.
    pub budget: Option<Duration>,
    /// How long any one run may take.
    pub timeout: Option<Duration>,
    /// What must hold for the second.
    pub requirements: Vec<Requirement>,
}

impl Duel {
    /// Times `files` on `benchmark`, with no limit or requirement.
    pub fn new(files: [PathBuf; 2], benchmark: Benchmark) -> Self {
        Self { files, benchmark, budget: None, timeout: None, requirements: Vec::new() }
    }

    fn check(&self) -> Result<(), Error> {
        self.files.iter().try_for_each(|file| require_file(file, "Name a program or a library"))?;
        if !self.benchmark.workload.names_the_binary() {
            fail!(
                Config,
                "both sides would run the same thing. Write {{}} for the binary in --bench or --server"
            );
        }
        if self.benchmark.figure.is_some() && self.requirements.contains(&Requirement::SameOutput) {
            fail!(
                Config,
                "output that holds a --figure is not compared. Check --require same-output in a run \
                 of its own"
            );
        }
        self.benchmark.check()
    }
}

/// The result of a [`Duel`]. It displays as the summary that the command prints.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compared {
    /// The binaries.
    pub files: [PathBuf; 2],
    /// What timing them showed.
    pub timed: Timed,
    /// The first requirement that does not hold.
    pub unmet: Option<Error>,
    /// All that the observer was warned of.
    pub warnings: Vec<Warning>,
}

impl fmt::Display for Compared {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = self.files.each_ref().map(|file| shown(file));
        write!(out, "Before     {before}\nAfter      {after}\n{}", self.timed)
    }
}

/// Runs each binary from where it is, so that it finds its own libraries and data.
pub fn compare(duel: &Duel, work: &WorkFolder, observer: &dyn Observer) -> Result<Compared, Error> {
    let _turn = take_turn();
    duel.check()?;
    let [first, second] =
        duel.files.each_ref().map(|file| std::path::absolute(file).map_err(cannot("read", file)));
    let programs = [first?, second?];
    let reporter = Reporter::new(observer, work.fresh(LOGS)?, duel.timeout);
    let Benchmark { workload, pairs, figure } = &duel.benchmark;
    let (figure, folder) = (figure.as_ref(), work.fresh(BENCH)?);
    let stopwatch = Stopwatch { workload, figure, folder, patience: None };

    let phase = reporter.start(PhaseKind::Time)?;
    let (runs, length) = (["first", "second"].map(Runs::new), Length::of(*pairs, duel.budget));
    let timed = time_pairs(&phase, runs, length, |side, runs| {
        stopwatch.run(&phase, BENCHMARK, &programs[side..=side], runs)
    })?;
    phase.finish(timed.achievement());

    warn_of_noise(&reporter, &timed.comparison);
    if timed.outputs == Some(Outputs::Different) {
        warn_of_other_output(&reporter, &stopwatch.folder);
    }
    let holds = duel.requirements.iter().try_for_each(|requirement| match requirement {
        Requirement::Faster => require_faster(&timed.comparison, shown(&duel.files[0])),
        Requirement::SameOutput => {
            timed.outputs.map_or(Ok(()), |it| require_same_output(it, &stopwatch.folder))
        }
    });
    let (files, warnings) = (duel.files.clone(), reporter.warnings());
    Ok(Compared { files, timed, unmet: holds.err(), warnings })
}
