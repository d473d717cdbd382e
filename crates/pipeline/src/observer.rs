//! What a run tells its caller while it works.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use updraft_toolchain::KeptHeap;

use crate::{Build, Recorded};

/// Hears of a run's progress. Each method does nothing by default.
#[allow(unused_variables)]
pub trait Observer {
    /// The configuration has passed its checks. `compiler` is for the user to read.
    fn run_started(&self, compiler: &str) {}

    /// A search starts to make this candidate.
    fn candidate_started(&self, name: &str) {}

    /// A search has given this candidate up. `reason` may have several lines.
    fn candidate_dropped(&self, name: &str, reason: &str) {}

    /// A phase starts, whose commands write to `log`. Phases do not overlap.
    fn phase_started(&self, phase: PhaseKind, log: &Path) {}

    /// The current phase has come this far.
    fn phase_advanced(&self, progress: Progress) {}

    /// The current phase is over. It has no achievement if it failed.
    fn phase_ended(&self, phase: PhaseKind, elapsed: Duration, achievement: Option<&Achievement>) {}

    /// A task is over, within a phase or between two.
    fn task_ended(&self, task: Task, elapsed: Duration) {}

    /// The user should know of this warning, which the outcome lists too.
    fn warned(&self, warning: &Warning) {}
}

/// An observer that ignores everything.
#[derive(Debug, Clone, Copy)]
pub struct Silent;

impl Observer for Silent {}

/// A part of a run that takes time. It displays as a title.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhaseKind {
    /// The project's build.
    Build(Build),
    /// A second laid-out build, without the functions that turned out to be stale.
    Rebuild,
    /// The build of an earlier candidate once more, to have it in the project's tree.
    Restore,
    /// One run of the benchmark, so that a mistake in it shows early.
    Rehearse,
    /// One run of the ordinary build on the training command, for candidates to be compared with.
    Reference,
    /// A few runs that show what the program gains from holding on to its heap.
    Heap,
    /// Training for the compiler's own profile.
    Count,
    /// Training under the recorder.
    Record,
    /// Deriving the compiler's sample profile.
    Export,
    /// Deriving the layout.
    LayOut,
    /// One run of the result on the training command.
    Try,
    /// One run of an earlier build on the training command, after the result has failed on it.
    Control,
    /// The user's test of the result.
    Test,
    /// Comparing what the result and the ordinary build print, without timing them.
    Compare,
    /// Timing the candidates against each other.
    Race,
    /// Timing the result against the ordinary build.
    Time,
    /// Timing the result against the file that the user ships today.
    TimeShipped,
    /// Sampling the result, to see where its time goes.
    Survey,
    /// Putting the user's files back.
    Tidy,
}

impl PhaseKind {
    /// The last word in the name of its log.
    pub(crate) fn log_name(self) -> &'static str {
        match self {
            Self::Build(_) | Self::Rebuild | Self::Restore => "build",
            Self::Rehearse
            | Self::Heap
            | Self::Race
            | Self::Time
            | Self::TimeShipped
            | Self::Survey => "bench",
            Self::Reference | Self::Count | Self::Record => "train",
            Self::Export => "export",
            Self::LayOut => "layout",
            Self::Try | Self::Control | Self::Compare => "trial",
            Self::Test => "test",
            Self::Tidy => "tidy",
        }
    }
}

impl fmt::Display for PhaseKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Build(Build::Ordinary) => "Building as usual",
            Self::Build(Build::Instrumented) => "Building with counters",
            Self::Build(Build::Mapped) => "Building with a block map",
            Self::Build(Build::LaidOut) => "Building with the layout",
            Self::Build(Build::Recordable) => "Building to be recorded",
            Self::Build(Build::Guided) => "Building with the profile",
            Self::Build(Build::Ordered) => "Building with the order",
            Self::Rebuild => "Building without stale parts",
            Self::Restore => "Rebuilding a kept candidate",
            Self::Rehearse => "Trying the benchmark",
            Self::Heap => "Counting page faults",
            Self::Count => "Training the compiler",
            Self::Record => "Recording the training",
            Self::Reference => "Trying the training",
            Self::Export => "Making the sample profile",
            Self::Race => "Timing the candidates",
            Self::Survey => "Seeing where the time goes",
            Self::LayOut => "Laying out",
            Self::Try => "Trying the result",
            Self::Control => "Trying the earlier build",
            Self::Test => "Testing the result",
            Self::Compare => "Comparing the outputs",
            Self::Time => "Timing both builds",
            Self::TimeShipped => "Timing against --baseline",
            Self::Tidy => "Tidying up",
        })
    }
}

