//! What the ordinary build does, which each candidate must do too.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use updraft_toolchain::shown;

use super::interface::Interface;
use crate::candidate::Candidate;
use crate::error::{cannot, fail};
use crate::phase::Phase;
use crate::run::Run;
use crate::timing::{BENCHMARK, hash_of, read_figure};
use crate::trial::new_crash;
use crate::workload::TRAINING;
use crate::{Achievement, Error, Figure, Outputs, PhaseKind, WarningKind, Workload};

/// A candidate hangs if it takes this many times as long as the ordinary build, and the grace too.
const SLOWEST_FACTOR: u32 = 10;
const GRACE: Duration = Duration::from_secs(20);
/// How often the ordinary build must print the same again before a candidate is blamed.
const REPEATS: u32 = 2;

pub(super) struct Yardstick<'a> {
    ordinary: Vec<PathBuf>,
    pub(super) interfaces: Vec<Interface>,
    /// The timed command is the last.
    commands: Vec<(Command<'a>, Behaviour)>,
}

/// A command on which builds are compared.
struct Command<'a> {
    workload: &'a Workload,
    figure: Option<&'a Figure>,
    what: &'static str,
    /// Only one command is traced, so that a benchmark may use a debugger or `sudo`.
    is_traced: bool,
    /// Whether the ordinary build is known to print different things.
    varies: Cell<bool>,
}

struct Behaviour {
    crashes: Vec<i32>,
    printed: PathBuf,
    hash: u64,
    elapsed: Duration,
}

impl Command<'_> {
    /// Fails unless the command succeeds. What it prints goes to a file in `folder`.
    fn run(
        &self,
        phase: &Phase,
        program: &Path,
        folder: &Path,
        patience: Option<Duration>,
    ) -> Result<Behaviour, Error> {
        let printed = folder.join(if self.what == TRAINING { "train.out" } else { "bench.out" });
        let job =
            self.workload.job(phase, self.what, program).printing_to(&printed).within(patience);
        let (started, mut crashes) = (Instant::now(), Vec::new());
        if self.is_traced {
            let ended = job.trace()?;
            phase.require_success_with(self.what, ended.status, Some(&printed))?;
            crashes = ended.crashes;
        } else {
            job.run()?;
        }
        let elapsed = started.elapsed();
        if let Some(figure) = self.figure {
            read_figure(figure, phase, self.what, &printed)?;
        }
        let hash = hash_of(&printed).map_err(cannot("read", &printed))?;
        Ok(Behaviour { crashes, printed, hash, elapsed })
    }
}

impl Behaviour {
    fn patience(&self) -> Duration {
        self.elapsed * SLOWEST_FACTOR + GRACE
    }
}

impl<'a> Yardstick<'a> {
    /// Runs the ordinary build, which must be the last, so that a mistake in a command shows early.
    pub(super) fn of(run: &Run<'a>, ordinary: &Candidate) -> Result<Self, Error> {
        let training =
            run.config.repeatable_training().map(|it| (it, TRAINING, PhaseKind::Reference));
        let benchmark = run.config.benchmark.as_ref();
        let benchmark = benchmark.map(|it| (&it.workload, BENCHMARK, PhaseKind::Rehearse));
        let mut commands = Vec::new();
        for (workload, what, kind) in training.into_iter().chain(benchmark) {
            let figure = run.config.figure().filter(|_| what == BENCHMARK);
            let command = Command {
                workload,
                figure,
                what,
                is_traced: commands.is_empty(),
                varies: Cell::new(figure.is_some()),
            };
            let phase = run.reporter.start(kind)?;
            let behaviour =
                command.run(&phase, &ordinary.built().path, &ordinary.folder(), None)?;
            phase.finish(Achievement::Done);
            commands.push((command, behaviour));
        }
        if let Some(test) = &run.config.test {
            run.test(test, ordinary)
                .map_err(|it| it.context("even the ordinary build is rejected"))?;
        }
        Ok(Self {
            ordinary: ordinary.programs(),
            interfaces: ordinary.programs().iter().map(|it| Interface::of(it)).collect(),
            commands,
        })
    }

    /// How long the ordinary build took on the timed command.
    pub(super) fn timed_run(&self) -> Duration {
        self.commands.last().map_or(Duration::ZERO, |it| it.1.elapsed)
    }

    /// How long any build may take on the timed command.
    pub(super) fn patience(&self) -> Option<Duration> {
        self.commands.last().map(|it| it.1.patience())
    }

    /// Whether the timed command is known to print different things with the ordinary build.
    pub(super) fn timed_output_varies(&self) -> bool {
        self.commands.last().is_some_and(|it| it.0.varies.get())
    }

    /// How the candidates that passed compare on the training command, if they ran it.
    pub(super) fn training_outputs(&self) -> Option<Outputs> {
        let (training, _) = self.commands.first().filter(|it| it.0.what == TRAINING)?;
        Some(if training.varies.get() { Outputs::Varying } else { Outputs::Same })
    }

    /// Fails unless the candidate, which must be the last build, is the same program.
    pub(super) fn check(&self, run: &Run, candidate: &Candidate) -> Result<(), Error> {
        for (interface, built) in self.interfaces.iter().zip(candidate.built().all()) {
            if let Some(change) = interface.change_in(&Interface::of(&built.path)) {
                let name = shown(&built.path).to_string();
                let subject = if self.interfaces.len() == 1 { "it" } else { &name };
                fail!(Behaviour, "it is not the same program: {subject} {change}");
            }
        }
        if !self.commands.is_empty() {
            let phase = run.reporter.start(PhaseKind::Try)?;
            for (command, expected) in &self.commands {
                self.compare(run, &phase, command, expected, candidate)?;
            }
            phase.finish(Achievement::Done);
        }
        run.config.test.iter().try_for_each(|test| run.test(test, candidate))
    }

    fn compare(
        &self,
        run: &Run,
        phase: &Phase,
        command: &Command,
        expected: &Behaviour,
        candidate: &Candidate,
    ) -> Result<(), Error> {
        let (place, what) = (&candidate.built().path, command.what);
        let seen = command.run(phase, place, &candidate.folder(), Some(expected.patience()))?;
        if let Some(crash) = new_crash(&seen.crashes, &expected.crashes) {
            fail!(Behaviour, "it crashes on {what} ({crash})");
        }
        if seen.hash == expected.hash || command.varies.get() {
            return Ok(());
        }
        run.in_place_of(&candidate.built().paths(), &self.ordinary, |program, folder| {
            for _ in 0..REPEATS {
                if command.run(phase, program, folder, None)?.hash != expected.hash {
                    command.varies.set(true);
                    let message = format!(
                        "what {what} prints varies with the ordinary build, so a wrong result could \
                         not show there. Filter times and the like out of it, or give --test"
                    );
                    run.reporter.warn(WarningKind::Behaviour, message);
                    return Ok(());
                }
            }
            let [own, other] = [&seen.printed, &expected.printed].map(|it| shown(it));
            fail!(Behaviour, "it prints something else on {what}. Compare {own} with {other}")
        })
    }
}
