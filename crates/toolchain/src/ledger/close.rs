//! Ends a run's ledger, and puts the user's files back.
//!
//! On one file system this only renames and removes, so it works on a full disk. It can be cut
//! short anywhere and started again: a file that is back no longer looks like the build's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use updraft_binary::Binary;
use updraft_io::counted;

use super::author::Share;
use super::content::{self, Time};
use super::entry::{Entry, State};
use super::objects::{self, Kind, kind_of};
use super::{Ledger, Note};
use crate::error::{cannot, shown};
use crate::{Ending, Error, files};

/// The folder in the work folder for files that can be neither put back nor thrown away.
const SET_ASIDE: &str = "set-aside";

/// What becomes of a file that a build of the run has created.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fate {
    Remove,
    Backdate,
    /// The next build would not redo it, and would fail without it.
    Rebuild,
}

impl Ledger {
    /// Settles `entries`, and returns warnings. After an error the ledger stays, for the next run.
    pub(super) fn close(&self, entries: Vec<Entry>, ending: Ending) -> Result<Vec<String>, Error> {
        let paths = entries.iter().map(|entry| entry.path.clone()).collect();
        let (mut earlier, mut new): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.original.is_some());
        let mut undone = None;
        if ending == Ending::KeepBuild {
            undone = describe_undone(&earlier);
            earlier.retain(|it| it.state != State::Builds || it.is_dated_back());
            new.clear();
        }
        let mut rebuilt: Vec<_> =
            new.extract_if(.., |it| self.fate(it, ending) == Fate::Rebuild).collect();
        self.add_link_inputs(&mut rebuilt, &mut new);

        // Removing comes first, as it makes room.
        let removed = new.iter().map(|entry| self.settle_new(entry, ending));
        let results: Vec<_> = removed.chain(earlier.iter().map(|it| self.put_back(it))).collect();
        results.into_iter().collect::<Result<(), _>>()?;
        let mut warnings = self.rebuild(rebuilt)?;
        warnings.extend(undone.into_iter().chain(self.describe_set_aside()));
        if ending != Ending::KeepBuild {
            warnings.extend(self.backdate_derived(paths));
        }
        // Without their entries, the other files of a half-removed ledger mean nothing.
        self.entries()?.iter().try_for_each(Entry::discard)?;
        files::remove_folder(&self.folder)?;
        Ok(warnings)
    }

    fn fate(&self, entry: &Entry, ending: Ending) -> Fate {
        let Some(seen) = entry.seen else { return Fate::Backdate };
        let path = &entry.path;
        if entry.is_behind_stamp && !entry.is_target {
            return Fate::Rebuild;
        }
        // A library can be its own stamp, as in the rule `deps/libx.a: ; $(MAKE) -C deps`.
        let may_be_kept = !entry.is_redone && !entry.is_target && !self.is_under_ninja(path);
        if may_be_kept && objects::is_archive(path) {
            let is_all_ours = self.share_of(entry, seen.digest) == Share::All;
            return if is_all_ours && !entry.has_later_file { Fate::Remove } else { Fate::Rebuild };
        }
        let is_disposable = ending == Ending::Failed || kind_of(path) == Some(Kind::Object);
        if may_be_kept
            && objects::is_shared_library(path)
            && (entry.has_later_file || !is_disposable)
        {
            Fate::Rebuild
        } else if is_disposable && (entry.is_compiled || entry.is_target) && !entry.must_exist() {
            Fate::Remove
        } else {
            Fate::Backdate
        }
    }

    fn settle_new(&self, entry: &Entry, ending: Ending) -> Result<(), Error> {
        if entry.seen.is_none() {
            if ending == Ending::Failed && entry.is_expected {
                // Its compiler was cut short. An empty, old file makes make start it again.
                if File::create_new(&entry.path).is_ok() {
                    content::set_modified(&entry.path, Time::LONG_AGO);
                }
            }
        } else if self.fate(entry, ending) == Fate::Remove {
            self.keep_if_doubtful(entry);
            files::remove(&entry.path)?;
        } else {
            content::set_modified(&entry.path, Time::LONG_AGO);
        }
        entry.discard()
    }

    fn put_back(&self, entry: &Entry) -> Result<(), Error> {
        let (path, saved) = (&entry.path, entry.saved());
        let Some(mut time) = entry.original else { return Ok(()) };
        if entry.state == State::Users {
            content::undo_backdating(path, time);
        } else if saved.exists() {
            // Ninja's log now describes our commands, so it would miss that this file had other flags.
            if self.is_under_ninja(path) {
                time = Time::LONG_AGO;
            }
            self.keep_if_doubtful(entry);
            // If the file cannot be put back, the next ordinary build must not use ours.
            content::set_modified(path, Time::LONG_AGO);
            fs::create_dir_all(path.parent().unwrap_or(path)).map_err(cannot("restore", path))?;
            move_into_place(&saved, path, time).map_err(cannot("restore", path))?;
        }
        entry.discard()
    }

    /// Whether Ninja has built in one of the file's folders during the run.
    fn is_under_ninja(&self, path: &Path) -> bool {
        let began = Some(self.began());
        path.ancestors().skip(1).any(|folder| Time::modified(&folder.join(".ninja_log")) >= began)
    }

    /// Keeps the user's earlier file when a newer one has taken its place.
    pub(super) fn set_original_aside(&self, entry: &Entry) -> Result<(), Error> {
        let saved = entry.saved();
        let Some(time) = entry.original.filter(|_| saved.exists()) else { return Ok(()) };
        // Equal content means that the file has been put back already, or was only touched.
        if content::hash_of(&saved).ok() == content::hash_of(&entry.path).ok() {
            return Ok(());
        }
        let place = self.place_aside(&entry.path)?;
        move_into_place(&saved, &place, time).map_err(cannot("write", &place))?;
        self.set_aside.lock().unwrap_or_else(PoisonError::into_inner).push(entry.path.clone());
        // A wrapper can tell the run only through a note. On a full disk it goes on without one.
        let _ = self.note(Note::SetAside, &entry.path);
        Ok(())
    }

    fn keep_if_doubtful(&self, entry: &Entry) {
        if entry.is_doubtful
            && let Ok(place) = self.place_aside(&entry.path)
        {
            let _ = files::link_or_copy(&entry.path, &place);
        }
    }

    /// An unused path in the set-aside folder, which repeats the file's whole path.
    fn place_aside(&self, path: &Path) -> Result<PathBuf, Error> {
        let place = self.work.join(SET_ASIDE).join(path.strip_prefix("/").unwrap_or(path));
        let folder = place.parent().unwrap_or(&place);
        fs::create_dir_all(folder).map_err(cannot("create", folder))?;
        let numbered = (2..u32::MAX).map(|number| place.with_added_extension(number.to_string()));
        Ok([place.clone()].into_iter().chain(numbered).find(|it| !it.exists()).unwrap_or_default())
    }

    fn describe_set_aside(&self) -> Option<String> {
        let mut paths: BTreeSet<_> = self.noted(Note::SetAside);
        paths.extend(self.set_aside.lock().unwrap_or_else(PoisonError::into_inner).drain(..));
        Some(format!(
            "{} changed outside updraft's builds, and kept the new content. What was there before \
             the run is under {}",
            name_some(&paths)?,
            shown(&self.work.join(SET_ASIDE))
        ))
    }
}

