//! Builds weighted graphs from a binary's block map and its branch counts.

mod compiler_counts;
mod completion;
mod counting;
mod decode;
mod edges;
mod landing;
mod namesakes;
mod runs;
mod selection;
mod stubs;

use updraft_binary::{Binary, BlockId, BlockMap, FunctionId};
use updraft_layout::{Block, BlockRef, Function, Program};
use updraft_samples::Counts;

use crate::error::Failure;
use crate::{Error, Options, Preset};
pub(crate) use compiler_counts::CompilerCounts;
pub(crate) use completion::build_graphs;
use edges::Arithmetic;
pub(crate) use selection::section_name;
use stubs::Stubs;

/// The sampled functions of a binary.
pub(crate) struct Graphs {
    pub(crate) program: Program,
    /// Each function's record in the block map, in rising order. Its blocks have the same positions,
    /// and any clones follow them.
    pub(crate) origins: Vec<FunctionId>,
    /// The compile unit that each function's directives must be limited to.
    pub(crate) modules: Vec<Option<Box<[u8]>>>,
    /// The inverse of `origins`.
    positions: Vec<Option<u32>>,
    pub(crate) stats: GraphStats,
}

/// What was dropped on the way from counts to graphs. Branches and runs count by weight.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphStats {
    /// Functions of the block map that have a sample.
    pub sampled_functions: u64,
    /// Of those, the ones without a symbol that a profile can name.
    pub unnamed_functions: u64,
    /// Of those, the ones outside `.text`.
    pub functions_in_other_sections: u64,
    /// Of those, the ones that share their name with another function.
    pub ambiguous_functions: u64,
    /// Branches that became edges.
    pub mapped_branches: u64,
    /// Of those, the ones that land in the middle of a block, and are neither a return nor a jump
    /// within inline assembly.
    pub branches_into_blocks: u64,
    /// Edges that were seen as two kinds, such as a branch and a return.
    pub conflicting_edges: u64,
    /// Straight runs that became edges, or stay within a block.
    pub mapped_runs: u64,
    /// Straight runs with ends in different functions, or different parts of one.
    pub runs_across_functions: u64,
    /// Straight runs through a block that cannot fall through.
    pub runs_past_a_jump: u64,
}

impl Graphs {
    /// Functions with an end of a prefetch, or a place in an earlier layout, get graphs even without
    /// samples.
    pub(crate) fn build(
        binary: &Binary,
        counts: &Counts,
        options: &Options,
    ) -> Result<Self, Error> {
        let map = binary.block_map();
        let stubs = Stubs::find(binary, counts)?;
        let mut graphs = Self {
            program: Program::default(),
            origins: Vec::new(),
            modules: Vec::new(),
            positions: vec![None; map.functions().len()],
            stats: GraphStats::default(),
        };
        let ends = stubs.bypass(counts).flat_map(|branch| [branch.from, branch.to]).flatten();
        let others = counts
            .hits
            .keys()
            .chain(counts.untaken_branches.keys())
            .chain(options.prefetches.as_flattened());
        let kept = options.earlier.iter().flat_map(|earlier| earlier.entries(binary));
        let addresses = ends.chain(others.copied()).chain(kept);
        for selected in selection::select(binary, addresses, options, &mut graphs.stats)? {
            graphs.add_function(map, selected.id, selected.section);
            graphs.modules.push(selected.module);
        }
        let arithmetic = match options.preset {
            Preset::Best => Arithmetic::Exact,
            Preset::Propeller(_) => Arithmetic::Propeller,
        };
        edges::add(&mut graphs, binary, counts, &stubs, arithmetic)?;
        graphs.check_fit(binary)?;
        Ok(graphs)
    }

    fn add_function(&mut self, map: &BlockMap, origin: FunctionId, section: u32) {
        let blocks = map.blocks_of(&map[origin]).iter().map(|mapped| {
            let mut block = Block::new(mapped.address.0, mapped.size);
            block.is_landing_pad = mapped.flags.is_landing_pad();
            block.branches_indirectly = mapped.flags.branches_indirectly();
            block
        });
        let mut function = Function::new(blocks.collect());
        function.section = section;
        self.positions[origin.0 as usize] = Some(self.origins.len() as u32);
        self.origins.push(origin);
        self.program.functions.push(function);
    }

    /// Rejects the samples of another build that was matched by name. Its branches land at random
    /// places in this one's blocks.
    fn check_fit(&self, binary: &Binary) -> Result<(), Error> {
        let stray_share =
            self.stats.branches_into_blocks as f64 / self.stats.mapped_branches.max(1) as f64;
        if stray_share > 0.3 {
            let detail =
                format!("{:.0}% of them jump into the middle of a block", 100.0 * stray_share);
            return Err(Failure::Mismatch { binary: binary.path().to_owned(), detail }.into());
        }
        Ok(())
    }

    /// The node of a block, if its function was selected.
    pub(crate) fn node(&self, map: &BlockMap, block: BlockId) -> Option<BlockRef> {
        let origin = map[block].function;
        Some(BlockRef {
            function: self.positions[origin.0 as usize]?,
            block: map[origin].position_of(block),
        })
    }

    pub(crate) fn names(&self, binary: &Binary, origin: FunctionId) -> Vec<Box<[u8]>> {
        selection::usable_names(binary, &binary.block_map()[origin]).map(Box::from).collect()
    }
}
