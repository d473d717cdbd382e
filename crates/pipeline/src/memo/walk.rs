//! Lists the files that some paths stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

/// With more files, looking at them would cost about as much as a small build.
const MOST_FILES: usize = 200_000;
const CACHES: [&str; 6] = [".git", ".hg", ".jj", ".cache", "__pycache__", "node_modules"];
/// These mark updraft's work folder, cargo's target folder and a Python environment.
const CACHE_MARKS: [&str; 4] = ["updraft.lock", "CACHEDIR.TAG", ".rustc_info.json", "pyvenv.cfg"];

/// Whether a folder holds far more than one project, as `/usr` or a home folder does.
pub(super) fn is_too_wide(folder: &Path) -> bool {
    let wide = ["/usr/lib", "/usr/local/lib", "/usr/bin", "/usr/share", "/var/lib", "/etc", "/opt"];
    let wide = wide.map(PathBuf::from).into_iter().chain(std::env::home_dir());
    let is_of_kernel = ["/proc", "/sys", "/dev"].iter().any(|it| folder.starts_with(it));
    is_of_kernel || wide.chain([std::env::temp_dir()]).any(|it| it.starts_with(folder))
}

/// The regular files at or under `paths`, or `None` if there are too many.
///
/// A link stands for what it leads to, under its own name if that is a file.
pub(super) fn files(paths: &BTreeSet<PathBuf>) -> Option<BTreeMap<PathBuf, Metadata>> {
    let mut pending: Vec<_> = paths.iter().cloned().collect();
    let (mut visited, mut found) = (BTreeSet::new(), BTreeMap::new());
    while let Some(path) = pending.pop() {
        let Ok(metadata) = path.metadata() else { continue };
        if metadata.is_file() {
            found.insert(path, metadata);
            if found.len() > MOST_FILES {
                return None;
            }
            continue;
        }
        let Ok(folder) = path.canonicalize() else { continue };
        let is_cache = CACHES.iter().any(|name| path.ends_with(name)) && !paths.contains(&path)
            || CACHE_MARKS.iter().any(|mark| folder.join(mark).exists());
        if !is_cache && !is_too_wide(&folder) && visited.insert(folder.clone()) {
            pending
                .extend(fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()));
        }
    }
    Some(found)
}
