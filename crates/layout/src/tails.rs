//! Tail duplication. A block that ends in a hot jump gets its own copy of the code that it jumps to.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids::{BlockId, FunctionId, Id, IdVec, define_ids, first_ids};
use crate::{Block, BlockRef, ClonedPath, Edge, EdgeKind, Function, Layout, Program};

/// A cloned byte must save this share of all branches and calls.
const BYTE_PRICE: f64 = 2e-6;
/// However small the recording, a cloned byte must save this many.
const LEAST_BYTE_PRICE: f64 = 0.5;
const MOST_BYTES: u64 = 96;
const MOST_BLOCKS: usize = 6;

define_ids! {
    /// A position in [`Function::edges`].
    struct EdgeId;
}

/// The block that each original block falls through to.
type Fallthroughs = IdVec<BlockId, Option<BlockId>>;

/// Clones short paths into `layout`, where that saves taken branches at little cost in size.
///
/// Returns each function's paths, whose gain is the branches saved. Their clones are appended to
/// its blocks in that order. `may_clone` says which blocks the compiler can duplicate.
pub fn duplicate_tails(
    program: &mut Program,
    layout: &mut Layout,
    may_clone: impl Fn(BlockRef) -> bool + Sync,
) -> Vec<Vec<ClonedPath>> {
    repeat_tails(program, layout, may_clone, |_| None)
}

/// Like [`duplicate_tails`], but a function for which `given` has paths gets those, whatever its
/// counts. Each is a predecessor and then the blocks to copy. Any that cannot be copied is left out.
pub fn repeat_tails(
    program: &mut Program,
    layout: &mut Layout,
    may_clone: impl Fn(BlockRef) -> bool + Sync,
    given: impl Fn(u32) -> Option<Vec<Vec<u32>>> + Sync,
) -> Vec<Vec<ClonedPath>> {
    let transfers = program.edges().filter(|(_, edge)| edge.kind != EdgeKind::Return);
    let total: f64 = transfers.map(|(_, edge)| edge.weight as f64).sum();
    let byte_price = (BYTE_PRICE * total).max(LEAST_BYTE_PRICE);
    let fallthroughs = fallthroughs(program, layout);
    let placed: FxHashSet<_> = layout.blocks().collect();
    let duplicate = |(index, function): (usize, &mut Function)| {
        let id = FunctionId::new(index);
        let duplicator = Duplicator::new(function, &fallthroughs[id], byte_price);
        let may_clone = |block| may_clone(BlockRef::new(id, block));
        match given(id.0) {
            Some(paths) => duplicator.repeat(
                id,
                &paths,
                |it| placed.contains(&BlockRef::new(id, it)),
                may_clone,
            ),
            None => duplicator.run(may_clone),
        }
    };
    let cloned: Vec<_> = program.functions.par_iter_mut().enumerate().map(duplicate).collect();

    let mut clones_after = FxHashMap::default();
    for ((id, originals), paths) in fallthroughs.iter().zip(&cloned) {
        let mut first = originals.next_id().0;
        for path in paths {
            let end = first + path.blocks.len() as u32;
            clones_after.insert(BlockRef::new(id, BlockId(path.predecessor)), first..end);
            first = end;
        }
    }
    for cluster in &mut layout.clusters {
        for block in std::mem::take(&mut cluster.blocks) {
            let clones = clones_after.remove(&BlockRef { function: cluster.function, block });
            cluster.blocks.push(block);
            cluster.blocks.extend(clones.into_iter().flatten());
        }
    }
    cloned
}

fn fallthroughs(program: &Program, layout: &Layout) -> IdVec<FunctionId, Fallthroughs> {
    let mut all: IdVec<FunctionId, Fallthroughs> =
        program.functions.iter().map(|function| function.per_block(None)).collect();
    for cluster in &layout.clusters {
        let function = program.function(cluster.function_id());
        for pair in cluster.block_ids().windows(2) {
            let falls_through = function.block(pair[0]).leads_to(pair[1]);
            all[cluster.function_id()][pair[0]] = falls_through.then_some(pair[1]);
        }
    }
    all
}

struct Duplicator<'a> {
    function: &'a mut Function,
    next: &'a Fallthroughs,
    /// The edges that leave each original block.
    leaving: IdVec<BlockId, Vec<EdgeId>>,
    byte_price: f64,
}

impl<'a> Duplicator<'a> {
    fn new(function: &'a mut Function, next: &'a Fallthroughs, byte_price: f64) -> Self {
        let mut leaving = function.per_block(Vec::new());
        for (id, edge) in first_ids(function.edges.len()).zip(&function.edges) {
            leaving[edge.source_id()].push(id);
        }
        Self { function, next, leaving, byte_price }
    }

    fn edge(&self, id: EdgeId) -> &Edge {
        &self.function.edges[id.index()]
    }

    fn branches(&self, block: BlockId) -> impl Iterator<Item = EdgeId> {
        self.leaving[block].iter().copied().filter(|&id| self.edge(id).kind == EdgeKind::Branch)
    }

    fn outflow(&self, block: BlockId) -> f64 {
        self.branches(block).map(|id| self.edge(id).weight as f64).sum()
    }

    /// The heaviest direct branch of a block.
    fn heaviest_jump(&self, block: BlockId) -> Option<EdgeId> {
        let is_direct =
            |&id: &EdgeId| self.function.block(block).leads_to(self.edge(id).target_id());
        self.branches(block).filter(is_direct).max_by_key(|&id| self.edge(id).weight)
    }

