//! Where one binary was mapped in each process, over time.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use updraft_binary::{LinkAddress, RuntimeAddress};

use super::index::Change;
use super::{Index, Mapping, Moment};
use crate::target::Window;

/// The pid of the kernel's mappings, which every process shares.
const KERNEL: u32 = u32::MAX;
/// Bounds the cost of a lookup. Real programs have one to a few.
const MOST_WINDOWS: usize = 64;

type History = Vec<(Moment, Arc<[Window]>)>;

#[derive(Default)]
pub(crate) struct AddressSpaces {
    histories: FxHashMap<u32, History>,
}

impl AddressSpaces {
    /// Replays a recording's changes. `windows_of` gives the code in a mapping of a selected file.
    pub(crate) fn replay(
        index: &mut Index,
        selected: &[bool],
        windows_of: impl Fn(&Mapping, bool) -> Vec<Window>,
    ) -> Self {
        let mut spaces = Self::default();
        for (moment, pid, change) in std::mem::take(&mut index.changes) {
            let before = spaces.latest(pid);
            let after = match change {
                Change::Exec => Arc::default(),
                Change::Fork { parent } => spaces.latest(parent),
                Change::Map(mapping) if selected[mapping.file] => {
                    let added = windows_of(&mapping, pid == KERNEL);
                    added
                        .into_iter()
                        .chain(uncovered(&before, &mapping))
                        .take(MOST_WINDOWS)
                        .collect()
                }
                // Old perf gives the kernel a mapping that covers its modules too.
                Change::Map(_) if pid == KERNEL => continue,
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

    /// `None` for a process that never mapped the binary.
    pub(crate) fn at(&self, pid: u32, moment: Moment) -> Option<&[Window]> {
        let history = self.histories.get(&pid).or_else(|| self.histories.get(&KERNEL))?;
        let past = &history[..history.partition_point(|&(since, _)| since <= moment)];
        Some(past.last().map_or(&[], |(_, windows)| windows))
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
