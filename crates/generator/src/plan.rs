//! A finished layout with its graphs, as the writers of profiles, statistics and dumps see it.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use updraft_binary::{Binary, FunctionId, LinkAddress, Tie};
use updraft_layout::{ClonedPath, Layout, MergeStats, Params, Program, Score, original_scores};
use updraft_layout_formats::{BlockCounts, BlockName, FunctionProfile};
use updraft_samples::Counts;

use crate::graphs::Graphs;
use crate::{Error, outline, safety};

/// A finished layout with its graphs. A function is given by its position in [`Self::program`].
pub struct Plan<'a> {
    pub(crate) binary: &'a Binary,
    pub(crate) graphs: Graphs,
    /// What holds each function's blocks together, or `None` where the file has no code for it.
    pub(crate) ties: Vec<Option<Tie>>,
    pub(crate) layout: Layout,
    /// See [`Profiles::llvm_options`](crate::Profiles::llvm_options).
    pub(crate) llvm_options: Vec<&'static str>,
    pub(crate) params: Params,
    pub(crate) merges: MergeStats,
    /// The cloned paths of each function. It is empty without cloning.
    pub(crate) cloned: Vec<Vec<ClonedPath>>,
    /// The directives of each function, without counts, hashes or comments.
    pub(crate) functions: Vec<FunctionProfile>,
    pub(crate) scores: OnceLock<Vec<[Score; 2]>>,
    /// See [`Outline::left_out`](crate::Outline::left_out).
    pub(crate) left_out: Vec<(LinkAddress, u64)>,
}

impl<'a> Plan<'a> {
    /// A plan in which nothing is laid out yet.
    pub(crate) fn new(binary: &'a Binary, graphs: Graphs, counts: &Counts) -> Result<Self, Error> {
        Ok(Self {
            binary,
            ties: safety::find_ties(binary, &graphs)?,
            left_out: outline::left_out(binary.block_map(), &graphs, counts),
            graphs,
            layout: Layout::default(),
            llvm_options: Vec::new(),
            params: Params::default(),
            merges: MergeStats::default(),
            cloned: Vec::new(),
            functions: Vec::new(),
            scores: OnceLock::new(),
        })
    }

    /// The binary that was laid out.
    pub fn binary(&self) -> &'a Binary {
        self.binary
    }

    /// The sampled functions. Each has the blocks of its block map, and then any copies.
    pub fn program(&self) -> &Program {
        &self.graphs.program
    }

    /// Each function's record in the block map, in rising order.
    pub fn origins(&self) -> &[FunctionId] {
        &self.graphs.origins
    }

    /// The new order.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The directives of each function, without counts, hashes or comments.
    pub fn directives(&self) -> &[FunctionProfile] {
        &self.functions
    }

    pub(crate) fn cloned_paths(&self, function: usize) -> &[ClonedPath] {
        self.cloned.get(function).map_or(&[], Vec::as_slice)
    }

    /// A function that must keep its order has no place for a clone.
    pub(crate) fn may_clone_in(&self, function: usize) -> bool {
        self.ties[function] < Some(Tie::Order)
    }

    /// What the compiler calls each block of a function's graph.
    pub fn block_names(&self, function: usize) -> Vec<BlockName> {
        let map = self.binary.block_map();
        let originals = map.blocks_of(&map[self.graphs.origins[function]]);
        let mut names: Vec<BlockName> = originals.iter().map(|block| block.number.into()).collect();
        let mut latest = names.clone();
        for &original in self.cloned_paths(function).iter().flat_map(|path| &path.blocks) {
            latest[original as usize].clone += 1;
            names.push(latest[original as usize]);
        }
        names
    }

    /// The count and the branches of each block of a function. Blocks with one name are added up.
    pub fn block_counts(&self, function: usize) -> Vec<BlockCounts> {
        let graph = &self.graphs.program.functions[function];
        let names = self.block_names(function);
        let mut counts = Vec::new();
        let mut rows = FxHashMap::default();
        for (&name, block) in names.iter().zip(&graph.blocks) {
            let row = *rows.entry(name).or_insert_with(|| {
                counts.push(BlockCounts { block: name, count: 0, successors: Vec::new() });
                counts.len() - 1
            });
            counts[row].count = counts[row].count.saturating_add(block.frequency);
        }
        let mut cells = FxHashMap::default();
        for edge in graph.hot_branches() {
            let row = rows[&names[edge.source as usize]];
            let target = names[edge.target.block as usize];
            let successors = &mut counts[row].successors;
            let cell = *cells.entry((row, target)).or_insert_with(|| {
                successors.push((target, 0));
                successors.len() - 1
            });
            successors[cell].1 = successors[cell].1.saturating_add(edge.weight);
        }
        counts
    }

    /// Each function's score before and after.
    pub fn scores(&self) -> &[[Score; 2]] {
        self.scores.get_or_init(|| {
            let program = &self.graphs.program;
            let params = &self.params;
            let pairs = original_scores(program, params)
                .into_iter()
                .zip(self.layout.scores(program, params));
            pairs.map(Into::into).collect()
        })
    }
}
