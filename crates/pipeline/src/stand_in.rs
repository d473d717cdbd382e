//! Runs another build of the binaries from where the project's build put its own.
//!
//! Only there does a program find its data files, and only there do scripts and loaders find it.

use std::fs;
use std::path::{Path, PathBuf};

use updraft_toolchain::link_or_copy;

use crate::Error;
use crate::copies::{copy_with_time, numbered};

/// The paths of the built binaries, which other builds take in turn.
pub(crate) struct Place<'a> {
    paths: &'a [PathBuf],
    /// The temporary name of a link that is about to be renamed into place.
    scratch: PathBuf,
}

/// Runs `action`, and then gives each of `paths` its own file again. Those wait in `folder`.
pub(crate) fn borrow_place<T>(
    paths: &[PathBuf],
    folder: &Path,
    action: impl FnOnce(&Place) -> Result<T, Error>,
) -> Result<T, Error> {
    let originals = numbered(&folder.join("original"), paths.len());
    for (path, original) in paths.iter().zip(&originals) {
        if fs::hard_link(path, original).is_err() {
            copy_with_time(path, original)?;
        }
    }
    let place = Place { paths, scratch: folder.join("next") };
    let result = action(&place);
    place.give_to(&originals)?;
    result
}

impl Place<'_> {
    /// The first binary, which `{}` stands for.
    pub(crate) fn path(&self) -> &Path {
        &self.paths[0]
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        self.paths
    }

    /// Puts each file there in one step, so that a killed run leaves only its own builds.
    pub(crate) fn give_to(&self, binaries: &[PathBuf]) -> Result<(), Error> {
        for (binary, path) in binaries.iter().zip(self.paths) {
            link_or_copy(binary, &self.scratch)?;
            if fs::rename(&self.scratch, path).is_err() {
                copy_with_time(binary, path)?;
            }
        }
        Ok(())
    }
}
