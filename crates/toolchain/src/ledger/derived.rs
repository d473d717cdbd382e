//! Dates back the files that have taken in our code without passing a wrapper.
//!
//! The user's own build can link our objects, during a run or after it is killed, and any build can
//! copy them. Such a file is newer than the inputs that are put back, so it would never be redone.
//! Dating those inputs forward would change files that hold none of our code, and would hide an
//! edit of their sources.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use updraft_binary::BuildId;

use super::close::name_some;
use super::content::{self, Fingerprint, Stat, Time};
use super::entry::resolved;
use super::{BEGAN, Ledger, Note, objects};

impl Ledger {
    /// Looks at `known` and under the roots, once all else is settled. Returns a warning.
    pub(super) fn backdate_derived(&self, known: Vec<PathBuf>) -> Option<String> {
        let began = Time::modified(&self.folder.join(BEGAN))?;
        let mut paths = BTreeSet::from_iter(known);
        paths.extend(self.noted(Note::Root).iter().flat_map(|root| objects::search(root)));
        for note in [Note::LinkInput, Note::LinkOutput, Note::SetAside] {
            paths.extend(self.noted(note).iter().map(|path| resolved(path)));
        }
        let ids = self.noted(Note::BuildId);
        let has_our_id = |path: &Path| {
            BuildId::of_file(path).is_some_and(|id| ids.contains(Path::new(&id.to_string())))
        };
        paths.retain(|path| {
            Time::modified(path) > Some(began)
                && (has_mark(path) || objects::is_code(path) && has_our_id(path))
        });
        paths.iter().for_each(|path| content::set_modified(path, Time::LONG_AGO));

        // A copy that our own build has made is as unremarkable as its other files.
        let copies = self.noted(Note::Copied);
        paths.retain(|it| !copies.contains(it) && Time::modified(it) == Some(Time::LONG_AGO));
        Some(format!(
            "{} took in code from updraft's builds. The content stays, but is dated back so that \
             your next build makes it again",
            name_some(&paths)?
        ))
    }

    /// Notes the programs and libraries among `unknown` that this run's current build has written.
    pub(super) fn note_copies(&self, unknown: &BTreeSet<PathBuf>) {
        let started = Time::modified(&self.folder.join(super::BUILDING));
        let is_new = |path: &Path| Stat::of(path).map(|stat| stat.changed) >= started;
        for path in unknown.iter().filter(|path| is_new(path) && objects::is_code(path)) {
            // On a full disk, the only loss is a needless warning.
            let _ = self.note(Note::Copied, path);
        }
    }
}

fn has_mark(path: &Path) -> bool {
    (objects::is_code(path) || objects::is_archive(path))
        && Fingerprint::of(path).is_ok_and(|it| it.digest.has_mark)
}
