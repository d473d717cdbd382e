//! Names for the addresses of a binary.

use updraft_binary::{Binary, LinkAddress, SourceLine, SourceLines, demangle};
use updraft_io::printable;

use crate::terminal;

pub(crate) struct Code<'a> {
    pub(crate) binary: &'a Binary,
    pub(crate) lines: SourceLines,
}

impl<'a> Code<'a> {
    /// Damaged debug information costs only the lines.
    pub(crate) fn new(binary: &'a Binary, with_lines: bool) -> Self {
        let lines = with_lines.then(|| binary.source_lines().map_err(terminal::warn).ok());
        Self { binary, lines: lines.flatten().unwrap_or_default() }
    }

    pub(crate) fn readable(symbol: &[u8]) -> String {
        demangle(&String::from_utf8_lossy(symbol)).into_owned()
    }

    /// Where the function at `entry` starts in the source.
    pub(crate) fn source_of(&self, entry: LinkAddress) -> Option<SourceLine> {
        self.lines.outermost_at(entry)
    }
}

/// `FILE:LINE` with the file's last folder only, as whole paths would crowd a table.
pub(crate) fn source_cell(source: Option<&SourceLine>) -> String {
    source.map_or_else(String::new, |SourceLine { file, line, .. }| {
        let start = file.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1);
        format!("{}:{line}", printable(&file[start..]))
    })
}
