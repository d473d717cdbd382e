//! Layout by what runs together.
//!
//! The cost of a layout is the bytes that the cache must fetch in each window of a trace, plus a
//! price for each taken branch. Two blocks that run in the same windows and lie side by side share
//! a line, whichever functions they belong to. So blocks are first chained by their best
//! fallthroughs, chains are then joined end to end with those most like them, and last the
//! resulting sequences are gathered into pages.

mod cover;
mod joining;
mod pages;
mod sequences;
mod usage;

use rayon::prelude::*;

use crate::graph::PerBlock;
use crate::{BlockRef, Encoding, Layout, Program, Trace};
use sequences::Sequences;
use usage::Usage;

const LINE_BYTES: u32 = 64;
/// The price of a taken branch. Results barely change between a quarter of a line and four lines.
const BRANCH_BYTES: f64 = 128.0;
/// The share of its windows that an end can expect to have in common with its best partner.
const USUAL_MATCH: f32 = 0.7;

/// A block that gets a place.
struct Node {
    block: BlockRef,
    /// With its jumps at a middling length.
    size: u32,
    /// The windows that it runs in.
    windows: u32,
    /// Its direct successors, with the worth of falling through to each.
    successors: [Option<(u32, f32)>; 2],
    is_conditional: bool,
}

/// All gains are in bytes that one window need not fetch.
struct Model {
    nodes: Vec<Node>,
    usage: Usage,
    encoding: Encoding,
}

/// Lays out the blocks that have a frequency. They need their `successors`.
pub fn by_locality(program: &Program, trace: &Trace, encoding: Encoding) -> Layout {
    let mut blocks = Vec::new();
    let mut numbers = PerBlock::new(program, None);
    for (function, graph) in (0..).zip(&program.functions).filter(|(_, graph)| graph.has_run()) {
        for (block, _) in (0..).zip(graph.hot_blocks(true)).filter(|&(_, is_hot)| is_hot) {
            numbers[BlockRef { function, block }] = Some(blocks.len() as u32);
            blocks.push(BlockRef { function, block });
        }
    }
    let model = Model::new(program, trace, encoding, &blocks, &numbers);
    let mut sequences = Sequences::new(&model);
    chain_fallthroughs(program, &model, &numbers, &mut sequences);
    joining::join(&model, &mut sequences);
    let mut order: Vec<_> = pages::order(program, &model, &sequences)
        .into_iter()
        .map(|node| blocks[node as usize])
        .collect();
    order.sort_by_key(|block| program.functions[block.function as usize].section);
    Layout::from_sequence(order)
}

impl Model {
    fn new(
        program: &Program,
        trace: &Trace,
        encoding: Encoding,
        blocks: &[BlockRef],
        numbers: &PerBlock<Option<u32>>,
    ) -> Self {
        let sizes: Vec<_> = blocks.iter().map(|&block| program[block].size).collect();
        let (usage, steps) = Usage::of_blocks(trace, numbers, &sizes);
        // Weights count the whole recording, and windows only the traced part of it.
        let traced_share = steps.max(1) as f64 / trace.steps_in_counts.max(1) as f64;
        let branch_price = BRANCH_BYTES * traced_share;
        let node = |(row, &block): (usize, &BlockRef)| {
            let facts = &program[block];
            let is_conditional = facts.successors[1].is_some();
            let successors =
                facts.successors.map(|it| Some((numbers[BlockRef { block: it?, ..block }]?, 0.0)));
            let size =
                facts.body_size().saturating_add(if is_conditional { 4 } else { 1 }).min(1 << 20);
            Node { block, size, windows: usage::count(usage.row(row)), successors, is_conditional }
        };
        let mut nodes: Vec<_> = blocks.iter().enumerate().map(node).collect();
        for (source, edge) in
            program.edges().filter(|(_, edge)| edge.kind == crate::EdgeKind::Branch)
        {
            let successors = numbers[source]
                .into_iter()
                .flat_map(|node| [0, 1].map(|slot| (node as usize, slot)));
            for (node, slot) in successors {
                if let Some((_, worth)) = nodes[node].successors[slot]
                    .as_mut()
                    .filter(|it| Some(it.0) == numbers[edge.target])
                {
                    *worth = (branch_price * edge.weight as f64) as f32;
                }
            }
        }
        Self { nodes, usage, encoding }
    }
}

/// Joins the fallthroughs that no gain in locality could outweigh. The rest compete later.
fn chain_fallthroughs(
    program: &Program,
    model: &Model,
    numbers: &PerBlock<Option<u32>>,
    sequences: &mut Sequences,
) {
    let choose = |graph: &crate::Function| {
        let pads: Vec<u32> = (0..)
            .zip(&graph.blocks)
            .filter(|(_, block)| block.is_landing_pad)
            .map(|(it, _)| it)
            .collect();
        (
            cover::fallthroughs(graph, |block| {
                pads.len() < 2 || pads.binary_search(&block).is_err()
            }),
            pads,
        )
    };
    for (function, (fallthroughs, pads)) in
        (0..).zip(program.functions.par_iter().map(choose).collect::<Vec<_>>())
    {
        let number = |block| numbers[BlockRef { function, block }];
        // The compiler needs all of a function's landing pads in one cluster.
        for (one, other) in pads
            .windows(2)
            .filter_map(|pair| number(pair[0]).zip(number(pair[1]).filter(|_| pair[0] != 0)))
        {
            sequences.join(one, other);
        }
        for (source, target) in (0..)
            .zip(fallthroughs)
            .filter_map(|(source, target)| number(source).zip(number(target?)))
        {
            let (one, other) = (&model.nodes[source as usize], &model.nodes[target as usize]);
            let worth =
                one.successors.iter().flatten().find(|it| it.0 == target).map_or(0.0, |it| it.1);
            let shared =
                usage::shared(model.usage.row(source as usize), model.usage.row(target as usize));
            if worth + (LINE_BYTES * shared) as f32
                >= USUAL_MATCH * (LINE_BYTES * one.windows.max(other.windows)) as f32
            {
                sequences.join(source, target);
            }
        }
    }
}
