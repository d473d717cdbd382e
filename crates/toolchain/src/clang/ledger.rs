//! A record of the files that a run touches in the user's folders, from which they are put back.
//!
//! It lives on disk, one entry a file, so that parallel wrappers can add to it and the next run
//! can tidy up after one that was killed.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::objects::{Kind, kind_of};
use crate::error::cannot;
use crate::{Ending, Error, files};

const BEGAN: &str = "began";

/// What wrappers tell the run.
#[derive(Debug, Clone, Copy)]
pub(super) enum Note {
    Clang,
    UnfitCompiler,
    OptimizingCompiler,
    LinkInput,
    LinkOutput,
}

pub(super) struct Ledger {
    folder: PathBuf,
}

/// `KEY.path` holds a path, and has the time of the file that was there. `KEY.saved` is that file.
/// `KEY.made` says that a compiler has written the path since, and `KEY.make` that make ran it.
/// `KEY.expected` says that make has seen the file in a finished build.
struct Entry(PathBuf);

impl Entry {
    fn part(&self, name: &str) -> PathBuf {
        self.0.with_extension(name)
    }

    fn has(&self, name: &str) -> bool {
        self.part(name).exists()
    }

    /// Under `.SECONDARY`, make redoes an old object but not a missing one, and the link then fails.
    fn must_exist(&self, path: &Path) -> bool {
        self.has("make") && kind_of(path).is_some()
    }
}

impl Ledger {
    pub(super) fn of(work: &Path) -> Self {
        Self { folder: work.join("ledger") }
    }

    /// Starts an empty ledger, and returns the file system's time.
    pub(super) fn begin(&self) -> Result<SystemTime, Error> {
        self.close(Ending::Failed)?;
        files::empty_folder(&self.folder)?;
        let mark = self.folder.join(BEGAN);
        files::write(&mark, b"")?;
        modified(&mark).map_err(cannot("read", &mark))
    }

    fn entry(&self, path: &Path) -> Entry {
        Entry(self.folder.join(files::digest(resolved(path))))
    }

    pub(super) fn knows(&self, path: &Path) -> bool {
        self.entry(path).part("path").exists()
    }

