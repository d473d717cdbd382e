//! Identifies the files that processes have mapped.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use updraft_binary::BuildId;
use updraft_io::FileError;

use crate::procfs::Region;

/// The programs and libraries that the user cares about, by path and build id.
pub(crate) struct Wanted(Vec<(Vec<u8>, Option<BuildId>)>);

impl Wanted {
    pub(crate) fn new(first: &PathBuf, others: &[PathBuf]) -> Result<Self, FileError> {
        let identify = |path: &PathBuf| {
            let path = fs::canonicalize(path).map_err(|it| FileError::new("read", path, it))?;
            let build_id = BuildId::of_file(&path);
            Ok((path.into_os_string().into_vec(), build_id))
        };
        [first].into_iter().chain(others).map(identify).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn matches(&self, path: &[u8], build_id: Option<&BuildId>) -> bool {
        self.0.iter().any(|(own_path, own_id)| {
            path == own_path || own_id.as_ref().zip(build_id).is_some_and(|(a, b)| a.matches(b))
        })
    }
}

/// Reads the build id of each version of a file once.
#[derive(Default)]
pub(crate) struct BuildIds {
    known: FxHashMap<(u64, u64, i64, i64), Option<BuildId>>,
}

impl BuildIds {
    /// The id of the file behind `region`, which may be in a container, or replaced since.
    pub(crate) fn of(&mut self, tid: u32, region: &Region) -> Option<BuildId> {
        let (path, file) = locate(tid, region)?;
        let version = (file.dev(), file.ino(), file.ctime(), file.ctime_nsec());
        if let Some(known) = self.known.get(&version) {
            return known.clone();
        }
        let id = BuildId::of_file(&path);
        // A path through `/proc` vanishes with its process, which says nothing about the file.
        if id.is_some() || path.exists() {
            self.known.insert(version, id.clone());
            return id;
        }
        self.of(tid, region)
    }
}

/// A path to the file behind `region`, with its metadata.
pub(crate) fn locate(tid: u32, region: &Region) -> Option<(PathBuf, Metadata)> {
    if region.inode == 0 {
        return None;
    }
    let as_path = |bytes: &[u8]| PathBuf::from(OsStr::from_bytes(bytes));
    let open = |path: PathBuf| fs::metadata(&path).ok().map(|file| (path, file));
    let in_its_root = as_path(&[format!("/proc/{tid}/root").as_bytes(), &region.path].concat());
    [
        as_path(&region.path),
        in_its_root.clone(),
        format!("/proc/{tid}/exe").into(),
        link(tid, region),
    ]
    .into_iter()
    .filter_map(open)
    .find(|(_, file)| file.ino() == region.inode)
    // On some overlay file systems, a mapping shows the inode of a lower layer.
    .or_else(|| open(in_its_root))
    .or_else(|| {
        open(as_path(&region.path)).filter(|_| !Path::new(&format!("/proc/{tid}/root/.")).exists())
    })
}

/// The kernel's link to the file behind a mapping. Only root may follow it.
pub(crate) fn link(tid: u32, region: &Region) -> PathBuf {
    format!("/proc/{tid}/map_files/{:x}-{:x}", region.addresses.start, region.addresses.end).into()
}
