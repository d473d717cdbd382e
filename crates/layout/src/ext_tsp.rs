//! Propeller's layout: hot blocks into chains, then chains into an order.

use rayon::prelude::*;

use crate::merge::{Chain, Link, MergeStats, Node, NodeId, Problem, merge_chains};
use crate::score::Pull;
use crate::{BlockRef, EdgeKind, Function, Layout, Params, Program, call_chains};

/// Lays a program out as Google's Propeller does. Functions that never ran are left out.
pub fn ext_tsp(program: &Program, params: &Params) -> (Layout, MergeStats) {
    let section_of = |&function: &u32| program.functions[function as usize].section;
    let mut functions: Vec<u32> = (0..program.functions.len() as u32).collect();
    functions.retain(|&function| program.functions[function as usize].has_run());
    functions.sort_by_key(section_of);
    let (mut sequence, mut stats) = (Vec::new(), MergeStats::default());
    for section in functions.chunk_by(|one, other| section_of(one) == section_of(other)) {
        let mut chains = Vec::new();
        if params.inter_function_reordering {
            chains = chains_across(program, section, params, &mut stats);
        } else {
            let lay_out = |&function: &u32| {
                let mut stats = MergeStats::default();
                (chain_of_function(program, function, params, &mut stats), stats)
            };
            for (chain, function_stats) in section.par_iter().map(lay_out).collect::<Vec<_>>() {
                chains.push(chain);
                stats.add(&function_stats);
            }
        }
        let order = match params.call_chain_clustering {
            true => call_chains::order(program, &chains, params),
            false => (0..chains.len()).collect(),
        };
        sequence.extend(order.into_iter().flat_map(|chain| &chains[chain].nodes));
    }
    (Layout::from_sequence(sequence), stats)
}

/// Each block's successor on the only branch that leaves it and enters that successor.
fn forced_successors(function: &Function, may_precede_entry: bool) -> Vec<Option<u32>> {
    let count = function.blocks.len();
    let (mut leaving, mut entering, mut forced) =
        (vec![0u32; count], vec![0u32; count], vec![None; count]);
    for edge in function.hot_branches() {
        leaving[edge.source as usize] += 1;
        entering[edge.target.block as usize] += 1;
    }
    for edge in function.hot_branches().filter(|edge| may_precede_entry || edge.target.block != 0) {
        if leaving[edge.source as usize] == 1 && entering[edge.target.block as usize] == 1 {
            forced[edge.source as usize] = Some(edge.target.block);
        }
    }
    // Walks start in rising order, so each cycle is found from its lowest block.
    let mut seen = vec![false; count];
    for start in 0..count {
        let mut block = start;
        while !std::mem::replace(&mut seen[block], true)
            && let Some(next) = forced[block]
        {
            forced[block].take_if(|_| next as usize == start);
            block = next as usize;
        }
    }
    forced
}

fn bundles(function: &Function, params: &Params, stands_alone: bool) -> Vec<Vec<u32>> {
    let is_hot = function.hot_blocks(stands_alone);
    let (hot, cold): (Vec<u32>, Vec<u32>) =
        (0..is_hot.len() as u32).partition(|&block| is_hot[block as usize]);
    let mut bundles = if params.reorder_hot_blocks {
        let forced = forced_successors(function, !stands_alone);
        let mut is_follower = vec![false; forced.len()];
        forced.iter().flatten().for_each(|&block| is_follower[block as usize] = true);
        let starts = hot.into_iter().filter(|&block| !is_follower[block as usize]);
        starts
            .map(|start| {
                std::iter::successors(Some(start), |&block| forced[block as usize]).collect()
            })
            .collect()
    } else {
        vec![hot]
    };
    if !params.split_functions {
        bundles.push(cold);
    }
    bundles.retain(|bundle| !bundle.is_empty());
    bundles
}

/// Turns the given functions' blocks into consecutive nodes.
struct Numbering<'a> {
    program: &'a Program,
    functions: &'a [u32],
    starts: Vec<NodeId>,
    blocks: Vec<BlockRef>,
}

