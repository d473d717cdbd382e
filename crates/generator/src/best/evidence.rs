//! What the default layout goes by, besides the counts of the graphs.

use updraft_binary::Binary;
use updraft_layout::Trace;
use updraft_samples::{Counts, Samples};

use super::paths;
use crate::graphs::Graphs;

pub(crate) struct Evidence {
    /// It is empty if the recording has no long paths.
    pub(crate) trace: Trace,
    /// The branches or timer samples that the counts rest on.
    pub(crate) observations: u64,
    /// Branches into code that has no graph, such as a library's, are taken under any layout.
    pub(crate) unmoved_branches: u64,
    /// Whether the counts come from timer samples.
    pub(crate) is_inferred: bool,
}

impl Evidence {
    /// Takes the paths out of `samples`.
    pub(crate) fn recorded(binary: &Binary, graphs: &Graphs, samples: &mut Samples) -> Self {
        let recorded = std::mem::take(&mut samples.paths);
        let branches = total(samples.counts.branches.values());
        Self {
            trace: paths::trace(binary.block_map(), graphs, &recorded, branches),
            observations: samples.coverage().observations,
            unmoved_branches: unmoved_branches(binary, graphs, &samples.counts),
            is_inferred: !samples.counts.hits.is_empty(),
        }
    }
}

fn total<'a>(counts: impl Iterator<Item = &'a u64>) -> u64 {
    counts.fold(0, |total, count| count.saturating_add(total))
}

fn unmoved_branches(binary: &Binary, graphs: &Graphs, counts: &Counts) -> u64 {
    let map = binary.block_map();
    let is_unmoved =
        |to: Option<_>| to.and_then(|to| graphs.node(map, map.target_block(to)?)).is_none();
    total(counts.branches.iter().filter(|((_, to), _)| is_unmoved(*to)).map(|(_, count)| count))
}
