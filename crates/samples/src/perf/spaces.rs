//! Where one binary was mapped in each process, over time.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use updraft_binary::{LinkAddress, RuntimeAddress};

use super::index::Change;
use super::{Index, KERNEL, Mapping, Moment, huge_pages};
use crate::target::Window;

/// Bounds the cost of a lookup. Real programs have one to a few.
const MOST_WINDOWS: usize = 64;

type History = Vec<(Moment, Arc<[Window]>)>;

#[derive(Default)]
pub(crate) struct AddressSpaces {
    histories: FxHashMap<u32, History>,
}

impl AddressSpaces {
    /// Replays a recording's changes. `windows_of` gives the code in a mapping of a selected file,
    /// and gets the name of a mapping in the kernel.
    pub(crate) fn replay(
        index: &mut Index,
        selected: &[bool],
        windows_of: impl Fn(&Mapping, Option<&[u8]>) -> Vec<Window>,
    ) -> Self {
        let mut spaces = Self::default();
        let anonymous: Vec<_> = index.files.iter().map(huge_pages::is_anonymous).collect();
        huge_pages::adopt_neighbours(&mut index.changes, selected, &anonymous);
        for (moment, pid, change) in std::mem::take(&mut index.changes) {
            let before = spaces.latest(pid);
            let after = match change {
                Change::Exec => Arc::default(),
                Change::Fork { parent } => spaces.latest(parent),
                Change::Map(mapping) if selected[mapping.file] => {
                    let name = &*index.files[mapping.file].name;
                    let added = windows_of(&mapping, (pid == KERNEL).then_some(name));
                    added
                        .into_iter()
                        .chain(uncovered(&before, &mapping))
                        .take(MOST_WINDOWS)
                        .collect()
                }
                // Old perf gives the kernel a mapping that covers its modules too.
                Change::Map(_) if pid == KERNEL => continue,
                Change::Map(mapping)
                    if anonymous[mapping.file]
                        && before.iter().any(|it| huge_pages::replaces(&mapping, it)) =>
                {
                    continue;
                }
                Change::Map(mapping) => uncovered(&before, &mapping).take(MOST_WINDOWS).collect(),
            };
            if after != before {
                spaces.histories.entry(pid).or_default().push((moment, after));
            }
        }
        spaces
    }

    fn latest(&self, pid: u32) -> Arc<[Window]> {
        self.histories
            .get(&pid)
            .and_then(|history| history.last())
            .map(|(_, windows)| windows.clone())
            .unwrap_or_default()
    }

    pub(crate) fn process_count(&self) -> u64 {
        self.histories.len() as u64
    }

    fn history(&self, pid: u32) -> Option<&History> {
        self.histories.get(&pid).or_else(|| self.histories.get(&KERNEL))
    }

    /// `None` for a process that never mapped the binary.
    pub(crate) fn at(&self, pid: u32, moment: Moment) -> Option<&[Window]> {
        let history = self.history(pid)?;
        let past = &history[..history.partition_point(|&(since, _)| since <= moment)];
        Some(past.last().map_or(&[], |(_, windows)| windows))
    }

    /// The best guess for a record without a time.
    pub(crate) fn last_mapped(&self, pid: u32) -> Option<&[Window]> {
        self.history(pid)?
            .iter()
            .map(|(_, windows)| &**windows)
            .rfind(|windows| !windows.is_empty())
    }
}

/// What a new mapping leaves of `windows`.
fn uncovered(windows: &[Window], mapping: &Mapping) -> impl Iterator<Item = Window> {
    let (hole_start, hole_end) = (mapping.start.0, mapping.start.0 + mapping.size);
    windows.iter().flat_map(move |window| {
        let (start, end) = (window.start.0, window.start.0.saturating_add(window.size));
        let parts = [(start, end.min(hole_start)), (start.max(hole_end), end)];
        parts.into_iter().filter(|(from, to)| from < to).map(move |(from, to)| Window {
            start: RuntimeAddress(from),
            size: to - from,
            link_start: LinkAddress(window.link_start.0.wrapping_add(from - start)),
        })
    })
}
