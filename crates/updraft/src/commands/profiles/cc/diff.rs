use updraft_io::{counted, printable};
use updraft_propeller::{CcProfile, FunctionProfile};

use super::pairing::Pairing;
use super::{module_of, name_of, placed_blocks};
use crate::commands::profiles::diff::{Changes, overlap, pair_up};

type Key<'a> = (Option<&'a Box<[u8]>>, Option<&'a [u8]>, Option<u64>);

fn key(function: &FunctionProfile) -> Key<'_> {
    (function.names.first(), function.module.as_deref(), function.guid)
}

/// With a binary, blocks weigh by their size.
pub(super) fn compare(sides: &[CcProfile; 2], pairings: &[Option<Pairing<'_>>; 2]) -> Changes {
    let mut changes = Changes::of_functions("hot blocks");
    let (mut reordered, mut others) = (0, 0);
    for pair in pair_up(sides.each_ref().map(|side| side.functions.iter().map(|it| (key(it), it))))
        .into_values()
    {
        let Some(function) = pair[0].or(pair[1]) else { continue };
        let label = || [printable(&name_of(function)).to_string(), module_of(function)];
        changes.method(pair.map(|side| side.map(|it| placed_blocks(it) as u64)), label);
        if let [Some(old), Some(new)] = pair {
            let is_reordered =
                (&old.clusters, &old.clone_paths) != (&new.clusters, &new.clone_paths);
            let [old, new] = [old, new].map(|it| {
                (&it.names, &it.counts, &it.hashes, &it.prefetches, &it.prefetch_targets)
            });
            reordered += usize::from(is_reordered);
            others += usize::from(old != new);
        }
    }
    for (count, what) in [
        (reordered, "The block order differs"),
        (others, "Aliases, counts, hashes or prefetches differ"),
    ] {
        changes
            .others
            .extend((count > 0).then(|| format!("{what} in {}.", counted(count, "function"))));
    }
    if changes.is_empty() {
        return changes;
    }

    let blocks = [0, 1].map(|side| {
        sides[side].functions.iter().enumerate().flat_map(move |(position, function)| {
            function.clusters.iter().flatten().map(move |block| {
                let size =
                    pairings[side].as_ref().map(|it| it.size(position, block.id).unwrap_or(0));
                ((key(function), block), size.unwrap_or(1) as f64)
            })
        })
    });
    let unit = if pairings[0].is_some() { "hot byte" } else { "hot block" };
    changes.overlaps.extend(overlap(blocks).map(|value| (unit, value)));
    let neighbours = sides.each_ref().map(|side| {
        side.functions.iter().flat_map(|function| {
            let pairs = function.clusters.iter().flat_map(|cluster| cluster.windows(2));
            pairs.map(move |pair| ((key(function), pair), 1.0))
        })
    });
    changes.overlaps.extend(overlap(neighbours).map(|value| ("pair of neighbours", value)));
    changes
}
