//! The Ext-TSP score, which rewards fallthroughs and, far less, short jumps.

use crate::graph::PerBlock;
use crate::{BlockRef, Edge, EdgeKind, Function, Layout, Params, Program};

/// One function's share of a layout's score.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// From edges between its own blocks.
    pub intra: f64,
    /// From its calls to other functions.
    pub inter: f64,
}

/// What the score needs to know of an edge.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pull {
    pub(crate) weight: f64,
    /// How far into its block the edge starts. A call is assumed to be in the middle.
    pub(crate) exit: u32,
    pub(crate) can_fall_through: bool,
    /// Whether it is the only branch that its block was seen to take.
    pub(crate) is_certain: bool,
}

impl Pull {
    /// The edges of `function` that can score.
    pub(crate) fn all(function: &Function) -> impl Iterator<Item = (&Edge, Self)> {
        let mut exits = vec![0u32; function.blocks.len()];
        function.hot_branches().for_each(|edge| exits[edge.source as usize] += 1);
        function.edges.iter().filter(|edge| edge.weight > 0 && edge.kind != EdgeKind::Return).map(
            move |edge| {
                let (block, is_branch) =
                    (&function.blocks[edge.source as usize], edge.kind == EdgeKind::Branch);
                let pull = Self {
                    weight: edge.weight as f64,
                    exit: if is_branch { block.size } else { block.size - block.size / 2 },
                    can_fall_through: is_branch,
                    is_certain: is_branch
                        && exits[edge.source as usize] == 1
                        && !block.branches_indirectly,
                };
                (edge, pull)
            },
        )
    }

    /// The score when the target block starts `span` bytes after the start of the source block.
    #[inline]
    pub(crate) fn score(&self, span: i64, params: &Params) -> f64 {
        let distance = span - i64::from(self.exit);
        let fading = |weight: u32, reach: u32| match distance.unsigned_abs() < reach.into() {
            true => f64::from(weight) * (1.0 - distance.abs() as f64 / f64::from(reach)),
            false => 0.0,
        };
        let factor = match distance {
            0 if self.can_fall_through => {
                f64::from(params.fallthrough_weight) + self.certainty_bonus(params)
            }
            0.. => fading(params.forward_jump_weight, params.forward_jump_distance),
            _ => fading(params.backward_jump_weight, params.backward_jump_distance),
        };
        self.weight * factor
    }

    /// The bonus for not falling through is the same at any distance. So it is left out of
    /// [`score`](Self::score), which then depends only on what is nearby.
    fn certainty_bonus(&self, params: &Params) -> f64 {
        let (near, far) = (
            params.always_fallthrough_branch_weight,
            params.always_taken_nonfallthrough_branch_weight,
        );
        if self.is_certain { f64::from(near) - f64::from(far) } else { 0.0 }
    }

    /// What the edge earns wherever its ends are, once both are placed.
    pub(crate) fn constant_score(&self, params: &Params) -> f64 {
        if self.is_certain {
            self.weight * f64::from(params.always_taken_nonfallthrough_branch_weight)
        } else {
            0.0
        }
    }
}

fn scores(
    program: &Program,
    params: &Params,
    address: impl Fn(BlockRef) -> Option<u64>,
) -> Vec<Score> {
    let of_function = |(function, graph): (u32, &Function)| {
        let mut score = Score::default();
        for (edge, pull) in Pull::all(graph) {
            let ends = address(BlockRef { function, block: edge.source }).zip(address(edge.target));
            if let Some((from, to)) = ends
                && program.functions[edge.target.function as usize].section == graph.section
            {
                let part = if edge.target.function == function {
                    &mut score.intra
                } else {
                    &mut score.inter
                };
                let span = to.wrapping_sub(from).cast_signed().max(i64::MIN / 2);
                *part += pull.score(span, params) + pull.constant_score(params);
            }
        }
        score
    };
    (0..).zip(&program.functions).map(of_function).collect()
}

/// Each function's score with the blocks where they were in the profiled binary.
pub fn original_scores(program: &Program, params: &Params) -> Vec<Score> {
    scores(program, params, |block| Some(program[block].address))
}

impl Layout {
    /// Each function's score with the blocks packed in this order.
    pub fn scores(&self, program: &Program, params: &Params) -> Vec<Score> {
        let (mut addresses, mut next) = (PerBlock::new(program, None), 0);
        for block in self.blocks() {
            addresses[block] = Some(next);
            next += u64::from(program[block].size);
        }
        scores(program, params, |block| addresses[block])
    }
}
