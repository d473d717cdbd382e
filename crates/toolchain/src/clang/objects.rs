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
    let is_code =
        || files::starts_with(path, b"\x7fELF") || files::starts_with(path, b"BC\xc0\xde");
    match path.extension()?.to_str()? {
        "o" | "obj" | "os" | "lo" if is_code() => Some(Kind::Object),
        "pch" | "gch" => Some(Kind::Object),
        "a" | "lo" | "la" => Some(Kind::Bundle),
        _ => None,
    }
}

/// Whether a folder can be one project's, unlike `/`, a home folder or the system's libraries.
pub(super) fn is_searchable(folder: &Path) -> bool {
    let holds = |inner: Option<PathBuf>| inner.is_some_and(|inner| inner.starts_with(folder));
    !holds(std::env::home_dir())
        && !holds(Some(std::env::temp_dir()))
        && !SYSTEM_FOLDERS.iter().any(|it| folder.starts_with(it) || holds(Some(it.into())))
}

/// The objects and bundles under `root`, outside caches and other file systems.
pub(super) fn search(root: &Path) -> Vec<PathBuf> {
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
                Ok(kind) if kind.is_file() && kind_of(&path).is_some() => found.push(path),
                _ => {}
            }
        }
    }
    found
}
