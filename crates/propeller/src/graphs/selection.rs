//! Chooses the functions that have samples, and that a profile can name without ambiguity.

use rustc_hash::FxHashMap;
use updraft_binary::{Binary, BlockMap, Function, FunctionId};
use updraft_samples::Counts;

use super::GraphStats;
use crate::Options;

/// Both profiles are lines of words, with `/` between aliases and `#` before comments.
pub(super) fn usable_names<'a>(
    binary: &'a Binary,
    function: &Function,
) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let is_word = |name: &[u8]| name.iter().all(|&byte| byte > b' ' && byte != b'/');
    binary
        .names(function)
        .filter(move |name| !matches!(name.first(), None | Some(b'#' | b'!')) && is_word(name))
}

/// Returns each function with its section's rank by name.
pub(super) fn select(
    binary: &Binary,
    counts: &Counts,
    options: &Options,
    stats: &mut GraphStats,
) -> Vec<(FunctionId, u32)> {
    let map = binary.block_map();
    let mut is_sampled = vec![false; map.functions().len()];
    let branch_ends = counts.branches.keys().flat_map(|&(from, to)| [from, to]).flatten();
    for block in branch_ends
        .chain(counts.hits.keys().copied())
        .filter_map(|address| map.target_block(address))
    {
        is_sampled[map[block].function.0 as usize] = true;
    }
    let sampled: Vec<_> = (0..is_sampled.len() as u32)
        .map(FunctionId)
        .filter(|id| is_sampled[id.0 as usize])
        .collect();
    stats.sampled_functions = sampled.len() as u64;

    let namesakes = Namesakes::among(binary, &sampled);
    let mut selected = Vec::new();
    for &id in &sampled {
        let section =
            match binary.section_at(map[id].address).map_or(&[][..], |section| &section.name) {
                name if name.starts_with(b".text.") => b".text",
                name => name,
            };
        if usable_names(binary, &map[id]).next().is_none() {
            stats.unnamed_functions += 1;
        } else if section != b".text" && !options.include_other_sections {
            stats.functions_in_other_sections += 1;
        } else if !usable_names(binary, &map[id])
            .all(|name| namesakes.lets_use(map, name, id, &is_sampled))
        {
            stats.ambiguous_functions += 1;
        } else {
            selected.push((id, section));
        }
    }
    let mut sections: Vec<_> = selected.iter().map(|&(_, section)| section).collect();
    sections.sort_unstable();
    sections.dedup();
    selected
        .into_iter()
        .map(|(id, section)| (id, sections.partition_point(|&other| other < section) as u32))
        .collect()
}

/// For each sampled name, all mapped functions that have it. The compiler would give a cold
/// namesake the hot one's clusters.
struct Namesakes<'a>(FxHashMap<&'a [u8], Vec<FunctionId>>);

impl<'a> Namesakes<'a> {
    fn among(binary: &'a Binary, sampled: &[FunctionId]) -> Self {
        let map = binary.block_map();
        let names = sampled.iter().flat_map(|&id| binary.names(&map[id]));
        let mut owners: FxHashMap<_, _> = names.map(|name| (name, Vec::new())).collect();
        for (id, function) in (0..).map(FunctionId).zip(map.functions()) {
            for name in binary.names(function) {
                if let Some(owners) = owners.get_mut(name) {
                    owners.push(id);
                }
            }
        }
        Self(owners)
    }

    /// A unique suffix stands for a source file. If that was compiled twice to the same blocks,
    /// the first sampled copy speaks for all.
    fn lets_use(&self, map: &BlockMap, name: &[u8], id: FunctionId, is_sampled: &[bool]) -> bool {
        let owners = &self.0[name];
        let shape = |id: FunctionId| {
            let start = map[id].address.0;
            map.blocks_of(&map[id])
                .iter()
                .map(move |block| (block.number, block.address.0.wrapping_sub(start), block.size))
        };
        owners.iter().all(|&owner| map[owner].address == map[id].address)
            || name.windows(8).any(|part| part == b".__uniq.")
                && owners.iter().find(|owner| is_sampled[owner.0 as usize]) == Some(&id)
                && owners.iter().all(|&owner| shape(owner).eq(shape(id)))
    }
}
