//! `updraft show` on JIT logs, through the real binary.

mod logs;
mod luajit;

use std::path::Path;
use std::process::Command;

fn updraft(verb: &str, file: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_updraft"));
    command.arg(verb).arg(file);
    command
}

/// The rows of the table whose title starts with `title`, without their padding.
fn rows(output: &str, title: &str) -> Vec<String> {
    let lines = output.lines().skip_while(|line| !line.starts_with(title)).skip(2);
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    lines.take_while(|line| !line.is_empty()).map(squeeze).collect()
}
