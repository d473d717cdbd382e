//! Tail duplication. A block that ends in a hot jump gets its own copy of the code that it jumps to.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{BlockRef, ClonedPath, Edge, EdgeKind, Function, Layout, Program};

/// A cloned byte must save this share of all branches and calls.
const BYTE_PRICE: f64 = 2e-6;
/// However small the recording, a cloned byte must save this many.
const LEAST_BYTE_PRICE: f64 = 0.5;
const MOST_BYTES: u64 = 96;
const MOST_BLOCKS: usize = 6;

/// Clones short paths into `layout`, where that saves taken branches at little cost in size.
///
/// Returns each function's paths, whose gain is the branches saved. Their clones are appended to
/// its blocks in that order. `may_clone` says which blocks the compiler can duplicate.
pub fn duplicate_tails(
    program: &mut Program,
    layout: &mut Layout,
    may_clone: impl Fn(BlockRef) -> bool + Sync,
) -> Vec<Vec<ClonedPath>> {
    let total: f64 = program
        .edges()
        .filter(|(_, edge)| edge.kind != EdgeKind::Return)
        .map(|(_, edge)| edge.weight as f64)
        .sum();
    let byte_price = (BYTE_PRICE * total).max(LEAST_BYTE_PRICE);
    let mut next: Vec<_> =
        program.functions.iter().map(|function| vec![None; function.blocks.len()]).collect();
    for cluster in &layout.clusters {
        for pair in cluster.blocks.windows(2) {
            let falls_through =
                program[BlockRef { function: cluster.function, block: pair[0] }].leads_to(pair[1]);
            next[cluster.function as usize][pair[0] as usize] = falls_through.then_some(pair[1]);
        }
    }
    let work = |(number, (function, next)): (usize, (&mut Function, &Vec<_>))| {
        let may_clone = |block| may_clone(BlockRef { function: number as u32, block });
        Duplicator::new(function, next, byte_price).run(may_clone)
    };
    let cloned: Vec<_> =
        program.functions.par_iter_mut().zip(&next).enumerate().map(work).collect();

    let mut clones_after = FxHashMap::default();
    for (function, paths) in cloned.iter().enumerate() {
        let mut first = next[function].len() as u32;
        for path in paths {
            clones_after.insert(
                (function as u32, path.predecessor),
                first..first + path.blocks.len() as u32,
            );
            first += path.blocks.len() as u32;
        }
    }
    for cluster in &mut layout.clusters {
        let with_clones = |&block| {
            std::iter::once(block)
                .chain(clones_after.remove(&(cluster.function, block)).unwrap_or(0..0))
        };
        cluster.blocks = cluster.blocks.iter().flat_map(with_clones).collect();
    }
    cloned
}

struct Duplicator<'a> {
    function: &'a mut Function,
    /// The block that each original falls through to.
    next: &'a [Option<u32>],
    /// The positions of each original's edges.
    leaving: Vec<Vec<usize>>,
    byte_price: f64,
}

impl<'a> Duplicator<'a> {
    fn new(function: &'a mut Function, next: &'a [Option<u32>], byte_price: f64) -> Self {
        let mut leaving = vec![Vec::new(); next.len()];
        function
            .edges
            .iter()
            .enumerate()
            .for_each(|(position, edge)| leaving[edge.source as usize].push(position));
        Self { function, next, leaving, byte_price }
    }

    fn branches(&self, block: u32) -> impl Iterator<Item = (usize, &Edge)> {
        let edges = self.leaving[block as usize]
            .iter()
            .map(|&position| (position, &self.function.edges[position]));
        edges.filter(|(_, edge)| edge.kind == EdgeKind::Branch)
    }

