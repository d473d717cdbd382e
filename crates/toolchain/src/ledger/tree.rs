//! The user's folders during a run: held against other runs, made ready for each build, and tidied.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use updraft_process::{Extent, TreeLock};

use super::author::{Change, Window};
use super::content::{Stat, Time};
use super::entry::{Entry, State, resolved};
use super::objects::{self, Kind, kind_of};
use super::stamps::Stamps;
use super::{BEGAN, Ledger, Note, Reuse};
use crate::error::{cannot, fail, shown};
use crate::{Ending, Error, WorkFolder, files};

/// The default work folder.
const USUAL_WORK: &str = ".updraft";
/// A link to a work folder that is not the default, so that the next run finds the ledger of one that was killed.
const LINK_TO_WORK: &str = ".updraft-run";

/// The folders in which a build runs and keeps its objects.
pub(crate) struct Tree {
    pub(crate) ledger: Ledger,
    here: PathBuf,
    roots: BTreeSet<PathBuf>,
    lock: TreeLock,
    warnings: Vec<String>,
}

/// Adds `folder` to what this run holds, or fails if another run works there.
pub(crate) fn hold(lock: &mut TreeLock, folder: &Path) -> Result<(), Error> {
    let extent = if objects::is_searchable(folder) { Extent::Tree } else { Extent::Folder };
    // Two runs that start together may see each other. Each waits for a random time, so that one
    // gives up first and the other goes on.
    let patience = 1 + updraft_process::run_mark() % 20;
    for _ in 0..patience {
        if lock.try_add(folder, extent) {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    fail!(Busy, "another updraft is working in or around {}. Wait for it to end", shown(folder))
}

impl Tree {
    /// Takes the current folder, and puts back the files of any earlier run that was killed.
    pub(crate) fn open(work: &WorkFolder) -> Result<Self, Error> {
        let here = std::env::current_dir().map_err(cannot("read", ".".as_ref()))?;
        let mut tree = Self {
            ledger: Ledger::of(work.path()),
            here: here.clone(),
            roots: BTreeSet::new(),
            lock: TreeLock::default(),
            warnings: Vec::new(),
        };
        hold(&mut tree.lock, &here)?;
        for name in [USUAL_WORK, LINK_TO_WORK] {
            let other = here.join(name).canonicalize().ok().filter(|it| it != work.path());
            if let Some(other) = other.filter(|it| Ledger::of(it).folder.join(BEGAN).exists()) {
                let other = WorkFolder::open(&other)?;
                tree.recover(&Ledger::of(other.path()))?;
            }
        }
        tree.recover(&Ledger::of(work.path()))?;
        tree.remove_link()?;
        Ok(tree)
    }

    /// Starts this run's ledger.
    pub(crate) fn begin(&mut self) -> Result<(), Error> {
        self.ledger.begin()?;
        self.add_root(&self.here.clone()).map(drop)
    }

    fn recover(&mut self, ledger: &Ledger) -> Result<(), Error> {
        if !ledger.folder.exists() {
            return Ok(());
        }
        let roots = ledger.noted(Note::Root);
        roots.iter().try_for_each(|root| hold(&mut self.lock, root))?;
        let mut entries = ledger.entries_of_first_release()?;
        entries.extend(survey(ledger, &roots, ledger.window(false))?);
        self.warnings.extend(ledger.close(entries, Ending::Failed)?);
        Ok(())
    }

    fn remove_link(&self) -> Result<(), Error> {
        let link = self.here.join(LINK_TO_WORK);
        if link.is_symlink() { files::remove(&link) } else { Ok(()) }
    }

    /// Locks `folder` and adds it to the roots. The answer is false if a root covers it already,
    /// or if it must not be searched.
    fn add_root(&mut self, folder: &Path) -> Result<bool, Error> {
        let Ok(folder) = folder.canonicalize() else { return Ok(false) };
        if self.roots.iter().any(|root| folder.starts_with(root)) {
            return Ok(false);
        }
        hold(&mut self.lock, &folder)?;
        if !objects::is_searchable(&folder) {
            return Ok(false);
        }
        self.ledger.note(Note::Root, &folder)?;
        Ok(self.roots.insert(folder))
    }

    /// Saves the user's files, and makes the next build redo `targets` and all that goes into them.
    pub(crate) fn start_build(&mut self, targets: &[PathBuf], reuse: Reuse) -> Result<(), Error> {
        if self.ledger.work != self.here.join(USUAL_WORK) {
            // A folder that cannot be written still has its ledger in the work folder.
            let _ = std::os::unix::fs::symlink(&self.ledger.work, self.here.join(LINK_TO_WORK));
        }
        for target in targets {
            self.add_root(target.parent().unwrap_or(target))?;
        }
        let ledger = &self.ledger;
        for entry in ledger.entries()? {
            ledger.review(entry, Window::Closed)?.iter().try_for_each(Entry::store)?;
        }
        let found = self.roots.iter().flat_map(|root| objects::search(root));
        for path in found.filter(|path| kind_of(path).is_some() && !ledger.knows(path)) {
            ledger.claim_users(&path)?;
        }
        ledger.invalidate(reuse)?;
        for target in targets {
            ledger.clear(target, Window::Closed, false, |entry| entry.is_target = true)?;
        }
        ledger.start_build()
    }

    /// Enters what a build that succeeded has written. `targets` are its binaries.
    pub(crate) fn end_build(&mut self, targets: &[PathBuf]) -> Result<(), Error> {
        let ledger = &self.ledger;
        // A symbolic link can lead to a file that a tool made after the link.
        let is_new =
            |it: &&PathBuf| !ledger.knows(it) && Time::modified(it) >= Some(ledger.began());
        for target in targets.iter().filter(is_new) {
            Entry { state: State::Writing, is_target: true, ..ledger.new_entry(target) }.store()?;
        }
        let has_cleaned = !ledger.noted(Note::Cleaned).is_empty();
        for mut entry in survey(ledger, &self.roots, Window::Running)? {
            entry.is_target |= targets.contains(&entry.path);
            if entry.state == State::Builds {
                entry.is_behind_stamp |= entry.is_dated_back();
                entry.is_redone |= entry.was_dated_back && !entry.is_dated_back() && !has_cleaned;
            }
            entry.store()?;
        }
        ledger.end_build()
    }

    /// Adds the folders of older objects that were linked from outside the known ones. If there
    /// are any, the build has to run again.
    pub(crate) fn add_stray_roots(&mut self) -> Result<bool, Error> {
        let began = self.ledger.began();
        let mut found = false;
        for input in self.ledger.noted(Note::LinkInput) {
            let is_older = Time::modified(&input).is_some_and(|time| time < began);
            let Some(kind) = kind_of(&input).filter(|_| is_older && !self.ledger.knows(&input))
            else {
                continue;
            };
            let folder = input.parent().unwrap_or(&input);
            // An archive with no objects near it came prebuilt.
            let has_objects = || {
                let is_object = |path: &PathBuf| kind_of(path) == Some(Kind::Object);
                objects::is_searchable(folder) && objects::search(folder).iter().any(is_object)
            };
            if kind == Kind::Object || has_objects() {
                found |= self.add_root(folder)?;
            }
        }
        Ok(found)
    }

    /// The programs and libraries that the builds have linked, and that are still there.
    pub(crate) fn linked_files(&self) -> Vec<PathBuf> {
        let outputs = self.ledger.noted(Note::LinkOutput);
        Vec::from_iter(BTreeSet::from_iter(outputs.iter().filter_map(|it| it.canonicalize().ok())))
    }

    /// The files that link commands have named, followed by the archives that `-l` may have found.
    pub(crate) fn linkable_files(&self) -> Vec<PathBuf> {
        let named = self.ledger.noted(Note::LinkInput).into_iter().map(|input| resolved(&input));
        let known = self.ledger.entries().unwrap_or_default().into_iter().map(|entry| entry.path);
        named.chain(known.filter(|path| objects::is_archive(path))).collect()
    }

    /// Puts the user's files back.
    pub(crate) fn close(&mut self, ending: Ending) -> Result<(), Error> {
        let ledger = &self.ledger;
        if ledger.folder.exists() {
            // If this fails, the next run must not take the user's later edits for the build's.
            let _ = files::write(&ledger.stop_mark(), b"");
            let entries = survey(ledger, &self.roots, ledger.window(true))?;
            self.warnings.extend(ledger.close(entries, ending)?);
        }
        self.remove_link()
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}

/// The entries as they are now, with new ones for what the build has made without a wrapper.
fn survey(ledger: &Ledger, roots: &BTreeSet<PathBuf>, window: Window) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::new();
    for entry in ledger.entries()? {
        ledger.remove_temporaries(&entry, window);
        entries.extend(ledger.review(entry, window)?);
    }
    if window == Window::Closed {
        return Ok(entries);
    }
    let is_outside = |folder: &&Path| !roots.iter().any(|root| folder.starts_with(root));
    let compiled = entries.iter().filter(|entry| entry.is_compiled);
    let other_folders: BTreeSet<_> =
        compiled.filter_map(|entry| entry.path.parent()).filter(is_outside).collect();
    let mut found: BTreeSet<_> = roots.iter().flat_map(|root| objects::search(root)).collect();
    found.extend(other_folders.into_iter().flat_map(objects::files_in));
    found.extend(ledger.noted(Note::LinkInput).iter().map(|input| resolved(input)));
    let began = ledger.began();
    found
        .retain(|path| Stat::of(path).is_some_and(|it| it.changed >= began) && !ledger.knows(path));
    if window == Window::Running {
        ledger.note_copies(&found);
    }

    for path in found.iter().filter(|path| kind_of(path).is_some()) {
        let mut entry = ledger.new_entry(path);
        if ledger.observe(&mut entry, window) == Change::ByBuild {
            entries.push(entry);
        }
    }
    let is_other = |path: &&PathBuf| kind_of(path).is_none() && !objects::is_code(path);
    let stamps = Stamps::among(found.iter().filter(is_other));
    entries.iter_mut().filter(|it| it.state == State::Builds).for_each(|it| stamps.describe(it));
    Ok(entries)
}
