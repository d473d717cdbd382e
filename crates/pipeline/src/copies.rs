//! Copies of a build's binaries, which outlast the next build.

use std::fs;
use std::path::{Path, PathBuf};

use updraft_binary::Binary;
use updraft_toolchain::copy_file;

use crate::Error;
use crate::error::cannot;

/// Names for `count` files: `first`, and then the same with `.2`, `.3` and so on.
pub(crate) fn numbered(first: &Path, count: usize) -> Vec<PathBuf> {
    let later = (2..).map(|number: u32| first.with_added_extension(number.to_string()));
    [first.to_owned()].into_iter().chain(later).take(count).collect()
}

/// Copies `files` to the [`numbered`] names that start with `first`, and returns those.
pub(crate) fn copy_all(files: &[PathBuf], first: &Path) -> Result<Vec<PathBuf>, Error> {
    let copies = numbered(first, files.len());
    files.iter().zip(&copies).try_for_each(|(file, copy)| copy_with_time(file, copy))?;
    Ok(copies)
}

/// Copies a program that may stand in for the built one. With the time that the build gave it,
/// neither make nor the ledger takes it for a new file.
pub(crate) fn copy_with_time(from: &Path, to: &Path) -> Result<(), Error> {
    let time = from.metadata().and_then(|it| it.modified()).map_err(cannot("read", from))?;
    copy_file(from, to)?;
    fs::File::open(to).and_then(|file| file.set_modified(time)).map_err(cannot("write", to))
}

pub(crate) fn open_all(files: &[PathBuf]) -> Result<Vec<Binary>, Error> {
    files.iter().map(|file| Ok(Binary::open(file)?)).collect()
}
