//! What the line-based text formats share.

use updraft_io::printable;

/// A line of a text file is not what its format allows.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: expected {expected}, but found `{found}`")]
#[non_exhaustive]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    expected: &'static str,
    found: String,
}

impl ParseError {
    pub(crate) fn new(line: usize, found: &[u8], expected: &'static str) -> Self {
        const SHOWN: usize = 60;
        let ellipsis = if found.len() > SHOWN { "…" } else { "" };
        let found = format!("{}{ellipsis}", printable(&found[..found.len().min(SHOWN)]));
        Self { line, expected, found }
    }
}

pub(crate) fn text(word: &[u8]) -> Option<&str> {
    str::from_utf8(word).ok()
}

pub(crate) fn hex(word: &[u8]) -> Option<u64> {
    u64::from_str_radix(text(word)?, 16).ok()
}
