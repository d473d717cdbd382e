//! Reduces a recording to the counts of all its binaries.
//!
//! Each binary gets a number, and a position is that number followed by a file offset. The counting
//! is then the same as for the link-time addresses of one binary.

use std::collections::{BTreeMap, BTreeSet};

use updraft_binary::{BuildId, RuntimeAddress};

use super::{Merged, NO_PLACE, Owner, Table, grow};
use crate::perf::{AddressSpaces, Index, MappedFile, Mapping, is_anonymous};
use crate::scan::{Recording, scan};
use crate::target::{KERNEL, is_huge_page_copy, kernel_anchor, plain_name};
use crate::window::Window;
use crate::{Error, Kind};

/// Leaves 24 bits for the number, which is more than a recording can have files.
const OFFSET_BITS: u32 = 40;
const OFFSETS: u64 = 1 << OFFSET_BITS;

pub(super) fn recording(mut index: Index) -> Result<Merged, Error> {
    let owners: Vec<_> = index.files.iter().map(owner).collect();
    let binaries = Vec::from_iter(BTreeSet::from_iter(owners.iter().flatten()));
    let numbers: Vec<_> =
        owners.iter().map(|owner| binaries.binary_search(&owner.as_ref()?).ok()).collect();
    let selected: Vec<_> = numbers.iter().map(Option::is_some).collect();
    let windows = |mapping: &Mapping, kernel_name: Option<&[u8]>| {
        Vec::from_iter(numbers[mapping.file].and_then(|it| window(it, mapping, kernel_name)))
    };
    let spaces = AddressSpaces::replay(&mut index, &selected, windows)
        .map_err(|problem| Error::new(index.path(), problem))?;
    let recordings = [Recording { index, spaces }];

    let (mut merged, mut tables) = (Merged::default(), BTreeMap::<usize, Table>::new());
    for tally in scan(&recordings, 0, 0, &|_| {})?.0 {
        merged.count(Owner::default(), Kind::Samples, tally.stats.samples);
        let locate = |position| ((position >> OFFSET_BITS) as usize, position % OFFSETS);
        tally.distribute(locate, |number, (kind, from, to), count| {
            if number < binaries.len() {
                grow(tables.entry(number).or_default(), (kind, [from, to]), count);
            }
        });
    }

    let [Recording { index, .. }] = recordings;
    let names = index.files.iter().zip(numbers).filter_map(|(file, number)| {
        let owner = binaries[number.filter(|number| tables.contains_key(number))?];
        let path = owner.path.is_none().then(|| text(plain_name(&file.name)))?;
        Some(Owner { path: Some(path), ..owner.clone() })
    });
    BTreeSet::from_iter(names).into_iter().for_each(|owner| merged.count(owner, Kind::Path, 1));
    for (number, mut table) in tables {
        let observed = table.iter().filter(|(key, _)| key.0.is_observed()).map(|it| it.1).sum();
        grow(&mut table, (Kind::Observations, NO_PLACE), observed);
        count_recording(&mut table, &index);
        merged.tables.insert(binaries[number].clone(), table);
    }
    count_recording(merged.tables.entry(Owner::default()).or_default(), &index);
    Ok(merged)
}

fn count_recording(table: &mut Table, index: &Index) {
    grow(table, (Kind::Recordings, NO_PLACE), 1);
    grow(table, (Kind::TruncatedRecordings, NO_PLACE), index.is_truncated.into());
}

fn text(name: &[u8]) -> Box<str> {
    String::from_utf8_lossy(name).into()
}

/// `None` for memory that no file backs, such as a JIT's.
fn owner(file: &MappedFile) -> Option<Owner> {
    // If a path is listed with several ids, nothing tells which of them a process ran.
    let only_id =
        file.build_ids.first().filter(|id| file.build_ids.iter().all(|it| it.matches(id)));
    let build_id = only_id.and_then(without_padding);
    let name = &*file.name;
    let is_memory = name.is_empty() || name.starts_with(b"[stack") || is_anonymous(file);
    if is_huge_page_copy(file) || is_memory && build_id.is_none() {
        return None;
    }
    // The kernel's offsets count from the symbol that ends its name.
    let path = match name.starts_with(KERNEL) {
        true => Some(text(name)),
        false => build_id.is_none().then(|| text(plain_name(name))),
    };
    Some(Owner { build_id, path })
}

/// perf before 5.11 pads ids to 20 bytes, and a build must have one key whichever perf recorded it.
fn without_padding(id: &BuildId) -> Option<BuildId> {
    let bytes = id.as_bytes();
    let used = bytes.iter().rposition(|&byte| byte != 0)? + 1;
    BuildId::new(&bytes[..used.next_multiple_of(4).min(bytes.len())])
}

fn window(number: usize, mapping: &Mapping, kernel_name: Option<&[u8]>) -> Option<Window> {
    let (start, offset) = match kernel_name {
        Some(_) => (kernel_anchor(mapping), 0),
        None => (mapping.start.0, mapping.offset.0),
    };
    let size = (mapping.size - (start - mapping.start.0)).min(OFFSETS.checked_sub(offset)?);
    let position = ((number as u64) << OFFSET_BITS) + offset;
    (size > 0).then_some(Window { start: RuntimeAddress(start), size, position })
}
