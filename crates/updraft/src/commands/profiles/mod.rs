//! The verbs that work on any profile: `show`, `check`, `merge`, `diff` and `report`.
//!
//! [`family::detect`] tells a file's kind from its content. Each kind has a module that implements
//! [`family::Family`], and the verbs know nothing else about it.

mod abc;
mod ark_dynamic;
mod ark_static;
mod cc;
mod changes;
mod check;
mod diff;
mod expected;
mod family;
mod flags;
mod input;
mod input_list;
mod jit_log;
mod maple;
mod merge;
mod native;
mod report;
mod show;
mod summing;
mod table;
mod write_behind;

use std::process::ExitCode;

pub(super) use abc::{Bytecode, load_abc};
pub(super) use ark_dynamic::ArkDynamic;
pub(super) use ark_static::ArkStatic;
pub(super) use expected::open_as;
pub(super) use input::shown;
pub(super) use input_list::expand;
pub(super) use merge::{MergePolicy, merge_files};
pub(super) use show::write_dump;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Show(show::Args),
    Check(check::Args),
    Merge(merge::Args),
    Diff(diff::Args),
    Report(report::Args),
}

pub(super) fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Show(args) => show::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Report(args) => report::run(&args),
    }
}
