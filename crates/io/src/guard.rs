//! Keeps a slip in an output's name, such as `-o *.data`, from destroying what cannot be made again.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::FileError;

/// What a file holds, as far as that decides what may replace it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// An ELF file or a script.
    Program,
    /// A `perf.data` file.
    Recording,
    /// Anything else, or nothing.
    Other,
}

impl Content {
    /// Of a file that starts with `head`.
    pub fn of(head: &[u8]) -> Self {
        let starts = |magics: [&[u8]; 2]| magics.iter().any(|magic| head.starts_with(magic));
        if starts([b"\x7fELF", b"#!/"]) {
            Self::Program
        } else if starts([b"PERFILE2", b"2ELIFREP"]) {
            Self::Recording
        } else {
            Self::Other
        }
    }

    /// Of the file at `path`. What cannot be read is left for its use to report.
    pub fn at(path: &Path) -> Self {
        let mut head = Vec::new();
        // Reading a pipe would block.
        if path.is_file() {
            let _ = File::open(path).and_then(|file| file.take(8).read_to_end(&mut head));
        }
        Self::of(&head)
    }

    /// Fails if `path` holds a program or a recording, and this is not another one.
    pub fn check_replacing(self, path: &Path) -> Result<(), FileError> {
        let old = match Self::at(path) {
            Self::Program if self != Self::Program => "program",
            Self::Recording if self != Self::Recording => "recording",
            _ => return Ok(()),
        };
        let cause = format!("that would overwrite a {old}. Choose another output");
        Err(FileError::new("write", path, io::Error::other(cause)))
    }
}

/// Whether two paths lead to one file, or would once it is made.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let identity = |path: &Path| {
        let existing = fs::metadata(path).map(|file| (file.dev(), file.ino()));
        existing.map_err(|_| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    };
    identity(one) == identity(other)
}
