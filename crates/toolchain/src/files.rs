//! The work folder, and small file operations whose errors name the file.

use std::fs::{self, File, Permissions, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use updraft_io::{Content, StagedFile};
use updraft_process::Watchdog;

use crate::Error;
use crate::error::{cannot, fail, shown};
use crate::ledger::Ledger;

/// The file that marks a work folder. In a folder without it, nothing may be deleted.
pub(crate) const WORK_MARK: &str = "updraft.lock";

/// The first bytes of LLVM's bitcode.
pub(crate) const BITCODE: &[u8; 4] = b"BC\xc0\xde";

/// Where one run at a time keeps its logs, recordings and wrappers.
#[derive(Debug)]
pub struct WorkFolder {
    path: PathBuf,
    // It is dropped first, so that it has ended by the time the lock is free.
    _watchdog: Watchdog,
    _lock: File,
}

impl WorkFolder {
    /// Creates or reuses the folder, and holds it until dropped. If this process dies before that,
    /// a watchdog ends the commands that the pipeline has started.
    pub fn open(path: &Path) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(cannot("create", path))?;
        let path = path.canonicalize().map_err(cannot("read", path))?;
        let mark = path.join(WORK_MARK);
        let is_empty = fs::read_dir(&path).map_err(cannot("read", &path))?.next().is_none();
        if !is_empty && !mark.exists() {
            fail!(
                File,
                "{} holds other files. Give --work-dir a new or empty folder",
                shown(&path)
            );
        }
        if path.to_str().is_none_or(|text| text.contains([':', '\n'])) {
            fail!(
                File,
                "compilers cannot be pointed at {}. Give --work-dir a UTF-8 path with no colon",
                shown(&path)
            );
        }
        let lock = File::create(&mark).map_err(cannot("write", &mark))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            fail!(Busy, "another updraft is working in {}. Wait for it to end", shown(&path));
        }
        // The watchdog of a killed run holds this one until that run's commands are dead.
        let turn_path = path.join("watchdog.lock");
        let turn = File::create(&turn_path).map_err(cannot("write", &turn_path))?;
        let _ = turn.lock();
        let watchdog = Watchdog::start(&turn, &Ledger::of(&path).stop_mark())
            .map_err(cannot("run", "/bin/sh".as_ref()))?;
        // On a full disk, the run must still get as far as putting files back.
        let _ = fs::write(path.join(".gitignore"), b"*\n");
        Ok(Self { path, _watchdog: watchdog, _lock: lock })
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An empty folder inside it.
    pub fn fresh(&self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.path.join(name);
        empty_folder(&folder)?;
        Ok(folder)
    }
}

/// Replaces `to` in one step with the content and mode of `from`.
pub fn copy_file(from: &Path, to: &Path) -> Result<(), Error> {
    let mut source = File::open(from).map_err(cannot("read", from))?;
    let mode = source.metadata().map_err(cannot("read", from))?.permissions();
    let staged = StagedFile::holding(Content::at(from), to)?;
    io::copy(&mut source, &mut staged.file()).map_err(cannot("write", to))?;
    if staged.file().metadata().is_ok_and(|metadata| metadata.is_file()) {
        staged.file().set_permissions(mode).map_err(cannot("write", to))?;
    }
    Ok(staged.commit()?)
}

/// The regular files under `folder`, sorted, by their paths from there.
pub(crate) fn all_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut pending, mut found) = (vec![PathBuf::new()], Vec::new());
    while let Some(inner) = pending.pop() {
        for entry in fs::read_dir(folder.join(&inner)).map_err(cannot("read", folder))? {
            let entry = entry.map_err(cannot("read", folder))?;
            match entry.file_type().map_err(cannot("read", folder))? {
                kind if kind.is_dir() => pending.push(inner.join(entry.file_name())),
                kind if kind.is_file() => found.push(inner.join(entry.file_name())),
                _ => {}
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Gives `to` the content of `from`, by a hard link where the file system allows one.
pub fn link_or_copy(from: &Path, to: &Path) -> Result<(), Error> {
    remove(to)?;
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop)).map_err(cannot("write", to))
}

pub(crate) fn empty_folder(path: &Path) -> Result<(), Error> {
    remove_folder(path)?;
    fs::create_dir_all(path).map_err(cannot("create", path))
}

pub(crate) fn remove_folder(path: &Path) -> Result<(), Error> {
    unless_absent(fs::remove_dir_all(path)).map_err(cannot("remove", path))
}

pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    unless_absent(fs::remove_file(path)).map_err(cannot("remove", path))
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Writes a scratch file, which needs no sync.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<(), Error> {
    fs::write(path, content).map_err(cannot("write", path))
}

/// Copies a scratch file under a temporary name, since parallel wrappers can have the same `to`.
pub(crate) fn copy_over(from: &Path, to: &Path) -> Result<(), Error> {
    let own = to.with_extension(std::process::id().to_string());
    let copied = fs::copy(from, &own).and_then(|_| fs::rename(&own, to));
    copied.map_err(cannot("write", to)).and(remove(&own))
}

/// Adds to a scratch file in one write, so that parallel wrappers can share it.
pub(crate) fn append(path: &Path, content: &[u8]) -> Result<(), Error> {
    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(content)).map_err(cannot("write", path))
}

pub(crate) fn write_script(path: &Path, content: &[u8]) -> Result<(), Error> {
    remove(path)?;
    write(path, content)?;
    fs::set_permissions(path, Permissions::from_mode(0o755)).map_err(cannot("write", path))
}

pub(crate) fn starts_with(path: &Path, magic: &[u8; 4]) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *magic
}

/// A hash of `key` in hexadecimal. It may change between releases.
pub(crate) fn digest(key: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
