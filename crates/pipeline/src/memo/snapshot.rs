//! The state of a project's files, and which changes to it call for a new run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::walk;

/// Larger files, and all files once this much is read, are known by their size and time.
const LARGEST_HASHED: u64 = 64 << 20;
const MOST_HASHED: u64 = 1 << 30;
const OF_BUILD_TOOLS: [&str; 5] =
    ["CMakeFiles", "meson-info", "meson-logs", "meson-private", ".ninja_log"];

type Time = (i64, i64);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Seen {
    size: u64,
    modified: Time,
    /// No program can set this time back, so while it stays the content does.
    changed: Time,
    hash: Option<u128>,
    /// Whether a run has created the file.
    is_product: bool,
}

impl Seen {
    fn has_content_of(&self, other: &Self) -> bool {
        let hashes = self.hash.zip(other.hash);
        self.size == other.size && hashes.map_or(self.modified == other.modified, |it| it.0 == it.1)
    }
}

/// Files by path.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Snapshot(BTreeMap<PathBuf, Seen>);

impl Snapshot {
    /// Looks at the files under `paths`, and reads those that have changed since `earlier`.
    pub(super) fn take(paths: &BTreeSet<PathBuf>, earlier: &Self) -> Option<Self> {
        let identity = |it: &Metadata| (it.dev(), it.ino());
        let own =
            ["/dev/stdout", "/dev/stderr"].map(|it| fs::metadata(it).ok().map(|it| identity(&it)));
        let mut budget = MOST_HASHED;
        let mut files = walk::files(paths)?;
        files.retain(|_, metadata| !own.contains(&Some(identity(metadata))));
        let look = |(path, metadata): (PathBuf, Metadata)| {
            let (size, known) = (metadata.len(), earlier.0.get(&path));
            let modified = (metadata.mtime(), metadata.mtime_nsec());
            let changed = (metadata.ctime(), metadata.ctime_nsec());
            let same =
                known.filter(|it| (it.size, it.modified, it.changed) == (size, modified, changed));
            let hash = same.and_then(|it| it.hash).or_else(|| {
                budget = budget.checked_sub(size).filter(|_| size <= LARGEST_HASHED)?;
                Some(XxHash3_128::oneshot(&fs::read(&path).ok()?))
            });
            let is_product = known.is_some_and(|it| it.is_product);
            (path, Seen { size, modified, changed, hash, is_product })
        };
        Some(Self(files.into_iter().map(look).collect()))
    }

    /// A file that differs from how a run has left it. `is_needed` tells the products that must
    /// still be there. Nobody misses the others, as the next build makes them again.
    pub(super) fn change_since(
        &self,
        run: &Self,
        is_needed: impl Fn(&Path) -> bool,
    ) -> Option<PathBuf> {
        let changed = self.0.iter().find(|(path, now)| match run.0.get(*path) {
            _ if is_log(path) => false,
            Some(then) if !then.is_product || is_needed(path) => !now.has_content_of(then),
            Some(then) => !now.has_content_of(then) && !is_compiled(path),
            None => now.size > 0 && !is_compiled(path),
        });
        let gone = run.0.iter().find(|(path, then)| {
            !self.0.contains_key(*path) && !is_log(path) && (!then.is_product || is_needed(path))
        });
        changed.or(gone).map(|it| it.0.clone())
    }

    /// Marks what a run has created, given the files from `before` it and the time of its start.
    /// It fails if a source changed meanwhile, as the result may then be of the older one.
    pub(super) fn after_run(
        mut self,
        before: &Self,
        watched: &BTreeSet<PathBuf>,
        started: Time,
    ) -> Option<Self> {
        for (path, now) in &mut self.0 {
            let has_changed = match before.0.get(path) {
                Some(then) => !now.has_content_of(then),
                None if path.ancestors().any(|it| watched.contains(it)) => {
                    now.is_product = true;
                    false
                }
                None => now.modified >= started,
            };
            if has_changed && !now.is_product && !is_log(path) && !is_binary(path) {
                return None;
            }
        }
        Some(self)
    }
}

/// Whether build tools write it only for themselves.
fn is_log(path: &Path) -> bool {
    path.extension().is_some_and(|it| ["log", "d", "Po", "Plo"].iter().any(|known| it == *known))
        || path.iter().any(|part| OF_BUILD_TOOLS.iter().any(|it| part == *it))
}

fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    start
}

fn is_compiled(path: &Path) -> bool {
    let start = start_of(path);
    [b"\x7fELF", b"!<ar", b"!<th", b"BC\xc0\xde"].iter().any(|magic| start.starts_with(*magic))
}

fn is_binary(path: &Path) -> bool {
    start_of(path).contains(&0) || is_compiled(path)
}
