//! Where control can go in a function, whether or not it was seen to.

use crate::Function;

/// A function's possible edges. The machine code does not say where an indirect branch goes, so
/// all of them lead to one hub, and the hub to each block that nothing else enters.
pub(super) struct Reach {
    /// By block, and last the hub.
    pub(super) successors: Vec<Vec<u32>>,
    pub(super) predecessors: Vec<Vec<u32>>,
}

impl Reach {
    pub(super) fn new(function: &Function) -> Self {
        let hub = function.blocks.len() as u32;
        let mut is_entered = vec![false; function.blocks.len()];
        let mut successors = Vec::new();
        for block in &function.blocks {
            let direct = block
                .successors
                .into_iter()
                .flatten()
                .inspect(|&target| is_entered[target as usize] = true);
            successors
                .push(direct.chain(block.branches_indirectly.then_some(hub)).collect::<Vec<_>>());
        }
        let is_case = |&block: &u32| {
            !is_entered[block as usize] && !function.blocks[block as usize].is_landing_pad
        };
        successors.push((1..hub).filter(is_case).collect());
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (source, targets) in (0..).zip(&successors) {
            targets.iter().for_each(|&target| predecessors[target as usize].push(source));
        }
        Self { successors, predecessors }
    }
}

/// Marks what `edges` lead to from `start`, including `start`.
pub(super) fn flood(edges: &[Vec<u32>], start: u32, marks: &mut [bool]) {
    let mut waiting = vec![start];
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut marks[node as usize], true) {
            waiting.extend(&edges[node as usize]);
        }
    }
}
