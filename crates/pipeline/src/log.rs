//! Reads the end of a command's log.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use updraft_io::printable;
use updraft_toolchain::shown;

const SHOWN_LINES: usize = 40;

/// The last `count` lines of a phase's log that are not empty, safe to print.
pub fn last_lines(log: &Path, count: usize) -> Vec<String> {
    let text = end_of(log, count as u64 * 1024);
    let newest_first: Vec<_> = lines_of(&text).rev().take(count).collect();
    newest_first.into_iter().rev().collect()
}

/// The end of a message that shows what a command printed, if it printed anything.
pub(crate) fn quote(log: &Path) -> Option<String> {
    let excerpt = Some(excerpt(log)).filter(|lines| !lines.is_empty())?;
    Some(format!(":\n{excerpt}Its whole output is in {}", shown(log)))
}

/// The indented lines that best explain a failure. It is empty if the command printed nothing.
fn excerpt(log: &Path) -> String {
    let mut lines = last_lines(log, SHOWN_LINES);
    // A parallel build goes on for a while after its first error.
    let first_error = lines_of(&end_of(log, 1 << 22)).find(|line| line.contains("error: "));
    if let Some(first) = first_error.filter(|first| !lines.contains(first)) {
        lines.splice(..0, [first, "...".into()]);
    }
    lines.iter().map(|line| format!("  {line}\n")).collect()
}

pub(crate) fn end_of(log: &Path, bytes: u64) -> Vec<u8> {
    let mut text = Vec::new();
    let _ = File::open(log).and_then(|mut file| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
        file.take(bytes).read_to_end(&mut text)
    });
    text
}

fn lines_of(text: &[u8]) -> impl DoubleEndedIterator<Item = String> {
    let lines = text.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty());
    lines.map(|line| format!("{:.500}", printable(line)))
}
