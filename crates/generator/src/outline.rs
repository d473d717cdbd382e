//! A finished layout for people to look at.

use std::path::PathBuf;

use updraft_binary::{Binary, BlockMap, FunctionId, LinkAddress};
use updraft_layout::{ClonedPath, Layout, Program};
use updraft_samples::Counts;

use crate::generate::generate_with_plan;
use crate::graphs::Graphs;
use crate::plan::Plan;
use crate::{Error, Options, Phase, Profiles};

/// The graphs behind a pair of profiles, and where their blocks go.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outline {
    /// The sampled functions. Each has the blocks of its block map, and then any copies.
    pub program: Program,
    /// The new order.
    pub layout: Layout,
    /// Each function's record in the block map.
    pub origins: Vec<FunctionId>,
    /// For each function, the position of the block that each of its copies was made from.
    pub copied: Vec<Vec<u32>>,
    /// The taken branches to, or timer samples at, addresses of code that has no graph.
    pub left_out: Vec<(LinkAddress, u64)>,
}

/// Like [`generate`](crate::generate), but keeps what the profiles were made from.
pub fn generate_with_outline(
    binary: &Binary,
    recordings: &[PathBuf],
    options: &Options,
    progress: &(dyn Fn(Phase, f64) + Sync),
) -> Result<(Profiles, Outline), Error> {
    let (profiles, plan) = generate_with_plan(binary, recordings, options, progress)?;
    Ok((profiles, Outline::of(plan)))
}

impl Outline {
    pub(crate) fn of(plan: Plan<'_>) -> Self {
        let originals =
            |paths: &[ClonedPath]| paths.iter().flat_map(|it| it.blocks.clone()).collect();
        let functions = 0..plan.graphs.origins.len();
        let copied = functions.map(|function| originals(plan.cloned_paths(function))).collect();
        let Plan { graphs: Graphs { program, origins, .. }, layout, left_out, .. } = plan;
        Self { program, layout, origins, copied, left_out }
    }
}

pub(crate) fn left_out(
    map: &BlockMap,
    graphs: &Graphs,
    counts: &Counts,
) -> Vec<(LinkAddress, u64)> {
    let targets = counts.branches.iter().filter_map(|(&(_, to), &count)| Some((to?, count)));
    let hits = counts.hits.iter().map(|(&address, &count)| (address, count));
    let has_graph =
        |address| map.target_block(address).and_then(|it| graphs.node(map, it)).is_some();
    targets.chain(hits).filter(|&(address, count)| count > 0 && !has_graph(address)).collect()
}
