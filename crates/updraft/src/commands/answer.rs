//! Prints the end of a run of the pipeline, and gives its exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use updraft_pipeline::{Error, ErrorKind, interrupt};

use super::profiles::print;
use crate::terminal::note;

/// Prints `json` if it was asked for, and otherwise any `summary`.
pub(super) fn give(
    json: Option<serde_json::Value>,
    summary: Option<&impl Display>,
    failure: Option<&Error>,
) -> anyhow::Result<ExitCode> {
    let printed = match (json, summary) {
        (Some(json), _) => print::json(&json, &mut io::stdout()),
        (None, Some(summary)) => writeln!(io::stdout(), "{summary}"),
        (None, None) => Ok(()),
    };
    let Some(error) = failure else { return print::exit_with(0, printed) };
    if error.kind() == ErrorKind::Interrupted {
        note("Interrupted");
        interrupt::obey();
    }
    note(format_args!("error: {error}"));
    print::exit_with(if error.kind().is_negative_answer() { 1 } else { 2 }, printed)
}