    /// The heaviest jumps go first, since each copy takes flow from the blocks that it copies.
    fn run(mut self, may_clone: impl Fn(u32) -> bool) -> Vec<ClonedPath> {
        let ends = (0..self.next.len() as u32).filter(|&block| self.next[block as usize].is_none());
        let is_direct =
            |edge: &Edge| self.function.blocks[edge.source as usize].leads_to(edge.target.block);
        let jumps = ends.filter_map(|block| {
            self.branches(block).filter(|it| is_direct(it.1)).max_by_key(|it| it.1.weight)
        });
        let mut jumps: Vec<_> =
            jumps.map(|(position, edge)| (std::cmp::Reverse(edge.weight), position)).collect();
        jumps.sort_unstable();
        let mut cloned = Vec::new();
        for (_, jump) in jumps {
            if let Some(path) = self.best_path(self.function.edges[jump], &may_clone) {
                self.copy(jump, &path.blocks);
                cloned.push(path);
            }
        }
        cloned
    }

    /// Whatever would fall out of the last copy has to jump back, and so saves nothing.
    fn best_path(&self, jump: Edge, may_clone: impl Fn(u32) -> bool) -> Option<ClonedPath> {
        let chain =
            std::iter::successors(Some(jump.target.block), |&block| self.next[block as usize]);
        let usable =
            chain.take_while(|&block| block != jump.source && may_clone(block)).take(MOST_BLOCKS);
        let (mut blocks, mut bytes, mut falling) = (Vec::new(), 0, jump.weight as f64);
        let (mut best, mut best_profit) = (None, 0.0);
        for block in usable {
            let facts = &self.function.blocks[block as usize];
            // A copy's conditional jump is usually a long one.
            bytes +=
                u64::from(facts.body_size()) + if facts.successors[1].is_some() { 6 } else { 1 };
            if bytes > MOST_BYTES {
                break;
            }
            blocks.push(block);
            let onward = self
                .branches(block)
                .find(|(_, edge)| Some(edge.target.block) == self.next[block as usize]);
            let leaving: f64 = self.branches(block).map(|(_, edge)| edge.weight as f64).sum();
            falling *= onward.map_or(0.0, |(_, edge)| edge.weight as f64 / leaving.max(1.0));
            let gain = jump.weight as f64 - falling;
            let profit = gain - self.byte_price * bytes as f64;
            if profit > best_profit {
                (best, best_profit) = (
                    Some(ClonedPath { predecessor: jump.source, blocks: blocks.clone(), gain }),
                    profit,
                );
            }
        }
        best
    }

    /// Redirects the edge at position `jump` to copies of `blocks`, which take their share of every edge.
    fn copy(&mut self, jump: usize, blocks: &[u32]) {
        let mut entering = Some(jump);
        for &original in blocks {
            let (clone, mut flow) = (self.function.blocks.len() as u32, 0);
            let leaving: f64 = self.branches(original).map(|(_, edge)| edge.weight as f64).sum();
            let Function { blocks, edges, .. } = &mut *self.function;
            if let Some(edge) = entering.take().map(|position| &mut edges[position]) {
                (edge.target.block, flow) = (clone, edge.weight);
                let successors = blocks[edge.source as usize].successors.iter_mut().flatten();
                successors.filter(|it| **it == original).for_each(|it| *it = clone);
            }
            let frequency = blocks[original as usize].frequency;
            blocks.push(crate::Block { frequency: flow, ..blocks[original as usize].clone() });
            blocks[original as usize].frequency = frequency.saturating_sub(flow).max(1);
            for &position in &self.leaving[original as usize] {
                let edge = &mut edges[position];
                let whole = if edge.kind == EdgeKind::Branch { leaving } else { frequency as f64 };
                let weight = ((edge.weight as f64 * flow as f64 / whole.max(1.0)).round() as u64)
                    .min(edge.weight);
                edge.weight -= weight;
                let copy = Edge { source: clone, weight, ..*edge };
                if copy.kind == EdgeKind::Branch
                    && Some(copy.target.block) == self.next[original as usize]
                {
                    entering = Some(edges.len());
                }
                edges.push(copy);
            }
        }
    }
}
