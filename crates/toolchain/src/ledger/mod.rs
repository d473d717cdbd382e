//! A record of the files that a run touches in the user's folders, from which they are put back.
//!
//! It lives on disk, with a file for each entry, so that parallel wrappers can add to it and the
//! next run can tidy up after one that was killed. It serves any C compiler.
//!
//! Each entry says what was last seen at its path. Every operation first looks again, and decides
//! whether a change was the build's or the user's (`author`). Only the build's changes are undone.

mod author;
mod close;
mod content;
mod derived;
mod entry;
mod first_release;
mod notes;
mod objects;
mod rebuild;
mod stamps;
mod temporaries;
mod tree;

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::error::cannot;
use crate::{Error, files};
use author::{Change, Window};
pub(crate) use content::hash_of;
use content::{Fingerprint, Time};
use entry::{Entry, State};
pub(crate) use notes::{Note, append_path, read_paths};
use objects::{Kind, kind_of};
pub(crate) use objects::{is_code, is_shared_library, search};
pub(crate) use rebuild::Compilation;
pub(crate) use tree::{Tree, hold};

/// The file whose time is the start of the run.
const BEGAN: &str = "began";
/// The file that exists while a build runs. It holds the name of the run's stop mark.
const BUILDING: &str = "building";

pub(crate) struct Ledger {
    work: PathBuf,
    folder: PathBuf,
    /// The paths whose earlier file this process has set aside.
    set_aside: Mutex<Vec<PathBuf>>,
}

/// Which of the last build's outputs the next one would make in the same way.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Reuse {
    Nothing,
    /// LLVM's bitcode, of which the link generates the code.
    Bitcode,
    Objects,
}

/// A file that a compiler is writing. Dropping it enters what the compiler has left there.
pub(crate) struct Output<'a> {
    ledger: &'a Ledger,
    path: PathBuf,
    compilation: Option<Compilation>,
}

impl Ledger {
    pub(crate) fn of(work: &Path) -> Self {
        Self { work: work.to_owned(), folder: work.join("ledger"), set_aside: Mutex::default() }
    }

    /// The file that is created once this run's commands have stopped writing.
    pub(crate) fn stop_mark(&self) -> PathBuf {
        self.folder.join(format!("stopped-{}", updraft_process::run_mark()))
    }

    fn begin(&self) -> Result<(), Error> {
        files::empty_folder(&self.folder)?;
        files::write(&self.folder.join(BEGAN), b"")
    }

    fn began(&self) -> Time {
        Time::modified(&self.folder.join(BEGAN)).unwrap_or(Time::LONG_AGO)
    }

    /// From now until [`end_build`](Self::end_build), changes to files may be the build's.
    fn start_build(&self) -> Result<(), Error> {
        let mark = self.stop_mark();
        let name = mark.file_name().unwrap_or_default();
        files::write(&self.folder.join(BUILDING), name.as_encoded_bytes())
    }

    fn end_build(&self) -> Result<(), Error> {
        files::remove(&self.folder.join(BUILDING))
    }

    /// The build that has not been ended, if there is one. `is_own` says that this run started it.
    fn window(&self, is_own: bool) -> Window {
        match fs::read_to_string(self.folder.join(BUILDING)) {
            Err(_) => Window::Closed,
            Ok(_) if is_own => Window::Running,
            Ok(name) if name.is_empty() => Window::Closed,
            Ok(name) => Window::Killed(Time::modified(&self.folder.join(name))),
        }
    }

    /// Looks at an entry's file again. It returns `None`, and drops the entry, if the user has
    /// changed the file. The caller stores an entry that it wants kept up to date.
    fn review(&self, mut entry: Entry, window: Window) -> Result<Option<Entry>, Error> {
        if self.observe(&mut entry, window) != Change::ByUser {
            return Ok(Some(entry));
        }
        // Between builds, nobody but the user can have replaced the user's own file.
        if entry.state != State::Users || window != Window::Closed {
            self.set_original_aside(&entry)?;
        }
        // Some changes, such as a new hard link, keep the file's time. It must not stay dated back.
        if let (State::Users, Some(time)) = (entry.state, entry.original) {
            content::undo_backdating(&entry.path, time);
        }
        entry.discard()?;
        Ok(None)
    }

