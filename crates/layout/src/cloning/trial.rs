//! Scores a cloning by laying out the code around it twice, without and with the clones.

use std::collections::{BTreeMap, BTreeSet};

use super::Graph;
use super::tree::Candidate;
use crate::merge::{Link, MergeStats, Node, Problem, merge_chains};
use crate::score::Pull;
use crate::{BlockRef, Edge, EdgeKind, Function, Params};

/// How many blocks a chain of fallthroughs is followed each way. It keeps the cost of a trial
/// independent of the function's size, and jumps that long score nothing.
const HORIZON: usize = 128;

type Weights = BTreeMap<(u32, u32), u64>;

pub(super) struct Trial {
    pub(super) gain: f64,
    /// The new weights of all edges that change. Clones have the positions that they would get.
    changes: Weights,
    chains: Vec<Vec<u32>>,
}

impl Trial {
    /// `None` if the graph has no flow along the path.
    pub(super) fn run(graph: &Graph, candidate: &Candidate, params: &Params) -> Option<Self> {
        // The sequences are only a sample of what the weights count.
        let scale = graph.weight(candidate.entry()) as f64 / candidate.count as f64;
        let scaled = |count: u64| (count as f64 * scale).round() as u64;
        let changes = reroute(graph, candidate, scaled)?;
        let region = Region::around(graph, candidate, &changes);

        let mut before = region.weights();
        let mut after = before.clone();
        after.extend(&changes);
        for step in &candidate.steps {
            for &(next, count) in &step.doubtful_exits {
                let edge = (step.block, next);
                let doubtful = scaled(count).min(after.get(&edge).copied().unwrap_or(0));
                for weights in [&mut before, &mut after] {
                    weights.entry(edge).and_modify(|weight| *weight -= doubtful);
                }
            }
        }
        let (old_score, _) = region.lay_out(&before, params);
        let (new_score, chains) = region.lay_out(&after, params);
        let penalty = candidate.size_penalty + candidate.cache_penalty * scale;
        Some(Self { gain: new_score - old_score - penalty, changes, chains })
    }

    pub(super) fn apply(self, graph: &mut Graph, candidate: &Candidate) {
        candidate.blocks().for_each(|block| graph.add_clone(block));
        for ((source, target), weight) in self.changes {
            graph.set_weight((source, target), weight);
            graph.cut_after(source);
        }
        self.chains.iter().for_each(|chain| graph.place(chain));
    }
}

fn reroute(graph: &Graph, candidate: &Candidate, scaled: impl Fn(u64) -> u64) -> Option<Weights> {
    let first_clone = graph.blocks.len() as u32;
    let entering = Some(graph.weight(candidate.entry())).filter(|&weight| weight > 0)?;
    let mut changes =
        Weights::from([(candidate.entry(), 0), ((candidate.predecessor, first_clone), entering)]);
    for ((position, step), clone) in candidate.steps.iter().enumerate().zip(first_clone..) {
        let following = candidate.steps.get(position + 1).map(|step| step.block);
        for &(next, count) in &step.exits {
            let weight = graph.weight((step.block, next));
            let (moved, is_on_path) = (scaled(count).min(weight), following == Some(next));
            if is_on_path && moved == 0 {
                return None;
            }
            changes.insert((step.block, next), weight - moved);
            changes.insert((clone, if is_on_path { clone + 1 } else { next }), moved);
        }
    }
    Some(changes)
}

/// The blocks that a cloning could move.
struct Region<'a> {
    graph: &'a Graph,
    /// In rising order, the clones last. Positions in this list number the nodes.
    blocks: Vec<u32>,
    /// The same, without edges.
    function: Function,
    /// The current layout, cut around each block whose edges change.
    bundles: Vec<Vec<u32>>,
}

