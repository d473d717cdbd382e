//! Infers counts from timer samples, over graphs that are recovered from the machine code.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use updraft_binary::{LinkAddress, TransferKind};
use updraft_layout::{Block, BlockRef, Edge, EdgeKind, Function, Program, Sampled};

use super::{Call, Executed};
use crate::code::{Code, Instruction};
use crate::profile::add;

pub(super) fn infer(code: &Code, hits: &BTreeMap<LinkAddress, u64>) -> Executed {
    let mut samples = vec![0; code.instructions.len()];
    for (address, &count) in hits {
        if let Some(index) = code.index_at(address.0) {
            add(&mut samples[index], count);
        }
    }
    let blocks: Vec<_> = (0..code.routines.len()).map(|it| find_blocks(code, it)).collect();
    let mut program = Program::new(blocks.iter().map(|it| graph(code, it)).collect());
    let sampled: Vec<_> = blocks.iter().map(|it| describe(code, it, &samples)).collect();
    updraft_layout::infer_from_samples(&mut program, &sampled);

    let mut counts = vec![0; code.instructions.len()];
    for (function, ranges) in program.functions.iter().zip(blocks) {
        for (block, range) in function.blocks.iter().zip(ranges) {
            counts[range].fill(block.frequency);
        }
    }
    let call = |(index, instruction): (usize, &Instruction)| {
        let callee = direct_callee(code, instruction).filter(|_| counts[index] > 0)?;
        Some(Call { source: Some(index), callee, count: counts[index] })
    };
    let mut calls: Vec<_> = code.instructions.iter().enumerate().filter_map(call).collect();
    calls.extend(calls_from_elsewhere(&program, &calls));
    Executed { counts, calls }
}

/// The entries that no direct call explains: the caller is indirect, in another file or unsampled.
/// Without them a compiler would take a hot function for one that is hardly entered.
fn calls_from_elsewhere(program: &Program, direct: &[Call]) -> Vec<Call> {
    let entries = |function: &Function| {
        // A loop can start at the entry.
        let loops =
            function.edges.iter().filter(|it| it.kind == EdgeKind::Branch && it.target.block == 0);
        loops.fold(function.blocks[0].frequency, |left, it| left.saturating_sub(it.weight))
    };
    let mut unexplained: Vec<_> = program.functions.iter().map(entries).collect();
    for call in direct {
        let left = &mut unexplained[call.callee as usize];
        *left = left.saturating_sub(call.count);
    }
    let counted = unexplained.into_iter().zip(0..).filter(|&(count, _)| count > 0);
    counted.map(|(count, callee)| Call { source: None, callee, count }).collect()
}

fn direct_callee(code: &Code, instruction: &Instruction) -> Option<u32> {
    let callee = code.entered_at(instruction.target?)?;
    let is_tail_call = instruction.is(TransferKind::Jump) && callee != instruction.routine;
    (instruction.is(TransferKind::Call) || is_tail_call).then_some(callee)
}

fn is_branch(instruction: &Instruction) -> bool {
    instruction.is_barrier() || instruction.is(TransferKind::Conditional)
}

/// A routine's blocks as ranges of instructions, the entry first.
fn find_blocks(code: &Code, routine: usize) -> Vec<Range<usize>> {
    let routine = &code.routines[routine];
    let branches = routine.indexes().map(|it| &code.instructions[it]).filter(|it| is_branch(it));
    let targets: FxHashSet<u64> = branches.filter_map(|it| it.target).collect();
    let mut blocks = Vec::new();
    for part in &routine.parts {
        let continues =
            |a: &Instruction, b: &Instruction| !is_branch(a) && !targets.contains(&b.address);
        let mut start = part.start;
        for block in code.instructions[part.clone()].chunk_by(continues) {
            blocks.push(start..start + block.len());
            start += block.len();
        }
    }
    blocks
}

fn graph(code: &Code, ranges: &[Range<usize>]) -> Function {
    let starts = ranges.iter().map(|range| code.instructions[range.start].address);
    let positions: FxHashMap<u64, u32> = starts.zip(0..).collect();
    let mut function = Function::new(Vec::new());
    for (range, position) in ranges.iter().zip(0..) {
        let instructions = &code.instructions[range.clone()];
        let (first, last) = (&instructions[0], &instructions[instructions.len() - 1]);
        let mut block = Block::new(first.address, (last.end() - first.address) as u32);
        let next = positions.get(&last.end()).filter(|_| !last.is_barrier());
        let target = last.target.filter(|_| is_branch(last)).and_then(|it| positions.get(&it));
        let mut successors = next.into_iter().chain(target.filter(|&it| Some(it) != next)).copied();
        block.successors = [successors.next(), successors.next()];
        block.branches_indirectly = last.is(TransferKind::Jump) && last.target.is_none();
        // An indirect jump may be a switch or a tail call.
        block.returns = is_branch(last) && target.is_none();
        block.calls_unknown =
            instructions.iter().any(|it| it.is(TransferKind::Call) && it.target.is_none());
        function.blocks.push(block);
        for callee in instructions.iter().filter_map(|it| direct_callee(code, it)) {
            let entry = BlockRef { function: callee, block: 0 };
            function.edges.push(Edge::new(position, entry, EdgeKind::Call, 0));
        }
    }
    function.edges.sort_by_key(|edge| (edge.source, edge.target));
    if function.blocks.is_empty() {
        function.blocks.push(Block::new(0, 0));
    }
    function
}

fn describe(code: &Code, ranges: &[Range<usize>], samples: &[u64]) -> Vec<Sampled> {
    let indexes =
        ranges.iter().zip(0..).flat_map(|(range, block)| range.clone().map(move |it| (it, block)));
    let sampled = |(index, block): (usize, u32)| {
        let (instruction, mut sampled) = (&code.instructions[index], Sampled::default());
        sampled.block = block;
        sampled.size = instruction.size;
        sampled.loads = instruction.loads;
        sampled.calls = instruction.is(TransferKind::Call);
        sampled.samples = samples[index];
        sampled
    };
    indexes.map(sampled).collect()
}