/// Warns of the earlier results of updraft that the kept build has replaced without optimizing them.
fn describe_undone(earlier: &[Entry]) -> Option<String> {
    let is_undone = |entry: &&Entry| {
        let was_laid_out = || Binary::open(&entry.saved()).is_ok_and(|it| is_laid_out(&it));
        entry.state == State::Builds
            && !entry.is_target
            && !entry.is_dated_back()
            && kind_of(&entry.path).is_none()
            && was_laid_out()
    };
    let paths = earlier.iter().filter(is_undone).map(|entry| entry.path.clone()).collect();
    Some(format!(
        "this build has replaced {}, which had a layout of its own. Name each binary with a --binary, \
         so that one run optimizes them all",
        name_some(&paths)?
    ))
}

/// Only a layout splits a mapped function into parts.
fn is_laid_out(binary: &Binary) -> bool {
    let map = binary.block_map();
    map.functions().iter().any(|function| map.ranges_of(function).len() > 1)
}

/// Names the first path and counts the rest, as in "a.o and 2 other files".
pub(super) fn name_some(paths: &BTreeSet<PathBuf>) -> Option<String> {
    let first = shown(paths.first()?);
    Some(match paths.len() {
        1 => first.to_string(),
        all => format!("{first} and {}", counted(all - 1, "other file")),
    })
}

/// Replaces `to` with `from` in one step, and gives it `time`.
pub(super) fn move_into_place(from: &Path, to: &Path, time: Time) -> io::Result<()> {
    content::set_modified(from, time);
    match fs::rename(from, to) {
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {}
        result => return result,
    }
    // The name is always the same, so that another try replaces what a killed one has left.
    let mut name = std::ffi::OsString::from(".updraft-");
    name.push(from.file_stem().unwrap_or_default());
    let partial = to.with_file_name(name);
    let _ = fs::remove_file(&partial);
    let copied = fs::copy(from, &partial).and_then(|_| {
        content::set_modified(&partial, time);
        File::open(&partial)?.sync_all()?;
        fs::rename(&partial, to)
    });
    if copied.is_err() {
        let _ = fs::remove_file(&partial);
    }
    copied
}
