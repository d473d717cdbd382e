//! Flow inference, against the true counts of interpreted programs.

use std::collections::BTreeSet;

use fastrand::Rng;
use updraft_layout::{
    Block, BlockRef, Edge, EdgeKind, Function, Program, connect_to_entries, infer_from_samples,
};

use crate::machine::Machine;

fn at(block: u32) -> BlockRef {
    BlockRef { function: 0, block }
}

fn function(shape: &[(u32, &[u32])]) -> Function {
    let block = |&(size, successors): &(u32, &[u32])| {
        let mut block = Block::new(0, size);
        block.successors = [successors.first().copied(), successors.get(1).copied()];
        block.returns = successors.is_empty();
        block
    };
    Function::new(shape.iter().map(block).collect())
}

fn frequencies(function: &Function) -> Vec<u64> {
    function.blocks.iter().map(|block| block.frequency).collect()
}

#[test]
fn unsampled_blocks_and_callees_between_sampled_ones_stay_warm() {
    let mut caller = function(&[(40, &[1, 2]), (900, &[3]), (5, &[3]), (40, &[])]);
    caller.edges.push(Edge::new(2, BlockRef { function: 1, block: 0 }, EdgeKind::Call, 0));
    let mut program =
        Program { functions: vec![caller, function(&[(3, &[])]), function(&[(3, &[])])] };
    infer_from_samples(&mut program, [(at(0), 30), (at(3), 20)]);
    let counts = frequencies(&program.functions[0]);
    assert!(counts[2] > counts[0] * 9 / 10 && counts[1] == 0, "{counts:?}");
    assert!(program.functions[1].has_run() && !program.functions[2].has_run());
}

#[test]
fn a_sampled_loop_is_connected_by_the_shortest_way() {
    let mut graph = function(&[(8, &[1, 2]), (90, &[3]), (9, &[3]), (20, &[4, 3]), (1, &[])]);
    graph.edges.push(Edge::new(3, at(3), EdgeKind::Branch, 1000));
    let mut program = Program { functions: vec![graph] };
    program.derive_frequencies();
    connect_to_entries(&mut program);
    assert_eq!(frequencies(&program.functions[0]), [1, 0, 1, 1000, 0]);
}

#[test]
fn inferred_flow_is_conserved_connected_and_nearer_the_truth_than_the_samples() {
    let (mut lost_by_samples, mut lost_by_inference) = (0, 0);
    for seed in 0..30 {
        let mut random = Rng::with_seed(seed);
        let mut machine = Machine::random(&mut random, 6, 25);
        machine.run(&mut random, 3000);
        let truth = machine.program;
        let blocks = (0..).zip(&truth.functions).flat_map(|(function, it)| {
            (0..it.blocks.len() as u32).map(move |block| BlockRef { function, block })
        });
        let mut sample = |block: BlockRef| {
            (0..truth[block].frequency).filter(|_| random.u32(..800) < truth[block].size).count()
                as u64
        };
        let hits: Vec<_> = blocks.map(|block| (block, sample(block))).collect();
        let mut program = truth.clone();
        infer_from_samples(&mut program, hits.iter().copied());
        for &(block, count) in &hits {
            assert!(count == 0 || program[block].frequency > 0, "seed {seed}");
            lost_by_samples += if count == 0 { truth[block].frequency } else { 0 };
            lost_by_inference +=
                if program[block].frequency == 0 { truth[block].frequency } else { 0 };
        }
        // Here a jump table can share its cases with direct branches, which the code does not show.
        for function in program
            .functions
            .iter()
            .filter(|it| it.has_run() && it.blocks.iter().all(|it| !it.branches_indirectly))
        {
            assert_conserved(function, seed);
            let mut reached = BTreeSet::from([0]);
            while let Some(edge) = function
                .hot_branches()
                .find(|it| reached.contains(&it.source) && !reached.contains(&it.target.block))
            {
                reached.insert(edge.target.block);
            }
            assert!(
                (0..)
                    .zip(&function.blocks)
                    .all(|(block, facts)| facts.frequency == 0 || reached.contains(&block)),
                "seed {seed}"
            );
        }
    }
    assert!(lost_by_inference * 10 < lost_by_samples, "{lost_by_inference}, {lost_by_samples}");
}

/// Flow is lost only to cold blocks, so blocks whose neighbours are all warm must balance.
fn assert_conserved(function: &Function, seed: u64) {
    let is_warm = |block: &Block| block.frequency > 1;
    for (position, block) in (0..).zip(&function.blocks).filter(|(_, block)| is_warm(block)) {
        let total = |end: fn(&Edge) -> u32| {
            function
                .hot_branches()
                .filter(|it| end(it) == position)
                .map(|it| it.weight)
                .sum::<u64>()
        };
        let mut sources =
            function.blocks.iter().filter(|other| other.successors.contains(&Some(position)));
        if position > 0 && sources.all(is_warm) {
            assert!(
                total(|edge| edge.target.block).abs_diff(block.frequency) <= 8,
                "seed {seed}, into {position}"
            );
        }
        if !block.returns
            && block.successors.iter().flatten().all(|&it| is_warm(&function.blocks[it as usize]))
        {
            assert!(
                total(|edge| edge.source).abs_diff(block.frequency) <= 8,
                "seed {seed}, out of {position}"
            );
        }
    }
}
