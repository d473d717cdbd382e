//! Joins samples into paths. A burst too long for one sample continues in the next one of the
//! same thread, exactly 1 ns later.

use updraft_binary::RuntimeAddress;

use crate::perf::{Sample, StackEntry};
use crate::target::{Window, translate};
use crate::{Path, Run};

/// A path, and what is needed to continue it in the next piece of the file.
pub(crate) struct Fragment {
    path: Path,
    tid: u32,
    first_time: u64,
    last_target: RuntimeAddress,
}

impl Fragment {
    fn continues_at(&self, tid: u32, time: u64) -> bool {
        self.tid == tid && self.path.time.wrapping_add(1) == time
    }
}

/// Adds a sample's runs to `fragments`, with addresses counted from `base`.
pub(crate) fn extend(
    fragments: &mut Vec<Fragment>,
    sample: &Sample<'_>,
    windows: &[Window],
    base: u64,
) {
    let Some(stack) = sample.branches().filter(|_| !windows.is_empty()) else { return };
    let size = stack.len();
    let mut branches = stack.map(StackEntry::ends).filter(|(_, to)| to.0 != 0);
    let continued = fragments.pop_if(|last| last.continues_at(sample.tid, sample.time));
    let Some(mut fragment) = continued.or_else(|| {
        let (_, last_target) = branches.next()?;
        Some(Fragment {
            path: Path { runs: Vec::new(), time: 0 },
            tid: sample.tid,
            first_time: sample.time,
            last_target,
        })
    }) else {
        return;
    };
    fragment.path.time = sample.time;
    fragment.path.runs.reserve_exact(size);
    for (from, to) in branches {
        let start = std::mem::replace(&mut fragment.last_target, to);
        let length = from.0.wrapping_sub(start.0);
        fragment.path.runs.push(match translate(windows, start) {
            Some(address) => Run::own(address.0.wrapping_sub(base), length),
            None => Run::foreign(start.0, length),
        });
    }
    fragments.push(fragment);
}

/// Joins fragments that are in file order.
pub(crate) fn join(fragments: impl Iterator<Item = Fragment>) -> Vec<Path> {
    let mut joined: Vec<Fragment> = Vec::new();
    for fragment in fragments {
        match joined.last_mut() {
            Some(last) if last.continues_at(fragment.tid, fragment.first_time) => {
                last.path.runs.reserve_exact(fragment.path.runs.len());
                last.path.runs.extend(fragment.path.runs);
                last.path.time = fragment.path.time;
            }
            _ => joined.push(fragment),
        }
    }
    joined.into_iter().map(|fragment| fragment.path).collect()
}
