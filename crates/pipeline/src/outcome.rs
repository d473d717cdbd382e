//! What a run has made and found.

use std::path::PathBuf;

use updraft_binary::UnwindCheck;
use updraft_generator::Report;
use updraft_toolchain::{Drift, Verification};

use crate::{Comparison, Contest, Missed, Outputs, Recorded, Timed, Trial, Warning};

/// The result of a run that delivered a program. It displays as the summary that the command prints.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Where the program was written.
    pub output: PathBuf,
    /// Where the project's other binaries were written.
    pub other_outputs: Vec<PathBuf>,
    /// Each output that is a library under a name which no program asks for, with the build's file.
    pub(crate) renamed_libraries: Vec<(PathBuf, PathBuf)>,
    /// The folder of its candidate, with the files that it was made from.
    pub folder: PathBuf,
    /// What the steps of its recipe found.
    pub findings: Findings,
    /// What running it showed.
    pub checks: Checks,
    /// The HTML report. A saved layout has no counts to make one from.
    pub page: Option<PathBuf>,
    /// All that the observer was warned of.
    pub warnings: Vec<Warning>,
}

/// What running the result showed. A field is `None` if that was not asked for.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Checks {
    /// How it did on the training command.
    pub trial: Option<Trial>,
    /// Whether there was a test command, which it passed.
    pub is_tested: bool,
    /// Whether it printed the same as the ordinary build.
    pub outputs: Option<Outputs>,
    /// Its time against the ordinary build's. If a search delivers the ordinary build, this is the
    /// time of the best other candidate.
    pub comparison: Option<Comparison>,
    /// Its time against that of the binary that the user ships.
    pub shipped: Option<Shipped>,
    /// The candidates of a search, and how each did.
    pub contest: Option<Contest>,
}

/// The result against the binary that the user ships today.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Shipped {
    /// That binary.
    pub file: PathBuf,
    /// What timing them showed.
    pub timed: Timed,
}

/// What the steps of a recipe found. A field is `None` if its step did not run.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// The recordings of the training.
    pub recorded: Option<Recorded>,
    /// The figures of the layout. Among several binaries, they are of the one that ran most.
    pub layout: Option<Report>,
    /// If several binaries were recorded, how much ran in each, with the most first.
    pub portions: Vec<Portion>,
    /// Whether the layout was made for an earlier build than this run's.
    pub is_layout_reused: bool,
    /// How the build differs from the one that the layout was made for.
    pub drift: Option<Drift>,
    /// What the result shows of the layout.
    pub verification: Option<Verification>,
    /// The hot code that does not follow it. A saved layout has no counts to tell that by.
    pub missed: Option<Missed>,
    /// The functions that keep the compiler's block order, because it rejected their directives or
    /// built them so that they could not unwind.
    pub left_out_functions: usize,
    /// What was checked of the result's unwind information and exception tables.
    pub unwinding: Option<UnwindCheck>,
}

/// What one of several binaries has of the recorded execution.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Portion {
    /// Its file name.
    pub name: String,
    /// Its taken branches or timer samples.
    pub events: u64,
}
