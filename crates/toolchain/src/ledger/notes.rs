//! Lists of paths, to which parallel wrappers append what the run should know.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::Ledger;
use crate::{Error, files};

/// What a list holds.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Note {
    /// Compilers that can take our flags.
    FitCompiler,
    /// Compilers that cannot.
    UnfitCompiler,
    /// Compilers that were given an `-O` level above 0.
    OptimizingCompiler,
    LinkInput,
    LinkOutput,
    /// The folders in which the build is known to keep objects.
    Root,
    /// Outputs that the current build removed by itself before it compiled them again.
    Cleaned,
    /// Paths whose earlier file could not be put back.
    SetAside,
    /// Programs and libraries that a build wrote without a wrapper, as with `cp`.
    Copied,
    /// Programs that gcc has linked with lld.
    LinkedByLld,
    /// The build ids of the files that gcc has linked with our flags.
    BuildId,
}

impl Ledger {
    pub(crate) fn note(&self, note: Note, path: &Path) -> Result<(), Error> {
        append_path(&self.list(note), path)
    }

    pub(crate) fn noted(&self, note: Note) -> BTreeSet<PathBuf> {
        read_paths(&self.list(note))
    }

    pub(super) fn list(&self, note: Note) -> PathBuf {
        self.folder.join(format!("{note:?}.list"))
    }
}

pub(crate) fn append_path(list: &Path, path: &Path) -> Result<(), Error> {
    files::append(list, &[path.as_os_str().as_bytes(), b"\0"].concat())
}

pub(crate) fn read_paths(list: &Path) -> BTreeSet<PathBuf> {
    let list = fs::read(list).unwrap_or_default();
    // A full disk can cut the last path short, which would make it that of an outer folder.
    let lines = list.split_inclusive(|&byte| byte == 0).filter_map(|it| it.strip_suffix(b"\0"));
    lines.map(|line| OsStr::from_bytes(line).into()).collect()
}
