//! What the line-based text formats share.

use std::borrow::Cow;

use updraft_io::{decode_text, printable};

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

/// Symbol names need not be UTF-8, so the content is decoded only if it has a byte-order mark.
pub(crate) struct Lines<'a>(Cow<'a, [u8]>);

impl<'a> Lines<'a> {
    pub(crate) fn new(content: &'a [u8]) -> Self {
        Self(match content {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                decode_text(content).into_owned().into_bytes().into()
            }
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => rest.into(),
        })
    }

    /// The lines that are not blank, trimmed and with their numbers.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let lines = self.0.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        (1..).zip(lines).filter(|(_, line)| !line.is_empty())
    }
}

pub(crate) fn text(word: &[u8]) -> Option<&str> {
    str::from_utf8(word).ok()
}

pub(crate) fn hex(word: &[u8]) -> Option<u64> {
    u64::from_str_radix(text(word)?, 16).ok()
}
