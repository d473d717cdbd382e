//! One function as a flow network, whose cheapest circulation is the likeliest run of it.

use super::circulation::{Arc, Cycles, close_cycles};
use super::reach::{Reach, flood};
use crate::Function;

/// Samples pile up where fetch restarts. These are the waits after a taken branch and after a call,
/// in instructions, from regressing samples on look-ahead counts.
const JUMP_TIME: f64 = 3.5;
const CALL_TIME: f64 = 12.0;
/// The belief that a block goes where the compiler expected, and that it takes an odd way out.
const FAVOURITE: f64 = 0.6;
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
    /// The samples that one unit of flow should cause.
    pub(super) rate: f64,
    /// Times per instruction vary widely, so many samples count as no more than this many.
    pub(super) trust: f64,
    /// Whether they fell in the block itself, and so include the wait after a taken branch to it.
    pub(super) is_own: bool,
}

/// The samples that taken branches into a block should cause, and the block's demand for more or fewer.
#[derive(Clone, Copy, Default)]
struct Wait {
    expected: f64,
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

/// The samples that one run of a block should cause, in units of about one instruction.
pub(super) fn duration(function: &Function, block: u32) -> f64 {
    f64::from(function.blocks[block as usize].size) / 4.0
        + if block == 0 { CALL_TIME } else { 0.25 }
}

impl Network {
    pub(super) fn new(function: &Function, samples: &[u64]) -> Self {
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

        let (total, time) = (
            samples.iter().map(|&it| it as f64).sum::<f64>(),
            (0..samples.len() as u32).map(|it| duration(function, it)).sum::<f64>(),
        );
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
        let (blocks, edges) = self.arcs.split_at_mut(self.nodes / 2);
        blocks.iter_mut().for_each(|arc| (arc.rate, arc.count) = (0.0, 0.0));
        // A Dirichlet prior on where each block goes next.
        for (arc, &(.., belief)) in edges.iter_mut().zip(&self.edges) {
            arc.count = PRIOR_SAMPLES * belief;
            let source = &mut blocks[arc.from as usize / 2];
            source.rate += arc.count / source.flow;
        }
        // A negative binomial count of samples, shared out among the arcs that cause them.
        let is_taken = |&(source, target, _): &(u32, Option<u32>, f64)| {
            target.is_some_and(|it| it != source + 1)
        };
        let mut waits = vec![Wait::default(); blocks.len()];
        for (arc, _) in edges.iter().zip(&self.edges).filter(|(_, edge)| is_taken(edge)) {
            waits[arc.to as usize / 2].expected += JUMP_TIME * arc.flow;
        }
        for &Evidence { block, samples, rate, trust, is_own } in evidence {
            let Some(index) = self.block_arcs[block as usize] else { continue };
            let (arc, wait) = (&mut blocks[index as usize], &mut waits[index as usize]);
            let expected = rate * arc.flow + if is_own { wait.expected } else { 0.0 };
            let (pull, push) = (samples / expected, (samples + trust) / (trust + expected));
            // Taking the same from both leaves the slope, and lets a step go further.
            let slack = pull.min(push) * expected / (trust + expected);
            arc.count += (pull - slack) * rate * arc.flow;
            arc.rate += (push - slack) * rate;
            if is_own {
                (wait.pull, wait.push) = (pull - slack, push - slack);
            }
        }
        for (arc, _) in edges.iter_mut().zip(&self.edges).filter(|(_, edge)| is_taken(edge)) {
            let Wait { pull, push, .. } = waits[arc.to as usize / 2];
            arc.count += pull * JUMP_TIME * arc.flow;
            arc.rate = push * JUMP_TIME;
        }
    }
}
