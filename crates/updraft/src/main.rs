//! The `updraft` command.

mod commands;
mod terminal;

use std::process::ExitCode;

fn main() -> ExitCode {
    commands::run(std::env::args_os().collect())
        .unwrap_or_else(|error| terminal::report_failure(&error))
}
