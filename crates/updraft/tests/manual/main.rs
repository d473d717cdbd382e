//! The manual pages in `man`, and the completions in real shells.

mod completions;
mod pages;

use std::process::Command;

fn updraft(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_updraft"));
    command.args(arguments);
    command
}
