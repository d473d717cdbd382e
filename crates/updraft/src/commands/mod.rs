//! The command line. Each verb has a module with its `Args` and its `run`.

mod answer;
mod compare;
mod compat;
mod doctor;
mod estimate;
mod export;
mod layout;
mod manual;
mod optimize;
mod profiles;
#[cfg(test)]
mod promised;
mod record;
mod running;
mod settings;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::terminal;

/// Makes a program faster from how it really runs.
#[derive(Parser)]
#[command(name = "updraft", version)]
enum Command {
    #[command(flatten)]
    Optimize(optimize::Command),
    Estimate(estimate::Args),
    Compare(Box<compare::Args>),
    Record(record::Args),
    Layout(layout::Args),
    Export(export::Args),
    Doctor(doctor::Args),
    #[command(flatten)]
    Profiles(profiles::Command),
    Compat(compat::Args),
    #[command(flatten)]
    Manual(manual::Command),
}

/// The flag of every verb that reads recordings.
#[derive(clap::Args, Clone, Default)]
struct EventFlag {
    /// Recordings: the event to count, such as page-faults [default: one with branch stacks, or else time]
    #[arg(id = "event", long = "event", value_name = "NAME")]
    name: Option<String>,
}

pub(crate) fn run(arguments: Vec<OsString>) -> anyhow::Result<ExitCode> {
    if let Some(result) = compat::run_as_link(&arguments) {
        return result;
    }
    let arguments = settings::add_to(arguments, Command::command)?;
    match terminal::parse_arguments(&arguments).unwrap_or_else(|usage| usage.exit()) {
        Command::Optimize(command) => optimize::run(command),
        Command::Estimate(args) => estimate::run(&args),
        Command::Compare(args) => compare::run(*args),
        Command::Record(args) => record::run(args),
        Command::Layout(args) => layout::run(args),
        Command::Export(args) => export::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Profiles(command) => profiles::run(command),
        Command::Compat(args) => compat::run(args),
        Command::Manual(command) => manual::run(command),
    }
}
