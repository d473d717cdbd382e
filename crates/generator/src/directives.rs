//! Says a layout in the compiler's and the linker's terms.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use updraft_layout::Cluster;
use updraft_layout_formats::{BlockCounts, BlockName, CcProfile, FunctionProfile, LdProfile};

use crate::graphs::section_name;
use crate::plan::Plan;
use crate::target::Target;
use crate::{Comments, Options};

/// One profile for each function of the graphs, and the order of their parts.
pub(crate) fn describe(plan: &Plan<'_>) -> (Vec<FunctionProfile>, LdProfile) {
    let mut namers: Vec<_> =
        (0..plan.graphs.origins.len()).map(|it| Namer::new(plan, it)).collect();
    let clusters = plan.layout.clusters.iter();
    let parts: Vec<_> = clusters
        .filter_map(|it| Some((it.function as usize, namers[it.function as usize].add(it)?)))
        .collect();
    namers.iter_mut().for_each(|namer| namer.profile.clusters.sort_by_key(|cluster| cluster[0]));

    let section_of = |&(function, _): &(usize, _)| plan.graphs.program.functions[function].section;
    let (mut ld, mut listed) = (LdProfile::default(), FxHashSet::default());
    let mut list = |namer: &Namer, suffix: &str| {
        let symbols = namer
            .profile
            .names
            .iter()
            .map(|name| Box::<[u8]>::from([name, suffix.as_bytes()].concat()));
        ld.symbols.extend(symbols.filter(|symbol| listed.insert(symbol.clone())));
    };
    for section in parts.chunk_by(|one, other| section_of(one) == section_of(other)) {
        for &(function, first) in section {
            list(&namers[function], &namers[function].suffix(first));
        }
        let mut seen = FxHashSet::default();
        for (function, _) in section.iter().filter(|(function, _)| seen.insert(*function)) {
            if let Some(suffix) = namers[*function].cold_suffix() {
                list(&namers[*function], suffix);
            }
        }
    }
    (namers.into_iter().map(|namer| namer.profile).collect(), ld)
}

/// What the compiler adds to a function's name for the cluster at this position in its profile.
pub(crate) fn part_suffix(has_entry: bool, position: usize) -> String {
    if has_entry { String::new() } else { format!(".__part.{position}") }
}

struct Namer {
    profile: FunctionProfile,
    names: Vec<BlockName>,
    /// The block that stands for each name. The map of a binary that was built with clones gives
    /// them the ID of their original, and a profile may list that only once.
    bearers: FxHashMap<BlockName, u32>,
}

impl Namer {
    fn new(plan: &Plan<'_>, function: usize) -> Self {
        let (graphs, names) = (&plan.graphs, plan.block_names(function));
        let blocks = &graphs.program.functions[function].blocks;
        let rank =
            |position: u32| (position == 0, blocks[position as usize].frequency, Reverse(position));
        let mut bearers = FxHashMap::default();
        for (position, &name) in (0..).zip(&names) {
            let bearer = bearers.entry(name).or_insert(position);
            *bearer = std::cmp::max_by_key(*bearer, position, |&it| rank(it));
        }
        let ids = |path: &updraft_layout::ClonedPath| {
            [&path.predecessor]
                .into_iter()
                .chain(&path.blocks)
                .map(|&it| names[it as usize].id)
                .collect()
        };
        let mut profile = FunctionProfile::default();
        profile.names = graphs.names(plan.binary, graphs.origins[function]);
        profile.module = graphs.modules[function].clone();
        profile.clone_paths = plan.cloned_paths(function).iter().map(ids).collect();
        Self { profile, names, bearers }
    }

    /// Returns the cluster's first block.
    fn add(&mut self, cluster: &Cluster) -> Option<BlockName> {
        let name = |&block: &u32| {
            Some(self.names[block as usize]).filter(|name| self.bearers[name] == block)
        };
        let names: Vec<_> = cluster.blocks.iter().filter_map(name).collect();
        let first = *names.first()?;
        self.profile.clusters.push(names);
        Some(first)
    }

    fn suffix(&self, first: BlockName) -> String {
        let part = self.profile.clusters.partition_point(|other| other[0] < first);
        part_suffix(first == self.names[0], part)
    }

    /// The part with the entry has the function's own name, even if it is the cold one.
    fn cold_suffix(&self) -> Option<&'static str> {
        let clusters = &self.profile.clusters;
        let is_entry_hot = clusters.iter().any(|cluster| cluster[0] == self.names[0]);
        let placed: usize = clusters.iter().map(Vec::len).sum();
        (placed < self.bearers.len()).then_some(if is_entry_hot { ".cold" } else { "" })
    }
}

/// Adds what `options` ask for beside the layout, and puts the functions in file order.
pub(crate) fn assemble(plan: &Plan<'_>, options: &Options, target: Target) -> CcProfile {
    let mut functions: Vec<_> = plan.functions.iter().cloned().enumerate().collect();
    functions.retain(|(_, it)| {
        !(it.clusters.is_empty() && it.prefetches.is_empty() && it.prefetch_targets.is_empty())
    });
    functions.sort_by_key(|&(function, _)| plan.graphs.program.functions[function].section);
    let (map, mut cc, mut section) = (plan.binary.block_map(), CcProfile::default(), None);
    if options.build_id_comment {
        let id = plan.binary.build_id().map(ToString::to_string).unwrap_or_default();
        cc.add_build_id(&id);
    }
    for (function, mut profile) in functions {
        let origin = plan.graphs.origins[function];
        if options.comments != Comments::None {
            let name = section_name(plan.binary, origin);
            if section.replace(name) != Some(name) {
                profile.add_comment(0, format!("#section {}", updraft_io::printable(name)));
            }
            comment(&mut profile, plan, function, options.comments, target);
        }
        if target.reads_counts() && !profile.clusters.is_empty() {
            if options.write_counts || options.write_hashes {
                profile.counts = plan.block_counts(function);
            }
            if options.write_hashes {
                let (ids, mut seen) = (map[origin].block_ids(), FxHashSet::default());
                profile.hashes = ids
                    .filter_map(|id| Some((map[id].number, map.hash(id)?)))
                    .filter(|it| seen.insert(it.0))
                    .collect();
            }
        }
        cc.functions.push(profile);
    }
    cc
}

fn comment(
    profile: &mut FunctionProfile,
    plan: &Plan<'_>,
    function: usize,
    comments: Comments,
    target: Target,
) {
    let before_clusters = profile.directives_before_clusters(target.version);
    let [old, new] = plan.scores()[function];
    let (intra, inter) = (
        format!("{:.6} -> {:.6}", old.intra, new.intra),
        format!("{:.6} -> {:.6}", old.inter, new.inter),
    );
    profile
        .add_comment(before_clusters, format!("#ext-tsp score: [intra: {intra}] [inter: {inter}]"));
    if comments == Comments::ScoresAndCounts {
        let counts = plan.block_counts(function);
        profile.add_comment(before_clusters, format!("#entry-freq {}", counts[0].count));
        for BlockCounts { block, count, mut successors } in counts {
            successors.sort_unstable();
            let successors: String =
                successors.iter().map(|(block, count)| format!(" {block}:{count}")).collect();
            profile.add_comment(usize::MAX, format!("#cfg-prof {block}:{count}{successors}"));
        }
    }
}
