//! Keeps a slip in an output's name, such as `-o *.data`, from destroying what cannot be made again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use updraft_io::printable_path;

/// For an output that is itself a recording, and so may replace one.
pub(super) fn spare_programs(output: &Path) -> Result<()> {
    spare(output, "program", &[b"\x7fELF", b"#!/"])
}

pub(super) fn spare_programs_and_recordings(output: &Path) -> Result<()> {
    spare_programs(output)?;
    spare(output, "recording", &[b"PERFILE2", b"2ELIFREP"])
}

fn spare(output: &Path, kind: &str, magic_numbers: &[&[u8]]) -> Result<()> {
    let mut head = Vec::new();
    // Reading a pipe would block. What cannot be read is left for the write to report.
    if output.is_file() {
        let _ = File::open(output).and_then(|file| file.take(8).read_to_end(&mut head));
    }
    ensure!(
        !magic_numbers.iter().any(|magic| head.starts_with(magic)),
        "the result would overwrite the {kind} {}. Choose another output",
        printable_path(output)
    );
    Ok(())
}
