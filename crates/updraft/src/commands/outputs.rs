//! Keeps a slip in an output's name, such as `-o *.data`, from destroying what cannot be made again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use updraft_io::printable_path;

use super::profiles::is_recording;

/// For an output that is itself a recording, and so may replace one.
pub(super) fn spare_programs(output: &Path) -> Result<()> {
    spare(output, "program", |head| head.starts_with(b"\x7fELF") || head.starts_with(b"#!/"))
}

pub(super) fn spare_programs_and_recordings(output: &Path) -> Result<()> {
    spare_programs(output)?;
    spare(output, "recording", is_recording)
}

fn spare(output: &Path, kind: &str, recognizes: fn(&[u8]) -> bool) -> Result<()> {
    let mut head = Vec::new();
    // Reading a pipe would block. What cannot be read is left for the write to report.
    if output.is_file() {
        let _ = File::open(output).and_then(|file| file.take(8).read_to_end(&mut head));
    }
    ensure!(
        !recognizes(&head),
        "the result would overwrite the {kind} {}. Choose another output",
        printable_path(output)
    );
    Ok(())
}