impl<'a> Numbering<'a> {
    fn new(program: &'a Program, functions: &'a [u32]) -> Self {
        let (mut starts, mut blocks) = (Vec::new(), Vec::new());
        for &function in functions {
            starts.push(blocks.len() as NodeId);
            let count = program.functions[function as usize].blocks.len() as u32;
            blocks.extend((0..count).map(|block| BlockRef { function, block }));
        }
        Self { program, functions, starts, blocks }
    }

    fn node(&self, block: BlockRef) -> Option<NodeId> {
        self.functions
            .binary_search(&block.function)
            .ok()
            .map(|position| self.starts[position] + block.block)
    }

    fn solve(
        &self,
        bundles: Vec<Vec<NodeId>>,
        entry: Option<NodeId>,
        params: &Params,
        stats: &mut MergeStats,
    ) -> Vec<Chain<BlockRef>> {
        let nodes = self
            .blocks
            .iter()
            .map(|&it| Node { size: self.program[it].size, function: it.function })
            .collect();
        let mut is_placed = vec![false; self.blocks.len()];
        bundles.iter().flatten().for_each(|&node| is_placed[node as usize] = true);
        let mut links = Vec::new();
        for (&function, start) in self.functions.iter().zip(&self.starts) {
            for (edge, pull) in Pull::all(&self.program.functions[function as usize]) {
                let (source, counts) =
                    (start + edge.source, entry.is_none() || edge.kind == EdgeKind::Branch);
                let target = self
                    .node(edge.target)
                    .filter(|&it| counts && is_placed[it as usize] && is_placed[source as usize]);
                links.extend(target.map(|target| Link { source, target, pull }));
            }
        }
        let block = |node: NodeId| self.blocks[node as usize];
        let chains =
            merge_chains(&Problem { nodes, links, bundles, entry }, params, stats).into_iter();
        chains
            .map(|chain| Chain {
                id: block(chain.id),
                nodes: chain.nodes.into_iter().map(block).collect(),
            })
            .collect()
    }
}

fn chain_of_function(
    program: &Program,
    function: u32,
    params: &Params,
    stats: &mut MergeStats,
) -> Chain<BlockRef> {
    let bundles = bundles(&program.functions[function as usize], params, true);
    concatenate(
        program,
        Numbering::new(program, &[function]).solve(bundles, Some(0), params, stats),
    )
}

/// Joins one function's chains: the entry's first, then by falling density.
fn concatenate(program: &Program, chains: Vec<Chain<BlockRef>>) -> Chain<BlockRef> {
    let key = |chain: &Chain<BlockRef>| {
        (chain.nodes[0].block == 0, call_chains::Mass::of(program, &chain.nodes).density())
    };
    let mut keyed: Vec<_> = chains.into_iter().map(|chain| (key(&chain), chain)).collect();
    keyed.sort_by(|(one, _), (other, _)| other.0.cmp(&one.0).then(other.1.total_cmp(&one.1)));
    Chain {
        id: keyed[0].1.id,
        nodes: keyed.into_iter().flat_map(|(_, chain)| chain.nodes).collect(),
    }
}

fn chains_across(
    program: &Program,
    functions: &[u32],
    params: &Params,
    stats: &mut MergeStats,
) -> Vec<Chain<BlockRef>> {
    let numbering = Numbering::new(program, functions);
    let mut all_bundles = Vec::new();
    for (&function, start) in functions.iter().zip(&numbering.starts) {
        let graph = &program.functions[function as usize];
        let mut pads = graph.blocks.iter().filter(|block| block.is_landing_pad);
        // The compiler would move pads that lie in two clusters to a section of their own.
        let own = if pads.clone().count() > 1 && pads.any(|pad| pad.frequency > 0) {
            vec![
                chain_of_function(program, function, params, stats)
                    .nodes
                    .iter()
                    .map(|it| it.block)
                    .collect(),
            ]
        } else {
            bundles(graph, params, false)
        };
        all_bundles.extend(
            own.into_iter()
                .map(|bundle| bundle.into_iter().map(|block| start + block).collect::<Vec<_>>()),
        );
    }
    let chains = numbering.solve(all_bundles, None, params, stats);
    if functions.len() == 1 && !chains.is_empty() {
        vec![concatenate(program, chains)]
    } else {
        chains
    }
}
