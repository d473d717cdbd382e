//! One function as a flow network, whose cheapest circulation is the likeliest run of it.

use super::circulation::{Arc, Cycles, close_cycles};
use super::delays::{Rates, tug};
use super::reach::{Reach, flood};
use crate::Function;

/// The belief that a block goes where the compiler expected, and that it takes an odd way out.
const FAVOURITE: f64 = 2.0 / 3.0;
const RARE: f64 = 0.02;
/// A block's beliefs together weigh as much as this many samples.
const PRIOR_SAMPLES: f64 = 0.8;
/// Passes over the cycles before the spanning tree is chosen again.
const SWEEPS: usize = 5;

/// Samples that flow should explain.
#[derive(Debug, Clone, Copy)]
pub(super) struct Evidence {
    pub(super) block: u32,
    pub(super) samples: f64,
    pub(super) rates: Rates,
    /// Many samples count as no more than this many.
    pub(super) trust: f64,
}

/// A block's demand for more or fewer taken branches into it.
#[derive(Clone, Copy, Default)]
struct Demand {
    pull: f64,
    push: f64,
}

/// The first arcs are blocks, arc `n` from node `2n` to node `2n + 1`. Leaving the function leads back to node 0.
pub(super) struct Network {
    arcs: Vec<Arc>,
    /// The arc of each block and of the hub, for those that can have flow.
    block_arcs: Vec<Option<u32>>,
    /// For each further arc, its source block, its target block if any, and the prior belief in it.
    edges: Vec<(u32, Option<u32>, f64)>,
    nodes: usize,
}

impl Network {
    pub(super) fn new(function: &Function, samples: &[u64], evidence: &[Evidence]) -> Self {
        let reach = Reach::new(function);
        let count = reach.successors.len();
        let sampled = || {
            (0..)
                .zip(samples)
                .filter(|&(_, &samples)| samples > 0)
                .map(|(block, _): (u32, _)| block)
        };
        // A path that never returns ends the program or throws, so it is cold unless it was sampled.
        let (mut returns, mut exits) = (vec![false; count], Vec::new());
        for (block, _) in (0..).zip(&function.blocks).filter(|(_, block)| block.returns) {
            flood(&reach.predecessors, block, &mut returns);
            exits.push((block, 1.0));
        }
        let mut is_useful = returns.clone();
        for block in sampled().collect::<Vec<_>>().into_iter().rev().chain([0]) {
            exits.extend((!is_useful[block as usize]).then_some((block, RARE)));
            flood(&reach.predecessors, block, &mut is_useful);
        }
        // The unwinder, or a jump table that shares its cases, enters what nothing else does.
        let (mut is_entered, mut side_entries) = (vec![false; count], Vec::new());
        flood(&reach.successors, 0, &mut is_entered);
        for block in sampled() {
            side_entries.extend((!is_entered[block as usize]).then_some(block));
            flood(&reach.successors, block, &mut is_entered);
        }

        let mut network =
            Self { arcs: Vec::new(), block_arcs: vec![None; count], edges: Vec::new(), nodes: 0 };
        let live: Vec<_> = (0..count as u32)
            .filter(|&it| is_entered[it as usize] && is_useful[it as usize])
            .collect();
        for (arc, &block) in (0..).zip(&live) {
            network.block_arcs[block as usize] = Some(arc);
            network.arcs.push(Arc::new(2 * arc, 2 * arc + 1));
        }
        network.nodes = 2 * live.len();
        for &source in &live {
            let targets = &reach.successors[source as usize];
            for (rank, &target) in targets.iter().enumerate() {
                let is_doomed = returns[source as usize] && !returns[target as usize];
                let belief = match (targets.len(), rank) {
                    _ if is_doomed => RARE,
                    (2, 0) => FAVOURITE,
                    (2, _) => 1.0 - FAVOURITE,
                    (many, _) => 1.0 / many as f64,
                };
                network.add_edge(source, Some(target), belief);
            }
        }
        exits.into_iter().for_each(|(block, belief)| network.add_edge(block, None, belief));
        side_entries.into_iter().for_each(|block| network.add_edge(0, Some(block), RARE));

        let total: f64 = evidence.iter().map(|it| it.samples).sum();
        let time = evidence.iter().map(|it| it.rates.expected(1.0, 0.5)).sum::<f64>().max(1.0);
        let seed = ((total + 0.1) / time / live.len() as f64).max(1e-6);
        network.arcs.iter_mut().for_each(|arc| arc.flow = seed);
        close_cycles(&mut network.arcs, network.nodes);
        network
    }