    /// Enters the file at `path` as the user's, and saves a copy. One that cannot be read is left
    /// out, and so is never touched.
    fn claim_users(&self, path: &Path) -> Result<(), Error> {
        let Ok(seen) = Fingerprint::of(path) else { return Ok(()) };
        let mut entry = self.new_entry(path);
        // A hard link would follow the tools that rewrite a file in place, such as `ar` and `cp`.
        entry.save_with(|copy| {
            fs::copy(path, copy)?;
            let owner = path.metadata()?;
            // Only root can change the owner, and only root's copy would have the wrong one.
            let _ = std::os::unix::fs::chown(copy, Some(owner.uid()), Some(owner.gid()));
            Ok(())
        })?;
        entry.original = Some(seen.stat.modified);
        entry.state = State::Users;
        entry.seen = Some(seen);
        entry.store()
    }

    /// Clears the way for a compiler's output. `compilation` makes the file again without our
    /// flags, and is `None` if the compiler gets none.
    pub(crate) fn claim_output(
        &self,
        path: &Path,
        is_also_input: bool,
        compilation: Option<Compilation>,
    ) -> Result<Output<'_>, Error> {
        self.clear(path, Window::Running, is_also_input, |entry| {
            entry.is_compiled = true;
            entry.is_by_make |= std::env::var_os("MAKELEVEL").is_some();
        })?;
        Ok(Output { ledger: self, path: path.to_owned(), compilation })
    }

    /// Saves any file of the user's at `path`, and then removes what is there unless `keeps_file`.
    fn clear(
        &self,
        path: &Path,
        window: Window,
        keeps_file: bool,
        describe: impl FnOnce(&mut Entry),
    ) -> Result<(), Error> {
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(());
        }
        // If two compilers have one output, the second must not save the first's file as the user's.
        let turn = File::open(self.folder.join(BEGAN)).map_err(cannot("read", &self.folder))?;
        let _ = turn.lock();

        let known = self.entry(path)?;
        let was_there = known.as_ref().is_some_and(|entry| entry.seen.is_some());
        if was_there && !path.exists() && window == Window::Running {
            self.note(Note::Cleaned, path)?;
        }
        let known = known.map(|entry| self.review(entry, window)).transpose()?.flatten();
        let is_new = known.is_none();
        let mut entry = known.unwrap_or_else(|| self.new_entry(path));
        if is_new {
            entry.original = Time::modified(path);
        }
        if entry.original.is_some() && (is_new || entry.state == State::Users) {
            // A hard link is better than a copy, as the file keeps its owner and its other links.
            let is_linked = !keeps_file && entry.save_with(|to| fs::hard_link(path, to)).is_ok();
            if is_new && !is_linked {
                entry.save_with(|to| fs::copy(path, to).map(drop))?;
            }
        }
        entry.state = State::Writing;
        entry.seen = None;
        describe(&mut entry);
        entry.store()?;
        if keeps_file { Ok(()) } else { files::remove(path) }
    }

    /// Makes the next build redo all its files, but for those that it can `reuse`.
    fn invalidate(&self, reuse: Reuse) -> Result<(), Error> {
        for mut entry in self.entries()? {
            let is_compiled = entry.is_compiled && entry.state == State::Builds;
            let is_reused = || match reuse {
                Reuse::Nothing => false,
                Reuse::Bitcode => objects::is_bitcode(&entry.path),
                Reuse::Objects => kind_of(&entry.path) == Some(Kind::Object),
            };
            if entry.seen.is_none() || is_compiled && is_reused() {
                continue;
            }
            entry.is_expected |= entry.must_exist();
            if is_compiled && !entry.must_exist() && kind_of(&entry.path) == Some(Kind::Object) {
                // Until it is gone, the file still counts as the build's.
                entry.seen = None;
                entry.state = State::Missing;
                entry.store()?;
                files::remove(&entry.path)?;
            } else {
                // A linked file may belong to a step that runs only once, so it has to stay.
                entry.backdate();
                entry.store()?;
            }
        }
        files::remove(&self.list(Note::Cleaned))
    }
}

impl Output<'_> {
    fn seal(&self) -> Result<(), Error> {
        let Some(mut entry) = self.ledger.entry(&self.path)? else { return Ok(()) };
        let Ok(seen) = Fingerprint::of(&self.path) else { return Ok(()) };
        self.ledger.record_output(seen.digest.hash, self.compilation.as_ref())?;
        entry.output_hash = Some(seen.digest.hash);
        entry.take_as_builds(seen);
        entry.store()
    }
}

impl Drop for Output<'_> {
    /// If this fails, the entry still says that a compiler is writing, which the run can judge.
    fn drop(&mut self) {
        let _ = self.seal();
    }
}
