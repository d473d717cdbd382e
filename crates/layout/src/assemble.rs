//! Works out where the compiler and the linker will put each block, as jumps come, go and grow.

use crate::graph::PerBlock;
use crate::{Block, BlockRef, Layout, Program};

/// How a machine encodes jumps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encoding {
    /// A conditional and a plain jump within `short_reach`, in one cluster.
    pub(crate) short: [u32; 2],
    /// The same for any other target.
    pub(crate) long: [u32; 2],
    pub(crate) short_reach: u32,
    /// The alignment of a function's entry, in bytes.
    pub function_alignment: u32,
}

pub(crate) const CONDITIONAL: usize = 0;
pub(crate) const PLAIN: usize = 1;

impl Encoding {
    /// 32-bit and 64-bit x86.
    pub const X86: Self =
        Self { short: [2, 2], long: [6, 5], short_reach: 127, function_alignment: 16 };
    /// 64-bit Arm, where a conditional branch to another section goes through a plain one.
    pub const AARCH64: Self =
        Self { short: [4, 4], long: [8, 4], short_reach: 32 << 10, function_alignment: 4 };
}

/// Where a block lies.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Extent {
    pub(crate) address: u64,
    pub(crate) size: u32,
    /// The block that it falls through to.
    pub(crate) next: Option<u32>,
    part: u32,
}

pub(crate) fn original(program: &Program) -> PerBlock<Extent> {
    let mut extents = PerBlock::new(program, Extent::default());
    let blocks = program.functions.iter().flat_map(|function| (1..).zip(&function.blocks));
    for (extent, (following, block)) in extents.values.iter_mut().zip(blocks) {
        let next = Some(following).filter(|&it| block.leads_to(it));
        *extent = Extent { address: block.address, size: block.size, next, part: 0 };
    }
    extents
}

/// The jumps that end `block` when `next` follows it: each one's kind and target.
fn jumps(block: &Block, next: Option<u32>) -> impl Iterator<Item = (usize, u32)> {
    let conditional_first =
        if block.successors[1].is_some() { [CONDITIONAL, PLAIN] } else { [PLAIN; 2] };
    conditional_first
        .into_iter()
        .zip(block.successors.into_iter().flatten().filter(move |&it| Some(it) != next))
}

pub(crate) fn assemble(program: &Program, layout: &Layout, encoding: Encoding) -> PerBlock<Extent> {
    let mut is_placed = PerBlock::new(program, false);
    layout.blocks().for_each(|block| is_placed[block] = true);
    let cold_parts: Vec<(u32, Vec<u32>)> = (0..)
        .zip(&program.functions)
        .map(|(function, graph)| {
            (
                function,
                (0..graph.blocks.len() as u32)
                    .filter(|&block| !is_placed[BlockRef { function, block }])
                    .collect(),
            )
        })
        .collect();
    let clusters = layout.clusters.iter().map(|cluster| (cluster.function, &cluster.blocks));
    let parts = clusters.chain(cold_parts.iter().map(|(function, blocks)| (*function, blocks)));

    let (mut extents, mut address) = (PerBlock::new(program, Extent::default()), 0u64);
    for (part, (function, blocks)) in (1..).zip(parts) {
        if blocks.first() == Some(&0) {
            address = address.next_multiple_of(encoding.function_alignment.max(1).into());
        }
        let at = |block| BlockRef { function, block };
        for (position, &block) in blocks.iter().enumerate() {
            let next =
                blocks.get(position + 1).copied().filter(|&it| program[at(block)].leads_to(it));
            extents[at(block)] = Extent { address, size: 0, next, part };
        }
        // All jumps start short. Growth pushes a few more out of reach each time.
        let start = address;
        for _ in 0..4 {
            for &block in blocks {
                let own = extents[at(block)];
                let end = own.address + u64::from(own.size);
                let jump_size = |(kind, target): (usize, u32)| {
                    let target = extents[at(target)];
                    let is_near = target.part == part
                        && target.address.abs_diff(end) <= encoding.short_reach.into();
                    if is_near { encoding.short[kind] } else { encoding.long[kind] }
                };
                let graph = &program[at(block)];
                extents[at(block)].size =
                    graph.body_size().saturating_add(jumps(graph, own.next).map(jump_size).sum());
            }
            address = start;
            for &block in blocks {
                extents[at(block)].address = address;
                address += u64::from(extents[at(block)].size);
            }
        }
    }
    extents
}