    fn add_edge(&mut self, source: u32, target: Option<u32>, belief: f64) {
        if let Some((from, to)) =
            self.block_arcs[source as usize].zip(self.block_arcs[target.unwrap_or(0) as usize])
        {
            self.arcs.push(Arc::new(2 * from + 1, 2 * to));
            self.edges.push((source, target, belief));
        }
    }

    pub(super) fn flow(&self, block: u32) -> f64 {
        self.block_arcs[block as usize].map_or(0.0, |arc| self.arcs[arc as usize].flow)
    }

    /// The flow of taken branches into each block.
    pub(super) fn taken_flows(&self) -> Vec<f64> {
        let mut taken = vec![0.0; self.block_arcs.len()];
        let edges = self.edges.iter().zip(&self.arcs[self.nodes / 2..]);
        for (&(_, target, _), arc) in edges.filter(|(edge, _)| is_taken(edge)) {
            taken[target.unwrap_or(0) as usize] += arc.flow;
        }
        taken
    }

    /// The edges between blocks, or to and from the hub, with their flows.
    pub(super) fn edge_flows(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        let arcs = &self.arcs[self.nodes / 2..];
        self.edges
            .iter()
            .zip(arcs)
            .filter_map(|(&(source, target, _), arc)| Some((source, target?, arc.flow)))
    }

    /// Moves the flows towards the likeliest ones.
    pub(super) fn fit(&mut self, evidence: &[Evidence], rounds: usize) {
        for _ in 0..rounds {
            self.price(evidence);
            let cycles = Cycles::new(&self.arcs, self.nodes);
            for _ in 0..SWEEPS {
                cycles.relax(&mut self.arcs);
                self.price(evidence);
            }
        }
    }

    /// The true costs have concave terms. Their tangents at the current flows stand in for them.
    fn price(&mut self, evidence: &[Evidence]) {
        let taken = self.taken_flows();
        let (blocks, edges) = self.arcs.split_at_mut(self.nodes / 2);
        blocks.iter_mut().for_each(|arc| (arc.rate, arc.count) = (0.0, 0.0));
        // A Dirichlet prior on where each block goes next.
        for (arc, &(.., belief)) in edges.iter_mut().zip(&self.edges) {
            arc.count = PRIOR_SAMPLES * belief;
            let source = &mut blocks[arc.from as usize / 2];
            source.rate += arc.count / source.flow;
        }
        // A negative binomial count of samples, shared out among the arcs that cause them.
        let mut demands = vec![Demand::default(); blocks.len()];
        for &Evidence { block, samples, rates, trust } in evidence {
            let Some(index) = self.block_arcs[block as usize] else { continue };
            let (arc, demand) = (&mut blocks[index as usize], &mut demands[index as usize]);
            let expected = rates.expected(arc.flow, taken[block as usize]);
            let (pull, push) = tug(samples, expected, trust);
            arc.count += pull * rates.per_run * arc.flow;
            arc.rate += push * rates.per_run;
            demand.pull += pull * rates.per_taken_branch;
            demand.push += push * rates.per_taken_branch;
        }
        for (arc, _) in edges.iter_mut().zip(&self.edges).filter(|(_, edge)| is_taken(edge)) {
            let Demand { pull, push } = demands[arc.to as usize / 2];
            arc.count += pull * arc.flow;
            arc.rate = push;
        }
    }
}

fn is_taken(&(source, target, _): &(u32, Option<u32>, f64)) -> bool {
    target.is_some_and(|it| it != source + 1)
}
