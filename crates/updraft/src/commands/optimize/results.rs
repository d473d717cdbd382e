//! What a run has to say at its end, on stdout and as a page.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use updraft_io::{FileError, printable, replace_file};
use updraft_report::Page;
use updraft_toolchain::{WorkFolder, shown};

use crate::terminal::warn;

const PAGE: &str = "report.html";

#[derive(Default)]
pub(super) struct Results {
    /// A saved layout has no counts to make one from.
    pub(super) page: Option<Page>,
    lines: Vec<String>,
    warnings: Vec<String>,
    verdict: Option<&'static str>,
}

impl Results {
    /// An earlier run's page must not pass for this one's.
    pub(super) fn remove_page(work: &WorkFolder) -> Result<(), FileError> {
        let path = work.path().join(PAGE);
        match std::fs::remove_file(&path) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                Err(FileError::new("remove", &path, cause))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn push(&mut self, lines: String) {
        self.lines.push(lines);
    }

    /// Prints it now, and keeps it for the page.
    pub(super) fn warn(&mut self, warning: impl Display) {
        warn(&warning);
        self.warnings.push(warning.to_string());
    }

    pub(super) fn set_verdict(&mut self, verdict: &'static str) {
        self.lines.push(format!("Verdict    {verdict}"));
        self.verdict = Some(verdict);
    }

    pub(super) fn publish(self, output: &Path, work: &WorkFolder) -> std::io::Result<()> {
        let Self { page, mut lines, warnings, verdict } = self;
        if let Some(mut page) = page {
            page.title = printable(output.file_name().unwrap_or_default().as_bytes()).to_string();
            (page.notes, page.warnings) = (lines.clone(), warnings);
            // A measurement counts for more than a prediction.
            let measured =
                verdict.map(|it| format!("The benchmark's verdict on this build: {it}."));
            page.findings.splice(..0, measured);
            let path = work.path().join(PAGE);
            match replace_file(&path, page.to_html().as_bytes()) {
                Ok(()) => lines.push(format!("Report     {}", shown(&path))),
                Err(error) => warn(error),
            }
        }
        lines.push(format!("Wrote      {}", shown(output)));
        writeln!(std::io::stdout(), "{}", lines.join("\n"))
    }
}
