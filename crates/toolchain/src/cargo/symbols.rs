//! Keeps the symbols of stripped binaries in the target folder, since cargo may not link again.

use std::fs;
use std::path::{Path, PathBuf};

use updraft_binary::BuildId;

use crate::error::cannot;
use crate::{Error, link_or_copy};

const UNSTRIPPED: &str = "unstripped";

/// Each link of `output` replaces the copy of the one before.
pub(super) fn keep(unstripped: &Path, output: &Path, target: &Path) -> Result<(), Error> {
    let folder = target.join(UNSTRIPPED);
    fs::create_dir_all(&folder).map_err(cannot("create", &folder))?;
    link_or_copy(unstripped, &folder.join(output.file_name().unwrap_or_default()))
}

/// The file at `path` as it was before any stripping.
pub(super) fn find(path: &Path, target: &Path) -> PathBuf {
    let id = BuildId::of_file(path);
    let kept = fs::read_dir(target.join(UNSTRIPPED)).into_iter().flatten().flatten();
    let same = kept.map(|it| it.path()).find(|it| id.is_some() && BuildId::of_file(it) == id);
    same.unwrap_or_else(|| path.to_owned())
}
