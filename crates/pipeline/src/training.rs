//! Records the training command, as often as it takes.

use std::fmt;
use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::time::Duration;

use updraft_binary::{Binary, Machine};
use updraft_io::{counted, grouped};
use updraft_record::{Options, Source};
use updraft_toolchain::shown;

use crate::error::fail;
use crate::phase::Reporter;
use crate::workload::TRAINING;
use crate::{Achievement, Error, PhaseKind, Progress, WarningKind, Workload, interrupt};

/// Nobody waits for a training run's results, so most of its time can go to recording.
const OVERHEAD_PERCENT: f64 = 75.0;
/// Layouts of large programs improve up to about this many.
const WANTED_BRANCHES: u64 = 5_000_000;
const REPEAT_FOR: Duration = Duration::from_secs(20);
const MOST_RUNS: u32 = 200;

/// How training is recorded.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TrainingSettings {
    /// How often the command runs. By default it is repeated until there are enough samples.
    pub runs: Option<u32>,
    /// Where samples come from. By default it is look-ahead wherever that works, because the 32
    /// branches of a hardware sample are too few for a layout by paths.
    pub source: Option<Source>,
}

impl TrainingSettings {
    pub(crate) fn options(&self, binaries: &[PathBuf], output: PathBuf) -> Options {
        let binary = &binaries[0];
        let mut options = Options::new(output);
        // Look-ahead interprets only 64-bit code.
        let is_32_bit = Binary::open(binary).is_ok_and(|it| it.machine() == Machine::I386);
        options.source = self.source.or(is_32_bit.then_some(Source::Timer));
        options.preferred = Some(Source::LookAhead);
        options.overhead_percent = Some(OVERHEAD_PERCENT);
        (options.only, options.also) = (Some(binary.clone()), binaries[1..].to_vec());
        options.wanted_branches =
            Some(WANTED_BRANCHES.div_ceil(self.runs.unwrap_or(1).max(1).into()));
        // A layout has no use for them.
        options.call_stacks = false;
        options
    }
}

/// The recordings of a training. It displays as their size.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Recorded {
    /// One file for each run that gave samples.
    pub files: Vec<PathBuf>,
    /// Where the samples came from.
    pub source: Option<Source>,
    /// The number of samples.
    pub samples: u64,
    /// The number of taken branches in them, including those outside the program.
    pub branches: u64,
}

impl fmt::Display for Recorded {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source {
            Some(Source::Timer) | None => write!(out, "{} timer samples", grouped(self.samples))?,
            Some(source) => write!(out, "{} branches by {source}", grouped(self.branches))?,
        }
        write!(out, ", in {}", counted(self.files.len(), "run"))
    }
}

/// Records `workload` with `binaries` into `folder`.
pub(crate) fn record_runs(
    reporter: &Reporter,
    settings: &TrainingSettings,
    workload: &Workload,
    binaries: &[PathBuf],
    folder: &Path,
) -> Result<Recorded, Error> {
    let binary = &binaries[0];
    let phase = reporter.start(PhaseKind::Record)?;
    let mut recorded = Recorded::default();
    let (mut warnings, mut flaws) = (Vec::new(), Vec::new());
    for run in 1..=settings.runs.unwrap_or(MOST_RUNS) {
        interrupt::check()?;
        phase.show(Progress::Run(run));
        let options = settings.options(binaries, folder.join(format!("{run}.perf.data")));
        let summary = workload.job(&phase, TRAINING, binary).record(&options)?;
        if summary.interrupted {
            fail!(Interrupted, "interrupted");
        }
        if let Err(error) = phase.require_success(TRAINING, summary.status.unwrap_or_default()) {
            if run == 1 || settings.runs.is_some() {
                return Err(error);
            }
            warnings.push(format!(
                "{TRAINING} failed when it was repeated for more samples, so run {run} is left out"
            ));
            break;
        }
        let is_first = recorded.source.replace(summary.source).is_none();
        if is_first && summary.source == Source::Timer && settings.source.is_none() {
            let better =
                summary.passed_over.first().map(|it| format!(": {}. {}", it.reason, it.remedy));
            let better = better.unwrap_or_default();
            warnings.push(format!("timer samples make a weaker layout than branches{better}"));
        }
        for flaw in summary.warnings() {
            if !flaws.iter().any(|known| discriminant(known) == discriminant(&flaw)) {
                warnings.push(format!("in training run {run}, {}", crate::flaws::describe(&flaw)));
                flaws.push(flaw);
            }
        }
        recorded.samples += summary.samples;
        recorded.branches += summary.branches;
        if summary.samples > 0 {
            recorded.files.push(options.output);
        }
        // A run that had more than the wanted branches is thinned to about that many.
        let has_branches = recorded.branches >= WANTED_BRANCHES / 10 * 9;
        let is_enough = u64::from(run) >= summary.shortfall.unwrap_or(1)
            && (summary.source == Source::Timer || has_branches);
        if settings.runs.is_none() && (is_enough || phase.elapsed() > REPEAT_FOR) {
            break;
        }
    }
    if recorded.samples == 0 {
        fail!(
            Training,
            "{TRAINING} gave no samples of {}. Check that it runs or loads this very file ({{}} \
             stands for it), waits for it to end, and gives it work for a second or more",
            shown(binary)
        );
    }
    phase.finish(Achievement::Recorded(recorded.clone()));
    warnings.iter().for_each(|warning| reporter.warn(WarningKind::Training, warning));
    Ok(recorded)
}
