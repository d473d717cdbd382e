//! Warms the blocks that must have run for the sampled ones to be reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::reach::Reach;
use crate::{BlockRef, Edge, EdgeKind, Function, Program};

/// Gives each hot block a hot path from its function's entry, through as few cold bytes as
/// possible. A sampled loop would otherwise leave the way to it in the cold part.
pub fn connect_to_entries(program: &mut Program) {
    let functions = program.functions.par_iter_mut().enumerate();
    functions
        .filter(|(_, function)| function.has_run())
        .for_each(|(number, function)| connect(number as u32, function));
}

fn connect(number: u32, function: &mut Function) {
    let mut successors = Reach::new(function).successors;
    function
        .hot_branches()
        .for_each(|edge| successors[edge.source as usize].push(edge.target.block));
    let toll = |block: u32| {
        function
            .blocks
            .get(block as usize)
            .filter(|it| it.frequency == 0)
            .map_or(0, |it| u64::from(it.size) + 1)
    };
    let (mut came_from, mut waiting) =
        (vec![None; successors.len()], BinaryHeap::from([Reverse((0, 0, 0))]));
    while let Some(Reverse((distance, block, from))) = waiting.pop() {
        if came_from[block as usize].is_none() {
            came_from[block as usize] = Some(from);
            waiting.extend(
                successors[block as usize]
                    .iter()
                    .map(|&next| Reverse((distance + toll(next), next, block))),
            );
        }
    }

    let hub = function.blocks.len() as u32;
    let before = |block: u32| {
        came_from[block as usize]
            .and_then(|from| if from == hub { came_from[hub as usize] } else { Some(from) })
    };
    let hot: Vec<u32> =
        (1..hub).filter(|&block| function.blocks[block as usize].frequency > 0).collect();
    for mut block in hot {
        while let Some(source) =
            before(block).filter(|&it| function.blocks[it as usize].frequency == 0)
        {
            function.blocks[source as usize].frequency = 1;
            function.edges.push(Edge::new(
                source,
                BlockRef { function: number, block },
                EdgeKind::Branch,
                1,
            ));
            block = source;
        }
    }
}
