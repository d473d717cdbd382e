//! Programs copy their code onto huge pages, and it then shows as anonymous memory.

use updraft_binary::FileOffset;

use super::index::Change;
use super::{MappedFile, Mapping, Moment};
use crate::window::Window;

const HUGE_PAGE: u64 = 2 << 20;

pub(crate) fn is_anonymous(file: &MappedFile) -> bool {
    let prefixes = ["//anon", "/anon_hugepage", "[anon:", "/dev/zero", "/memfd:", "[heap]"];
    prefixes.iter().any(|prefix| file.name.starts_with(prefix.as_bytes()))
        || file.name.windows(17).any(|part| part == b"libhugetlbfs.tmp.")
}

/// For a process that ran before the recording, perf lists the mappings in address order. An
/// anonymous one beside a selected file's is taken for more of that file. Only the part that then
/// lies in a segment of code will count.
pub(super) fn adopt_neighbours(
    changes: &mut [(Moment, u32, Change)],
    selected: &[bool],
    anonymous: &[bool],
) {
    let seconds = 1..changes.len();
    for second in seconds.clone().rev().chain(seconds) {
        let [(_, one, Change::Map(low)), (_, other, Change::Map(high))] =
            &mut changes[second - 1..=second]
        else {
            continue;
        };
        if one != other || low.start.0 + low.size != high.start.0 {
            continue;
        }
        if anonymous[low.file] && selected[high.file] && high.offset.0 >= low.size {
            (low.file, low.offset) = (high.file, FileOffset(high.offset.0 - low.size));
        } else if selected[low.file] && anonymous[high.file] {
            (high.file, high.offset) =
                (low.file, FileOffset(low.offset.0.saturating_add(low.size)));
        }
    }
}

/// Whether an anonymous mapping is made of the huge pages that hold `window`, or of some of them.
pub(super) fn replaces(mapping: &Mapping, window: &Window) -> bool {
    let page = |address: u64| address / HUGE_PAGE;
    (mapping.start.0 | mapping.size).is_multiple_of(HUGE_PAGE)
        && page(window.start.0) <= page(mapping.start.0)
        && page(mapping.start.0 + mapping.size)
            <= window.start.0.saturating_add(window.size).div_ceil(HUGE_PAGE)
}