impl<'a> Region<'a> {
    fn around(graph: &'a Graph, candidate: &Candidate, changes: &Weights) -> Self {
        let affected: BTreeSet<u32> =
            changes.keys().flat_map(|&(source, target)| [source, target]).collect();
        let neighbours =
            affected.iter().flat_map(|&it| graph.predecessors(it).chain(graph.successors(it)));
        let mut included = BTreeSet::new();
        for seed in affected.iter().copied().chain(neighbours) {
            if included.insert(seed) {
                for step in [Graph::next, Graph::previous] {
                    let mut chain = std::iter::successors(step(graph, seed), |&it| step(graph, it))
                        .take(HORIZON);
                    chain.all(|block| included.insert(block));
                }
            }
        }
        let blocks = Vec::from_iter(included);
        let originals = blocks[..blocks.len() - candidate.steps.len()]
            .iter()
            .copied()
            .chain(candidate.blocks());
        let function =
            Function::new(originals.map(|it| graph.blocks[it as usize].clone()).collect());
        let mut region = Self { graph, blocks, function, bundles: Vec::new() };
        region.bundle(&affected);
        region
    }

    fn node(&self, block: u32) -> Option<u32> {
        self.blocks.binary_search(&block).ok().map(|node| node as u32)
    }

    fn bundle(&mut self, affected: &BTreeSet<u32>) {
        let follower = |&block: &u32| {
            let next = self.graph.next(block)?;
            self.node(next)
                .filter(|_| next != 0 && !affected.contains(&block) && !affected.contains(&next))
        };
        let followers: Vec<_> = self.blocks.iter().map(follower).collect();
        let (mut follows, mut is_bundled) =
            (vec![false; followers.len()], vec![false; followers.len()]);
        followers.iter().flatten().for_each(|&node| follows[node as usize] = true);
        // Whatever is left after the true starts lies on a cycle, which earlier trials can close.
        let nodes = 0..followers.len() as u32;
        for start in nodes.clone().filter(|&node| !follows[node as usize]).chain(nodes) {
            let run = std::iter::successors(Some(start), |&node| followers[node as usize]);
            let bundle: Vec<_> = run
                .take_while(|&it| !std::mem::replace(&mut is_bundled[it as usize], true))
                .collect();
            self.bundles.extend(Some(bundle).filter(|bundle| !bundle.is_empty()));
        }
    }

    fn weights(&self) -> Weights {
        let leaving = |&block: &u32| self.graph.branches.range((block, 0)..=(block, u32::MAX));
        self.blocks.iter().flat_map(leaving).map(|(&edge, &weight)| (edge, weight)).collect()
    }

    /// Gives the score of the edges within chains, and those chains.
    fn lay_out(&self, weights: &Weights, params: &Params) -> (f64, Vec<Vec<u32>>) {
        let edge = |(&(source, target), &weight): (&(u32, u32), &u64)| {
            let target = BlockRef { function: 0, block: self.node(target)? };
            Some(Edge::new(self.node(source)?, target, EdgeKind::Branch, weight))
        };
        let function =
            Function { edges: weights.iter().filter_map(edge).collect(), ..self.function.clone() };
        let link = |(edge, pull): (&Edge, Pull)| Link {
            source: edge.source,
            target: edge.target.block,
            pull,
        };
        let problem = Problem {
            nodes: function
                .blocks
                .iter()
                .map(|block| Node { size: block.size, function: 0 })
                .collect(),
            links: Pull::all(&function).map(link).collect(),
            bundles: self.bundles.clone(),
            entry: self.node(0),
        };
        let chains = merge_chains(&problem, params, &mut MergeStats::default());

        let mut places = vec![(0, 0); self.blocks.len()];
        for chain in &chains {
            let mut address = 0;
            for &node in &chain.nodes {
                places[node as usize] = (chain.id, address);
                address += i64::from(problem.nodes[node as usize].size);
            }
        }
        let score = |link: &Link| {
            let (from, to) = (places[link.source as usize], places[link.target as usize]);
            let nearness =
                if from.0 == to.0 { link.pull.score(to.1 - from.1, params) } else { 0.0 };
            nearness + link.pull.constant_score(params)
        };
        let blocks = |nodes: &[u32]| nodes.iter().map(|&node| self.blocks[node as usize]).collect();
        (
            problem.links.iter().map(score).sum(),
            chains.iter().map(|chain| blocks(&chain.nodes)).collect(),
        )
    }
}
