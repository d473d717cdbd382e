//! Restates the profiles of an earlier layout in terms of today's graphs.

use rustc_hash::{FxHashMap, FxHashSet};
use updraft_binary::{Binary, LinkAddress};
use updraft_layout::Earlier;
use updraft_layout_formats::{CcProfile, FunctionProfile, LdProfile};

use crate::Options;
use crate::directives::part_suffix;
use crate::graphs::Graphs;

/// The profiles that a new layout will replace.
#[derive(Debug, Clone)]
pub(crate) struct EarlierProfiles {
    cc: CcProfile,
    ld: LdProfile,
}

/// Makes [`Preset::Best`](crate::Preset::Best) keep the decisions of an earlier layout, unless the
/// counts show a gain beyond their noise.
///
/// `cc` must have only the functions whose blocks are still the same. `ld` may name others too.
pub fn keep_close_to(cc: CcProfile, ld: LdProfile, options: &mut Options) {
    options.earlier = Some(EarlierProfiles { cc, ld });
}

/// A function's clone paths, each of which is a predecessor and then the copied blocks.
pub(crate) type ClonePaths = Vec<Vec<u32>>;

impl EarlierProfiles {
    /// The entries of their functions, which keep their places even if they have no sample now.
    pub(crate) fn entries(&self, binary: &Binary) -> Vec<LinkAddress> {
        let profiles = self.by_name();
        let functions = binary.block_map().functions().iter();
        let listed = functions.filter(|it| binary.names(it).any(|it| profiles.contains_key(it)));
        listed.map(|function| function.address).collect()
    }

    fn by_name(&self) -> FxHashMap<&[u8], Vec<&FunctionProfile>> {
        let mut profiles = FxHashMap::<_, Vec<_>>::default();
        for profile in &self.cc.functions {
            profile
                .names
                .iter()
                .for_each(|name| profiles.entry(&**name).or_default().push(profile));
        }
        profiles
    }

    /// Returns the layout without its clones, and each function's clone paths.
    pub(super) fn restate(&self, binary: &Binary, graphs: &Graphs) -> (Earlier, Vec<ClonePaths>) {
        let profiles = self.by_name();
        let ranks: FxHashMap<_, _> = self.ld.symbols.iter().map(|it| &**it).zip(0..).collect();
        let (mut earlier, mut parts, mut clone_paths) =
            (Earlier::default(), Vec::new(), Vec::new());
        let map = binary.block_map();
        for ((function, &origin), module) in (0..).zip(&graphs.origins).zip(&graphs.modules) {
            let names = graphs.names(binary, origin);
            let mut namesakes = names.iter().filter_map(|it| profiles.get(&**it)).flatten();
            let numbers = map.blocks_of(&map[origin]).iter().map(|block| block.number);
            let restated = (namesakes.find(|profile| profile.module == *module))
                .and_then(|profile| Restated::of(profile, numbers, &ranks));
            if restated.is_none() && names.iter().any(|name| ranks.contains_key(&**name)) {
                earlier.changed.push(function);
            }
            let restated = restated.unwrap_or_default();
            parts.extend(restated.parts.into_iter().map(|(rank, blocks)| (rank, function, blocks)));
            clone_paths.push(restated.clone_paths);
        }
        parts.sort_unstable();
        parts.into_iter().for_each(|(_, function, blocks)| earlier.push(function, blocks));
        (earlier, clone_paths)
    }
}

/// One function's directives, with positions in place of block IDs.
#[derive(Default)]
struct Restated {
    /// Each cluster, after its rank in the linker's order.
    parts: Vec<(usize, Vec<u32>)>,
    clone_paths: ClonePaths,
}

impl Restated {
    /// Returns `None` unless the directives fit the blocks, since people can edit the files.
    fn of(
        profile: &FunctionProfile,
        numbers: impl DoubleEndedIterator<Item = u32> + ExactSizeIterator,
        ranks: &FxHashMap<&[u8], usize>,
    ) -> Option<Self> {
        // A binary that was built with clones repeats an ID, and then the first block stands for it.
        let positions: FxHashMap<_, _> =
            numbers.enumerate().rev().map(|(at, number)| (number, at as u32)).collect();
        let (mut parts, mut placed) = (Vec::new(), FxHashSet::default());
        for (part, cluster) in profile.clusters.iter().enumerate() {
            let originals = cluster.iter().filter(|name| name.clone == 0);
            let place = |id| positions.get(&id).copied().filter(|&it| placed.insert(it));
            let blocks: Vec<u32> = originals.map(|it| it.id).map(place).collect::<Option<_>>()?;
            let (&first, others) = blocks.split_first()?;
            let symbol =
                [profile.names.first()?, part_suffix(first == 0, part).as_bytes()].concat();
            let rank = *ranks.get(&*symbol).filter(|_| !others.contains(&0))?;
            parts.push((rank, blocks));
        }
        let path = |ids: &Vec<u32>| ids.iter().map(|id| positions.get(id).copied()).collect();
        let clone_paths = profile.clone_paths.iter().map(path).collect::<Option<_>>()?;
        placed.contains(&0).then_some(Self { parts, clone_paths })
    }
}