    /// The heaviest jumps go first, since each copy takes flow from the blocks that it copies.
    fn run(mut self, may_clone: impl Fn(BlockId) -> bool) -> Vec<ClonedPath> {
        let without_fallthrough = self.next.ids().filter(|&block| self.next[block].is_none());
        let mut jumps: Vec<_> =
            without_fallthrough.filter_map(|it| self.heaviest_jump(it)).collect();
        jumps.sort_unstable_by_key(|&id| (Reverse(self.edge(id).weight), id));
        let mut cloned = Vec::new();
        for jump in jumps {
            if let Some(path) = self.best_path(self.edge(jump), &may_clone) {
                self.copy(jump, &path);
                cloned.push(path);
            }
        }
        cloned
    }

    fn repeat(
        mut self,
        id: FunctionId,
        paths: &[Vec<u32>],
        is_placed: impl Fn(BlockId) -> bool,
        may_clone: impl Fn(BlockId) -> bool,
    ) -> Vec<ClonedPath> {
        let originals = self.function.blocks.clone();
        let is_edge = |pair: &[u32]| {
            let (source, target) = (originals.get(pair[0] as usize), BlockId(pair[1]));
            source.is_some_and(|it| it.leads_to(target)) && may_clone(target)
        };
        let mut cloned = Vec::<ClonedPath>::new();
        for path in paths.iter().filter(|it| it.len() > 1 && it.windows(2).all(is_edge)) {
            let (source, target) = (BlockId(path[0]), BlockId(path[1]));
            if !is_placed(source) || cloned.iter().any(|it| it.predecessor == source.0) {
                continue;
            }
            let counted = self.branches(source).find(|&it| self.edge(it).target_id() == target);
            let jump = counted.unwrap_or_else(|| {
                self.function.edges.push(Edge::branch(id, source, target, 0));
                EdgeId::new(self.function.edges.len() - 1)
            });
            let blocks = || path[1..].iter().copied().map(BlockId);
            let falling_out: f64 = blocks().map(|it| self.share_falling_out(it)).product();
            let gain = self.edge(jump).weight as f64 * (1.0 - falling_out);
            let path = ClonedPath::new(source, blocks(), gain);
            self.copy(jump, &path);
            cloned.push(path);
        }
        cloned
    }

    /// The share of a block's flow that falls through to the next one.
    fn share_falling_out(&self, block: BlockId) -> f64 {
        let is_onward = |&id: &EdgeId| Some(self.edge(id).target_id()) == self.next[block];
        let onward = self.branches(block).find(is_onward);
        onward.map_or(0.0, |it| self.edge(it).weight as f64 / self.outflow(block).max(1.0))
    }

    /// The most profitable run of fallthroughs to copy, from the target of `jump` on. The flow that
    /// falls out of the last copy has to jump back, so it saves nothing.
    fn best_path(&self, jump: &Edge, may_clone: impl Fn(BlockId) -> bool) -> Option<ClonedPath> {
        let chain = std::iter::successors(Some(jump.target_id()), |&block| self.next[block]);
        let usable = chain.take_while(|&block| block != jump.source_id() && may_clone(block));
        let mut blocks = Vec::new();
        let mut bytes = 0;
        let mut falling_out = jump.weight as f64;
        let mut best = None;
        let mut best_profit = 0.0;
        for id in usable.take(MOST_BLOCKS) {
            let block = self.function.block(id);
            // A copy's conditional jump is usually a long one.
            bytes += u64::from(block.body_size()) + if block.is_conditional() { 6 } else { 1 };
            if bytes > MOST_BYTES {
                break;
            }
            blocks.push(id);
            falling_out *= self.share_falling_out(id);
            let gain = jump.weight as f64 - falling_out;
            let profit = gain - self.byte_price * bytes as f64;
            if profit > best_profit {
                best = Some(ClonedPath::new(jump.source_id(), blocks.iter().copied(), gain));
                best_profit = profit;
            }
        }
        best
    }

    /// Redirects `jump` to copies of the path's blocks, which take their share of every edge.
    fn copy(&mut self, jump: EdgeId, path: &ClonedPath) {
        let mut entering = Some(jump);
        for original in path.blocks.iter().copied().map(BlockId) {
            let clone = BlockId::new(self.function.blocks.len());
            let outflow = self.outflow(original);
            let flow = entering.take().map_or(0, |edge| self.redirect(edge, original, clone));
            let block = self.function.block_mut(original);
            let frequency = block.frequency;
            block.frequency = frequency.saturating_sub(flow).max(1);
            let copy = Block { frequency: flow, ..block.clone() };
            self.function.blocks.push(copy);

            let edges = &mut self.function.edges;
            for id in &self.leaving[original] {
                let edge = &mut edges[id.index()];
                let is_branch = edge.kind == EdgeKind::Branch;
                let whole = if is_branch { outflow } else { frequency as f64 };
                let share = (edge.weight as f64 * flow as f64 / whole.max(1.0)).round() as u64;
                let copy = Edge { source: clone.0, weight: share.min(edge.weight), ..*edge };
                edge.weight -= copy.weight;
                if is_branch && Some(copy.target_id()) == self.next[original] {
                    entering = Some(EdgeId::new(edges.len()));
                }
                edges.push(copy);
            }
        }
    }

    /// Points an edge at `clone` in place of `original`, and returns its weight.
    fn redirect(&mut self, id: EdgeId, original: BlockId, clone: BlockId) -> u64 {
        self.function.edges[id.index()].target.block = clone.0;
        let edge = *self.edge(id);
        for successor in &mut self.function.block_mut(edge.source_id()).successors {
            if *successor == Some(original.0) {
                *successor = Some(clone.0);
            }
        }
        edge.weight
    }
}