/// A piece of a run's work that is timed by itself. It displays as a title.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Saving the user's files, and discarding those that a build must redo.
    PrepareBuild,
    /// The build command itself.
    RunBuild,
    /// Noting what the build wrote, and examining its program.
    CollectBuild,
    /// Counting the samples of the recordings.
    ReadRecordings,
    /// Mapping the counts to blocks and edges.
    MakeGraphs,
    /// Ordering blocks and functions.
    OrderCode,
    /// Making the report's page.
    MakePage,
    /// Comparing the layout's functions with those of the build.
    FindStale,
    /// Checking that the build follows the layout.
    CheckOrder,
    /// Checking the build's unwind information.
    CheckUnwinding,
    /// Writing the result and the report.
    Deliver,
}

impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::PrepareBuild => "Preparing the tree",
            Self::RunBuild => "Running the build",
            Self::CollectBuild => "Examining the build",
            Self::ReadRecordings => "Reading the recordings",
            Self::MakeGraphs => "Making the graphs",
            Self::OrderCode => "Ordering the code",
            Self::MakePage => "Making the report",
            Self::FindStale => "Finding stale functions",
            Self::CheckOrder => "Checking the order",
            Self::CheckUnwinding => "Checking the unwinding",
            Self::Deliver => "Writing the result",
        })
    }
}

/// How far a phase has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// This run of the training command has started, counting from 1.
    Run(u32),
    /// This pair of benchmark runs has started. Pair 0 warms the caches.
    Pair(u32),
    /// This round has started, in which each remaining candidate runs once.
    Round(u32),
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(number) => write!(out, "run {number}"),
            Self::Pair(number) => write!(out, "pair {number}"),
            Self::Round(number) => write!(out, "round {number}"),
        }
    }
}

/// What a phase has done. It displays as a few words, or none.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Achievement {
    /// There is nothing to add to the phase's title.
    Done,
    /// It made these recordings.
    Recorded(Recorded),
    /// It timed this many pairs of runs.
    Timed(usize),
    /// It timed the candidates for this many rounds.
    Raced(usize),
    /// It found this setting of the heap to save page faults, or none.
    ChoseHeap(Option<KeptHeap>),
}

impl fmt::Display for Achievement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => Ok(()),
            Self::Recorded(recorded) => recorded.fmt(out),
            Self::Timed(pairs) => write!(out, "{pairs} pairs"),
            Self::Raced(rounds) => write!(out, "{rounds} rounds"),
            Self::ChoseHeap(Some(kept)) => write!(out, "malloc will keep {} MiB", kept.mebibytes),
            Self::ChoseHeap(None) => out.write_str("malloc stays as it is"),
        }
    }
}

/// Something that the user should know, and that does not end the run.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The cause and the next step.
    pub message: String,
}

/// What a warning is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningKind {
    /// The build's settings.
    Build,
    /// The training command or its samples.
    Training,
    /// The recordings, or what the layout can gain.
    Layout,
    /// Hot code that is not laid out.
    MissedCode,
    /// Much of the work is in a library that the build makes, and that is not being optimized.
    Library,
    /// Functions that have changed since the layout was made.
    Stale,
    /// The result behaves differently from the ordinary build, or that could not be tried.
    Behaviour,
    /// The times are too uneven to decide by, or there was no command to time.
    Timing,
    /// The user's files, or those of the work folder.
    Files,
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}
