//! Flow inference: block and edge counts from incomplete evidence.

mod circulation;
mod connect;
mod network;
mod reach;

use rayon::prelude::*;

use crate::{BlockRef, Edge, EdgeKind, Function, Program};
pub use connect::connect_to_entries;
use network::{Evidence, Network, duration};

/// A block that takes one instruction's time and has one sample gets about this frequency.
const FREQUENCY_PER_SAMPLE: u64 = 1 << 16;
/// Below this flow, an unsampled block more likely never ran than did.
const LEAST_FLOW: f64 = 0.02;
/// Evidence moves one call up or down in each pass.
const PASSES: usize = 3;

/// One function's evidence and current estimate.
struct Estimate {
    samples: Vec<u64>,
    total: f64,
    /// `None` until the function has a sample, or a caller that runs.
    network: Option<Network>,
    /// The flow through its direct call sites.
    called: f64,
}

/// Replaces all counts by the likeliest ones, given where timer samples fell.
///
/// Blocks need their `successors`, and each direct call needs an edge, of any weight. A block or a
/// callee without a sample stays warm if what was sampled leads through it.
pub fn infer_from_samples(program: &mut Program, hits: impl IntoIterator<Item = (BlockRef, u64)>) {
    let unsampled = |function: &Function| Estimate {
        samples: vec![0; function.blocks.len()],
        total: 0.0,
        network: None,
        called: 0.0,
    };
    let mut estimates: Vec<_> = program.functions.iter().map(unsampled).collect();
    for (BlockRef { function, block }, count) in hits {
        let estimate = &mut estimates[function as usize];
        estimate.samples[block as usize] = estimate.samples[block as usize].saturating_add(count);
        estimate.total += count as f64;
    }
    for _ in 0..PASSES {
        let evidence: Vec<_> = (0..estimates.len())
            .into_par_iter()
            .map(|it| gather(program, &estimates, it))
            .collect();
        estimates.par_iter_mut().zip(&program.functions).zip(evidence).for_each(
            |((estimate, function), evidence)| {
                if !evidence.is_empty() {
                    let rounds = if estimate.network.is_none() { 3 } else { 1 };
                    estimate
                        .network
                        .get_or_insert_with(|| Network::new(function, &estimate.samples))
                        .fit(&evidence, rounds);
                }
            },
        );
        estimates.iter_mut().for_each(|estimate| estimate.called = 0.0);
        for (source, edge) in program.edges().filter(|(_, edge)| edge.kind == EdgeKind::Call) {
            estimates[edge.target.function as usize].called +=
                estimates[source.function as usize].flow(source.block);
        }
    }
    let ran: Vec<_> = estimates.iter().map(|estimate| estimate.network.is_some()).collect();
    for ((number, function), estimate) in (0..).zip(&mut program.functions).zip(&estimates) {
        estimate.write(number, function, &ran);
    }
    connect_to_entries(program);
}

/// A function's own samples, those of its callees, and the flow from its callers.
fn gather(program: &Program, estimates: &[Estimate], number: usize) -> Vec<Evidence> {
    let (function, own) = (&program.functions[number], &estimates[number]);
    if own.total == 0.0 && own.called < LEAST_FLOW && own.network.is_none() {
        return Vec::new();
    }
    let of_block = |(block, &samples)| Evidence {
        block,
        samples: samples as f64,
        rate: duration(function, block),
        // The delays of a long block's instructions average out.
        trust: 0.75 + f64::from(function.blocks[block as usize].size) / 32.0,
        is_own: true,
    };
    let mut evidence: Vec<_> = (0..).zip(&own.samples).map(of_block).collect();
    if own.called > 0.0 {
        evidence.push(Evidence {
            block: 0,
            samples: 0.5,
            rate: 0.5 / own.called,
            trust: 0.5,
            is_own: false,
        });
    }
    for edge in function
        .edges
        .iter()
        .filter(|edge| edge.kind == EdgeKind::Call && edge.target.function as usize != number)
    {
        let (graph, callee) = (
            &program.functions[edge.target.function as usize],
            &estimates[edge.target.function as usize],
        );
        // Some of a callee's samples may be from calls through pointers, which no edge shows.
        let share =
            own.flow(edge.source) / (callee.called + 0.2 * callee.flow(0)).max(f64::MIN_POSITIVE);
        if share > 0.0 || callee.total == 0.0 {
            evidence.push(Evidence {
                block: edge.source,
                samples: share * callee.total,
                rate: callee.time_per_call(graph),
                trust: 2.0,
                is_own: false,
            });
        }
    }
    evidence
}

impl Estimate {
    fn flow(&self, block: u32) -> f64 {
        self.network.as_ref().map_or(0.0, |network| network.flow(block))
    }

    fn time_per_call(&self, function: &Function) -> f64 {
        match self.network {
            Some(_) => {
                (0..function.blocks.len() as u32)
                    .map(|it| self.flow(it) * (duration(function, it) + 1.0))
                    .sum::<f64>()
                    / self.flow(0)
            }
            None => (0..function.blocks.len().min(3) as u32).map(|it| duration(function, it)).sum(),
        }
    }

    fn write(&self, number: u32, function: &mut Function, ran: &[bool]) {
        let scaled = |flow: f64| (flow * FREQUENCY_PER_SAMPLE as f64).round() as u64;
        for (block, facts) in (0..).zip(&mut function.blocks) {
            let is_warm = self.flow(block) >= LEAST_FLOW || self.samples[block as usize] > 0;
            facts.frequency = if is_warm { scaled(self.flow(block)).max(1) } else { 0 };
        }
        let Function { blocks, edges, .. } = function;
        edges.retain(|edge| edge.kind == EdgeKind::Call && ran[edge.target.function as usize]);
        edges.iter_mut().for_each(|edge| edge.weight = blocks[edge.source as usize].frequency);
        let hub = blocks.len() as u32;
        let flows = || self.network.iter().flat_map(Network::edge_flows);
        let is_warm =
            |block: u32| blocks.get(block as usize).is_some_and(|block| block.frequency > 0);
        let mut add = |source, block, flow| {
            if is_warm(source) && is_warm(block) {
                edges.push(Edge::new(
                    source,
                    BlockRef { function: number, block },
                    EdgeKind::Branch,
                    scaled(flow),
                ));
            }
        };
        flows().for_each(|(source, target, flow)| add(source, target, flow));
        // A table's cases tend to follow its jump, so pairing both in order is a fair guess.
        let mut jumps =
            flows().filter(|&(_, target, _)| target == hub).map(|(source, _, flow)| (source, flow));
        let mut jump = jumps.next();
        for (_, case, mut flow) in flows().filter(|&(source, ..)| source == hub) {
            while let Some((source, left)) = jump.as_mut().filter(|_| flow > 0.0) {
                let moved = flow.min(*left);
                add(*source, case, moved);
                (flow, *left) = (flow - moved, *left - moved);
                if *left <= 0.0 {
                    jump = jumps.next();
                }
            }
        }
        edges.retain(|edge| edge.weight > 0);
    }
}