    /// Enters `path`, and the first time saves what is there if `is_users`.
    pub(super) fn claim(&self, path: &Path, is_users: bool) -> Result<(), Error> {
        let entry = self.entry(path);
        let name = entry.part("path");
        let mut file = match File::create_new(&name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(()),
            file => file.map_err(cannot("write", &name))?,
        };
        file.write_all(resolved(path).as_os_str().as_bytes()).map_err(cannot("write", &name))?;
        if is_users && path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            modified(path)
                .and_then(|time| file.set_modified(time))
                .map_err(cannot("read", path))?;
            // Compilers replace their output, but `ar` and libtool rewrite theirs in place.
            let partial = entry.part("partial");
            if kind_of(path) == Some(Kind::Bundle) {
                fs::copy(path, &partial).map_err(cannot("save", path))?;
            } else {
                files::link_or_copy(path, &partial)?;
            }
            fs::rename(partial, entry.part("saved")).map_err(cannot("save", path))?;
        }
        Ok(())
    }

    /// Clears the way for a compiler's output.
    pub(super) fn claim_output(&self, path: &Path, is_also_input: bool) -> Result<(), Error> {
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(());
        }
        self.claim(path, true)?;
        let entry = self.entry(path);
        files::write(&entry.part("made"), b"")?;
        if std::env::var_os("MAKELEVEL").is_some() {
            files::write(&entry.part("make"), b"")?;
        }
        if is_also_input { Ok(()) } else { files::remove(path) }
    }

    fn entries(&self) -> Vec<(Entry, PathBuf)> {
        let names = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|it| it.path());
        let read = |name: PathBuf| {
            let path = PathBuf::from(OsString::from_vec(fs::read(&name).ok()?));
            path.is_absolute().then_some((Entry(name), path))
        };
        names.filter(|name| name.extension() == Some("path".as_ref())).filter_map(read).collect()
    }

    /// Makes the next build redo all its files, or all but LTO's bitcode.
    pub(super) fn invalidate(&self, keep_bitcode: bool) -> Result<(), Error> {
        for (entry, path) in self.entries() {
            let is_made = entry.has("made");
            if keep_bitcode && is_made && files::starts_with(&path, b"BC\xc0\xde") {
                continue;
            }
            if entry.must_exist(&path) {
                files::write(&entry.part("expected"), b"")?;
                backdate(&path);
            } else if is_made && kind_of(&path) == Some(Kind::Object) {
                files::remove(&path)?;
            } else {
                // A linked file may belong to a step that runs only once, so it has to stay.
                backdate(&path);
            }
        }
        Ok(())
    }

    /// Ends the run. After an error the ledger stays, for the next run to try again.
    pub(super) fn close(&self, ending: Ending) -> Result<(), Error> {
        let results = self.entries().into_iter().map(|(entry, path)| settle(&entry, &path, ending));
        results.fold(Ok(()), Result::and)?;
        files::remove_folder(&self.folder)
    }

    pub(super) fn note(&self, note: Note, path: &Path) -> Result<(), Error> {
        let list = self.list(note);
        let file = File::options().append(true).create(true).open(&list);
        let line = [path.as_os_str().as_bytes(), b"\0"].concat();
        file.and_then(|mut file| file.write_all(&line)).map_err(cannot("write", &list))
    }

    pub(super) fn noted(&self, note: Note) -> BTreeSet<PathBuf> {
        let list = fs::read(self.list(note)).unwrap_or_default();
        let lines = list.split(|&byte| byte == 0).filter(|line| !line.is_empty());
        lines.map(|line| OsStr::from_bytes(line).into()).collect()
    }

    fn list(&self, note: Note) -> PathBuf {
        self.folder.join(format!("{note:?}.list"))
    }
}

fn settle(entry: &Entry, path: &Path, ending: Ending) -> Result<(), Error> {
    let saved = entry.part("saved");
    let is_untouched = modified(path).map_or(true, |time| time == long_ago());
    if saved.exists() && (ending != Ending::KeepBuild || is_untouched) {
        let time = modified(&entry.part("path")).map_err(cannot("restore", path))?;
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(cannot("restore", path))?;
        files::link_or_copy(&saved, path)?;
        // Ninja's log now describes our commands, so it would miss that this file had other flags.
        let began = modified(&saved.with_file_name(BEGAN)).ok();
        let has_new_log =
            |folder: &Path| modified(&folder.join(".ninja_log")).is_ok_and(|it| Some(it) >= began);
        set_modified(path, if path.ancestors().any(has_new_log) { long_ago() } else { time });
    } else if ending != Ending::KeepBuild {
        let is_disposable = ending == Ending::Failed || kind_of(path) == Some(Kind::Object);
        if ending == Ending::Failed && entry.has("expected") && !path.exists() {
            // Its compiler was cut short. An empty, old file makes make start it again.
            let _ = File::create_new(path);
            backdate(path);
        } else if is_disposable && entry.has("made") && !entry.must_exist(path) {
            files::remove(path)?;
        } else {
            backdate(path);
        }
    }
    files::remove(&entry.part("path"))
}

/// One name for a file, whichever folder a tool ran in.
fn resolved(path: &Path) -> PathBuf {
    let real = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    real().unwrap_or_else(|| path.components().filter(|&it| it != Component::CurDir).collect())
}

pub(super) fn modified(path: &Path) -> std::io::Result<SystemTime> {
    path.metadata()?.modified()
}

/// Ninja takes a time of 0 for a missing file.
fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(2)
}

/// Build systems redo a file that is older than its sources, and still find one that has none.
fn backdate(path: &Path) {
    set_modified(path, long_ago());
}

/// Only a file's owner can do this, and another owner's file is none that the build would redo.
fn set_modified(path: &Path, time: SystemTime) {
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.set_modified(time));
    }
}
