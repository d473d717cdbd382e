//! The verbs that work on any profile: `show`, `check`, `merge`, `diff` and `report`. Those of
//! apps also have `migrate` and `trim`.
//!
//! `updraft_analysis` does their work. These modules only parse arguments and print.

mod check;
mod diff;
mod flags;
mod merge;
mod migrate;
pub(super) mod print;
mod report;
mod show;
mod trim;

use std::process::ExitCode;

pub(super) use flags::{AnswerFormat, context};
pub(super) use updraft_analysis::expand;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Show(show::Args),
    Check(check::Args),
    Merge(merge::Args),
    Migrate(migrate::Args),
    Trim(trim::Args),
    Diff(diff::Args),
    Report(report::Args),
}

pub(super) fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Show(args) => show::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Migrate(args) => migrate::run(&args),
        Command::Trim(args) => trim::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Report(args) => report::run(&args),
    }
}
