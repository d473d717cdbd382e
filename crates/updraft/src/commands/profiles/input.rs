//! A file or standard input, whose start can be looked at before its family reads it.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use updraft_io::{FileError, ReadError, decode_in_pieces, decode_text, printable_path, read_rest};

/// Enough for a text format to be recognized by its first lines.
const HEAD_SIZE: u64 = 4096;
/// Formats that are read whole have 32-bit offsets.
const MAX_WHOLE_SIZE: u64 = 4 << 30;

pub(crate) struct Input {
    path: PathBuf,
    head: Vec<u8>,
    /// Positioned after `head`.
    file: File,
    size: u64,
}

/// A file's content is wrong. To `check` this is an answer, and to the other verbs an error.
#[derive(Debug)]
pub(crate) struct BadContent {
    pub(super) path: PathBuf,
    /// Completes a sentence that starts with the file's name.
    pub(super) problem: String,
    /// Empty if `problem` ends with the next step.
    pub(super) advice: &'static str,
}

/// A path as the terminal should see it.
pub(crate) fn shown(path: &Path) -> impl Display + '_ {
    printable_path(if path == "-" { Path::new("standard input") } else { path })
}

impl Input {
    /// Opens `path`, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        let open = || {
            let file: File = match path == "-" {
                true => io::stdin().as_fd().try_clone_to_owned()?.into(),
                false => File::open(path)?,
            };
            let size = Some(file.metadata()?).filter(|it| it.is_file()).map_or(0, |it| it.len());
            let mut head = Vec::with_capacity(HEAD_SIZE as usize);
            (&file).take(HEAD_SIZE).read_to_end(&mut head)?;
            Ok(Self { path: path.to_owned(), head, file, size })
        };
        open().map_err(|cause| FileError::new("read", path, cause))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The first few thousand bytes.
    pub(super) fn head(&self) -> &[u8] {
        &self.head
    }

    /// The path, the head and the rest, for a family that reads piece by piece.
    pub(super) fn into_parts(self) -> (PathBuf, Vec<u8>, File) {
        (self.path, self.head, self.file)
    }

    /// The whole content.
    pub(super) fn into_bytes(self) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::new();
        self.read_into(&mut bytes).map(|()| bytes)
    }

    /// In bytes, or 0 for a pipe.
    pub(super) fn size(&self) -> u64 {
        self.size
    }

    fn read_into(self, bytes: &mut Vec<u8>) -> Result<(), FileError> {
        bytes.clone_from(&self.head);
        self.conclude(read_rest(&self.file, bytes, MAX_WHOLE_SIZE))
    }

    /// Gives `take` the content as text, in pieces of whole lines.
    pub(super) fn read_text(self, mut take: impl FnMut(&str)) -> Result<(), FileError> {
        // A pipe may be endless, and must reach its limit before what is made of it fills the memory.
        if !(1..=MAX_WHOLE_SIZE).contains(&self.size) {
            return self.into_bytes().map(|bytes| take(&decode_text(&bytes)));
        }
        self.conclude(decode_in_pieces(self.head.chain(&self.file).take(MAX_WHOLE_SIZE), take))
    }

    fn conclude(&self, read: io::Result<()>) -> Result<(), FileError> {
        let read = read.and_then(|()| {
            // It may have shrunk since its head was read.
            let has_shrunk = self.file.metadata()?.len() < self.size;
            if has_shrunk { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
        });
        read.map_err(|cause| FileError::new("read", &self.path, cause))
    }

    /// Reads the whole content, and names the file if `parse` rejects it.
    pub(crate) fn parse<T>(
        self,
        parse: impl FnOnce(&[u8]) -> Result<T, ReadError>,
    ) -> anyhow::Result<T> {
        self.parse_in(&mut Vec::new(), parse)
    }

    /// Like [`parse`](Self::parse), in a `buffer` that serves many inputs.
    pub(super) fn parse_in<T>(
        self,
        buffer: &mut Vec<u8>,
        parse: impl FnOnce(&[u8]) -> Result<T, ReadError>,
    ) -> anyhow::Result<T> {
        let path = self.path.clone();
        self.read_into(buffer)?;
        Ok(parse(buffer).map_err(|cause| BadContent::unreadable(&path, &cause))?)
    }
}

impl BadContent {
    pub(super) fn unreadable(path: &Path, cause: &ReadError) -> Self {
        let (problem, advice) = match cause.expected.starts_with("version") {
            true => ("has an unsupported version", "Use the tools of the release that wrote it"),
            false => ("is damaged", "Copy it from its source again, or make a new one"),
        };
        Self { path: path.to_owned(), problem: format!("{problem}: {cause}"), advice }
    }
}

impl Display for BadContent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stop = if self.advice.is_empty() { "" } else { ". " };
        write!(out, "{} {}{stop}{}", shown(&self.path), self.problem, self.advice)
    }
}

impl std::error::Error for BadContent {}
