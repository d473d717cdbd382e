//! Builds, records, lays out, rebuilds, checks and times a program.
//!
//! [`optimize`] follows a [`Recipe`], which is a list of [`Step`]s, to make a candidate from a
//! [`Project`](updraft_toolchain::Project). A [`Search`] follows several, and keeps the fastest.
//! It tells an [`Observer`] of its progress, and returns an [`Outcome`].
//! `examples/optimize_c.rs` is a whole program that uses it.
//!
//! ```
//! use updraft_pipeline::{Build, CompilerProfile, LayoutSource, Recipe, Step};
//!
//! let recipe = Recipe::with_layout(CompilerProfile::None, LayoutSource::Training);
//! assert_eq!(recipe.steps[..2], [Step::Build(Build::Mapped), Step::Record]);
//! ```
//!
//! This crate is unstable: any release may change its interface.

mod candidate;
mod compare;
mod config;
mod copies;
mod displaced;
mod error;
mod flaws;
pub mod interrupt;
mod json;
mod libraries;
mod log;
mod memo;
mod missed;
mod observer;
mod outcome;
mod phase;
mod reach;
mod recipe;
mod requirement;
mod run;
mod saved;
mod search;
mod stand_in;
mod steps;
mod summary;
mod timing;
mod training;
mod trial;
mod verdict;
mod workload;

use std::process::ExitCode;

pub use compare::{Compared, Duel, compare};
pub use config::{Config, Method};
pub use error::{Error, ErrorKind};
pub use json::{comparison_as_json, outcome_as_json};
pub use log::last_lines;
pub use memo::{Earlier, Memo, Recalled};
pub use missed::{Cause, Missed, MissedFunction};
pub use observer::{
    Achievement, Observer, PhaseKind, Progress, Silent, Task, Warning, WarningKind,
};
pub use outcome::{Checks, Findings, Outcome, Portion, Shipped};
pub use recipe::{Build, CompilerProfile, LayoutSource, Recipe, Step};
pub use requirement::Requirement;
pub use run::optimize;
pub use saved::Saved;
pub use search::{Contest, Entry, HeapUse, Search, Standing, TimeShare};
pub use timing::{
    Benchmark, Better, Comparison, FEWEST_PAIRS, Figure, Figures, Measure, Outputs, Ratio, Scale,
    Timed, Verdict,
};
pub use training::{Recorded, TrainingSettings};
pub use trial::Trial;
pub use workload::{Server, Workload};

/// Acts as a compiler wrapper if a build started this process as one, and gives its exit status.
///
/// The wrappers call the program that called [`optimize`], so its `main` must try this first.
pub fn serve_as_wrapper() -> Option<Result<ExitCode, Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [verb, dashes, rest @ ..] = arguments.as_slice() else { return None };
    (verb == updraft_toolchain::WRAPPER_COMMAND && dashes == "--")
        .then(|| Ok(updraft_toolchain::run_wrapper(rest)?.into()))
}
