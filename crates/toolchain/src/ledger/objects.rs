//! Finds the files in which an incremental build keeps compiled code.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::files::{self, WORK_MARK};

const SYSTEM_FOLDERS: [&str; 7] =
    ["/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib", "/lib64", "/nix/store", "/gnu/store"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Object,
    /// An archive, or one of libtool's text files that stand for objects.
    Bundle,
}

pub(super) fn kind_of(path: &Path) -> Option<Kind> {
    match path.extension()?.to_str()? {
        "o" | "obj" | "os" | "lo" if is_code(path) => Some(Kind::Object),
        "pch" | "gch" => Some(Kind::Object),
        "a" | "lo" | "la" => Some(Kind::Bundle),
        _ => None,
    }
}

pub(crate) fn is_code(path: &Path) -> bool {
    files::starts_with(path, b"\x7fELF") || is_bitcode(path)
}

pub(super) fn is_bitcode(path: &Path) -> bool {
    files::starts_with(path, files::BITCODE)
}

pub(super) fn is_archive(path: &Path) -> bool {
    files::starts_with(path, b"!<ar")
}

/// An archiver that is killed leaves nothing, or only the magic string.
pub(super) fn is_empty_archive(path: &Path, size: u64) -> bool {
    kind_of(path) == Some(Kind::Bundle) && (size == 0 || size == 8 && is_archive(path))
}

pub(crate) fn is_shared_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".so") || name.contains(".so.")
}

/// Whether it is a thin archive or one of libtool's files, which only name objects.
pub(super) fn stands_for_objects(path: &Path) -> bool {
    let is_libtools = path.extension().is_some_and(|it| it == "lo" || it == "la") && !is_code(path);
    is_libtools || files::starts_with(path, b"!<th")
}

/// Whether a folder can be one project's, unlike `/`, a home folder or the system's libraries.
pub(super) fn is_searchable(folder: &Path) -> bool {
    let holds = |inner: Option<PathBuf>| inner.is_some_and(|inner| inner.starts_with(folder));
    !holds(std::env::home_dir())
        && !holds(Some(std::env::temp_dir()))
        && !SYSTEM_FOLDERS.iter().any(|it| folder.starts_with(it) || holds(Some(it.into())))
}

/// The regular files under `root`, outside caches and other file systems.
pub(crate) fn search(root: &Path) -> Vec<PathBuf> {
    let device = |path: &Path| path.metadata().map(|metadata| metadata.dev()).ok();
    let is_foreign = |folder: &Path| {
        [".git", ".hg", ".jj", ".cache", "node_modules"].iter().any(|name| folder.ends_with(name))
            || [WORK_MARK, "pyvenv.cfg", ".rustc_info.json"]
                .iter()
                .any(|it| folder.join(it).exists())
            || device(folder) != device(root)
    };
    let (mut pending, mut found) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            match entry.file_type() {
                Ok(kind) if kind.is_dir() && !is_foreign(&path) => pending.push(path),
                Ok(kind) if kind.is_file() => found.push(path),
                _ => {}
            }
        }
    }
    found
}

/// The regular files directly in `folder`.
pub(super) fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_file())).map(|it| it.path())
}
